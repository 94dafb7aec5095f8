"""Reads the price to pay, where the amount that a rule finds is a former price, a saving or a price without tax."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from gleanery.page import Page
from gleanery.page.text import is_shorter_than, lines_of
from gleanery.page.tree import Element, Node, Text
from gleanery.values import Format, prices
from gleanery.values.folding import fold
from gleanery.values.numerals import DIGIT
from gleanery.values.prices import NOT_TO_PAY, Price, Role
from gleanery.values.respelling import respell

_LONGEST_TAG = 80  # characters of a price tag: an amount and a few words
_LONGEST_LABEL = 30
_MAX_WRAPPERS = 4
_REACH = 3  # a badge and a label may stand between two prices
_LIKELY_CUT = Decimal("0.3")  # of a price; a smaller amount that nothing names is no reduced price
_LETTER = re.compile(r"[^\W\d_]")
_PERCENT_OFF = re.compile(r"- ?([0-9]{1,2}) ?%")
UNITS = ("kg", "lb", "m2", "sqft")
_NAMED = ("regular", "current")
_ITEM_TAGS = frozenset({"td", "dd", "li"})


@dataclass(slots=True)
class PriceTag:
    """An amount, with the role that its words, its label or its element's classes give it."""

    price: Price
    text: str
    signs: frozenset[str]
    is_bare: bool
    """No word stands with it."""


