"""Records that have no element of their own: a heading and its paragraphs, or every two rows of a table."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise, takewhile, zip_longest
from statistics import median

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.page.text import INLINE_TAGS
from gleanery.recipe import Rule
from gleanery.recipe.cutting import OWN_LABEL
from gleanery.recipe.xpaths import START_TEST

Block = tuple[Box, ...]
"""An element, with the siblings that belong to the same record."""

_LONGEST_PERIOD = 4
_LONGEST_SPAN = 30
_MAX_BEFORE_START = 2
_FEWEST_GROUPS = 3
_MOST = 0.8
_HAS_TEXT = "[normalize-space(translate(.,'\xa0',''))]"  # an editor's empty paragraph has a no-break space


def runs_from(starts: Collection[Box], span: int) -> Iterator[Block]:
    for parent in dict.fromkeys(start.parent for start in starts):
        siblings = parent.children if parent else []
        elements = [place for place, box in enumerate(siblings) if box.tag != RUN]
        for place, end in zip_longest(elements, elements[span:]):
            if (start := siblings[place]) in starts:
                yield start, *takewhile(lambda box: box not in starts, siblings[place + 1 : end])


def outranks(box: Box, start: Box) -> bool:
    """Whether the box is a heading above the one that starts a record, and so opens the next section."""
    return {box.tag, start.tag} <= HEADING_TAGS and box.tag < start.tag


def rules_for_runs(rule: Rule, selected: Sequence[Box]) -> Iterator[Rule]:
    """Yield the ways in which the elements that a rule has selected may start or make up longer records."""
    by_parent = defaultdict(list)
    for box in selected:
        by_parent[box.parent].append(box)
    lists = [boxes for boxes in by_parent.values() if len(boxes) > 1]
    if lists and (by_label := _from_first_label(rule, lists)):
        yield by_label
    every = list(runs_from(dict.fromkeys(selected), _LONGEST_SPAN))
    runs = [run for run in every if not lists or run[0] is not by_parent[run[0].parent][-1]]
    sizes = [*map(_span_of, runs)]
    if before := _elements_before_start(every) if lists and selected[0].tag != "dd" else 0:
        span = max(len(_elements_in(run)) for run in runs)
        yield rule.model_copy(update={"xpath": f"{rule.xpath}/preceding-sibling::*[{before}]", "span": span})
    elif sizes and 2 * sum(size > 1 for size in sizes) >= len(sizes) and (lists or runs[0][0].tag == "dt"):
        yield rule.model_copy(update={"span": max(size for size in sizes if size <= 3 * median(sizes))})
    elif span := _span_between_dividers(selected):
        tag = selected[0].tag
        xpath = f"{rule.xpath}{_HAS_TEXT}[not(preceding-sibling::*[1][self::{tag}]{_HAS_TEXT})]"
        yield rule.model_copy(update={"xpath": xpath, "span": span})
    elif period := next((n for n in range(2, _LONGEST_PERIOD + 1) if lists and _have_period(lists, n)), None):
        yield rule.model_copy(update={"xpath": f"{rule.xpath}[position() mod {period} = 1]", "span": period})


def _elements_in(boxes: Sequence[Box]) -> list[Box]:
    return [box for box in boxes if box.tag != RUN]


def _span_of(run: Block) -> int:
    """Return how many elements it takes to hold the run's texts. A heading with only loose text after it takes two."""
    last = max(place for place, box in enumerate(run) if box.text and not outranks(box, run[0]))
    has_words = any(box.tag == RUN and any(map(str.isalnum, box.text)) for box in run[:2])
    is_in_prose = run[0].tag in INLINE_TAGS and not any(box.tag in ("br", "hr") for box in run)
    return max(len(_elements_in(run[: last + 1])), 1 + (has_words and not is_in_prose))


def _elements_before_start(runs: list[Block]) -> int:
    """Return how many elements before each start are its record's, as a date or a picture over a heading is.

    They show by what ends each run but the last of its parent, and stands before the first.
    """
    parent = runs[0][0].parent
    *inner, last = (_elements_in(run) for run in runs if run[0].parent is parent)
    if not (parent and inner):
        return 0
    before = _elements_in(parent.children[: parent.children.index(runs[0][0])])

    def is_next_records(back: int) -> bool:
        if len(before) < back or not (before[-back].text or before[-back].core.tag in ("img", "a", "figure")):
            return False
        look = _look_of(before[-back])
        ends_so = [len(run) > back and _look_of(run[-back]) == look for run in inner]
        usual = median(sum(_look_of(box) == look for box in run) for run in inner)
        return sum(ends_so) >= _MOST * len(inner) and sum(_look_of(box) == look for box in last) < usual

    return sum(1 for _ in takewhile(is_next_records, range(1, _MAX_BEFORE_START + 1)))


def _look_of(box: Box) -> tuple[object, ...]:
    return box.step, box.core.step, len(box.children), _is_numeric(box.text)


def _from_first_label(rule: Rule, lists: list[list[Box]]) -> Rule | None:
    """Where each element is one labelled fact, a record starts whenever the first label comes again."""
    labels = [_label_of(box) for boxes in lists for box in boxes]
    counts = Counter(labels)
    first = next(filter(None, labels), "")
    is_cycle = sum(bool(label) and counts[label] > 1 for label in labels) >= _MOST * len(labels)
    if rule.label or not is_cycle or not 1 < counts[first] <= len(labels) / 2:
        return None
    starts = dict.fromkeys(box for boxes in lists for box in boxes if _label_of(box) == first)
    runs = (run for run, after in pairwise(runs_from(starts, _LONGEST_SPAN)) if run[0].parent is after[0].parent)
    span = max((len(_elements_in(run)) for run in runs), default=0)
    return Rule(xpath=f"{rule.xpath}{START_TEST}", label=first, span=span) if span > 1 else None


def _label_of(box: Box) -> str:
    if box.tag == "dt" or (box.tag == "tr" and len(box.kids) == 2):
        return box.text if box.tag == "dt" else box.kids[0].text
    return found[0] if (found := OWN_LABEL.match(box.text)) else ""


def _span_between_dividers(selected: Sequence[Box]) -> int:
    """Return the most elements in a row, if rules or empty paragraphs divide them into groups as in an editor."""
    parent, chosen = selected[0].parent, set(selected)
    siblings = _elements_in(parent.children) if parent else []
    groups = [(is_chosen, [*group]) for is_chosen, group in groupby(siblings, chosen.__contains__)]
    sizes = [len(group) for is_chosen, group in groups if is_chosen]
    between = (box for is_chosen, group in groups[1:-1] if not is_chosen for box in group)
    is_divided = all(box.tag in ("hr", selected[0].tag) and not box.text for box in between)
    return max(sizes) if is_divided and len(sizes) >= _FEWEST_GROUPS and median(sizes) > 1 else 0


def _have_period(lists: list[list[Box]], period: int) -> bool:
    """Whether only counting tells the first of each run from the rest."""

    def repeats(boxes: list[Box]) -> bool:
        looks = [*map(_look_of, boxes)]
        alike = sum(look == later for look, later in zip(looks, looks[period:], strict=False))
        return len(set(looks[:period])) > 1 and alike >= 0.9 * (len(looks) - period)

    return all(map(repeats, lists)) and max(map(len, lists)) >= 2 * period


def _is_numeric(text: str) -> bool:
    return 3 * sum(map(str.isdigit, text[:60])) >= len(text[:60])
