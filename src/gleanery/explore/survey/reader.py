"""Asks the learner what it can read from a group of pages. Each answer is kept, since the survey asks again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from gleanery.explore.pages.classifier import model_for
from gleanery.explore.pages.features import features_of
from gleanery.explore.pages.naming import NAMED, KindName
from gleanery.explore.pages.segments import segments_of
from gleanery.explore.survey.groups import FEW, PAGES_COMPARED, Sampled
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.scope import is_under
from gleanery.explore.words import kinds_named
from gleanery.learn.columns.labels import before_colon
from gleanery.learn.learner import learn_recipe
from gleanery.learn.meaning.types import likely_type
from gleanery.learn.records.related_fields import lead_of
from gleanery.learn.trials import Found, Trial, better_shape, found_in, run_trial
from gleanery.learn.vocabulary import Vocabulary, meanings_of
from gleanery.page.urls import url_key
from gleanery.recipe import Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema
from gleanery.schema.layout import PAGE
from gleanery.values import Format, find

_LIST_PAGES = 2
_MOSTLY, _NEARLY_ALL = 0.4, 0.75
FAIRLY_COMPLETE = 0.4
_MAX_PIECES = 2500  # of text in one trial, since its cost grows with them
_LONGEST_LABEL = 40
_MIN_NAMED = 0.6
_MAX_VALUES = 40
_PLAIN_TYPES = ("money", "area", "date", "duration", "phone")


@dataclass(frozen=True)
class PageResult:
    """What a trial's recipe gives on one page."""

    found: Found
    texts: dict[str, Any]
    """Those of its first record."""
    records: tuple[int, ...]
    """A hash of each record, the same wherever it is listed."""
    links: dict[str, dict[str, Any]]
    """By the key of its own page, the texts of each listed record that has one."""
    unlinked: tuple[str, ...]
    """The names of the other records."""


@dataclass(frozen=True)
class KindSigns:
    """What pages say of their kind, whatever their fields. Each is from 0 to 1."""

    named: float
    """Their URLs or declared types name the schema's kind."""
    ours: float | None
    """The cross-site classifier's probability of that kind, if it knows it."""
    other: float
    """Its probability of a kind that the schema's name rules out."""


