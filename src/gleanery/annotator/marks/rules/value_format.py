"""How a clicked node's text is read: which piece of it, as what type, and in what format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery import values
from gleanery.annotator.marks.locate import Scope, hits_of
from gleanery.annotator.marks.model import Cut, Mark
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.columns import Cell, CellSource, Column, Locator, Robustness
from gleanery.learn.columns.cuts.parts import parts_of
from gleanery.learn.features.sample import UNTYPED
from gleanery.learn.normalise import plain
from gleanery.learn.rank.example_match import patterns_around
from gleanery.learn.suggest.types import type_of
from gleanery.page.text import squeeze
from gleanery.recipe import Rule
from gleanery.recipe.cutting import cut, split
from gleanery.recipe.selecting import texts_at
from gleanery.schema import FieldType

_MAX_SCOPES = 60
_BETWEEN_VALUES = ("/", "／", "|", "｜", "·", "•", " - ", " – ")
_DELIMITERS = ("\n", *_BETWEEN_VALUES, "、", ",")
_MAX_PARTS, _LONGEST_SHARED = 4, 200
_USUAL = 0.7


def with_reading(layout: Rule, mark: Mark, scopes: Sequence[Scope], language: str) -> Rule:
    """Decided from what the layout finds on the whole sample."""
    if mark.cut:
        trial = with_cut(layout, mark.cut)
        layout = trial if _texts_of(trial, scopes) else layout  # another layout may give the value a node of its own
    elif mark.part and mark.clicked:
        layout = next((with_cut(layout, one) for one in cuts_to_part(layout, mark, scopes)), layout)
    elif mark.many and mark.type not in UNTYPED[1:] and not layout.delimiter:
        layout = _divided(layout, scopes)
    if mark.type is None or mark.type in UNTYPED:
        return layout
    format = values.infer_format(mark.type, _texts_of(layout, scopes), language, layout.label or "")
    stated = {key: getattr(format, key) for key in ("decimal", "date_order", "currency", "unit")}
    return layout.model_copy(update={key: value for key, value in stated.items() if value})


def likely_type(rule: Rule, scopes: Sequence[Scope], language: str) -> FieldType:
    texts = _texts_of(rule, scopes)
    return type_of(texts, values.Format(language)) if texts else "text"


def is_in_months(rule: Rule, scopes: Sequence[Scope]) -> bool:
    return any(values.months(text) for way in (rule, *rule.alternatives) for text in _texts_of(way, scopes))


def with_cut(layout: Rule, how: Cut) -> Rule:
    return layout.model_copy(update=how.model_dump(exclude={"link"}))


def cuts_of_shared_cell(layout: Rule, scopes: Sequence[Scope], language: str) -> list[Cut]:
    """Give a cut for each value of a text that holds the same few all over the sample, as `1ヶ月 / なし` does."""
    texts = [text for text in _texts_of(with_cut(layout, Cut()), scopes) if len(text) <= _LONGEST_SHARED]
    for delimiter in [layout.delimiter] if layout.delimiter and layout.position else _BETWEEN_VALUES:
        rows = [split(text, delimiter) for text in texts]
        size, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        if 1 < size <= _MAX_PARTS and count >= _USUAL * len(rows):
            # A part that never changes is a unit or a site's name, unless the label names both.
            changing = sum(len({row[at] for row in rows if len(row) == size}) > 1 for at in range(size))
            is_shared = changing > 1 or len(split(layout.label or "", delimiter)) == size
            if is_shared and type_of(texts, values.Format(language)) not in ("date", "url"):
                return [Cut(delimiter=delimiter, position=at) for at in range(1, size + 1)]
    return []


def cuts_to_part(layout: Rule, mark: Mark, scopes: Sequence[Scope]) -> list[Cut]:
    """For each place at which the clicked text has the mark's part, give the cut that serves the most pages."""
    spot, part, layout = mark.clicked[0], squeeze(mark.part or ""), with_cut(layout, Cut())
    scope = next((scope for scope in scopes if scope.has(spot)), None)
    texts = (
        text for hit in (hits_of(layout, scope, many=mark.many) if scope else []) for text in cut(layout, hit.text)
    )
    whole = next((text for text in texts if part in squeeze(text)), "")
    if not part or plain(whole) == plain(part):
        return [Cut()]
    found = []
    for place in re.finditer(r"\s+".join(map(re.escape, part.split())), whole):
        # The part's other places are misspelled, so that a cut that takes one of those shows itself.
        before, after = (text.replace(part, part[0] + part) for text in (whole[: place.start()], whole[place.end() :]))
        right = [
            how
            for how in _cuts(before, part, after)
            if list(map(plain, cut(with_cut(Rule(), how), before + part + after))) == [plain(part)]
        ]
        found += sorted(right, key=lambda how: -len(_texts_of(with_cut(layout, how), scopes)))[:1]
    return found


def _texts_of(layout: Rule, scopes: Sequence[Scope]) -> list[str]:
    firsts = (next(texts_at(layout, scope.page, scope.node), "") for scope in spread(scopes, _MAX_SCOPES))
    return [part for text in firsts for part in cut(layout, text)]


def _divided(layout: Rule, scopes: Sequence[Scope]) -> Rule:
    """A list that never has a second node may be a delimited text."""
    found = [hits for scope in spread(scopes, _MAX_SCOPES) if (hits := hits_of(layout, scope, many=True))]
    if not found or any(len(hits) > 1 for hits in found):
        return layout
    cells = {at: [Cell(cut(layout, hits[0].text)[0], CellSource.NODE)] for at, hits in enumerate(found)}
    lists = [part for part in parts_of([Column(cells, [Locator(Robustness.INDEX)])], lists=True) if part.is_list]
    best = max(lists, key=lambda column: sum(map(len, column.cells.values())), default=None)
    return layout.model_copy(update={"delimiter": best.locators[0].delimiter}) if best else layout


def _cuts(before: str, part: str, after: str) -> Iterator[Cut]:
    for delimiter in (delimiter for delimiter in _DELIMITERS if delimiter in before + after):
        yield from (Cut(delimiter=delimiter, position=place) for place in (1, 2, -1, 3, 4, 5))
    yield from (Cut(pattern=pattern) for pattern in patterns_around(before, part, after))
