"""Columns without what stands in a value's node but is no part of the value. Each is its original's `trimmed`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.learn.columns.column import Cell, CellSource, Column, Label
from gleanery.learn.columns.cuts.spans import AFTER_FIRST_LINE, is_heading
from gleanery.learn.columns.icons import PICTOGRAPH
from gleanery.learn.columns.labels import LONGEST_LABEL
from gleanery.learn.normalise import COUNT, SHORTENED
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page import Page
from gleanery.page.text import text_of
from gleanery.values.glossary import glossary_of

_LONGEST_PHRASE = 150
_LIKE_A_LABEL, _CLEAR_LABEL = 0.6, 0.7
_ENOUGH_VALUES = 3
_LAST_MARKS = re.compile(r"(?:[^\W\d_]{3}[*†‡]+|\w ?\[\d\d?\])$")
_MARKS = r"(?: ?\[\d+\]|[*†‡])*"
_YEAR = r"[(（](?:19|20)\d\d[)）]"
_LAST_YEAR = re.compile(rf".{_YEAR}$")
_FIRST_JOINT, _LAST_JOINT = re.compile(r"[·•|｜/–—,] (?=\w)"), re.compile(r"(?<=\w) [·•|｜/–—]$")
_LAST_NAME = re.compile(r"\b(?!Inc|Ltd|Corp|Bros)[^\W\da-z][^\W\d]+\.$")
_ITEM_NUMBER = re.compile(r"\d{1,3}[.)] (?=[^\W\d])")
_HASHTAG = re.compile(r"#(?![\da-fA-F]{3,8}$)[^\W\d]")
_AFTER_PICTOGRAPH = re.compile(rf"{PICTOGRAPH}{{1,4}} ?[\w+(\[$€£¥]")
_START_OF_PREVIEW = 30  # characters
_BULLETS = "・※＊*"
_IN_BRACKETS = re.compile(r"\([^()]+\)|（[^（）]+）")


def without_edges(columns: Sequence[Column], language: str, *, has_year_field: bool) -> Iterator[Column]:
    """Cut off a leading preposition or conjunction, brackets around all, a stray bracket or `·`, `†`, `#` and emoji.

    Where the year has a field of its own, `Heat (1995)` loses it too.
    """
    words = glossary_of(language)
    prepositions = set(words.meanings("prepositions"))
    conjunctions = {word for word in words.conjunctions.meanings if word not in ",+"}
    for column in columns:
        first = column.first
        if (
            column.trimmed
            or column.locators[0].pattern
            or first.source > CellSource.PART
            or len(first.text) > _LONGEST_PHRASE
        ):
            continue
        firsts = column.texts
        start = end = ""
        if firsts[0][0] in "(（" and all(map(_IN_BRACKETS.fullmatch, firsts)):
            start, end = "[(（]?", "[)）]?"
        elif (joint := _FIRST_JOINT.match(firsts[0])) and all(text.startswith(joint[0]) for text in firsts):
            start = f"(?:{re.escape(joint[0])})?"
        elif all(map(_AFTER_PICTOGRAPH.match, firsts)):
            start = f"(?:{PICTOGRAPH}+ ?)?"
        elif (column.is_list or (first.box and first.box.is_link)) and all(map(_HASHTAG.match, firsts)):
            start = "#?"
        elif _are_numbered(firsts) or _count_from_one(column):
            start = f"(?:{_ITEM_NUMBER.pattern})?"
        elif column.is_list and all(cell.text[0] in _BULLETS for cells in column.cells.values() for cell in cells):
            start = f"[{_BULLETS}]? ?"
        elif word := _leading_word(column, prepositions, conjunctions):
            start = f"(?:{re.escape(word)} )?"
        if firsts[0][-1] in "([（" and all(text[-1] in "([（" for text in firsts):
            end = r" ?[(\[（]?"
        elif (joint := _LAST_JOINT.search(firsts[0])) and all(text.endswith(joint[0]) for text in firsts):
            end = f"(?:{re.escape(joint[0])})?"
        elif all(_is_closed_before_node(cells[0]) for cells in column.cells.values()):
            end = r"\.?"
        elif any(_has_last_marks(cell) for cells in column.cells.values() for cell in cells):
            end = _MARKS
        elif column.is_list and any(cells[-1].text.endswith(" et al.") for cells in column.cells.values()):
            end = r"(?: et al\.)?"
        elif all(map(COUNT.search, firsts)) and _is_counted(column):
            end = f"(?:{COUNT.pattern.removesuffix('$')})?"
        elif has_year_field and 2 * sum(bool(_LAST_YEAR.match(text[-7:])) for text in firsts) > len(firsts):
            end = f"(?: ?{_YEAR})?"
        if start or end:
            yield from _as_trimmed(column, column.matching(f"(?s)^{start}(.+?){end}$"))


def without_copies(columns: Sequence[Column]) -> Iterator[Column]:
    """Read once what stands twice in a row, in an element for wide screens and in one for narrow ones."""
    for column in columns:
        if column.trimmed or column.locators[0].pattern or column.first.source != CellSource.NODE:
            continue
        boxes = (cell.box for cells in column.cells.values() for cell in cells)
        if all(box and len(box.kids) == 2 and box.kids[0].text == box.kids[1].text for box in boxes):
            yield from _as_trimmed(column, column.matching(r"(?s)^(.+?)(?:\s*\1)?$"))


def without_previews(columns: Sequence[Column]) -> None:
    """A block may have a text's start and then all of it, which a click on "Read more" swaps. Prefer the second."""
    texts = [c for c in columns if c.first.source == CellSource.NODE and not (c.is_list or c.locators[0].pattern)]
    by_cell = {cells[0].box: column for column in sorted(texts, key=_sturdiness) for cells in column.cells.values()}
    for column in (column for column in texts if not column.trimmed):
        if whole := next(filter(None, (_after_preview(cells[0]) for cells in column.cells.values())), None):
            column.trimmed = by_cell.get(whole)


