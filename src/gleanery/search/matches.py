"""Where a word, a prefix or a phrase occurs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gleanery.search.analysis import is_unspaced, spelled_out, spellings_of, stem_of, unmarked
from gleanery.search.query import Words
from gleanery.search.storage.catalogue import Catalogue
from gleanery.search.storage.index import Index, Lookup, Run
from gleanery.search.storage.packing import Mask, Numbers, joined


@dataclass
class Counts:
    """How often something occurs in each entry that has it."""

    entries: Numbers
    counts: Numbers


@dataclass
class Matches:
    """`as_typed` leaves out the other forms of the words, and is None if there are none. `width` is in words."""

    in_any_form: Counts
    as_typed: Counts | None
    documents: Mask
    width: int
    runs: list[Run]

    def positions_in(self, catalogue: Catalogue, entries: Numbers) -> Numbers:
        """In order, if the entries are."""
        ends = catalogue.ends[entries]
        starts, found = ends - catalogue.lengths[entries], []
        for run in self.runs:
            first, last = (run.first_position + int(run.positions[at]) for at in (0, -1))
            near = slice(ends.searchsorted(first, "right"), starts.searchsorted(last, "right"))
            if near.start < near.stop:
                # Bounds of the run's own type, or each search would first convert the whole run.
                low, high = (
                    (bounds.clip(first, last) - run.first_position).astype(run.positions.dtype)
                    for bounds in (starts[near], ends[near] - 1)
                )
                chosen = _ranges(run.positions.searchsorted(low), run.positions.searchsorted(high, "right"))
                found.append(run.positions[chosen] + np.int64(run.first_position))
        return np.sort(joined(found), kind="stable")


def matches_of(index: Index, wanted: Words) -> Matches:
    catalogue, words, is_prefix = index.catalogue, wanted.words, wanted.is_prefix
    if is_unspaced(words[-1]):
        # In the page, the last character has whatever follows it attached. The word before it may already cover it.
        is_covered = len(words) > 1 and is_unspaced(words[-2]) and len(words[-2]) == 2
        words, is_prefix = (words[:-1], False) if is_covered else (words, True)
    keys = [(word, is_prefix and number == len(words)) for number, word in enumerate(words, 1)]
    runs = {key: list(index.runs((_beginning if key[1] else _forms)(key[0], catalogue.languages))) for key in set(keys)}
    typed = {key: [run for run in runs[key] if key[1] or run.word == key[0]] for key in runs}
    every = _phrase(catalogue, [runs[key] for key in keys])
    counts, as_typed = _counts(catalogue, every), None
    if any(len(typed[key]) < len(runs[key]) for key in runs):
        as_typed = _counts(catalogue, _phrase(catalogue, [typed[key] for key in keys]))
    return Matches(counts, as_typed, catalogue.mask_of(catalogue.documents[counts.entries]), len(wanted.words), every)


def _forms(word: str, languages: Sequence[str]) -> Iterator[Lookup]:
    """A page has the word if it has a form of it in the page's language, or another spelling."""
    stems, spelled = {language: stem_of(word, language) for language in languages}, spelled_out(word)

    def accepts(stem: str, language: str, other: str) -> bool:
        return stems[language] == stem or spelled_out(other) == spelled

    spellings = (word, *spellings_of(word))
    for stem in {stem_of(spelling, language) for spelling in spellings for language in languages}:
        yield Lookup(f"{stem} ", accepts)


def _beginning(prefix: str, languages: Sequence[str]) -> Iterator[Lookup]:
    """A word may begin with the prefix though its stem is shorter: `configurat*` must find `configur`."""
    plain, spellings = unmarked(prefix), spellings_of(prefix)
    accepts = partial(_begins_with, plain, spelled_out(prefix))
    stems = {spelling[:length] for spelling in spellings for length in range(1, len(spelling))}
    stems |= {stem_of(prefix, language) for language in languages}
    yield Lookup(plain)
    starts = [plain]
    for start in sorted([*spellings, *(f"{stem} " for stem in stems)], key=len):
        if not start.startswith(tuple(starts)) and not plain.startswith(start):
            starts.append(start)
            yield Lookup(start, accepts)


def _begins_with(plain: str, spelled: str, stem: str, language: str, word: str) -> bool:
    return unmarked(word).startswith(plain) or spelled_out(word).startswith(spelled)


def _phrase(catalogue: Catalogue, words: list[list[Run]]) -> list[Run]:
    """Where the first word stands with the others after it. One segment at a time, which fits the processor's cache."""
    if len(words) == 1:
        return words[0]
    by_segment: dict[int, list[list[Numbers]]] = {}
    for offset, runs in enumerate(words):
        for run in runs:
            by_segment.setdefault(run.first_position, [[] for _ in words])[offset].append(run.positions)
    found = [_starts(each) + first for first, each in sorted(by_segment.items()) if all(each)]
    starts = np.sort(joined(found), kind="stable")
    entries, counts = np.unique(catalogue.entries_at(starts), return_counts=True)
    return [Run(None, 0, entries, counts, 0, starts)] if len(starts) else []


def _starts(words: list[list[Numbers]]) -> Numbers:
    """From the rarest word, so that few places need checking against the others."""
    rarest, *others = sorted(range(len(words)), key=lambda offset: sum(map(len, words[offset])))
    starts = joined(words[rarest]) - rarest
    starts = starts[starts >= 0]
    for offset in others:
        follows = np.zeros(len(starts), np.bool_)
        for positions in words[offset]:
            needed = starts + offset
            # Of the positions' own type, or the search would first convert them all.
            at = positions.searchsorted(np.minimum(needed, positions[-1]).astype(positions.dtype))
            follows |= positions[at] == needed
        starts = starts[follows]
    return starts


def _counts(catalogue: Catalogue, runs: list[Run]) -> Counts:
    entries = joined(run.entries + np.int64(run.first_entry) for run in runs)
    counts = joined(run.counts for run in runs)
    if (np.diff(entries) <= 0).any():
        totals = np.bincount(entries, counts)
        entries = np.flatnonzero(totals > 0)
        counts = totals[entries].astype(np.int64)
    is_current = catalogue.documents[entries] > 0
    return Counts(entries[is_current], counts[is_current])


def _ranges(starts: Numbers, ends: Numbers) -> Numbers:
    """The numbers from each start up to its end."""
    sizes = ends - starts
    return np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
