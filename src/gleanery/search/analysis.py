"""Text to words, and words to terms, for pages and queries alike. A change here needs a new `VERSION`."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

from gleanery.search.language import letters, stems

VERSION = 1

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Korean has spaces, but writes its particles onto the word.
_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d\u309e"
    "\u30a1-\u30fa\u30fc-\u30fe\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f"
_INDIC = "\u0900-\u0963\u0971-\u0df3"  # Python's \w leaves out their vowel signs
_SIGNS = r"(?:\+\++(?!\w)|\#(?!\w))?"  # C++, C#
_ASCII_WORD = re.compile(rf"_{{0,2}}+[a-z0-9]++_*+{_SIGNS}", re.ASCII)
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_COMMON_PUNCTUATION = re.compile("[£¥©«®°·»×\u2010-\u2027€]")
_INVISIBLE = re.compile("[\u00ad\u0640\u200c\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_STRIPPED = re.compile(f"(?<![\u0400-\u04ff])[{_OPTIONAL_MARKS}]+")  # й is no kind of и
_LONGEST_WORD = 64
# Half-width voicing marks, and the parts of a Hangul syllable.
_JOINS_THE_LAST = re.compile("[\uff9e-\uffdc\u1160-\u11ff\u3131-\u318e]")


def normalised(text: str) -> str:
    """One case and one width, with ß as ss."""
    if text.isascii():
        return text.lower()
    # İ would fold to an i with a second dot.
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i").casefold()


def words_of(text: str) -> list[str]:
    """In a script without spaces, each character begins a word: itself, and the next one if there is one."""
    plain = normalised(text)
    if not plain.isascii():
        plain = _COMMON_PUNCTUATION.sub(" ", plain)  # often all that is not ASCII
    if plain.isascii() and "_" not in plain and "#" not in plain and "++" not in plain:
        return plain.encode().translate(_ONLY_WORDS).decode().split()  # the same, in a quarter of the time
    return (_ASCII_WORD if plain.isascii() else _any_word()).findall(plain)


def spans_of(text: str) -> list[tuple[int, int]]:
    """Where each word stands in the text as it was written. In a script without spaces, that is its first character."""
    if text.isascii():
        return [found.span() for found in _ASCII_WORD.finditer(text.lower())]
    cuts = [at for at, character in enumerate(text) if not at or not _is_attached(character)]
    plain, origins = "", list[tuple[int, int]]()
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        plain += normalised(text[start:end])
        origins += [(start, end)] * (len(plain) - len(origins))
    return [(origins[found.start()][0], origins[found.end() - 1][1]) for found in _any_word().finditer(plain)]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _unspaced().match(word) is not None


def unmarked(word: str) -> str:
    """As it is typed with no accents. Underscores tell `__init__` from `init` only in ranking."""
    word = word.strip("_")[:_LONGEST_WORD]
    if word.isascii():
        return word
    bare = _STRIPPED.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(letters("plain_letters")) or word


def spelled_out(word: str) -> str:
    """Müller as Mueller."""
    return unmarked(word.translate(letters("spelled_letters")))


def spellings_of(word: str) -> set[str]:
    """Without marks, the word and each word that is spelled out as it is."""
    shortened = spelled_out(word)
    for letter, typed in letters("spelled_letters").items():
        shortened = shortened.replace(typed, chr(letter))
    return {unmarked(word), spelled_out(word), unmarked(shortened)}


def stem_of(word: str, language: str) -> str:
    return stems([unmarked(word)], language)[0]


def terms_of(words: Collection[str], language: str) -> list[str]:
    """What the index lists. In the order of terms, the forms of one stem are neighbours."""
    found = stems(list(map(unmarked, words)), language)
    return [f"{stem} {language} {word[:_LONGEST_WORD]}" for stem, word in zip(found, words, strict=True)]


def _is_attached(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or bool(
        _JOINS_THE_LAST.match(character) or _INVISIBLE.match(character)
    )


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]")


@cache
def _any_word() -> re.Pattern[str]:
    """Compiled on demand: that takes longer than most searches."""
    word = rf"_{{0,2}}+(?:[^\W_{_UNSPACED}]++|[{_OPTIONAL_MARKS}{_INDIC}]++)++_*+{_SIGNS}"
    return re.compile(rf"(?=([{_UNSPACED}]{{1,2}}|{word}))(?:[{_UNSPACED}]|\1)")