def _sturdiness(column: Column) -> tuple[int, int]:
    return len(column.cells), -column.locators[0].hold


def _after_preview(cell: Cell) -> Box | None:
    if not (cell.box and cell.box.kids):
        return None
    first, *others = cell.box.kids
    if not any(mark in first.text[_START_OF_PREVIEW:] for mark in SHORTENED):
        return None
    whole = next((kid.core for kid in others if kid.text.startswith(first.text[:_START_OF_PREVIEW])), None)
    return whole.kids[0].core if whole and len(whole.kids) == 2 and whole.kids[1].tag in ("a", "button") else whole


def without_last_links(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut off a link such as "Show on map" that ends a labelled value with the same words on most pages."""
    for column in columns:
        first = column.first
        if column.trimmed or column.is_list or column.locators[0].pattern or first.source > CellSource.RUNNING_TEXT:
            continue
        if first.label.strength < _CLEAR_LABEL or len(set(column.texts)) < _ENOUGH_VALUES:
            continue
        endings = Counter(_last_link(cells[0]) for cells in column.cells.values())
        ((ending, count),) = endings.most_common(1)
        if ending and 2 * count > len(column.cells):
            yield from _as_trimmed(column, column.matching(rf"(?s)^(.+?)(?:\s*{re.escape(ending)})?$"))


def _last_link(cell: Cell) -> str:
    """Return the words of a link or button that follows plain text, and is not joined to it as a part of an address."""
    kids = cell.box.kids if cell.box else []
    if len(kids) < 2 or kids[-2].is_link or not (kids[-1].is_link or kids[-1].core.tag == "button"):
        return ""
    rest = cell.text.removesuffix(kids[-1].text).rstrip()
    return kids[-1].text if rest and rest != cell.text and rest[-1] not in ",、/>›" else ""


def without_headings(columns: Sequence[Column], vocabulary: Vocabulary) -> Iterator[Column]:
    """Cut off the heading of a block, such as "Description", that is a field's label and the same on each page."""
    for column in columns:
        first, firsts = column.first, [cells[0] for cells in column.cells.values()]
        if column.trimmed or column.is_list or column.locators[0].pattern or first.source != CellSource.NODE:
            continue
        heading = first.text.partition("\n")[0]
        if heading == first.text or not first.box or not first.box.kids or len(heading) > LONGEST_LABEL:
            continue
        is_set_apart = not HEADING_TAGS.isdisjoint((first.box.kids[0].tag, first.box.kids[0].core.tag))
        is_steady = all(cell.text.startswith(f"{heading}\n") or cell.text == heading for cell in firsts)
        if is_set_apart and is_steady and vocabulary.strongest(heading) >= _LIKE_A_LABEL:
            # With further headings of its rank, it is the label of only the block's first part.
            blocks = (cell.box.kids for cell in firsts if cell.box)
            heads_all = all(kid.tag != kids[0].tag for kids in blocks for kid in kids[1:] if kid.tag in HEADING_TAGS)
            label = Label(heading, 0.7) if heads_all else None
            trimmed = column.matching(f"(?s)^(?:{re.escape(heading)}(?:\\n|$))?+(.+)", label)
            yield from _as_trimmed(column, trimmed)


def without_kinds(columns: Sequence[Column], pages: Sequence[Page]) -> Iterator[Column]:
    """Cut off the words that most headings have before their page's own file name, as in "Module mod_alias"."""
    for column in (column for column in columns if is_heading(column) and not column.trimmed):
        files = (PurePosixPath(urlsplit(pages[at].url or "").path).stem for at in column.cells)
        named = (pair for pair in zip(column.texts, files, strict=True) if any(map(str.isalpha, pair[1])))
        starts = Counter(text.removesuffix(file) for text, file in named if text.endswith(f" {file}"))
        for start, count in starts.most_common(1):
            if count > max(_ENOUGH_VALUES, len(column.cells) / 2):
                yield from _as_trimmed(column, column.matching(f"^(?:{re.escape(start)})?(.+)"))


def without_names(columns: Sequence[Column], pages: Sequence[Page]) -> Iterator[Column]:
    """Cut off the heading of a block of text where it only repeats the page's `h1`."""
    headlines = [text_of(found) if (found := page.document.select_one("h1")) else "" for page in pages]

    def is_under_name(at: int, cell: Cell) -> bool:
        heading = cell.box.kids[0] if cell.box and len(cell.box.kids) > 1 else None
        return heading is not None and heading.core.tag in HEADING_TAGS and heading.text == headlines[at]

    for column in columns:
        if column.trimmed or column.is_list or column.locators[0].pattern or column.first.source != CellSource.NODE:
            continue
        if all(is_under_name(at, cells[0]) for at, cells in column.cells.items()):
            yield from _as_trimmed(column, column.matching(AFTER_FIRST_LINE))


def _as_trimmed(column: Column, trimmed: Column | None) -> Iterator[Column]:
    if trimmed:
        for at, cells in trimmed.cells.items():  # it is all of its value, and no piece of a longer one
            for cell, original in zip(cells, column.cells[at], strict=True):
                cell.whole = original.whole
        column.trimmed = trimmed
        yield trimmed


def _are_numbered(texts: list[str]) -> bool:
    """Whether each starts with a number of its own, as the items of a chart do."""
    numbers = [found[0] for text in texts if (found := _ITEM_NUMBER.match(text))]
    return len(set(numbers)) == len(texts) > _ENOUGH_VALUES


def _is_counted(column: Column) -> bool:
    """A section's heading tells how many records it has, and so does the number after a link in a list."""
    box = column.first.box
    is_after_link = bool(column.is_list and box and len(box.kids) == 2 and box.kids[0].is_link)
    return not box or (is_after_link and not _LAST_YEAR.match(column.first.text[-7:]))


def _count_from_one(column: Column) -> bool:
    """Whether each page's items are numbered in their own texts."""
    numbered = (pair for cells in column.cells.values() for pair in enumerate(cells, 1))
    return column.is_list and all(
        _ITEM_NUMBER.match(cell.text) and cell.text.lstrip("0").startswith(str(number)) for number, cell in numbered
    )


def _is_closed_before_node(cell: Cell) -> bool:
    """As the names are in `Ann Lee. <i>Title</i>`."""
    box = cell.box
    is_loose = bool(box and box.tag == RUN and box.parent and box is not box.parent.kids[-1])
    return is_loose and _LAST_NAME.search(cell.text) is not None


def _has_last_marks(cell: Cell) -> bool:
    return cell.text[-1] in "*†‡]" and _LAST_MARKS.search(cell.text[-12:]) is not None


def _leading_word(column: Column, prepositions: set[str], conjunctions: set[str]) -> str:
    """Return the word that each page has before a name or a number. With a capital it may begin a title."""
    texts = column.texts
    word, _, rest = texts[0].partition(" ")
    if word.lower() in prepositions and rest and all(text.startswith(f"{word} ") for text in texts):
        is_before_names = not any(text[len(word) + 1].islower() for text in texts)
        return (
            word
            if is_before_names and (word.islower() or len(set(texts)) > 2 or _stands_apart(column.first, word))
            else ""
        )
    lasts = {
        cells[-1].text.partition(" ")[0] for cells in column.cells.values() if len(cells) > 1 and " " in cells[-1].text
    }
    return min(lasts & conjunctions, default="")


def _stands_apart(cell: Cell, word: str) -> bool:
    return bool(cell.box and len(cell.box.kids) > 1 and cell.box.kids[0].text == word)
