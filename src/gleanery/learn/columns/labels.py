"""Finds the label of each box: in the box before it, the box after it, or at the head of its table column."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box, Outline
from gleanery.learn.columns.column import Label
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.vocabulary import EXACT, Vocabulary, words_of
from gleanery.page.tables import grid_of
from gleanery.page.text import INLINE_TAGS
from gleanery.page.tree import Element
from gleanery.recipe.cutting import OWN_LABEL
from gleanery.recipe.xpaths import LABEL_TEST
from gleanery.values import is_placeholder

LONGEST_LABEL = 45
REST_OF_NAME = re.compile(r"\b(?:of|for) [A-Z][a-z]")  # "Journal of Physics" has no label
_PLAIN_LABEL = 0.8
_SHORTEST_STACK, _LONGEST_ROW = 2, 80
_BY_ITS_PLACE = 0.9  # the strength of a label that stands where other labels do
_LABEL_TAGS = frozenset({"th", "dt", "label", "legend", "caption"})
_STRESSING_TAGS = HEADING_TAGS | {"b", "strong", "em"}
_LETTER = re.compile(r"[^\W\d_]")
_WORDY = re.compile(r"\w")
_HOLDS_A_VALUE = re.compile(r"[:：]\s*\w|(?<![A-Za-z-])\d")
_OPEN_SENTENCE = re.compile(r"[^\W\d] [a-z]+ [a-z]+$")
_AFTER_THE_LABEL = f"[preceding-sibling::*[normalize-space()][1]{LABEL_TEST}]"
_XML_SPACE = re.compile(r"[ \t\r\n]+")


class Pairing(NamedTuple):
    """`way` leads from the label's box to the value's."""

    label: Label
    label_box: Box
    value_box: Box
    way: str

    @property
    def spelling(self) -> str:
        return spelling_of(self.label_box)


def before_colon(text: str) -> str:
    """Return the label that a line starts with; all of it if it has no colon."""
    return text.replace("：", ":").partition(":")[0]


def is_known_label(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it is the label of one of the schema's fields, or a usual one of any other."""
    is_short = len(text) <= LONGEST_LABEL and not _HOLDS_A_VALUE.search(text)
    return is_short and (vocabulary.strongest(text) >= EXACT or is_usual_label(words_of(text)))


def spelling_of(label: Box) -> str:
    """The label as XPath's `normalize-space()` sees it."""
    return _XML_SPACE.sub(" ", label.node.text).strip(" ")


def pairings_in(outline: Outline, vocabulary: Vocabulary) -> Iterator[Pairing]:
    for parent in outline.boxes:
        if len(parent.kids) < 2:
            continue
        if parent.tag == "table" or (parent.tag == "tbody" and parent.parent and len(parent.parent.kids) == 1):
            yield from _under_headers(parent, outline, vocabulary)
        kids = [kid for kid in parent.kids if _may_be_paired(kid)]
        if not parent.parent and kids and kids[0].tag == "dt" and all(kid.tag == "dd" for kid in kids[1:]):
            continue  # the record is a term and its definition, and the term is a value
        in_sentence = {box for before, box in pairwise(kids) if leads_into(before, box)}
        was_value, in_turn = False, _labels_in_turn(kids, vocabulary)
        for before, box in pairwise(kids):
            strength = 0 if before in in_sentence else _strength(before, box, len(kids))
            if in_turn:
                strength = max(strength, _BY_ITS_PLACE) * (before in in_turn)
            if was_value and strength < 0.7:
                strength = 0.1 if strength else 0
            if strength and not (
                (box.tag in ("th", "dt") or box.tag == before.tag == "label") and before.tag != "caption"
            ):
                yield Pairing(_label(before, strength), before, box, _sibling_step(before, box, "following"))
            elif before.tag in ("dt", "th") and (word := _before_help(before, vocabulary)):
                yield Pairing(_label(word, 1), word, box, f"/..{_sibling_step(before, box, 'following')}")
            was_value = strength >= 0.7
            if len(before.core.kids) >= _SHORTEST_STACK:
                yield from _beside_a_stack(before, box, vocabulary)
        if 2 <= len(kids) <= 3 and len(kids[0].text) <= LONGEST_LABEL and kids[0].tag not in _LABEL_TAGS:
            value, after = kids[:2]
            heads_the_next = after.tag in HEADING_TAGS and after is not kids[-1]
            strength = 0 if after in in_sentence or heads_the_next else _strength(after, value, len(kids))
            if strength > 0.2 and after.leaves == 1 and _may_follow_its_value(after.text, vocabulary):
                yield Pairing(
                    _label(after, strength, follows=True), after, value, _sibling_step(after, value, "preceding")
                )


