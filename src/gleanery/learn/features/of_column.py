"""What a column is like, whichever field is sought: its spread over the sample, its text, its place on the page."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.learn.columns import Cell, CellSource, Column
from gleanery.learn.columns.labels import leads_into
from gleanery.learn.columns.link_targets import target_likeness
from gleanery.learn.columns.nodes import is_named
from gleanery.learn.features.context import Region, Surroundings, marks_in
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.normalise import SHORTENED, plain
from gleanery.learn.vocabulary import Similarity, Vocabulary, words_of
from gleanery.page.text import INLINE_TAGS

_PROBES = 3
_DIGIT = re.compile(r"\d")
_OWN_LABEL = re.compile(r"[^\d:：]{1,30}[:：](?!//)")
_SEPARATOR = re.compile(r", | [/|·•–-] |[、／｜]")
_FRACTION = re.compile(r"\d[.,]\d\d?(?!\d)")
_PARAGRAPHS = frozenset({"p", "dd", "blockquote"})
_MARKS = [int(mark) for mark in Region]

COLUMN_TRAITS = (
    "coverage",
    "variety",
    "constant",
    "sample_size",
    "items",
    "distinct_items",
    "hold",
    "same_label",
    "cut",
    "numbered_items",
)
TEXT_TRAITS = (
    "length", "words", "digits", "starts_with_digit", "capitals", "lines", "own_label", "ends_with_colon", "shortened",
    "bracketed", "cut_short", "named_for_kind",
    "is_address", "share_of_whole", "source", "label_strength", "label_follows", "label_repeats", "label_former",
    "in_title", "in_shared_title", "in_headline", "in_summary", "in_url", "holds_headline", "repeats",
    "names_site", "separators", "odd_start", "odd_end", "has_fraction",
)  # fmt: skip
PLACE_TRAITS = (
    *(f"in_{str(mark.name).lower()}" for mark in Region),
    "heading", "cards", "siblings", "twins", "shared_block", "after_headline", "headline_distance", "position",
    "leaves", "depth", "is_run", "in_list_item", "in_table_cell", "rest_of_parent", "is_term", "is_paragraph",
    "is_parent_crumb", "under_headline", "in_ordered_list", "rest_of_line", "is_later_twin",
)  # fmt: skip
LIKENESSES = (
    "label",
    "outer_label",
    "near_label",
    "near_label_last",
    "own_name",
    "outer_name",
    "text_word",
    "link_word",
    "link_target",
)
LIST_TRAITS = (
    "twins_left", "odd_items", "heading_items", "item_labels", "hidden_items", "rest_of_items", "rest_of_block",
)  # fmt: skip

_KINDS = ("is_list", "is_tooltip")  # these are no features of the ranker
_TOOLTIPS = ("title", "alt", "aria-label", "placeholder")
_STRESSED = frozenset({"h2", "h3", "h4", "h5", "b", "strong", "th"})
_MAX_PAGES = 6
_RARE = 3  # it is on less than one page of so many
_DEEPEST_IN_ITEM = 4
_LONGEST_LINE = 40  # nodes
_LONGER_THAN_CUT = 1.3


class ColumnFeatures(NamedTuple):
    """Each array has an entry for each column."""

    plain: dict[str, np.ndarray]
    likeness: dict[str, np.ndarray]
    """Each entry is a Likeness."""


def traits_of(columns: Sequence[Column], sample: Sequence[Surroundings], vocabulary: Vocabulary) -> ColumnFeatures:
    cells: dict[Cell, int] = {}
    rows: list[tuple[float, ...]] = []
    likenesses, probes, lasts = [], [], []
    for column in columns:
        probed = probes_of(column, _PROBES)
        last = (probed[0][0], column.cells[probed[0][0]][-1])
        for at, cell in (*probed, last):
            if cell not in cells:
                cells[cell] = len(rows)
                rows.append(_text_traits(cell, sample[at], vocabulary) + _place_traits(cell, sample[at]))
                likenesses.append(_likenesses(cell, sample[at], vocabulary))
        probes.append([cells[probed[index % len(probed)][1]] for index in range(_PROBES)])
        lasts.append(cells[last[1]])
    names = (*COLUMN_TRAITS, *_KINDS, *LIST_TRAITS, *TEXT_TRAITS, *PLACE_TRAITS)
    if not columns:
        return ColumnFeatures(
            {name: np.zeros(0) for name in names},
            {name: np.zeros((0, *vocabulary.nothing.shape)) for name in LIKENESSES},
        )
    own = [_column_traits(column, len(sample)) + list_traits(column, sample) for column in columns]
    table = np.hstack([
        np.array(own, dtype=np.float32),
        np.array(rows, dtype=np.float32)[probes].mean(axis=1),
    ])  # fmt: skip
    table[:, names.index("shortened")] *= [*map(_is_cut_at_a_length, columns)]
    by_cell = np.array(likenesses, dtype=np.float32)
    likeness = dict(zip(LIKENESSES, by_cell[probes].mean(axis=1).swapaxes(0, 1), strict=True))
    likeness["near_label_last"] = by_cell[lasts, LIKENESSES.index("near_label")]
    return ColumnFeatures(dict(zip(names, table.T, strict=True)), likeness)


def _is_cut_at_a_length(column: Column) -> bool:
    """A writer's sentence may trail off too. Then other texts of the column are far longer."""
    lengths = [len(text) for text in column.texts if text.endswith(SHORTENED)]
    return not lengths or max(map(len, column.texts)) <= _LONGER_THAN_CUT * max(lengths)


