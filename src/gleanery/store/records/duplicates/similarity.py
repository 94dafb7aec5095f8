"""Whether two texts, such as addresses, may name the same thing."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

Words = tuple[str, ...]

_TOKEN = re.compile(r"(?P<code>\d{3}-\d{4}\b|\d{4,})|(?P<number>\d+(?:[a-z]\b)?)|(?P<word>[^\W\d_]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_MIN_SHARE = 0.4  # of the longer text's letters; a city's name alone is not an address in it
_LONGEST_COUNTER = 2  # in scripts without spaces, a word such as 丁目 or 番地 after a number


class Tokens(NamedTuple):
    words: Words
    numbers: Words
    codes: Words
    """Long numbers, such as postcodes. Sites put them anywhere."""


@lru_cache(maxsize=4096)
def tokens_of(text: str) -> Tokens:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("đ", "d")
    plain = unicodedata.normalize("NFC", plain).lower()
    found: dict[str | None, list[str]] = defaultdict(list)
    for token in _TOKEN.finditer(plain):
        follows_number = plain[token.start() - 1 : token.start()].isdigit()
        is_wide = unicodedata.east_asian_width(token[0][0]) == "W"
        if not (follows_number and is_wide and len(token[0]) <= _LONGEST_COUNTER):
            found[token.lastgroup].append(token[0])
    return Tokens(tuple(found["word"]), tuple(found["number"]), tuple(sorted(found["code"])))


def is_similar(one: Tokens, other: Tokens) -> bool:
    """One may leave out or shorten what the other says, but they may not disagree."""
    return (
        all(a == b for a, b in zip(one.numbers, other.numbers, strict=False))
        and ({*one.codes} <= {*other.codes} or {*other.codes} <= {*one.codes})
        and (one == other or is_within(one.words, other.words) or is_within(other.words, one.words))
    )


def is_within(short: Words, long: Words) -> bool:
    letters = "".join(long)
    return bool(short) and sum(map(len, short)) >= _MIN_SHARE * len(letters) and all(word in letters for word in short)
