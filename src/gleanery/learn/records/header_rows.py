"""A list's header and its total may have just the markup of its records."""

from collections import Counter
from collections.abc import Callable, Sequence

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.labels import LONGEST_LABEL, before_colon, spelling_of
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.records.table_rows import NOT_ONE_WIDE_CELL
from gleanery.learn.vocabulary import words_of

_MOST = 0.6
_MAX_CELLS = 20


def is_header(row: Box, names_field: Callable[[str], bool] = lambda text: False) -> bool:
    """Whether it has several texts, none with a number, and most of them labels."""
    if not 2 <= row.leaves <= _MAX_CELLS or any(map(str.isdigit, row.text)):
        return False
    texts = [box.text for box in _leaves_of(row)]
    short = (text for text in texts if len(text) <= LONGEST_LABEL and before_colon(text) == text.rstrip(":："))
    known = sum(is_usual_label(words_of(text)) or names_field(text) for text in short)
    return known >= max(2, _MOST * len(texts))


def predicates_against_headers(rows: Sequence[Box], names_field: Callable[[str], bool]) -> str:
    """Return XPath predicates that leave out the dividers among these rows, and headers and totals by their texts."""
    firsts = [_leaves_of(row)[0] for row in rows]
    counts, totals = Counter(box.text for box in firsts), language_words("words")["totals"]

    def is_odd(at: int) -> bool:
        if firsts[at].text.rstrip(":： ").casefold() in totals:
            return True
        is_first = at + 1 < len(rows) and (not at or rows[at].parent is not rows[at - 1].parent)
        return is_first and is_header(rows[at], names_field) and not is_header(rows[at + 1], names_field)

    odd = {spelling_of(first) for at, first in enumerate(firsts) if 3 * counts[first.text] <= len(rows) and is_odd(at)}
    by_text = (f"[normalize-space(.//text()[normalize-space()])!='{text}']" for text in sorted(odd) if "'" not in text)
    dividers = sum(
        row.tag == "tr" and len(row.children) == 1 and "colspan" in row.children[0].attributes for row in rows
    )
    return NOT_ONE_WIDE_CELL * (0 < 3 * dividers < len(rows)) + "".join(by_text)


def _leaves_of(box: Box) -> list[Box]:
    return [leaf for kid in box.kids for leaf in _leaves_of(kid)] or [box]