class SampleReader:
    def __init__(self, schema: Schema, model: Path | None) -> None:
        self.schema, self._model = schema, model
        self.kind = KindName(schema.name)
        self._lead = lead_of(list(schema.fields.values()))
        self._classifier = model_for(schema.name, model)
        self._vocabulary = Vocabulary(list(schema.fields.values()), schema.name)
        self._trial, self._better, self.result = cache(self._learn), cache(better_shape), cache(self._extract)
        types = [likely_type(field) for field in schema.fields.values()]
        self._first_of_type = {type: types.index(type) for type in types if type in _PLAIN_TYPES}
        self._choices: dict[tuple[Sampled, ...], None] = {}
        self._signs, self.labels_on = cache(self._signs_of), cache(self._labels_on)

    def trial(self, pages: Sequence[Sampled], *, is_list: bool) -> Trial:
        chosen = self._chosen(pages)
        self._choices[chosen] = None
        sizes = accumulate(len(page.segments.pieces) for page in chosen[: _LIST_PAGES if is_list else FEW])
        return self._trial(chosen[: max(1, sum(size <= _MAX_PIECES for size in sizes))], is_list)

    @property
    def groups_tried(self) -> int:
        return len(self._choices)

    def has_tried(self, pages: Sequence[Sampled]) -> bool:
        return self._chosen(pages) in self._choices

    def best_trial(self, pages: Sequence[Sampled], card_titles: Set[str]) -> Trial:
        """Read the pages as one record each and as lists, and return the better reading.

        A page whose heading is among the site's `card_titles` is that card's own, whatever else it recommends.
        """
        single = self.trial(pages, is_list=False)
        chosen = self._chosen(pages)
        repeated = max(page.repeated_share for page in chosen)
        are_items = repeated < _NEARLY_ALL and fmean(page.segments.heading in card_titles for page in pages) > 0.3
        may_be_list = repeated >= _MOSTLY or (repeated > 0 and single.completeness < FAIRLY_COMPLETE)
        is_teaser = any(self._is_teaser(page, on_page) for page, on_page in zip(chosen, single.records, strict=False))
        if not is_teaser and (are_items or not (may_be_list or any(map(self._labels_a_list, chosen)))):
            return single
        return self.better_shape_of(pages)

    def better_shape_of(self, pages: Sequence[Sampled]) -> Trial:
        return self._better(self.trial(pages, is_list=False), self.trial(pages, is_list=True))

    def signs(self, pages: Sequence[Sampled]) -> KindSigns:
        each = [self._signs(page) for page in pages[:FEW]]
        ours = [signs.ours for signs in each if signs.ours is not None]
        return KindSigns(fmean(s.named for s in each), fmean(ours) if ours else None, fmean(s.other for s in each))

    def names_fit(self, trial: Trial | None) -> float:
        """Return how far the names that a trial read are those of the schema's kind of record."""
        pages = trial.records if trial else ()
        names = (self.name_in(record.text) for records in pages for record in records[:PAGES_COMPARED])
        return self.kind.fits([*filter(None, names)])

    def named_share(self, found: Found) -> float:
        """Return the share of the records that get a name, or 1 if the schema asks for none."""
        return found[self._lead.name] if self._lead and "title" in meanings_of(self._lead.name) else 1.0

    def has_name(self, page: Sampled, trial: Trial) -> bool:
        """Whether the trial's rules read a name on the page that could be such a record's."""
        name = self.name_in(self.result(page, trial).texts)
        return bool(name) and self.kind.fits([name]) >= _MOSTLY

    def name_in(self, texts: Mapping[str, Any]) -> str:
        """Return a record's name, or "" if it has none."""
        name = texts.get(self._lead.name) if self._lead else None
        return name if isinstance(name, str) else ""

    def is_named(self, page: Sampled) -> bool:
        """Whether the last part of the page's URL is the word for the records."""
        return self.kind.in_folders([part.partition(".")[0] for part in parse_url(page.url).segments[-1:]]) == "ours"

    def is_index(self, page: Sampled) -> bool:
        """Whether the page is itself called by the word for the records, in its URL or its heading."""
        is_in_heading = self.kind.likeness(page.segments.heading[:_LONGEST_LABEL]) >= NAMED
        return not parse_url(page.url).parameters and (self.is_named(page) or is_in_heading)

    def _is_teaser(self, page: Sampled, records: Sequence[Record]) -> bool:
        """Whether the one record that was read on the page has its own page elsewhere."""
        name = self.name_in(records[0].text) if records else ""
        return bool(name) and page.only_links_to(name)

    def _chosen(self, pages: Sequence[Sampled]) -> tuple[Sampled, ...]:
        """Choose the pages that name most fields. An earlier choice stands while it is as good, to spare a trial."""
        best = sorted(_typical(pages)[:PAGES_COMPARED], key=lambda page: -len(self.labels_on(page)))
        liked = [page for page in pages if page.liked][:FEW]
        chosen = tuple(dict.fromkeys([*liked, *best]))[: FEW if len(pages) >= FEW else max(1, len(liked))]
        members, named = set(pages), len(self.labels_on(chosen[0]))
        for earlier in self._choices:
            is_as_good = len(earlier) >= len(chosen) and len(self.labels_on(earlier[0])) >= named - 1
            if is_as_good and members.issuperset(earlier) and set(liked) <= set(earlier):
                return earlier
        return chosen

    def _labels_on(self, page: Sampled) -> set[int]:
        """Return the places in the schema of the fields that a short text on the page names, or has the type of."""
        pieces = [piece for piece in page.segments.pieces if piece.zone != "boilerplate"]
        labels = {before_colon(piece.text) for piece in pieces if piece.zone == "own" or not piece.href}
        short = {p.text: None for p in pieces if len(p.text) <= _LONGEST_LABEL and any(map(str.isdigit, p.text))}
        typed = {
            at
            for type, at in self._first_of_type.items()
            if any((value := find(type, text, Format())) and value.marked for text in islice(short, _MAX_VALUES))
        }
        return typed | self._fields_named(labels)

    def _labels_a_list(self, page: Sampled) -> bool:
        """Whether the page names several fields again and again, as long sections do, or in a row, as a table does."""
        pieces = page.segments.pieces
        counts = Counter(before_colon(piece.text) for piece in pieces if not (piece.repeated or piece.href))
        if len(self._fields_named(label for label, count in counts.items() if count > 1)) > 1:
            return True
        rows = groupby(pieces, lambda piece: piece.tag == "th")
        heads = ([before_colon(piece.text) for piece in row] for is_head, row in rows if is_head)
        return any(len(self._fields_named(labels)) > 1 for labels in heads)

    def _fields_named(self, labels: Iterable[str]) -> set[int]:
        likenesses = (self._vocabulary.of_label(label)[0] for label in labels if len(label) <= _LONGEST_LABEL)
        return {int(likeness.argmax()) for likeness in likenesses if likeness.max() >= _MIN_NAMED}

    def _learn(self, sample: tuple[Sampled, ...], is_list: bool) -> Trial:
        pages = [page.reread() for page in sample]
        is_asked_for = self.schema.per_page == ("many" if is_list else "one")
        schema = self.schema if is_asked_for else self.schema.model_copy(update={"per_page": None})
        return run_trial(learn_recipe(pages, schema, model=self._model, is_list=is_list), pages)

    def _extract(self, page: Sampled, trial: Trial) -> PageResult:
        records = Extractor(trial.recipe).records(page.reread())
        if not (trial.recipe.is_list or page.liked) and self._is_teaser(page, records):
            records = []
        links = {url_key(link): record.text for record in records if (link := record.data.get(PAGE))}
        hashes = (hash(record.data.get(PAGE) or repr(record.data)) for record in records)
        found, texts = found_in(trial.recipe, records, len(records)), records[0].text if records else {}
        unlinked = (self.name_in(record.text) or repr(record.data) for record in records if not record.data.get(PAGE))
        return PageResult(found, texts, tuple(hashes), links, tuple(unlinked))

    def _signs_of(self, sampled: Sampled) -> KindSigns:
        page, name = sampled.reread(), self.schema.name
        segments = segments_of(page)
        named, kinds = self.kind.named_by(page, segments), self._classifier.kinds_of(features_of(page, segments))
        ours = kinds_named(name)
        other = sum(share for kind, share in kinds.items() if ours and kinds_named(kind) and kind not in ours)
        return KindSigns(max(named["url"], named["type"]), kinds.get(name), other)


def _typical(pages: Sequence[Sampled]) -> list[Sampled]:
    """Leave out copies, whose values would pass for constants, and the index of the folder that the others are in."""
    distinct = list({page.content: page for page in pages}.values())
    urls = [parse_url(page.url) for page in distinct]
    inner = [
        page
        for page, own in zip(distinct[: 2 * PAGES_COMPARED], urls, strict=False)
        if own.parameters or 2 * sum(is_under(other, own.segments) for other in urls) <= len(urls)
    ]
    return inner if len(inner) >= FEW else list(pages)
