"""Digits with their separators."""

import re
from decimal import Context, Decimal

from gleanery.values.model import DecimalMark

# Wide enough that no numeral is rounded: tokens have 18 decimals.
EXACT = Context(prec=120)
DIGIT = re.compile("[0-9]")
NUMERAL = re.compile(
    r"[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))++(?:[.,][0-9]++)?|[0-9]++(?:[.,'][0-9]++)*+"
    r"|(?<![\w.,)])[.,][0-9]++(?![.,][0-9])"
)
_LONGEST = 48
_OPEN = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[0-9]{1,4}(?:[.,' ][0-9]{2,3})*[.,' ][0-9]{3}|[0-9]*")
_SEPARATORS = str.maketrans("", "", ".,' ")
_FRACTION = re.compile(r" ?([½¼¾⅓⅔])|[ -]([1-7])/([2348])(?![0-9/])")
_VULGAR = {"½": (1, 2), "¼": (1, 4), "¾": (3, 4), "⅓": (1, 3), "⅔": (2, 3)}


def is_open(numeral: str) -> bool:
    """Whether its one separator could mark either thousands or decimals, as in 1.250."""
    return len(numeral) > 4 and _OPEN.fullmatch(numeral) is not None


def _split(numeral: str) -> tuple[str, str, str]:
    """The whole part, the decimal mark and the decimals of a numeral that is not open."""
    at = max(numeral.rfind("."), numeral.rfind(","))
    if at < 0 or (numeral.count(numeral[at]) > 1 and len(numeral) - at == 4):
        return numeral, "", ""
    return numeral[:at], numeral[at], numeral[at + 1 :]


def is_number(numeral: str) -> bool:
    """Dates, versions and lists such as 1.2.3 are not."""
    return len(numeral) <= _LONGEST and (numeral.isdigit() or _GROUPED.fullmatch(_split(numeral)[0]) is not None)


def proven_mark(numeral: str) -> DecimalMark | None:
    """The decimal mark, if the numeral itself shows it."""
    if is_open(numeral):
        return None
    whole, mark, _ = _split(numeral)
    if mark == "." or (not mark and "," in whole):
        return "."
    return "," if mark or "." in whole else None


def to_decimal(numeral: str, mark: DecimalMark | None) -> Decimal:
    """`mark` settles an open numeral; without one its separator marks thousands."""
    if is_open(numeral) and numeral[-4] != mark:
        return Decimal(numeral.translate(_SEPARATORS))
    whole, _, decimals = _split(numeral)
    return Decimal(f"{whole.translate(_SEPARATORS) or 0}.{decimals}")


def fraction_after(text: str, at: int) -> tuple[Decimal, int] | None:
    """The ½ or 1/2 that follows a whole number, and its end."""
    if not (match := _FRACTION.match(text, at)):
        return None
    above, below = _VULGAR[match[1]] if match[1] else (int(match[2]), int(match[3]))
    return (tidy(round(Decimal(above) / below, 4)), match.end()) if above < below else None


def tidy(number: Decimal) -> Decimal:
    """No trailing zeros and no exponent."""
    return Decimal(format(number.normalize(EXACT), "f"))
