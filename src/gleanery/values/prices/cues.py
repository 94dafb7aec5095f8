"""The words that say what an amount is. Each language has a table in `languages/`; `en.toml` describes the keys."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from gleanery.values.folding import fold
from gleanery.values.lexicon import Lexicon, Word
from gleanery.values.locales import split_tag

Role = Literal["former", "regular", "current", "saving", "charge", "net", "gross", "plain"]
TAX_ROLES = ("net", "gross")
ANY_LANGUAGE = "mul"

_LEADING: dict[str, Role] = {
    "former": "former", "regular": "regular", "current": "current", "saving": "saving", "charge": "charge",
    "net": "net", "gross": "gross", "plain": "plain",
}  # fmt: skip
_TRAILING: dict[str, Role] = {"saving_after": "saving", "net": "net", "gross": "gross"}
_GAP = " :.()[]【】"
_OPENING = re.compile(r"[ *,(\[【]{0,3}")
_SHORTEST_FOREIGN = 5  # a shorter word in Latin letters may mean anything in another language
_MAX_FILLERS = 2
_PRICE = re.compile("price(?![sd]\\b)", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    paths = sorted(files(__package__).joinpath("languages").iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


def has_cues(language: str) -> bool:
    return split_tag(language)[0] in _tables()


def _words(key: str, language: str) -> list[str]:
    """Pages declare the wrong language, so the plain words of every table count."""
    own = (split_tag(language)[0], "en")
    return [
        word
        for name, table in _tables().items()
        for word in table.get(key, ())
        if name in own
        or language == ANY_LANGUAGE
        or key in TAX_ROLES
        or len(word) >= _SHORTEST_FOREIGN
        or not word.isascii()
    ]


@lru_cache(maxsize=256)
def _lexicons(language: str) -> tuple[Lexicon[Role], Lexicon[Role], Lexicon[bool]]:
    leading, trailing = (
        Lexicon({word: role for key, role in keys.items() for word in _words(key, language)})
        for keys in (_LEADING, _TRAILING)
    )
    return leading, trailing, Lexicon(dict.fromkeys(_words("price", language) + _words("fillers", language), True))


def cue_before(lower: str, at: int, language: str) -> Word[Role] | None:
    leading, _, fillers = _lexicons(language)
    for _ in range(_MAX_FILLERS + 1):
        if cue := leading.before(lower, at, gap=_GAP):
            return cue
        if not (filler := fillers.before(lower, at, gap=_GAP)):
            break
        at = filler.start
    return None


def cue_after(lower: str, at: int, language: str) -> Word[Role] | None:
    opening = _OPENING.match(lower, at)
    return _lexicons(language)[1].after(lower, opening.end() if opening else at)


def role_after(label: str, language: str) -> Role | None:
    """Give the role of an amount that follows this label."""
    cue = cue_before(fold(label).lower(), len(label), language)
    return cue.meaning if cue else None


@lru_cache(maxsize=16384)
def role_named(name: str) -> Role | None:
    """Give the role that a field's name or an element's classes suggest: `old_price`, `priceWas`, `sale`."""
    roles = [word.meaning for word in _names().within(_spaced(name))]
    return min(roles, key=lambda role: role in ("current", "gross"), default=None)


@lru_cache(maxsize=1024)
def names_a_price(name: str) -> bool:
    words = [word for table in _tables().values() for word in table.get("price", ())]
    return any(Lexicon(dict.fromkeys(words)).within(_spaced(name)))


@cache
def _names() -> Lexicon[Role]:
    words: dict[str, Role] = {}
    for key, role in _LEADING.items():
        words |= {_spaced(word): role for word in _words(key, "en") + _words(f"{key}_names", "en") if role != "plain"}
    return Lexicon({word: role for word, role in words.items() if word})


def _spaced(name: str) -> str:
    """Class names also run words together in one case, as `oldprice` does."""
    return " ".join(_WORD_BREAK.sub(" ", _PRICE.sub(r" \g<0> ", name)).lower().split())
