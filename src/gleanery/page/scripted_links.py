"""Finds where a click leads if only a script says so, as on a table's row with `onclick="location.href='/p/1'"`."""

import re
from collections import Counter

from gleanery.page.tree import Document, Element

ADDRESS = "gleanery-href"
"""The attribute in which an element other than a link has the address that it leads to."""

_CANDIDATES = (
    "[onclick], a[href^='javascript:'], [data-href], [data-url], [data-link], [hx-get], "
    "option:is([value*='/'], [value*='.htm'])"
)
_REAL_LINK = "a[href]:not([href=''], [href^='#'], [href^='javascript:'])"
_LONGEST_SCRIPT = 1000  # characters
_CARDS = frozenset({"tr", "li", "div", "article", "figure"})
_PARTS = "td, h2, h3, h4, p, dd"
_MANY = 2
_SLUG = re.compile(r"\w+(?:-\w+)+(?:\.html?)?")
_LEADS_TO = re.compile(
    r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|\b\w*(?:open|pop_?up)\w*\()\s*(['"])([^'"]+)\1\s*(?:[;,)]|$)""",
    re.IGNORECASE,
)
_OF_A_PAGE = re.compile(r"(?:https?://|\.{0,2}/|\?\w+=)\S*|[^\s:]+\.(?:s?html?|php|aspx?|jsp)(?:\?\S*)?")
_NEXT_ITEMS = re.compile(r"[?&/](?:paged?|offset|start)[=/]\d+(?:$|[&/])")
# Unlike a link, a button often does something, and so does a menu of currencies.
_ACTION = re.compile(
    r"(?<![a-z])(?:add|basket|buy|cancel|cart|checkout|confirm|currency|del|delete|fav\w*|follow|lang\w*|like|locale"
    r"|log_?out|order|remove|save|send|set|share|sort|submit|(?:un)?subscribe|toggle|update|vote|wishlist)(?![a-z])"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def with_scripted_links(document: Document) -> Document:
    """Give each such element its address: a link as `href`, and any other as `ADDRESS`."""
    stated = [
        (element, reference)
        for element in document.select(_CANDIDATES)
        if _OF_A_PAGE.fullmatch(reference := _reference_of(element))
        and not (element.closest(_REAL_LINK) or _names_an_action(_names_of(element, reference)))
    ]
    folders = Counter(each.rpartition("/")[0] for each in {each for _, each in stated if not _names_an_action(each)})
    for element, reference in stated:
        folder, _, name = reference.rpartition("/")
        # An action's word may be part of a record's name, as in /p/tea-set, or of its section's, as in /buy/12.
        is_one_of_many = folders[folder] >= _MANY and _SLUG.fullmatch(name)
        if is_one_of_many or _shows_a_record(element) or not _names_an_action(reference):
            element.attrs["href" if element.tag == "a" else ADDRESS] = reference
    return document


def _reference_of(element: Element) -> str:
    if element.tag == "option":
        return element.attr("value") or ""
    scripts = ((element.attr(name) or "")[:_LONGEST_SCRIPT] for name in ("onclick", "href"))
    if found := next(filter(None, map(_LEADS_TO.search, scripts)), None):
        return found[2]
    stated = next(filter(None, map(element.attr, ("data-href", "data-url", "data-link", "hx-get"))), "")
    is_card = element.tag in _CARDS and not element.attr("hx-get") and not element.select_one(_REAL_LINK)
    return stated if _NEXT_ITEMS.search(stated) or (stated and is_card and element.text.strip()) else ""


def _names_of(element: Element, reference: str) -> str:
    control = element.closest("select") or element
    return " ".join(control.attr(name) or "" for name in ("id", "name", "onclick")).replace(reference, " ")


def _names_an_action(names: str) -> bool:
    return _ACTION.search(_WORD_BREAK.sub(" ", names).lower()) is not None


def _shows_a_record(element: Element) -> bool:
    """A row or a card has several texts, and a control has one."""
    return element.tag in _CARDS and sum(bool(part.text.strip()) for part in element.select(_PARTS)) >= _MANY
