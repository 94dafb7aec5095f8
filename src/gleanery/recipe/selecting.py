"""Finds what a rule points at: the texts of a value's nodes, or the nodes of records."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from gleanery.errors import InputError
from gleanery.page import Page
from gleanery.page.images import image_address
from gleanery.page.json.tree import html_of
from gleanery.page.tables import filled_row
from gleanery.page.text import UNSEEN_TAGS, lines_of, squeeze
from gleanery.page.tree import Element, Node, XPathString, parse_html
from gleanery.recipe.cutting import matched
from gleanery.recipe.parts import Part, parts_of
from gleanery.recipe.rule import WHOLE_URL, Rule
from gleanery.recipe.runs import wrapped_run
from gleanery.recipe.xpaths import compile_xpath

_ORIGINAL = "gleanery-original"  # on a record that is a copy, the XPath of the node that it starts with
_OUTWARD = ("$", "ancestor", "preceding")


class Place(NamedTuple):
    text: str
    element: Element | None = None
    """The element that has the text, as its content or in an attribute."""
    is_attribute: bool = False
    is_loose_text: bool = False


def texts_at(rule: Rule, page: Page, node: Node) -> Iterator[str]:
    """The text of each node that has any, with a line for each block."""
    return (place.text for place in places_at(rule, page, node))


def places_at(rule: Rule, page: Page, node: Node) -> Iterator[Place]:
    if rule.xpath:
        places = (_place(rule, found, page) for found in _selected(rule, _start_of(rule.xpath, page, node)))
    elif rule.data:
        places = (Place(text) for text in page.embedded.select(rule.data))
    elif rule.url == WHOLE_URL:
        places = (Place(url) for url in filter(None, [page.url]))
    else:
        places = (Place(matched(url, unquote(page.url or ""))) for url in filter(None, [rule.url]))
    if rule.joined:
        places = (Place(text) for text in ["\n".join(place.text for place in places if place.text)])
    return (place for place in places if place.text)


def _place(rule: Rule, found: Node | str, page: Page) -> Place:
    text = text_at(rule, found, page)
    if isinstance(found, XPathString):
        return Place(text, found.getparent(), found.is_attribute, found.is_text)
    return Place(text, found if isinstance(found, Element) else None, rule.picture)


def record_nodes(rule: Rule, node: Node) -> list[Element]:
    """A node for each record, which holds that record and nothing of its neighbours."""
    starts = record_starts(rule, node)
    if rule.each:
        return [part_node(part) for holder in starts for part in parts_of(holder, rule.each)]
    others = set(starts)
    return [record_node(start, rule.span, others) for start in starts]


def embedded_nodes(rule: Rule, page: Page) -> list[Element]:
    """Return a node for each object at the rule's data path, as a JSON page would have it."""
    return parse_html(f"<main>{html_of(page.embedded.records(rule.data or ''))}</main>").select("main > ul > li")


def record_starts(rule: Rule, node: Node) -> list[Element]:
    return [found for found in _selected(rule, node) if isinstance(found, Element)]


def record_node(start: Element, span: int, starts: set[Element]) -> Element:
    """The element itself, or a copy of it with the rest of its record."""
    record = wrapped_run(start, span, starts) if span > 1 else filled_row(start)
    if record is not start:
        record.attrs[_ORIGINAL] = start.xpath_path()
    return record


def part_node(part: Part) -> Element:
    record = part.as_record()
    record.attrs[_ORIGINAL] = part.place.xpath_path()
    return record


def _start_of(xpath: str, page: Page, node: Node) -> Node:
    """A path that leads out of a copied record starts from the original."""
    if xpath.startswith(_OUTWARD) and isinstance(node, Element) and not node.parent and (path := node.attr(_ORIGINAL)):
        return next(iter(record_starts(Rule(xpath=path), page.document)), node)
    return node


def text_at(rule: Rule, found: Node | str, page: Page) -> str:
    """Return the text of a node or attribute that the rule has selected."""
    if isinstance(found, str):
        return squeeze(found)
    if rule.picture:
        return image_address(found) if isinstance(found, Element) else ""
    return "\n".join(lines_of(found, UNSEEN_TAGS | {rule.omit} if rule.omit else UNSEEN_TAGS, page.styles))


def _selected(rule: Rule, node: Node) -> list[Node | str]:
    try:
        found = compile_xpath(rule.xpath or ".")(node, label=rule.label or "")
    except (ValueError, TypeError) as error:
        raise InputError(f"The XPath {rule.xpath} cannot be run: {error}") from None
    if isinstance(found, list):
        return found
    return [f"{found:.15g}" if isinstance(found, float) else str(found)]
