"""Currency signs, names and codes."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from gleanery.values import locales
from gleanery.values.folding import fold
from gleanery.values.glossary import glossary_of
from gleanery.values.lexicon import Lexicon
from gleanery.values.model import Format

Codes = tuple[str, ...]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("currencies.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=256)
def currency_lexicon(language: str) -> Lexicon[Codes]:
    """Case matters: `Ft` is the forint and `ft` a foot, `TRY` the lira and `try` a verb."""
    table = _table()
    codes = {*locales.current_currencies(), *table["crypto"], *table["former"]} - {*table["ignored"]}
    names = glossary_of(language).meanings("currencies") | {code.lower(): code for code in table["any_case"]}
    local = locales.currency_signs("en") | locales.currency_signs(language)
    signs: dict[str, Codes] = {fold(sign): (code,) for sign, code in (local | names).items()}
    signs |= {sign: tuple(candidates) for sign, candidates in table["signs"].items()}
    variants = {
        variant: candidates
        for sign, candidates in signs.items()
        if sign in names or not sign.isascii() or sign.islower()
        for variant in (sign.upper(), sign.capitalize(), sign.lower())
    }
    return Lexicon(variants | signs | {code: (code,) for code in codes} | {f"{code}$": (code,) for code in codes})


def has_currency(text: str, start: int, end: int, language: str) -> bool:
    """Whether a currency stands next to the span."""
    signs = currency_lexicon(language)
    return bool(signs.before(text, start) or signs.after(text, end))


def currency_among(codes: Codes, format: Format) -> str:
    if format.currency and format.currency in codes:
        return format.currency
    local = locales.local_currency(format.language) if len(codes) > 1 else None
    return local if local and local in codes else codes[0]


def unstated_currency(format: Format) -> str | None:
    """Only a language that one currency goes with implies it."""
    implied: str | None = glossary_of(format.language).table.get("currency")
    if implied and locales.split_tag(format.language)[1]:
        implied = locales.local_currency(format.language)
    return format.currency or implied


def decimals_of(currency: str | None) -> int:
    """How many decimals its prices may have."""
    if not currency:
        return 2
    return 18 if currency in _table()["crypto"] else locales.minor_digits(currency)
