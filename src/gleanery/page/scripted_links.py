"""Finds where a click leads if only a script says so, as on a table's row with `onclick="location.href='/p/1'"`."""

import re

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
_LEADS_TO = re.compile(
    r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|\b\w*(?:open|pop_?up)\w*\()\s*(['"])([^'"]+)\1\s*(?:[;,)]|$)""",
    re.IGNORECASE,
)
_OF_A_PAGE = re.compile(r"(?:https?://|\.{0,2}/|\?\w+=)\S*|[^\s:]+\.(?:s?html?|php|aspx?|jsp)(?:\?\S*)?")
_NEXT_ITEMS = re.compile(r"[?&/](?:paged?|offset|start)[=/]\d+(?:$|[&/])")
# Unlike a link, a button often does something, and so does a menu of currencies.
_ACTS = re.compile(
    r"(?<![a-z])(?:add|basket|buy|cancel|cart|checkout|confirm|currency|del|delete|fav\w*|follow|lang\w*|like|locale"
    r"|log_?out|order|remove|save|send|set|share|sort|submit|(?:un)?subscribe|toggle|update|vote|wishlist)(?![a-z])"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def with_scripted_links(document: Document) -> Document:
    """Give each such element its address: a link as `href`, and any other as `ADDRESS`."""
    for element in document.select(_CANDIDATES):
        reference = _reference_of(element)
        if _OF_A_PAGE.fullmatch(reference) and not (_acts(element, reference) or element.closest(_REAL_LINK)):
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


def _acts(element: Element, reference: str) -> bool:
    control = element.closest("select") or element
    names = " ".join([reference, *(control.attr(name) or "" for name in ("id", "name", "onclick"))])
    return _ACTS.search(_WORD_BREAK.sub(" ", names).lower()) is not None
