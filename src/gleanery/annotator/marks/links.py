"""Gives a record its address when the first link in it is marked."""

from itertools import count

from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.matches import found_on
from gleanery.annotator.marks.model import Mark, Marks, Spot
from gleanery.page.tree import Element, Node
from gleanery.page.urls import host_of, web_url

_LINK_NAME, _TEXT_NAME = "url", "name"
_DISTINCT = 0.8  # one actor may play two roles


def with_link(draft: Draft, id: int, spot: Spot, node: Node) -> Marks:
    """A record's first link gives it a column for the address, which is its key and is followed."""
    marks, mark = draft.marks, draft.marks[id]
    record = mark if mark.kind == "node" else marks.parent_of(mark)
    kind, members = draft.kind(spot.link), marks.children(record)
    is_whole_page = record.id == kind.node.id and not kind.node.many
    if is_whole_page or (mark.kind == "field" and mark.many) or any(other.follow or other.key for other in members):
        return marks
    names = {other.name for other in members}
    address = Mark(id=marks.new_id(), parent=record.id, name=free_name(_LINK_NAME, names), type="url", clicked=(spot,))
    address = mark if mark.type == "url" else address
    if not _is_link(node):
        return marks
    linked = marks.having(address.but(key=True, follow=True))
    if mark.kind == "node" and not members and node.text.strip():
        linked = linked.having(Mark(id=linked.new_id(), parent=id, name=_TEXT_NAME, type="text", clicked=(spot,)))
    return linked if _tells_apart(draft.redrawn(linked), address.id, spot) else marks


def _is_link(node: Node) -> bool:
    """It lies within a link, or is a wrapper around one."""
    element = node if isinstance(node, Element) else node.parent
    if not isinstance(element, Element):
        return False
    inner = element.select("a[href]") if element is node else []
    is_wrapper = len(inner) == 1 and inner[0].text.strip() == element.text.strip()
    return is_wrapper or element.closest("a[href]") is not None


def _tells_apart(draft: Draft, id: int, spot: Spot) -> bool:
    """The links lead to the site's own pages, and each record has another: a quote's author is not the quote."""
    kind = draft.kind(spot.link)
    lists = [
        [web_url(text, page.base_url) for one in found_on(draft, kind, page).get(id, ()) for text in one.texts]
        for page in kind.pages
    ]
    own = [url for urls in lists for url in urls if url and url != spot.page and _site_of(url) == _site_of(spot.page)]
    least = 1 if draft.marks[id].parent == draft.marks.root.id else _DISTINCT
    total = sum(map(len, lists))
    return 2 * len(own) > total and sum(len(set(urls)) for urls in lists) >= least * total


def _site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def free_name(name: str, taken: set[str]) -> str:
    return next(free for n in count(1) if (free := name if n == 1 else f"{name}_{n}") not in taken)
