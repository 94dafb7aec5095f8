"""What a click does to the marks: it adds or excludes a node, places a new mark in the tree, and marks a link."""

from collections.abc import Iterator
from itertools import count, islice

from gleanery.annotator.marks.draft import Draft, Kind
from gleanery.annotator.marks.induce import carrier_of
from gleanery.annotator.marks.locate import reach_to, text_at
from gleanery.annotator.marks.matches import Found, found_on, rules_of
from gleanery.annotator.marks.model import Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, is_within, path_of
from gleanery.annotator.marks.value_format import likely_type
from gleanery.errors import InputError
from gleanery.page.text import INLINE_TAGS
from gleanery.page.tree import Element, Node
from gleanery.page.urls import host_of, web_url

_LINK_NAME, _TEXT_NAME = "url", "name"
_ITEM_TAGS = frozenset({"li", "tr", "article", "section", "dt", "p"})
_LEVELS_UP = 5
_DISTINCT = 0.8  # one actor may play two roles


def click(draft: Draft, id: int, spot: Spot) -> Marks:
    kind, page = draft.kind(spot.link), draft.load(spot.page)
    if page is None or (node := page.node_at(spot.path)) is None:
        raise InputError(f"{spot.page} has no node at {spot.path}. The page may have changed: open it again.")
    if (mark := next((mark for mark in draft.marks.marks if mark.id == id), None)) is None:
        raise InputError(f"There is no mark with the id {id}.")
    if mark.id == kind.node.id and not kind.node.many:
        raise InputError(f'The whole page is one "{mark.name}". Name a field or a node, and click that.')
    found = found_on(draft, kind, page)
    if mark.kind == "node":
        node = _record_at(node, many=mark.many)
    if mark.type is None and mark.kind == "field" and not text_at(node, page) and _has_picture(node):
        mark = mark.but(type="image")
    spot = spot.model_copy(update={"path": path_of(carrier_of(node, mark)[0])})
    if taken_back := _taken_back(mark, spot, found.get(id, []), page):
        return draft.marks.having(taken_back)
    if mark.kind == "field" and not carrier_of(node, mark)[1]:
        _check_text(text_at(node, page), mark)
    is_first = not mark.spots and mark.saved_as is None
    mark = _placed(draft, kind, page, mark, spot, is_first) if mark.parent is not None else mark
    marks = draft.marks.having(_with_click(mark, spot, draft, kind, page))
    if not _finds(draft.redrawn(marks), mark, spot, page):
        raise InputError(f'No rule finds both that and what "{mark.name}" has so far. Clear it, and mark it anew.')
    if mark.kind == "node":
        marks = _with_children(draft.redrawn(marks), mark, spot, found)
    elif mark.type is None:
        marks = with_guessed_type(draft.redrawn(marks), mark.id, spot.link)
    return _with_link(draft.redrawn(marks), mark.id, spot, node) if is_first else marks


def _check_text(text: str, mark: Mark) -> None:
    lacking = {"url": "link", "image": "picture"}.get(mark.type or "") if "/" not in text or " " in text else None
    if lacking or not text:
        raise InputError(f"That element has no {lacking or 'text'}. Click another, or go up to the one around it.")


def _finds(draft: Draft, mark: Mark, spot: Spot, page: MarkablePage) -> bool:
    found = found_on(draft, draft.kind(spot.link), page).get(mark.id, ())
    paths = (path for one in found for path in one.paths)
    return any(one.is_echo for one in found) or any(is_within(spot.path, p) or is_within(p, spot.path) for p in paths)


def _has_picture(node: Node) -> bool:
    return isinstance(node, Element) and (node.tag == "img" or node.select_one("img") is not None)


def _record_at(node: Node, *, many: bool) -> Node:
    """A pointer is always over some small part of a record. In a list, the item around that part is meant."""
    element = node if isinstance(node, Element) else node.parent or node
    for level in islice((element, *element.ancestors), _LEVELS_UP) if many else ():
        if not isinstance(level, Element) or not level.parent or (level is element and level.tag in _ITEM_TAGS):
            break
        alike = [other for other in level.parent.children if isinstance(other, Element) and other.tag == level.tag]
        classes = [(other.attr("class") or "").split()[:1] for other in (level, *alike)]
        is_part = level.tag in ("td", "th") or (
            level.tag in INLINE_TAGS and level.parent.parent and _is_item(level.parent)
        )
        if level.tag in ("li", "tr") or (classes.count(classes[0]) > 2 and not is_part):
            return level
    return element


def _is_item(node: Node) -> bool:
    return isinstance(node, Element) and node.tag in ("li", "td", "th")


def _taken_back(mark: Mark, spot: Spot, found: list[Found], page: MarkablePage) -> Mark | None:
    """A click on what is excluded takes that back, and so does one on what was clicked. What was found is excluded."""
    paths = [path for one in found if not one.is_echo for path in one.paths[:1]]

    def stands_for(outer: str) -> bool:
        """No item lies within another of its list. A single value may be meant to move to a part of itself."""
        nodes = [page.node_at(path) for path in (spot.path, outer)] if is_within(spot.path, outer) else []
        return bool(nodes) and (mark.many or len({node and text_at(node, page) for node in nodes}) == 1)

    spotted = [other.path for other in mark.spots if other.page == spot.page]
    spot = spot.model_copy(update={"path": next(filter(stands_for, (*spotted, *paths)), spot.path)})
    if spot in mark.spots:
        clicked, excluded = (tuple(other for other in some if other != spot) for some in (mark.clicked, mark.excluded))
        return mark.but(clicked=clicked, excluded=excluded, part=mark.part if clicked[:1] == mark.clicked[:1] else None)
    return mark.but(excluded=(*mark.excluded, spot)) if spot.path in paths else None


