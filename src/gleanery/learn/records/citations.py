"""Columns cut from citations, whose form says which part is the title, the authors or the journal as a label would."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from gleanery.learn.align.outline import HEADING_TAGS
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.columns.column import Label
from gleanery.learn.meaning.sorts import sorts, sorts_of

_SENTENCE = r".*?[^\W\d][^\W\dA-Z]"  # an initial's full stop ends none
_YEAR = r"[(（](?:19|20)\d\d[a-z]?[)）]"
_UP_TO_NUMBERS = r"(?:[Ii]n:? )?(\w[^,(]*?[^\W\d]\.?)(?:[,.]? ?[(\d]|,|\. (?:Vol|pp)|\.?$)"
_FORMS = (
    (r".*?", r"[,.:：]? ?[“\"„«「『] ?", r"[^“”\"„«»「」『』]{8,}?", r"[,.]? ?[”\"“»」』][,.]? ?"),
    (r".+?", rf"[,.]? ?{_YEAR}[,.:]? ?", r"\w.{8,}?\??", r"(?:\. |(?<=\?) |\.?$)"),
    (_SENTENCE, r"\. (?:\d{4}\. )?", r".+?\??", r"(?:\. |(?<=\?) |\.$)"),
)
"""Each has the authors, what follows them, the title, and what follows that. The first needs no authors."""
_INITIAL = re.compile(r"(?<!\w)[A-Z](?:\.|[A-Z]?(?:,|$))")
_BY_FORM = 0.9  # the strength of such a label
_LONGEST, _MOST = 700, 0.7


def citation_parts(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut lines that have a title in quotation marks, or as the sentence after a row of people's names."""
    for column in columns:
        first, way = column.first, column.locators[0]
        if column.is_list or first.source != CellSource.NODE or way.pattern or way.joined:
            continue
        if max(map(len, column.texts)) <= _LONGEST and not any("\n" in text for text in column.texts[:3]):
            yield from next(filter(None, (_parts_in(column, form) for form in _FORMS)), ())


def _parts_in(column: Column, form: tuple[str, str, str, str]) -> list[Column]:
    names, joint, title, end = form
    titles = _on_most(column, f"^{names}{joint}({title}){end}", "title")
    if not titles or len(set(titles.texts)) <= max(2, _MOST * len(column.cells)):
        return []
    authors = _on_most(column, f"^({names}){joint}{title}{end}", "authors")
    if not (authors and _are_people(authors)):
        return [titles] * (form is _FORMS[0] and not _is_under_a_heading(column))
    journals = _on_most(column, f"^{names}{joint}{title}{end}{_UP_TO_NUMBERS}", "journal")
    return [titles, authors, *filter(None, [journals])]


def _is_under_a_heading(column: Column) -> bool:
    """Then the heading names the record, as a student's name does over the title of a thesis."""
    box = column.first.box
    earlier = (kid for outer in box.upwards() for kid in outer.kids if kid.end <= box.order) if box else ()
    return any(kid.core.tag in HEADING_TAGS or kid.tag in HEADING_TAGS for kid in earlier)


def _on_most(column: Column, pattern: str, label: str) -> Column | None:
    cut = column.matching(pattern, Label(label, _BY_FORM), CellSource.PART)
    return cut if cut and len(cut.cells) > _MOST * len(column.cells) else None


def _are_people(names: Column) -> bool:
    person = sorts().index("person")
    signs = (bool(_INITIAL.search(text)) or float(sorts_of(text.partition(",")[0])[person]) for text in names.texts)
    return fmean(signs) > 0.5
