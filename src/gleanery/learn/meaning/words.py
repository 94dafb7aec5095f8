"""Divides a text into words that compare equal whatever their case, width and number."""

import re
import unicodedata

from gleanery.heap import learning_cache

UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
"""A letter of a script in which a word need not end at a space."""

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_VOWEL_SIGNS = "".join(chr(code) for code in range(0x900, 0xE00) if unicodedata.category(chr(code)) in ("Mn", "Mc"))
_WORD = re.compile(rf"[^\W_]+(?:[{_VOWEL_SIGNS}]+[^\W_]*)*|#")  # Indian scripts' vowel signs are no letters to `re`
_PLURAL = re.compile(r"([a-z]{3,}(?:ss|ch|sh|x))es|([a-z]{2,}[^\Waeiou])ies")
_SINGULAR_IN_IE = frozenset({"series", "species", "movies", "cookies", "calories", "brownies", "smoothies"})


def without_accents(text: str) -> str:
    """Return a text in Latin letters as it is often typed: `Banos` for `Baños`. Other scripts stay as they are."""
    bare = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return bare if bare.isascii() else text


def words_once(text: str) -> tuple[str, ...]:
    """Folded words: `unitPrices`, `unit_price` and `Unit price:` are the same."""
    words = _WORD.findall(_WORD_BREAK.sub(" ", unicodedata.normalize("NFKC", text)).casefold())
    return tuple(_singular(word) if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word for word in words)


def _singular(word: str) -> str:
    plural = None if word in _SINGULAR_IN_IE else _PLURAL.fullmatch(word)
    return plural[1] or f"{plural[2]}y" if plural else word[:-1]


words_of = learning_cache(10_000)(words_once)