def probes_of(column: Column, count: int) -> list[tuple[int, Cell]]:
    """The first cell on a few pages, spread over the sample."""
    step = len(column.cells) // count or 1
    return [(at, cells[0]) for at, cells in islice(column.cells.items(), 0, step * count, step)]


def _column_traits(column: Column, pages: int) -> tuple[float, ...]:
    on_pages = list(column.cells.values())
    texts = (
        [cells[0].text + cells[-1].text for cells in on_pages]
        if column.is_list
        else [cells[0].text for cells in on_pages]
    )
    distinct, best = len(set(texts)), column.locators[0]
    commonest = 1 if distinct == len(texts) else max(map(texts.count, set(texts)))
    labels = [cells[0].label.text for cells in on_pages]
    items = sum(map(len, on_pages))
    return (
        len(texts) / pages,
        (distinct - 1) / (len(texts) - 1) if len(texts) > 1 else 0.75,
        math.log2(commonest) if commonest >= 0.9 * len(texts) else 0,
        math.log2(min(pages, 8)),
        math.log2(items / len(texts)),
        sum(len({cell.text for cell in cells}) for cells in on_pages) / items if column.is_list else 1,
        int(best.hold),
        labels.count(labels[0]) / len(labels),
        0 if not best.delimiter else 1 if best.delimiter == "\n" else 2,
        min(1, 2 * sum(cell.text[0].isnumeric() for cells in on_pages for cell in cells) / items) * column.is_list,
        column.is_list,
        column.first.names in _TOOLTIPS,
    )


def _text_traits(cell: Cell, around: Surroundings, vocabulary: Vocabulary) -> tuple[float, ...]:
    text = cell.text
    start = text[:200]
    bare, words = plain(start), start.split()
    is_link = cell.names in ("href", "src") or text.startswith("http")

    def share_of(other: str) -> float:
        if len(bare) > 1 and bare in other:
            return 0.2 + 0.8 * len(bare) / len(other)
        if len(words) < 3 or len(text) > 200 or (plain(words[0]) not in other and plain(words[1]) not in other):
            return 0
        common = sum(len(word) for word in map(plain, words) if word in other)
        return 0.8 * min(1, common / len(other)) * common / len(bare) if 2 * common > len(bare) > 0 else 0

    return (
        math.log2(len(text)),
        math.log2(1 + text.count(" ")),
        len(_DIGIT.findall(start)) / len(start),
        text[0].isnumeric(),
        sum(word[0].isupper() for word in words) / max(1, len(words)),
        math.log2(1 + text.count("\n")),
        _OWN_LABEL.match(text) is not None,
        text[-1] in ":：",
        text.endswith(SHORTENED),
        text[0] in "([（" and text[-1] in ")]）",
        cell.box is not None and cell.source == CellSource.NODE and _runs_on(cell.box),
        vocabulary.names_kind(
            f"{cell.names} {cell.box.names} {cell.box.wrapper.names}" if cell.box else cell.outer_names
        ),
        text.startswith(("http", "/", "www.")),
        len(text) / len(cell.whole) if cell.whole else 1,
        int(cell.source),
        cell.label.strength,
        cell.label.follows,
        around.label_counts[cell.label.text],
        bool(marks_in(f"{cell.label.text} {cell.names}") & Region.FORMER.value),
        share_of(around.title),
        share_of(around.shared_title),
        share_of(around.headline_text),
        share_of(around.summary) > 0,
        len(bare) > 2 and len(text) < 120 and "".join(words_of(text)) in around.address,
        len(around.headline_text) / len(bare) if around.headline_text and around.headline_text in bare else 0,
        math.log2(1 + around.repeats[text]),
        around.names_site(text),
        math.log2(1 + len(_SEPARATOR.findall(start))),
        (text[0] in ".,;:*/)-–—·|" and not is_link) or (cell.source == CellSource.RUNNING_TEXT and text[0].islower()),
        text[-1] in ",;/([-–—·|～~" and not is_link,
        _FRACTION.search(start) is not None,
    )


