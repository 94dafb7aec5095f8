"""Finds the page that is a list by itself, though it has the template of "About us" and "Contact"."""

from collections import Counter

from gleanery.explore.survey.groups import FEW, Group, Sampled
from gleanery.explore.survey.hypotheses import Layout, read
from gleanery.explore.survey.reader import SampleReader
from gleanery.explore.urls.patterns import parse_url

_MAX_INDEXES, _MAX_OTHERS = 2, 4
_POOR = 0.3
_MIN_CONFIDENCE = 0.3


def with_lone_lists(groups: list[Group], layout: Layout, reader: SampleReader) -> list[Group]:
    """Give a group of its own to each page that is better read as a list, and to that list's further pages."""
    group_of = {page: group for group in groups for page in group.pages}
    # Beside records that read well, only the user's own page is tried, and it must read well or be named for them.
    is_needed = not any(group.is_well_read and group.telling_fields and group.records >= FEW for group in groups)
    named = filter(reader.is_index, group_of) if is_needed else ()
    indexes = sorted(named, key=lambda page: len(parse_url(page.url).segments))[:_MAX_INDEXES]
    starts = [page for page in group_of if layout.is_specific and page.key in layout.starts]
    lists_own_pages = any(group.is_well_read and len(group.keys & layout.listed) >= FEW for group in groups)
    lists = []
    for page in dict.fromkeys([*starts, *indexes, *(_longest_runs(groups) if is_needed else ())]):
        if _is_read_as_list(page, group := group_of[page], reader):
            continue
        # A page that is called "Projects" is no project, however much of one can be read on it.
        is_index = page in indexes or (page in starts and not lists_own_pages and reader.is_index(page))
        trial = reader.trial([page], is_list=True) if is_index else reader.better_shape_of([page])
        read(own := Group([page]), trial, layout, reader)
        is_sure = trial.recipe.records and (trial.recipe.records.confidence or 1) >= _MIN_CONFIDENCE
        is_due = (is_needed or is_index) and is_sure
        is_fair = own.is_well_read or (is_due and len(reader.result(page, trial).records) >= FEW)
        if own.is_list and is_fair and (len(group.pages) < FEW or own.completeness > group.completeness):
            own.pages += [other for other in group_of if other is not page and other.list_url == page.list_url]
            for each in own.pages:
                group_of[each].pages.remove(each)
                group_of[each] = own
            read(own, trial, layout, reader)
            lists.append(own)
    return [group for group in (*groups, *lists) if group.pages]


def _is_read_as_list(page: Sampled, group: Group, reader: SampleReader) -> bool:
    return bool(group.trial and group.is_list and reader.result(page, group.trial).records)


def _longest_runs(groups: list[Group]) -> list[Sampled]:
    """Return the pages of no series that have the most texts of their own at like places."""
    pages = [page for group in groups for page in group.pages]
    spread = Counter(text for page in pages for text in {piece.text for piece in page.segments.pieces})

    def run_on(page: Sampled) -> int:
        """The commonest place is left out, since plain paragraphs share one too."""
        own = (piece for piece in page.segments.pieces if 2 * spread[piece.text] <= max(2, len(pages)))
        return sum(count for _, count in Counter(piece.place for piece in own).most_common(FEW)[1:] if count >= FEW)

    lone = (page for group in groups if len(group.pages) < FEW or group.completeness < _POOR for page in group.pages)
    runs = Counter({page: run_on(page) for page in lone})
    return [page for page, run in runs.most_common(_MAX_OTHERS) if run]
