"""Tells the price to pay from the amounts beside it: a former price, a saving, a charge, a price without tax."""

from gleanery.values.prices.choose import (
    NOT_TO_PAY,
    Price,
    adds_tax,
    find_price,
    is_reduction,
    price_to_pay,
    prices_in,
    signs_of,
)
from gleanery.values.prices.cues import ANY_LANGUAGE, Role, has_cues, names_a_price, role_after, role_named

__all__ = [
    "ANY_LANGUAGE", "NOT_TO_PAY", "Price", "Role", "adds_tax", "find_price", "has_cues", "is_reduction",
    "names_a_price", "price_to_pay", "prices_in", "role_after", "role_named", "signs_of",
]  # fmt: skip
