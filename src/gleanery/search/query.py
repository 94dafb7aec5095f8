"""What a user types, as conditions. No part of it ever becomes SQL."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from gleanery.errors import InputError
from gleanery.search.analysis import normalised, words_of
from gleanery.search.language import stop_words

_MAX_WORDS = 200
_MAX_WORDS_OF_A_VALUE = 4
_FURTHER_WORD = re.compile(r'\s+(?!OR\b|AND\b|-)[^\s"<>=:]+(?!\S)')
_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"'))
_NEXT = re.compile(r"\s*(?P<minus>-(?![-\s]))?(?=\S)")
_NAMED = re.compile(
    r"(?P<name>[^\W\d][\w.-]*)(?:\s*(?P<comparison>[<>]=?|=)\s*|:(?P<after_colon>[<>]=?)?(?![:/\s]))"
    r'(?:"(?P<quoted>[^"]*)"?|(?P<bare>[^\s"]+))'
)
# A quotation mark straight after a digit stands for inches.
_TEXT = re.compile(r'"(?P<quoted>[^"]*)"?(?P<star>\*)?|(?P<bare>(?:[^\s"]|(?<=\d)")+)')
_HIRAGANA, _KATAKANA, _HAN = "ぁ-ゖ", "ァ-ヴ", "々一-鿿"


@dataclass(frozen=True)
class Words:
    """One word, or several that must follow each other. With `is_prefix` the last may go on."""

    words: tuple[str, ...]
    is_prefix: bool = False
    is_quoted: bool = False


@dataclass(frozen=True)
class OnSite:
    name: str


@dataclass(frozen=True)
class Filter:
    field: str
    operator: str
    value: str


@dataclass(frozen=True)
class Condition:
    subject: Words | OnSite | Filter
    is_negated: bool = False


@dataclass
class Query:
    """Every group must hold, and a group holds if any of its conditions does."""

    groups: list[list[Condition]] = field(default_factory=list)
    sort: str | None = None

    @property
    def fields(self) -> tuple[str, ...]:
        named = [c.subject.field for group in self.groups for c in group if isinstance(c.subject, Filter)]
        return tuple(dict.fromkeys(name.removeprefix("-").casefold() for name in (*named, self.sort) if name))


def parse_query(
    text: str, is_filter: Callable[[Filter], bool], is_one_value: Callable[[Filter], bool] = lambda wanted: False
) -> Query:
    """`is_filter` tells `price:5` from `Note:this`, which is text; `is_one_value` tells `2 tỷ` from `2 lamps`."""
    query, pieces = Query(), list[list[tuple[Condition, str]]]()
    items = list(_items(unicodedata.normalize("NFKC", text).translate(_QUOTES), is_filter, is_one_value, query))
    is_joined = False
    for number, (condition, written) in enumerate(items):
        if written == "OR" and not condition.is_negated and len(items) > 1:
            is_joined = bool(pieces)
        elif is_joined:
            pieces[-1].append((condition, written))
            is_joined = False
        elif written != "AND" or number in (0, len(items) - 1):
            pieces.append([(condition, written)])
    sites = []
    for group in pieces:
        first, written = group[0]
        if len(group) > 1 or first.is_negated or isinstance(first.subject, Filter):
            query.groups.append([condition for condition, _ in group])
        elif isinstance(first.subject, OnSite):
            sites.append(first)  # no page is on two sites, so several can only mean any of them
        else:
            query.groups += ([Condition(words)] for words in _taken_apart(first.subject, written))
    query.groups += [sites] if sites else []
    if sum(len(c.subject.words) if isinstance(c.subject, Words) else 1 for c, _ in items) > _MAX_WORDS:
        raise InputError(f"The query is too long. Give at most {_MAX_WORDS} words.")
    return query


def _items(
    text: str, is_filter: Callable[[Filter], bool], is_one_value: Callable[[Filter], bool], query: Query
) -> Iterator[tuple[Condition, str]]:
    """Each condition with the text that it was written as, unless that was quoted."""
    at = 0
    while start := _NEXT.match(text, at):
        is_negated = bool(start["minus"])
        if named := _NAMED.match(text, start.end()):
            name, value, at = named["name"], named["bare"] or named["quoted"], named.end()
            operator = named["comparison"] or named["after_colon"] or ":"
            if (name.lower(), operator) == ("sort", ":"):
                query.sort = value
                continue
            if (name.lower(), operator) == ("site", ":"):
                yield Condition(OnSite(value), is_negated), ""
                continue
            if is_filter(wanted := Filter(name, operator, value)):
                if named["bare"]:
                    wanted, at = _with_whole_value(wanted, text, at, is_one_value)
                yield Condition(wanted, is_negated), ""
                continue
        found = _TEXT.match(text, start.end())
        assert found
        bare, at = found["bare"] or "", found.end()
        written = bare or found["quoted"]
        if words := tuple(words_of(written)):
            yield Condition(Words(words, bool(found["star"]) or written.endswith("*"), not bare), is_negated), bare


def _with_whole_value(wanted: Filter, text: str, at: int, is_one_value: Callable[[Filter], bool]) -> tuple[Filter, int]:
    """Take in as many of the words from `at` on as belong to the filter's value; return it, and where it ends."""
    ends = [at]
    while len(ends) <= _MAX_WORDS_OF_A_VALUE and (word := _FURTHER_WORD.match(text, ends[-1])):
        ends.append(word.end())
    for end in reversed(ends[1:]):
        if is_one_value(longer := replace(wanted, value=wanted.value + text[at:end])):
            return longer, end
    return wanted, at


def _taken_apart(whole: Words, written: str) -> list[Words]:
    """Japanese is typed with no spaces. Its words end at particles, and where the script changes."""
    if written.isascii():
        return [whole]
    breaks = (
        f"(?<=[^{_HIRAGANA}])(?:{'|'.join(sorted(stop_words('ja')))})(?![{_HIRAGANA}])",
        f"(?<=[{_HIRAGANA}{_HAN}])(?=[{_KATAKANA}a-z0-9])",
        f"(?<=[{_KATAKANA}ー])(?=[{_HAN}a-z0-9])",
    )
    parts = [
        Words(tuple(words)) for part in re.split("|".join(breaks), normalised(written)) if (words := words_of(part))
    ]
    return [*parts[:-1], replace(parts[-1], is_prefix=whole.is_prefix)] if parts else [whole]
