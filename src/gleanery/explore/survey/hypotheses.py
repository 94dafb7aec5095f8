"""Turns a sample into hypotheses: groups of pages, each with the learner's best reading of them."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import log2
from statistics import fmean

from gleanery.explore.pages.segments import HEADINGS
from gleanery.explore.survey.groups import FEW, PAGES_COMPARED, WELL_READ, Group, Sampled
from gleanery.explore.survey.reader import PageResult, SampleReader
from gleanery.explore.urls.patterns import parse_url
from gleanery.learn.trials import Found, Trial, share_of, telling

SAME_RECORDS = 0.6
"""Pages that give this share of what the targets give hold the same kind of record."""
MIN_SHARE = 0.3
"""A page that gives less of what its group usually gives may hold no record."""

_IF_CONSTANT = 0.2  # what all pages say with no label is more often the site's than the record's
_NAMES_FIT = 0.5
_SMALL = 8
_MAX_TRIED = 8
_MAX_TRIED_EARLY = 4
_MANY_LACKING = 0.2
_OTHER_KIND = 0.5


@dataclass(frozen=True)
class Layout:
    """How the sample lies on its site. Each mapping is by a page's key."""

    shapes: Mapping[str, str]
    """The shape of its URL."""
    weights: Mapping[str, float]
    """How many of the site's known URLs it stands for."""
    landings: Mapping[str, str]
    """For a URL that was asked for, the page that it gave."""
    starts: set[str]
    folder: tuple[str, ...]
    near: set[str]
    """The pages under the start URL's path."""
    listed: set[str]
    """Those that a start page links to, outside its boilerplate."""
    indexed: set[str]
    """Those that a page named for the records links to in the same way."""
    is_specific: bool
    """The start is one part of the site, and not its front page."""


def hypotheses(templates: list[list[Sampled]], layout: Layout, reader: SampleReader, *, is_final: bool) -> list[Group]:
    """Return a group for each template, or several where one serves several kinds of page.

    Only the likeliest get a trial. Until the sample is final, one that may yet grow to a few pages waits.
    """
    promise = cache(lambda group: _promise(group, layout, reader))
    waiting = sorted(_groups_of(templates, layout, reader), key=promise)
    pieces = (piece for pages in templates for page in pages for piece in page.segments.pieces)
    card_titles = {piece.text for piece in pieces if piece.zone == "card" and piece.href and piece.tag in HEADINGS}
    done: list[Group] = []
    while waiting:
        group = waiting.pop()
        is_given = any(page.liked or (is_final and page.key in layout.starts) for page in group.pages)
        tried = sum(other.trial is not None for other in done)
        # The sample may change a group's pages many times before it is final.
        has_early_turn = tried < _MAX_TRIED_EARLY and len(group.pages) >= FEW and reader.groups_tried < _MAX_TRIED
        has_turn = tried < _MAX_TRIED if is_final else has_early_turn
        is_due = (is_given or has_turn) and _may_add(group, done, layout, reader)
        is_due |= is_final and _may_be_layout(group, done, layout)
        if is_due or reader.has_tried(group.pages):
            read(group, reader.best_trial(group.pages, card_titles), layout, reader)
            for other in _split_off(group, layout, reader):
                insort(waiting, other, key=promise)
            if _lists_its_like(group, layout, reader):
                read(group, reader.trial(group.pages, is_list=False), layout, reader)
        done += [group] if group.pages else []
    return done


def _lists_its_like(group: Group, layout: Layout, reader: SampleReader) -> bool:
    """Whether its cards lead to pages of the group itself. Then each page is a record, and the cards recommend more."""
    if not group.is_list:
        return False
    sampled = pages_linked([group], layout, reader).intersection(layout.shapes)
    return 2 * len(sampled & group.keys) > max(len(sampled), FEW)


def _groups_of(templates: list[list[Sampled]], layout: Layout, reader: SampleReader) -> list[Group]:
    """Divide each template's pages by whether they lie under the start URL, and in a section named for the kind."""
    paths = {page: parse_url(page.url).segments for pages in templates for page in pages}
    folders = {path[:end] for path in paths.values() for end in range(1, len(path))}
    parts: dict[tuple[object, ...], list[Sampled]] = defaultdict(list)
    for at, pages in enumerate(templates):
        for page in pages:
            path = paths[page]
            is_section = path in folders or "".join(path[-1:]).isalpha()
            is_named = reader.kind.in_folders(path if is_section else path[:-1]) == "ours" or reader.is_named(page)
            # Pages that were each written by hand fall into many small templates.
            kind = (len(pages) <= _SMALL and section_of(page)) or at
            parts[kind, page.key in layout.near, is_named].append(page)
    return [Group(pages, template=key) for key, pages in parts.items()]


def read(group: Group, trial: Trial, layout: Layout, reader: SampleReader) -> None:
    """Give the group this reading, measured on its first pages."""
    pages = group.pages[:PAGES_COMPARED]
    results = [reader.result(page, trial) for page in pages]
    counted = [result for result in results if result.records] if trial.recipe.is_list else results
    group.trial = trial
    found = {name: fmean([r.found[name] for r in counted] or [0]) * trial.trust(name) for name in trial.found}
    for name in trial.found if not trial.recipe.is_list else ():
        texts = [repr(result.texts[name]) for result in results if name in result.texts]
        # A site that is built in one go may well have one date on all its pages.
        may_be_the_sites = not trial.recipe.fields[name].label and trial.recipe.schema.fields[name].type != "date"
        if len(texts) > FEW and len(set(texts)) == 1 and may_be_the_sites:
            found[name] *= _IF_CONSTANT
    group.found = found
    distinct = len({record for result in results for record in result.records})
    group.records = distinct / len(pages) * sum(layout.weights[page.key] for page in group.pages)


