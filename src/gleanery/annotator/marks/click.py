"""What a click does to the marks: it adds or excludes a node, places a new mark in the tree, and marks a link."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gleanery.annotator.marks.draft import Draft, Kind
from gleanery.annotator.marks.links import with_link
from gleanery.annotator.marks.locate import Scope, reach_to, text_at
from gleanery.annotator.marks.matches import Found, found_on, rules_of
from gleanery.annotator.marks.model import Cut, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, is_within, path_of
from gleanery.annotator.marks.rules.induce import carrier_of
from gleanery.annotator.marks.rules.locators import aligned
from gleanery.annotator.marks.rules.value_format import cuts_of_shared_cell, likely_type
from gleanery.errors import InputError
from gleanery.page.tree import Element, Node


@dataclass(frozen=True)
class Click:
    """A click, with what it is on."""

    draft: Draft
    mark: Mark
    spot: Spot
    kind: Kind
    page: MarkablePage
    node: Node

    @classmethod
    def of(cls, draft: Draft, id: int, spot: Spot) -> "Click":
        kind, page = draft.kind(spot.link), draft.load(spot.page)
        if page is None or (node := page.node_at(spot.path)) is None:
            raise InputError(f"{spot.page} has no node at {spot.path}. The page may have changed: open it again.")
        if (mark := draft.mark(id)).id == kind.node.id and not kind.node.many:
            raise InputError(f'The whole page is one "{mark.name}". Name a field or a node, and click that.')
        return cls(draft, mark, spot, kind, page, node)

    @cached_property
    def found(self) -> dict[int, list[Found]]:
        return found_on(self.draft, self.kind, self.page)

    @cached_property
    def outlined(self) -> Found | None:
        """What the mark already finds around the click."""
        own = (one for one in self.found.get(self.mark.id, ()) if one.paths and not one.is_echo)
        return next((one for one in own if is_within(self.spot.path, one.paths[0])), None)

    @cached_property
    def element(self) -> Node:
        return self.node if isinstance(self.node, Element) else self.node.parent or self.node

    @cached_property
    def records(self) -> list[Node]:
        """A pointer is always over some small part of a record. These list items may be meant, the likeliest first."""
        marks, element = self.draft.marks, self.element
        if self.mark.kind != "node" or not self.mark.many:
            return []
        own = {self.mark.id, *(inner.id for inner in marks.under(self.mark))}
        nodes = (one for id in self.found.keys() - own if marks[id].kind == "node" for one in self.found[id])
        outer = [path for one in nodes for path in one.paths if is_within(self.spot.path, path)]
        depth = max(map(len, outer), default=0)
        alignment = aligned(tuple(map(Scope.whole, dict.fromkeys([*self.kind.pages, self.page]))))
        box = alignment.box_at(Scope.whole(self.page), path_of(element))
        if not box or box.node is not element:  # an outline leaves out the insides of large menus
            return [item] if isinstance(element, Element) and (item := element.closest("li")) else []
        levels = alignment.repeats.records_around(
            box, lambda level: len(path_of(level.node)) > depth, is_nested=self.mark.parent is not None
        )
        return [level.node for level in levels]

    @cached_property
    def cuts(self) -> list[Cut]:
        """One for each value of the outlined text, if the mark takes one value and the text holds several."""
        if self.mark.kind == "node" or self.mark.many or not self.outlined or self.mark.type in ("url", "image"):
            return []
        scopes = self.draft.applied(self.mark.id, self.spot.link)[1]
        return cuts_of_shared_cell(self.outlined.layout, scopes, self.draft.language)

    @property
    def is_on_several_values(self) -> bool:
        return bool(self.cuts or (self.outlined and len(self.outlined.texts) > 1))


def click(draft: Draft, id: int, spot: Spot) -> Marks:
    """Take the click in its likeliest meaning. On an outlined text with several values it does nothing."""
    one = Click.of(draft, id, spot)
    if one.is_on_several_values:
        return draft.marks
    return toggled(one, next(iter(one.records), one.element) if one.mark.kind == "node" else one.node)


def toggled(one: Click, node: Node) -> Marks:
    """Add the node that a click stands for, exclude it, or take an earlier click back."""
    draft, mark, kind, page, found = one.draft, one.mark, one.kind, one.page, one.found
    if mark.type is None and mark.kind == "field" and not text_at(node, page) and _has_picture(node):
        mark = mark.but(type="image")
    spot = one.spot.model_copy(update={"path": path_of(carrier_of(node, mark)[0])})
    is_first = not mark.spots and mark.saved_as is None and not mark.imported_rules
    if _is_in_a_wrapper(one):
        mark = mark.cleared(spot.link).but(saved_rule="drop")
    elif taken_back := _taken_back(mark, one.spot if mark.kind == "node" and one.outlined else spot, found, page):
        return draft.marks.having(taken_back)
    if mark.kind == "field" and not carrier_of(node, mark)[1]:
        _check_text(text_at(node, page), mark)
    mark = _placed(draft, kind, page, mark, spot, is_first) if mark.parent is not None else mark
    marks = draft.marks.having(_with_click(mark, spot, draft, kind, page))
    if not _finds(draft.redrawn(marks), mark, spot, page):
        raise InputError(f'No rule finds both that and what "{mark.name}" has so far. Clear it, and mark it anew.')
    if mark.kind == "node":
        marks = _with_children(draft.redrawn(marks), mark, spot, found)
    elif mark.type is None:
        marks = with_guessed_type(draft.redrawn(marks), mark.id, spot.link)
    return with_link(draft.redrawn(marks), mark.id, spot, node) if is_first else marks


def _is_in_a_wrapper(one: Click) -> bool:
    """Tell whether the list's only record on this page is no record, but holds the list that was clicked."""
    if not one.records or not one.outlined or len(one.found[one.mark.id]) > 1:
        return False
    paths, outer = list(map(path_of, one.records)), one.outlined.paths[0]
    return outer not in paths and is_within(paths[0], outer)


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


def _taken_back(mark: Mark, spot: Spot, found: dict[int, list[Found]], page: MarkablePage) -> Mark | None:
    """A click on what is excluded takes that back, and so does one on what was clicked. What was found is excluded."""
    paths = [path for one in found.get(mark.id, ()) if not one.is_echo for path in one.paths[:1]]

    def stands_for(outer: str) -> bool:
        """No item lies within another of its list. A single value may be meant to move to a part of itself."""
        nodes = [page.node_at(path) for path in (spot.path, outer)] if is_within(spot.path, outer) else []
        return bool(nodes) and (mark.many or len({node and text_at(node, page) for node in nodes}) == 1)

    spotted = [other.path for other in mark.spots if other.page == spot.page]
    spot = spot.model_copy(update={"path": next(filter(stands_for, (*spotted, *paths)), spot.path)})
    if spot in mark.spots:
        clicked, excluded = (tuple(other for other in some if other != spot) for some in (mark.clicked, mark.excluded))
        return mark.with_clicks(clicked).but(excluded=excluded)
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
    return mark.with_clicks((*clicked, spot))


def with_guessed_type(draft: Draft, id: int, link: int | None) -> Marks:
    type = likely_type(*draft.applied(id, link), draft.language)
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
