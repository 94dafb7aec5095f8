"""What each shape of address has brought so far."""

from collections import Counter

from gleanery.explore.addresses import Address
from gleanery.explore.shapes import form_of


class Yields:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._barren: Counter[Address] = Counter()

    def note(self, address: Address, finds: set[int], is_target: bool) -> None:
        form = form_of(address)
        self._barren[form] = 0 if is_target or not finds <= self._seen else self._barren[form] + 1
        self._seen |= finds

    def exhaustion(self, address: Address) -> str | None:
        return "nothing_new" if self._barren[form_of(address)] > 200 else None
