"""Gives each amount in a text its role, and chooses the one to pay."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, cast

from gleanery.values.model import Format, Reading
from gleanery.values.numerals import DIGIT
from gleanery.values.prices.cues import TAX_ROLES, Role, cue_after, cue_before
from gleanery.values.types.money import amounts_in, find_money

NOT_TO_PAY = ("former", "saving", "charge")

_DEEPEST_CUT = Decimal("0.1")  # of a price; an amount that is smaller still is a charge or an instalment
_LONGEST_TAG = 200  # characters; the amounts in a longer text are of different things
_HIGHEST_TAX = Decimal("1.3")


@dataclass(slots=True, eq=False)
class Price:
    reading: Reading
    role: Role | None = None
    tax: Role | None = None

    @property
    def money(self) -> dict[str, Any]:
        return cast(dict[str, Any], self.reading.value)

    @property
    def amount(self) -> Decimal:
        return cast(Decimal, self.money["amount"])

    def is_like(self, other: "Price") -> bool:
        """Tell whether they have one currency and one period or unit."""
        return all(self.money.get(key) == other.money.get(key) for key in ("currency", "per"))


def find_price(text: str, format: Format) -> Reading | None:
    """Find the first amount, or the one to pay where the text says that the first is not: `Was $100, now $80`."""
    first = find_money(text, format)
    if not (first and first.marked and DIGIT.search(text, first.end)):
        return first
    if len(text) > _LONGEST_TAG or signs_of(first, text).isdisjoint(text[first.end :]):
        return first
    prices = prices_in(text, format)
    return price_to_pay(prices).reading if prices and prices[0].reading == first else first


def signs_of(reading: Reading, text: str) -> frozenset[str]:
    """Give the characters of an amount's currency as it is written. A text with none of them has no like amount."""
    return frozenset(text[reading.start : reading.end]).difference("0123456789 .,'-")


def prices_in(text: str, format: Format) -> list[Price]:
    """List the amounts that have a currency. `text` is folded."""
    return [Price(p.reading._replace(value=dict(p.money)), p.role, p.tax) for p in _prices_in(text, format)]


@lru_cache(maxsize=2048)
def _prices_in(text: str, format: Format) -> list[Price]:
    """A site has few prices for its many pages, and the lines beside them hardly change."""
    lower, prices = text.lower(), [Price(reading) for reading in amounts_in(text, format)]
    taken_up_to = 0
    for price, following in zip(prices, [*prices[1:], None], strict=False):
        before = cue_before(lower, price.reading.start, format.language)
        if before and before.start >= taken_up_to:
            _give(price, before.meaning)
        if price.amount < 0:
            price.role = "saving"
        if not (after := cue_after(lower, price.reading.end, format.language)):
            continue
        leads_on = cue_before(lower, following.reading.start, format.language) if following else None
        if following and leads_on and leads_on.start < after.end:
            # The words stand between two amounts: the tax is in the higher one, and a saving is the lower one.
            is_higher = price.amount > following.amount
            if (price.tax and after.meaning in TAX_ROLES) or is_higher != (after.meaning == "gross"):
                continue
        _give(price, after.meaning)
        taken_up_to = after.end
    return prices


def price_to_pay(prices: Sequence[Price]) -> Price:
    """Choose the first, unless its words show that a later one is the price to pay."""
    chosen = prices[0]
    rest = [price for price in prices[1:] if price.role not in (*NOT_TO_PAY, "regular")]
    if chosen.role in ("former", "regular"):
        current = (price for price in rest if price.role == "current" and price.is_like(chosen) and price.amount)
        chosen = next(current, None) or next((price for price in rest if is_reduction(chosen, price)), chosen)
    elif chosen.role == "saving":
        later = [price for price in prices[1:] if price.role != "charge"]
        chosen = price_to_pay(later) if later else chosen
    return next((price for price in rest if adds_tax(chosen, price)), chosen)


def is_reduction(former: Price, price: Price) -> bool:
    return price.is_like(former) and _DEEPEST_CUT * former.amount <= price.amount < former.amount


def adds_tax(net: Price, price: Price) -> bool:
    is_said = (net.tax, price.tax) in (("net", "gross"), ("net", None), (None, "gross"))
    return is_said and price.is_like(net) and net.amount < price.amount <= _HIGHEST_TAX * net.amount


def _give(price: Price, role: Role) -> None:
    if role in TAX_ROLES:
        price.tax = role
    elif role != "plain":
        price.role = role