class PriceReader:
    """With `is_alone`, the rule's price usually has no other amount by it, so a lower one that has come is a sale."""

    def __init__(self, page: Page, scope: Node, format: Format, *, is_alone: bool) -> None:
        self._page, self._scope, self._format, self._is_alone = page, scope, format, is_alone

    def to_pay(self, own: PriceTag, element: Element | None, *, is_struck: bool, needs_tax: bool) -> PriceTag | None:
        """Give the price to pay: the element's own, one beside it, or None if the page shows none there."""
        price = own.price
        if is_struck:
            price.role = "former"
        beside = list(self.tags_beside(element, own)) if element else []
        if price.role in ("former", "regular", None):
            own = next((other for other in beside if self._replaces(other, own)), own)
        elif price.role in NOT_TO_PAY:
            # A badge that says what is saved stands before the price.
            bare = (other for other in beside if price.role == "saving" and other.is_bare and not other.price.role)
            own = next((other for other in beside if other.price.role == "current"), None) or next(bare, own)
        if needs_tax:
            taxed = (other for other in beside if other.price.role not in NOT_TO_PAY)
            own = next((other for other in taxed if prices.adds_tax(own.price, other.price)), own)
        return None if own.price.role in NOT_TO_PAY or (own.price.tax == "net" and needs_tax) else own

    def tag_of_part(self, element: Element, part: str) -> PriceTag | None:
        """Read a part of the element's text. If it has the first of several amounts, the others stand beside it."""
        own, text = self.tag(None, part), " ".join(lines_of(element, styles=self._page.styles))
        if not own or len(text) > 2 * _LONGEST_TAG:
            return own
        found = prices.prices_in(respell(text, self._format.language).text, self._format)
        is_first = len(found) > 1 and found[0].amount == own.price.amount and own.price.role is None
        return self.tag(element, text) if is_first else own

    def has_company(self, element: Element | None, text: str) -> bool:
        """Tell whether the text has a second amount, or one that nothing names stands next to it."""
        text = " ".join(lines_of(element, styles=self._page.styles)) if element else text
        amounts = prices.prices_in(respell(text, self._format.language).text, self._format)
        own = self.tag(element, text) if len(amounts) == 1 else None
        return len(amounts) > 1 or bool(element and own and any(tag.is_bare for tag in self.tags_beside(element, own)))

    def tag(self, element: Element | None, text: str) -> PriceTag | None:
        plain = respell(text.replace("\n", " "), self._format.language).text
        if not (found := prices.prices_in(plain, self._format)):
            return None
        price = prices.price_to_pay(found)
        if price is found[0] and len(found) > 1:
            price = self._of_pair(price, found[1], plain, element)
        is_bare = len(found) == 1 and not _LETTER.search(plain[: price.reading.start] + plain[price.reading.end :])
        if element and price.role == "former" and self._strikes_out_a_part(element):
            price.role = None  # the words went with the amount that is struck out
        if element and len(found) == 1 and not price.role:
            label, named = self._roles_around(element)
            price.role = label if label in (*NOT_TO_PAY, "regular", "current") else None
            price.tax = price.tax or (label if label in ("net", "gross") else None)
            # Sites also keep the class of a former price for one that never changed.
            price.role = price.role or ("regular" if named == "former" else named if named in _NAMED else None)
            is_bare = is_bare and (named is None or named in _NAMED)
        return PriceTag(price, text, prices.signs_of(price.reading, plain), is_bare)

    def tags_beside(self, element: Element, own: PriceTag) -> Iterator[PriceTag]:
        """Give the amounts in its currency that a reader sees next to the element, the nearest first."""
        for wrapper in self._wrappers(element):
            for siblings in (wrapper.next_siblings, wrapper.previous_siblings):
                for sibling in islice(filter(_has_text, siblings), _REACH):
                    if tag := self._tag_of_sibling(sibling, own.signs):
                        tag.is_bare &= wrapper.tag not in _ITEM_TAGS and sibling is _nearest(wrapper, sibling)
                        yield tag

    def _tag_of_sibling(self, sibling: Node, signs: frozenset[str]) -> PriceTag | None:
        if not is_shorter_than(sibling, _LONGEST_TAG) or not DIGIT.search(text := " ".join(sibling.text.split())):
            return None
        if signs.isdisjoint(fold(text)):
            return None
        if type(sibling) is not Element:
            return self.tag(None, text)
        if self._page.styles.effect_on(sibling) or sibling.tag == "a" or sibling.select_one("a[href]"):
            return None
        return self.tag(sibling, " ".join(lines_of(sibling, styles=self._page.styles)))

    def _replaces(self, other: PriceTag, own: PriceTag) -> bool:
        role = other.price.role
        if role not in ("current", None) or not prices.is_reduction(own.price, other.price):
            return False
        if other.price.tax == "net" and own.price.tax != "net":
            return False
        if role == "current" or own.price.role == "former":
            return True
        is_likely = other.is_bare and other.price.amount >= _LIKELY_CUT * own.price.amount
        return is_likely and (own.price.role == "regular" or self._is_alone)

    def _of_pair(self, first: Price, second: Price, text: str, element: Element | None) -> Price:
        """Choose between a text's first two amounts, when no known word says that the first is past."""
        if second.role in (*NOT_TO_PAY, "regular") or (second.tax == "net" and first.tax != "net"):
            return first
        if first.role == "charge" or first.money.get("per") in UNITS:
            return second if second.amount > first.amount and "per" not in second.money else first
        if first.role or not prices.is_reduction(first, second):
            return first
        before, between = text[: first.reading.start], text[first.reading.end : second.reading.start]
        if second.role == "current" or _states_the_cut(first, second, text):
            return second
        if element and self._names_a_former_part(element):
            return second
        if not self._is_alone or second.amount < _LIKELY_CUT * first.amount:
            return first
        if prices.role_after(before, prices.ANY_LANGUAGE) in ("former", "regular"):
            return second
        if not between.strip() or (_LETTER.search(before) and not prices.has_cues(self._format.language)):
            return second
        if _LETTER.search(before) and _LETTER.search(between) and not prices.names_a_price(before):
            first.role = "former"  # or so it may be: each has words, and none of them is known
        return first

    def _names_a_former_part(self, element: Element) -> bool:
        roles = (prices.role_named(part.attr("class") or "") for part in element.select("[class]"))
        return next((role for role in roles if role in ("former", "regular", "current")), None) in ("former", "regular")

    def _strikes_out_a_part(self, element: Element) -> bool:
        return any(self._page.styles.effect_on(part) == "struck" for part in element.select("*"))

    def _roles_around(self, element: Element) -> tuple[Role | None, Role | None]:
        """Give the roles that the label before it, and the classes of it and its wrappers, suggest."""
        label = named = None
        inner = element.select("[class]") if len(element.text) <= _LONGEST_TAG else []
        for wrapper in self._wrappers(element):
            named = named or prices.role_named(wrapper.attr("class") or "")
            if before := next(filter(_has_text, wrapper.previous_siblings), None):
                words = " ".join(before.text.split())
                if len(words) <= _LONGEST_LABEL and not DIGIT.search(words) and _is_label(before, wrapper):
                    label = prices.role_after(words, self._format.language)
                break
        holding = (part for part in inner if DIGIT.search(part.text) and not self._page.styles.effect_on(part))
        return label, named or next(
            filter(None, (prices.role_named(part.attr("class") or "") for part in holding)), None
        )

    def _wrappers(self, element: Element) -> Iterator[Element]:
        """Give the element, and each block around it that adds a label at most."""
        digits = _digits(element)
        for _ in range(_MAX_WRAPPERS):
            if element is self._scope:
                return
            yield element
            parent = element.parent
            if type(parent) is not Element or _digits(parent) != digits:
                return
            element = parent


def _states_the_cut(first: Price, second: Price, text: str) -> bool:
    cut = 100 * (1 - second.amount / first.amount)
    return any(abs(int(percent) - cut) <= 1 for percent in _PERCENT_OFF.findall(text))


def _has_text(node: Node) -> bool:
    return bool(node.data.strip()) if type(node) is Text else type(node) is Element and any(node.stripped_strings)


def _nearest(wrapper: Element, sibling: Node) -> Node | None:
    sides = (wrapper.next_siblings, wrapper.previous_siblings)
    return next((node for side in sides if (node := next(filter(_has_text, side), None)) is sibling), None)


def _is_label(before: Node, wrapper: Element) -> bool:
    """A heading or a link is a title, whatever word it ends with."""
    return type(before) is Text or (type(before) is Element and not before.matches("a, h1, h2, h3, h4, :has(a)"))


def _digits(element: Element) -> str | None:
    return "".join(filter(str.isdigit, element.text)) if is_shorter_than(element, _LONGEST_TAG) else None
