"""How a clicked node's text is read: which piece of it, as what type, and in what format."""

from collections.abc import Iterator, Mapping, Sequence

from gleanery import values
from gleanery.annotator.marks.locate import Scope, hits_of
from gleanery.annotator.marks.model import Mark
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.columns import Cell, CellSource, Column, Locator, Robustness
from gleanery.learn.columns.parts import parts_of
from gleanery.learn.features.sample import UNTYPED
from gleanery.learn.normalise import plain
from gleanery.learn.rank.example_match import patterns_around
from gleanery.learn.suggest.types import type_of
from gleanery.page.text import squeeze
from gleanery.recipe import Rule
from gleanery.recipe.cutting import cut
from gleanery.recipe.selecting import texts_at
from gleanery.schema import FieldType

_MAX_SCOPES = 60
_DELIMITERS = ("\n", "/", "／", "|", "｜", "·", "•", " - ", " – ", "、", ",")


def with_reading(layout: Rule, mark: Mark, scopes: Sequence[Scope], language: str) -> Rule:
    """Decided from what the layout finds on the whole sample."""
    if mark.part and mark.clicked:
        layout = _cut_to_part(layout, mark, scopes)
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


def _cut_to_part(layout: Rule, mark: Mark, scopes: Sequence[Scope]) -> Rule:
    """Of the cuts that give the part where it was shown, the first that gives anything on the most pages."""
    spot, part = mark.clicked[0], squeeze(mark.part or "")
    scope = next((scope for scope in scopes if scope.page.url == spot.page and scope.holds(spot.path)), None)
    hits = hits_of(layout, scope, many=mark.many) if scope else []
    whole = next((hit.text for hit in hits if part in squeeze(hit.text)), None)
    cuts = [layout.model_copy(update=keys) for keys in _cuts(cut(layout, whole)[0], part)] if whole else []
    cuts = [layout, *cuts]
    right = [rule for rule in cuts if list(map(plain, cut(rule, whole or ""))) == [plain(part)]]
    return max(right, key=lambda rule: len(_texts_of(rule, scopes)), default=layout)


def _cuts(text: str, part: str) -> Iterator[Mapping[str, str | int]]:
    for delimiter in (delimiter for delimiter in _DELIMITERS if delimiter in text):
        yield from ({"delimiter": delimiter, "position": place} for place in (1, 2, -1, 3, 4, 5))
    before, found, after = text.partition(part)
    yield from ({"pattern": pattern} for pattern in (patterns_around(before, part, after) if found else ()))