def _before_help(label: Box, vocabulary: Vocabulary) -> Box | None:
    """Return the words that a label starts with, where its explanation follows them, as a tooltip does."""
    first = label.kids[0] if len(label.kids) > 1 and len(label.text) > LONGEST_LABEL else None
    return (
        first
        if first and len(first.text) <= LONGEST_LABEL and vocabulary.strongest(first.text) >= _PLAIN_LABEL
        else None
    )


def _may_be_paired(box: Box) -> bool:
    """A cell with only a dash is a value that is left blank. One with only a colon stands between label and value."""
    return len(box.text) > 3 or bool(_WORDY.search(box.text)) or (box.tag in ("td", "dd") and box.text not in ":：")


def _labels_in_turn(boxes: list[Box], vocabulary: Vocabulary) -> list[Box]:
    """Return every second box, if those are labels and the others their values, though their markup is alike."""
    labels, values = boxes[::2], boxes[1::2]
    if len(boxes) % 2 or len(boxes) > _LONGEST_ROW or any(label.is_link for label in labels):
        return []
    return labels if _are_labels_of(labels, values, vocabulary) else []


def _are_labels_of(labels: Sequence[Box], values: Sequence[Box], vocabulary: Vocabulary) -> bool:
    """Most are known labels, one of them a field's, and none of the values is one."""
    if len(labels) < 2 or any(len(label.text) > LONGEST_LABEL or label.leaves > 2 for label in labels):
        return False
    if not any(vocabulary.strongest(label.text) >= _PLAIN_LABEL for label in labels):
        return False
    known = (
        vocabulary.strongest(box.text) >= _PLAIN_LABEL or is_known_label(box.text, vocabulary)
        for box in labels
        if not _HOLDS_A_VALUE.search(box.text)
    )
    is_any_a_label = any(len(box.text) <= LONGEST_LABEL and vocabulary.strongest(box.text) >= EXACT for box in values)
    return sum(known) >= max(2, len(labels) / 2) and not is_any_a_label


def _may_follow_its_value(text: str, vocabulary: Vocabulary) -> bool:
    is_name = REST_OF_NAME.search(text) is not None and vocabulary.strongest(text) < _PLAIN_LABEL
    return text[-1] not in ":：" and vocabulary.knows(text) and not is_name


def leads_into(box: Box, following: Box) -> bool:
    """Its words are the start of a sentence that goes on in the next box."""
    is_open = box.tag == RUN and _OPEN_SENTENCE.search(box.text[-40:]) is not None
    return is_open and following.tag in INLINE_TAGS and following.text[-1] not in ":："


def _label(box: Box, strength: float, *, follows: bool = False) -> Label:
    return Label(box.text.partition("\n")[0], strength, follows)


def _strength(label: Box, value: Box, siblings: int) -> float:
    text = label.text
    if len(text) > LONGEST_LABEL or not _LETTER.search(text) or label.tag == "dd" or _is_menu(label):
        return 0
    if label.tag == value.tag == RUN and text[-1] in ":：" and OWN_LABEL.match(value.text):
        return 0  # its value is left blank
    if text[-1] in ":：" or label.tag in _LABEL_TAGS or value.text[0] in ":：":
        return 1
    if _HOLDS_A_VALUE.search(text) or label.leaves > 3 or "\n" in text or is_placeholder(text):
        return 0
    if label.tag in _STRESSING_TAGS or label.core.tag in _STRESSING_TAGS:
        return 0.7
    if label.core.tag == "a":
        return 0.2
    return 0.7 if siblings == 2 or label.tag == "td" else 0.2 if label.step == value.step else 0.4