def section_of(page: Sampled) -> tuple[str, int] | None:
    """Return the first folder and the depth of a URL, which a shop's pages share whatever their category."""
    path = parse_url(page.url).segments
    return (path[0], len(path)) if len(path) > 2 else None


def _may_be_layout(group: Group, done: list[Group], layout: Layout) -> bool:
    """Whether several of its pages have the URLs of pages that are read well, as a translation's do."""
    shapes = {layout.shapes[page.key] for other in done if other.completeness >= WELL_READ for page in other.pages}
    return sum(layout.shapes[page.key] in shapes for page in group.pages) >= max(FEW, len(group.pages) / 2)


def _may_add(group: Group, done: list[Group], layout: Layout, reader: SampleReader) -> bool:
    """Once some pages are read well, only those need a trial that may hold the same records, or more of them."""
    good = (other for other in done if other.is_well_read and other.records >= FEW)
    # News reads well as names and biographies, and must not end the search for the people.
    of_the_kind = (other for other in good if reader.names_fit(other.trial) >= _NAMES_FIT)
    best = max(of_the_kind, key=lambda other: other.completeness, default=None)
    if best is None or any(page.liked for page in group.pages):
        return True
    named, usual = (max(len(reader.labels_on(page)) for page in each.pages[:FEW]) for each in (group, best))
    shapes = {layout.shapes[page.key] for page in best.pages}
    if named >= max(1, usual / 2) or any(layout.shapes[page.key] in shapes for page in group.pages):
        return True
    if best.is_list:
        return group.pages[0].repeated_share > 0 or not pages_linked([best], layout, reader).isdisjoint(group.keys)
    return group.lists(best)


def _promise(group: Group, layout: Layout, reader: SampleReader) -> float:
    """Say which groups to try first. It decides nothing else."""
    pages = group.pages[:FEW]
    repeated = max(
        sum(piece.repeated and piece.zone != "boilerplate" for piece in page.segments.pieces) for page in pages
    )
    return (
        log2(sum(layout.weights[page.key] for page in group.pages))
        + 0.5 * log2(1 + repeated)
        + max(len(reader.labels_on(page)) for page in pages)
        + 4 * (group.pages[0].key in layout.near)
        + 3 * reader.signs(pages[:1]).named
        + 2 * (not layout.listed.isdisjoint(group.keys))
    )


def _split_off(group: Group, layout: Layout, reader: SampleReader) -> Iterator[Group]:
    """Take out the pages from which the group's reading gives too little, if they are a kind of their own."""
    trial = group.trial
    if trial is None or len(group.pages) < 2:
        return
    shares = {page: _share(page, trial, group.found, reader) for page in group.pages[:PAGES_COMPARED]}
    is_even = min(shares.values()) >= _OTHER_KIND and len({layout.shapes[page.key] for page in group.pages}) == 1
    if not is_even or trial.recipe.is_list:
        shares = {page: _share(page, trial, group.found, reader) for page in group.pages}
    by_shape = defaultdict(list)
    for page, share in shares.items():
        by_shape[layout.shapes[page.key]].append(share)
    lacking = {page for page, share in shares.items() if share < MIN_SHARE}
    kinds = Counter(layout.shapes[page.key] for page in lacking)
    if not trial.recipe.is_list and len(lacking) < _MANY_LACKING * len(shares) and _is_sparse(trial, group.found):
        # Among many records, a few have little to say.
        lacking = {page for page in lacking if 2 * kinds[shape := layout.shapes[page.key]] > len(by_shape[shape])}
    poor_shapes = {shape for shape, of_shape in by_shape.items() if fmean(of_shape) < _OTHER_KIND}
    lacking |= {page for page in shares if layout.shapes[page.key] in poor_shapes and shares[page] < SAME_RECORDS}
    lacking = {page for page in lacking if not page.liked}
    if lacking and len(lacking) < len(group.pages):
        yield Group([page for page in group.pages if page in lacking], template=group.template)
        group.pages = [page for page in group.pages if page not in lacking]
        read(group, trial, layout, reader)


def _share(page: Sampled, trial: Trial, usual: Found, reader: SampleReader) -> float:
    return share_of(trial.recipe.schema, reader.result(page, trial).found, usual)


def _is_sparse(trial: Trial, found: Found) -> bool:
    """Whether records have so few telling fields that one may well lack them all."""
    schema = trial.recipe.schema
    return sum(telling(field, schema) > 0.5 and found[name] > 0.5 for name, field in schema.fields.items()) < FEW


def pages_linked(groups: Sequence[Group], layout: Layout, reader: SampleReader) -> set[str]:
    """Return the keys of the pages that these lists' records link to."""
    links = (link for result in results_of(groups, reader) for link in result.links)
    return {layout.landings.get(link) or link for link in links}


def results_of(groups: Sequence[Group], reader: SampleReader) -> list[PageResult]:
    return [reader.result(page, group.trial) for group in groups if group.trial for page in group.pages]