def _runs_on(box: Box) -> bool:
    """It is cut from a sentence, or its word or number goes on in the next box: 16 m<sup>2</sup>, <b>790</b>万円."""
    outer = box.wrapper
    if outer.tag == RUN and outer.parent and outer in (kids := outer.parent.kids):
        at = kids.index(outer)
        if (at and box.text[0] in "—–,;") or (at + 1 < len(kids) and leads_into(outer, kids[at + 1])):
            return True
    if outer.space_follows or outer.raw[-1:].isspace() or not outer.parent or len(outer.parent.kids) > 4:
        return False
    return any(
        kid is outer
        and (kid.tag == RUN or kid.tag in INLINE_TAGS)
        and (after.tag == RUN or after.tag in INLINE_TAGS)
        and after.raw[:1].isalnum()
        and len(after.text) < 4
        for kid, after in pairwise(outer.parent.kids)
    )


def _place_traits(cell: Cell, around: Surroundings) -> tuple[float, ...]:
    if (box := cell.box) is None:
        marks = marks_in(cell.outer_names)
        depth = cell.outer_names.count(" ")
        nowhere = {"shared_block": -1, "headline_distance": -1, "position": -1, "depth": depth}
        others = (nowhere.get(name, 0) for name in PLACE_TRAITS[len(_MARKS) :])
        return (*[marks & mark > 0 for mark in _MARKS], *others)
    place, outer = around.place(box), box.wrapper
    distance = box.order - around.headline.order
    # Cards would each repeat the label.
    is_alone = cell.label.strength >= 0.9 and around.label_counts[cell.label.text] == 1
    tags, rest = (box.tag, outer.tag), _rest_of_line(outer) if cell.source == CellSource.NODE else 0
    return (
        *[place.marks & mark > 0 for mark in _MARKS],
        place.heading,
        0 if is_alone else math.log2(1 + place.cards),
        math.log2(place.siblings),
        math.log2(1 + around.twins[box.shape]),
        math.log(1 + place.shared) / math.log(1 + around.size),
        (distance > 0) - (distance < 0),
        math.log2(1 + abs(distance)),
        box.order / around.size,
        math.log2(1 + box.leaves),
        box.depth - around.headline.depth,
        not box.names and box.tag.startswith("text"),
        "li" in tags,
        "td" in tags or "dd" in tags,
        math.log2(1 + max(0, len(outer.parent.text) - len(box.text))) if outer.parent else 0,
        cell.source == CellSource.NODE and "dt" in tags,
        cell.source == CellSource.NODE and not _PARAGRAPHS.isdisjoint(tags),
        cell.source == CellSource.NODE and box is around.parent_crumb,
        box.order == around.subtitle_order and cell.text == box.text and "\n" not in cell.text and not rest,
        any(above.tag == "ol" for above in (outer, outer.parent) if above),
        math.log2(1 + rest),
        outer.index > 1 and is_named(outer) and cell.label.strength < 0.7,
    )


def _rest_of_line(box: Box) -> int:
    """Return how many letters and digits follow the box on its line."""
    rest = 0
    while box.parent and (box.tag == RUN or box.tag in INLINE_TAGS) and len(box.parent.children) <= _LONGEST_LINE:
        for after in box.parent.children[box.parent.children.index(box) + 1 :]:
            if after.tag != RUN and after.tag not in INLINE_TAGS:
                return rest
            rest += sum(map(str.isalnum, after.text[:40]))
        box = box.parent
    return rest


def _likenesses(cell: Cell, around: Surroundings, vocabulary: Vocabulary) -> tuple[Similarity, ...]:
    """In the order of LIKENESSES."""
    nothing, box = vocabulary.nothing, cell.box
    label = vocabulary.of_label(cell.label.text)
    line = cell.whole if cell.source == CellSource.RUNNING_TEXT else cell.text
    own = vocabulary.of_names(cell.names.removeprefix("data-"))
    # An address has search terms, and a meta description is a summary for search engines.
    if cell.source == CellSource.URL or (cell.source == CellSource.META and cell.names.endswith("description")):
        own = own * 0.5
    text = vocabulary.of_label(line) if len(line) <= 60 else nothing
    if box is None:
        parent, _, others = cell.outer_names.partition(" ")
        outer = vocabulary.best((vocabulary.of_label(parent), vocabulary.of_names(others) * 0.7))
        # Within an object that is named like the field, the plainest key is the value: author/name, price/value.
        if cell.names in ("name", "value", "text", "amount", "url") and parent:
            own = vocabulary.best((own, vocabulary.of_label(parent)))
        return label, nothing, nothing, nothing, own, outer, text, nothing, nothing
    place = around.place(box)
    if cell.source != CellSource.META and not cell.names.startswith("data-"):
        own = vocabulary.best((own, around.own_names(box)))
    link = box.attributes.get("src" if cell.names == "src" else "href", "")[:200]
    link_words = vocabulary.of_names(re.sub(r"[/?&=]", " ", link)) if link else nothing
    target = target_likeness(box, around.outline.page.url or "", vocabulary)
    return label, place.label, around.label_before(box), nothing, own, place.names, text, link_words, target


