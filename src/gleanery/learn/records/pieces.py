"""Columns that are parts of a line, where the blocks of a list agree on how it divides."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import median
from typing import TypeVar

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.columns.column import NO_LABEL, Label
from gleanery.learn.normalise import escaped
from gleanery.values import Format, find
from gleanery.values.glossary import glossary_of

T = TypeVar("T")


_LONGEST_LINE = 160
_LONGEST_LABEL = 30
_MOST_UNITS = 4  # the words after a count, as in "1 bed", "2 beds", "1 bath" and "2 baths"
_LONGEST_MONTH, _LONGEST_DATE, _LONGEST_PRICE = 13, 32, 14  # characters
_NUMBER = r"\d(?:[\d.,:]*\d)?"
_BEFORE_WORDS = re.compile(rf"{_NUMBER} ?([^\W\d_]{{1,15}}²?(?: [^\W\d_]{{2,15}})?)")
_AFTER_WORD = re.compile(rf"([^\W\d_]{{1,15}})\W{{0,3}}{_NUMBER}")
_DIVIDERS = (" — ", " – ", " - ", " @ ", " / ", ", ", ": ", "] ", "】")
_MARK = re.compile("|".join(map(re.escape, (*_DIVIDERS, "(", "（"))))
_QUANTITY = r"\d[\d.,:/]*(?: ?(?:[kmcd]?[gl]|oz|lbs?|tbsp|tsp|cups?|min)\b)?"
_WITH_QUANTITY = (rf"^({{}}{_QUANTITY}) ({{}}[^\W\d].*)", rf"^({{}}.*?[^\W\d])[ .…]+({{}}{_QUANTITY})$")
_BRACKETED = (r"^(.+?)(?:\s*[(（][^()（）]*[)）])?$", r"[(（]([^()（）]+)[)）]$")


def pieces_of(columns: Sequence[Column], language: str, types: Collection[str]) -> Iterator[Column]:
    """Cut each short line where its blocks agree that it divides. A piece that is a column already is left out.

    `types` are those of the fields. A date or a price that has a field of its own is no part of the name beside it.
    """
    seen = {(tuple(column.cells), tuple(column.texts)) for column in columns if not column.is_list}
    for column in columns:
        first, texts = column.first, column.texts
        ways = [locator for locator in column.locators if not (locator.pattern or locator.joined)]
        is_line = first.source == CellSource.NODE and max(map(len, texts)) <= _LONGEST_LINE
        if column.is_list or not ways or not is_line or (first.box and first.box.leaves > 4):
            continue
        lines = [text.partition("\n")[0] for text in texts]
        after_date = list(_cuts_after_date(lines, language))
        before_price = list(_cuts_before_price(lines, language)) if "money" in types else []
        names = [pattern for pattern, _ in (*before_price, *after_date[: "date" in types])]
        for pattern, label in (*before_price, *after_date, *_cuts_at_quantity(lines), *_cuts(lines, language)):
            piece = Column(column.cells, ways).matching(pattern, label, CellSource.PART)
            if piece and _has_whole_brackets(piece) and (key := (tuple(piece.cells), tuple(piece.texts))) not in seen:
                seen.add(key)
                if pattern in names and lines == texts and not column.trimmed:
                    column.trimmed = piece
                yield piece


def parts_of_line(text: str, language: str) -> list[str]:
    marks = "|".join(map(re.escape, (*_dividers(language), *"()（）")))
    return [part.strip() for part in re.split(marks, text) if part.strip()]


def _dividers(language: str) -> tuple[str, ...]:
    return (*_DIVIDERS, *(f" {word} " for word in glossary_of(language).meanings("prepositions")))


def is_bare_quantity(column: Column) -> bool:
    """Whether each text is like "200 g", and so no name."""
    return all(re.fullmatch(_QUANTITY, text) and not text.isdigit() for text in column.texts)


def _has_whole_brackets(piece: Column) -> bool:
    return 2 * sum(text.count("(") != text.count(")") for text in piece.texts) < len(piece.cells)


def _cuts_after_date(texts: list[str], language: str) -> Iterator[tuple[str, Label | None]]:
    """In `2024/05/06 Spring fair`, nothing but the date's end shows where the title starts."""
    if not all(any(map(str.isdigit, text[:_LONGEST_MONTH])) and " " in text for text in texts):
        return
    dates = [(text, find("date", text[:_LONGEST_DATE], Format(language))) for text in texts]
    words = Counter(text[: date.end].count(" ") + 1 for text, date in dates if date and date.start <= 1)
    for count in (count for count, times in words.items() if times >= 0.8 * len(texts)):
        start = rf"^(?:\S+ ){{{count}}}"
        if all(rests := [text.split(" ", count)[count:] for text in texts]):
            yield f"{start}(.+)", NO_LABEL
            cuts = _cuts([rest for (rest,) in rests], language)
            yield from ((start + pattern[1:], NO_LABEL) for pattern, _ in cuts if pattern.startswith("^(.+?)"))