def _placed(draft: Draft, kind: Kind, page: MarkablePage, mark: Mark, spot: Spot, is_first: bool) -> Mark:
    """Its first click gives a mark its parent: the nearest marked node around it."""
    marks, parent = draft.marks, draft.marks.parent_of(mark)
    own = {mark.id, *(inner.id for inner in marks.under(mark))}
    around = [node for node in _nodes_around(draft, kind, page, spot.path) if node.id not in own]
    rules = rules_of(draft, kind)
    if is_first and around:
        return mark.but(parent=around[-1].id)
    if not is_first and mark.id not in rules:
        raise InputError(f'"{mark.name}" does not stand on this kind of page.')
    # A single record may have no node of its own. Then its fields stand in the scope around it.
    while parent.id != kind.node.id and parent.id in rules and not parent.many and not rules[parent.id].xpath:
        parent = marks.parent_of(parent)
    if all(node.id != parent.id for node in around):
        advice = "Click within one" if rules.get(parent.id, kind.rule).xpath else f'Mark "{parent.name}" first'
        raise InputError(f'"{mark.name}" belongs to "{parent.name}", and that click is in no such record. {advice}.')
    return mark


def _nodes_around(draft: Draft, kind: Kind, page: MarkablePage, path: str) -> Iterator[Mark]:
    """The outermost first."""
    if not kind.node.many:
        yield kind.node
    found = found_on(draft, kind, page)
    for mark, rule, scope in draft.walk(kind, page):
        if mark.kind == "node" and rule.xpath:
            is_inside = any(is_within(path, outer) for one in found[mark.id] for outer in one.paths)
            if scope.holds(path) and (is_inside or (mark.many and reach_to(path, rule, scope))):
                yield mark


def _with_click(mark: Mark, spot: Spot, draft: Draft, kind: Kind, page: MarkablePage) -> Mark:
    """A single value has one node in each record, so there a click replaces the one before."""
    scopes = [scope for other, _, scope in draft.walk(kind, page) if other.id == mark.id and scope.holds(spot.path)]
    clicked = [
        other
        for other in mark.clicked
        if mark.many or other.page != spot.page or not any(scope.holds(other.path) for scope in scopes)
    ]
    return mark.but(clicked=(*clicked, spot), part=mark.part if clicked[:1] == list(mark.clicked[:1]) else None)


def with_guessed_type(draft: Draft, id: int, link: int | None) -> Marks:
    kind = draft.kind(link)
    applied = [(rule, scope) for page in kind.pages for mark, rule, scope in draft.walk(kind, page) if mark.id == id]
    type = likely_type(applied[0][0], [scope for _, scope in applied], draft.language) if applied else "text"
    return draft.marks.having(draft.marks[id].but(type=type))


def _with_children(draft: Draft, node: Mark, spot: Spot, before: dict[int, list[Found]]) -> Marks:
    """A node takes in the new marks that lie within it, and its saved fields stay on the nodes that they were on."""
    marks, kind, page = draft.marks, draft.kind(spot.link), draft.load(spot.page)
    now = found_on(draft, kind, page) if page else {}

    def is_inside(path: str) -> bool:
        return any(is_within(path, outer) for one in now.get(node.id, ()) for outer in one.paths)

    for mark in draft.marks.marks:
        here = [other.path for other in mark.clicked if other.page == spot.page]
        if mark.parent == node.parent and mark.id != node.id and mark.saved_as is None:
            is_around = mark.kind == "node" and spot.path in here
            if here and all(map(is_inside, here)) and not is_around:
                marks = marks.having(mark.but(parent=node.id, many=mark.many and not node.many))
        elif mark.parent == node.id and not mark.spots:
            former = [path for one in before.get(mark.id, ()) for path in one.paths[:1] if is_inside(path)]
            if former and former[0] not in (path for one in now.get(mark.id, ()) for path in one.paths):
                clicked = (spot.model_copy(update={"path": former[0]}),)
                marks = marks.having(mark.but(clicked=clicked, saved_rule="drop"))
    return marks


def _with_link(draft: Draft, id: int, spot: Spot, node: Node) -> Marks:
    """A record's first link gives it a column for the address, which is its key and is followed."""
    marks, mark = draft.marks, draft.marks[id]
    record = mark if mark.kind == "node" else marks.parent_of(mark)
    kind, members = draft.kind(spot.link), marks.children(record)
    is_whole_page = record.id == kind.node.id and not kind.node.many
    if is_whole_page or (mark.kind == "field" and mark.many) or any(other.follow or other.key for other in members):
        return marks
    names = {other.name for other in members}
    address = Mark(id=marks.new_id(), parent=record.id, name=_free(_LINK_NAME, names), type="url", clicked=(spot,))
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


def _free(name: str, taken: set[str]) -> str:
    return next(free for n in count(1) if (free := name if n == 1 else f"{name}_{n}") not in taken)