def list_traits(column: Column, sample: Sequence[Surroundings]) -> tuple[float, ...]:
    """Each is a share, on the column's worst page. 0 is best."""
    source = column.first.source
    if column.is_list and source == CellSource.PART and column.locators[0].delimiter == "\n":
        return 0, *map(max, zip(*(_of_lines(cells[0].box) for cells in column.cells.values()), strict=True)), 0, 0, 0, 0
    if not column.is_list or source not in (CellSource.NODE, CellSource.ATTRIBUTE):
        return (0,) * len(LIST_TRAITS)
    # An only item's wrapper is the whole list, or a block around that.
    several = {at: cells for at, cells in column.cells.items() if len(cells) > 1} or column.cells
    pages = [([cell.box.wrapper for cell in cells if cell.box], sample[at]) for at, cells in several.items()]
    of_kinds = map(max, zip(*(_of_kinds(*page) for page in pages), strict=True))
    labels = _most_labels(column)
    if source == CellSource.ATTRIBUTE:
        return *of_kinds, labels > 1, 0, 0, 0
    return *of_kinds, labels > 1, *map(max, zip(*(_of_text(*page) for page in pages[:_MAX_PAGES]), strict=True))


def _most_labels(column: Column) -> int:
    """Return how many fields' labels stand over a list's items on one page.

    Unlike "Tags", a heading such as "For the sauce" only divides a list. It is no usual label, and few pages have it.
    """
    by_page = [{cell.label for cell in cells if cell.label.strength >= 0.7} for cells in column.cells.values()]
    pages = Counter(label for labels in by_page for label in labels)
    marked = {label for label in pages if label.strength >= 0.9 and _RARE * pages[label] >= len(by_page)}
    usual = {label for label in pages if is_usual_label(words_of(label.text))}
    return max(len({label.text for label in labels & (marked | usual)}) for labels in by_page)


def _of_kinds(boxes: list[Box], around: Surroundings) -> tuple[float, float, float]:
    """The boxes of its items' kind that it leaves out, the items of another kind, and those that are headings."""
    usual, count = Counter(box.shape for box in boxes).most_common(1)[0]
    headings = sum(map(_is_heading, boxes))
    return max(0, 1 - count / max(1, around.twins[usual])), 1 - count / len(boxes), headings / len(boxes)


def _of_lines(block: Box | None) -> tuple[float, float]:
    """Of a block's lines, those in another kind of element than most, and those that are headings among others."""
    lines = [*_lines_in(block)] if block else []
    if not lines:
        return 0, 0
    count = max(Counter(box.tag for box in lines).values())
    return 1 - count / len(lines), sum(box.core.tag in HEADING_TAGS for box in lines) / len(lines) % 1


def _lines_in(block: Box) -> Iterator[Box]:
    for kid in block.kids:
        if kid.tag != RUN and kid.tag not in INLINE_TAGS:
            yield from _lines_in(kid) if "\n" in kid.text else (kid,)


def _is_heading(box: Box) -> bool:
    heads_a_list = bool(box.kids) and box.kids[-1].tag in ("ul", "ol")
    return heads_a_list or box.core.tag in _STRESSED or box.text.endswith((":", "："))


def _of_text(boxes: list[Box], around: Surroundings) -> tuple[float, float, float]:
    """The items that are hidden where others are not, and the text that it leaves out: of its items, of their block."""
    hidden = sum(bool(around.place(box).marks & Region.HIDDEN.value) for box in boxes) / len(boxes)
    holding = Counter(outer for box in boxes for outer in box.upwards())
    block = next(outer for outer in boxes[0].upwards() if holding[outer] == len(boxes))
    rests = [1 - len(box.text) / len(_item_of(box, holding, block).text) for box in boxes]
    length = sum(len(box.text) + 1 for box in boxes)
    return hidden % 1, sum(rests) / len(rests), 1 - length / max(length, len(block.text))


def _item_of(box: Box, holding: Counter[Box], block: Box) -> Box:
    """The `li` that it is a part of, or else all around it that holds no other item."""
    item = box
    for outer in islice(box.upwards(), _DEEPEST_IN_ITEM):
        if outer.tag == "li":
            return outer if len(outer.text) >= len(box.text) else box
        if holding[outer] == 1 < holding[block] and len(outer.text) > len(item.text):
            item = outer
    return item