def _cuts_before_price(texts: list[str], language: str) -> Iterator[tuple[str, Label | None]]:
    """In `Tomato soup ..... $6`, the name ends where the price starts."""
    if len(set(texts)) == 1 or 2 * sum(any(map(str.isdigit, text[-_LONGEST_PRICE:])) for text in texts) <= len(texts):
        return
    prices = [(text, price) for text in texts if (price := find("money", text, Format(language))) and price.marked]
    names = {text[: price.start] for text, price in prices}
    signs = Counter(re.split(r"\d", text[price.start : price.end])[0].strip() for text, price in prices)
    for sign, count in signs.most_common(1):
        if count >= 0.8 * len(texts) and 2 * len(names) > len(texts):
            yield rf"^(.*?[^\W\d].*?)(?:[\s.…・_–—:-]*{escaped(sign)} ?\d[\d.,]*\D{{0,{_LONGEST_PRICE}}})?$", None


def _cuts_at_quantity(texts: list[str]) -> Iterator[tuple[str, Label | None]]:
    """In `200 g flour` and `Blue Train 3:10`, only a space divides the name from the number."""
    with_one = {text for text in texts if len(re.findall(_NUMBER, text)) == 1}
    has_names = len({re.sub(_NUMBER, "", text) for text in with_one}) > max(_MOST_UNITS, len(with_one) / 2)
    for form in _WITH_QUANTITY if has_names else ():
        if sum(text in with_one and bool(re.match(form.format("", ""), text)) for text in texts) >= 0.8 * len(texts):
            yield from ((form.format(*groups), NO_LABEL) for groups in (("", "?:"), ("?:", "")))


def _cuts(texts: list[str], language: str) -> Iterator[tuple[str, Label | None]]:
    def usual(find: Callable[[str], list[T]], share: float) -> list[T]:
        counts = Counter(found for text in texts for found in dict.fromkeys(find(text)))
        return [found for found, count in counts.most_common(4) if count >= max(2, share * len(texts))]

    for start in usual(lambda text: [text[:2]], 0.8):
        alike = [text for text in texts if text.startswith(start)]
        common = "".join(
            one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(min(alike), max(alike), strict=False))
        )
        if (prefix := re.match(r"\D*[\s:：#\]】]", common[:_LONGEST_LABEL])) and any(map(str.isalpha, prefix[0])):
            yield rf"^{escaped(prefix[0].strip())}\s*(.+)", Label(prefix[0].strip(), 0.8)
    if len(set(texts)) == 1:
        return
    if usual(lambda text: ["several"] * (len(re.findall(_NUMBER, text)) > 1), 0.5):
        words = usual(_BEFORE_WORDS.findall, 0.5) or usual(
            lambda text: [w.split()[0] for w in _BEFORE_WORDS.findall(text)], 0.5
        )
        for word in words:
            yield (
                rf"({_NUMBER} ?{escaped(word)}{'?' * (len(word) > 3 and word[-1] == 's')})",
                Label(word, 0.7, follows=True),
            )
        for word in usual(_AFTER_WORD.findall, 0.7):
            yield rf"{word}\W{{0,3}}({_NUMBER})", Label(word, 0.5)
        yield rf"({_NUMBER})\D*$", None
    for divider in usual(lambda text: [mark for mark in _dividers(language) if mark in text], 0.8):
        mark = escaped(divider)
        yield rf"^(.+?)(?:{mark}|$)", None
        yield rf"^.+{mark}(.+)", NO_LABEL
        if median(text.count(divider) for text in texts) > 1:
            yield rf"{mark}(.+?){mark}", NO_LABEL
    for before, after in usual(lambda text: [*pairwise(_MARK.findall(text))], 0.6):
        if before != after:
            yield rf"{escaped(before)}\s*(.+?)\s*{escaped(after)}", NO_LABEL
    if usual(lambda text: ["closed"] * text.endswith((")", "）")), 0.8):
        yield from zip(_BRACKETED, (None, NO_LABEL), strict=True)