def _is_menu(box: Box) -> bool:
    return box.leaves > 1 and all(kid.is_link for kid in box.core.kids)


def _sibling_step(label: Box, value: Box, direction: str) -> str:
    siblings = label.parent.children if label.parent else []
    start, end = siblings.index(label), siblings.index(value)
    between = siblings[start + 1 : end + 1] if start < end else siblings[end:start]
    if value.tag == RUN:
        # Where the value is left blank, the next text is that of a later label.
        is_next = start < end and label.tag != RUN and not any(box.text for box in between[:-1])
        return f"/{direction}-sibling::{RUN}[{sum(box.tag == RUN for box in between)}]{_AFTER_THE_LABEL * is_next}"
    # The very next element, whatever it is: the next of a kind may belong to a later label.
    return f"/{direction}-sibling::*[{sum(box.tag != RUN for box in between)}]"


def _beside_a_stack(first: Box, second: Box, vocabulary: Vocabulary) -> Iterator[Pairing]:
    """Pair a block of labels with the block of their values that stands beside it."""
    labels, values = ([kid for kid in box.core.children if kid.tag not in (RUN, "br")] for box in (first, second))
    if not labels or len(labels) != len(values) or first.tag == "tr" or not all(map(_may_be_stacked, labels)):
        return
    has_own_values = any(kid.tag == RUN and _WORDY.search(kid.text) for kid in first.core.kids)
    has_own_values |= labels[0].text.endswith((":", "：")) and not labels[-1].text.endswith((":", "："))
    if has_own_values or not _are_labels_of(labels, values, vocabulary):
        return
    down = "".join(
        f"/{box.step}[{box.index}]" for box in [*second.core.upwards()][: second.core.depth - second.depth][::-1]
    )
    way = "/.." * (1 + first.core.depth - first.depth) + _sibling_step(first, second, "following") + down
    back = "../" * (1 + second.core.depth - second.depth) + _sibling_step(second, first, "preceding")[1:]
    for label, value in zip(labels, values, strict=True):
        if value.text:
            place = f"count({back}//{label.tag}{LABEL_TEST}/preceding-sibling::*[not(self::br)])+1"
            yield Pairing(_label(label, _BY_ITS_PLACE), label, value, f"{way}/*[not(self::br)][{place}]")


def _may_be_stacked(label: Box) -> bool:
    """A tab is a label, but a menu's link to another page is none."""
    return label.leaves == 1 and all("#" in (it.attributes.get("href") or "#") for it in (label.core, label.wrapper))


def _under_headers(table: Box, outline: Outline, vocabulary: Vocabulary) -> Iterator[Pairing]:
    sections = [table] if table.tag == "tbody" else table.children
    rows = [row for section in sections for row in section.children if row.tag == "tr"][:12]
    grid = grid_of([row.node for row in rows if isinstance(row.node, Element)])
    # Over many rows, a header names each of them, and the first is no more the page's own than the others.
    has_few_rows = sum(any(cell.tag == "td" for cell in cells) for cells in grid) <= max(2, len(grid) / 2)
    for (heads, cells), row in zip(pairwise(grid), rows[1:], strict=True):
        boxes = [outline.by_node.get(head) for head in heads]
        below = [box for cell in cells if (box := outline.by_node.get(cell))]
        are_known = _are_labels_of([*filter(None, boxes)], below, vocabulary)
        is_header = are_known or all(head.tag == "th" for head in heads) or (len(grid) == 2 and len(heads) > 2)
        if len(heads) < 2 or not is_header:
            continue
        for head, cell in dict(zip(boxes, cells, strict=False)).items():
            value = outline.by_node.get(cell)
            if head and value and value.parent is row and value.text and cell.tag == "td" and _strength(head, value, 2):
                index = [box for box in row.children if box.tag != RUN].index(value) + 1
                same = head.parent and head.parent.children.index(head) + 1 == index
                place = f"count(../preceding::tr[1]/*{LABEL_TEST}/preceding-sibling::*)+1" if same else index
                yield Pairing(
                    _label(head, _BY_ITS_PLACE if (head.tag == "th" or are_known) and has_few_rows else 0.5),
                    head,
                    value,
                    f"/following::tr[1]/*[{place}]",
                )
