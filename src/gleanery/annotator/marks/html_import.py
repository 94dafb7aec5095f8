"""Annotated HTML as marks on a stored page."""

import json
from collections import defaultdict
from collections.abc import Callable

from gleanery.annotator.marks.click import with_guessed_type
from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.html_export import RULES
from gleanery.annotator.marks.matches import found_on
from gleanery.annotator.marks.model import ROOT, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, is_within, path_of
from gleanery.annotator.marks.schema import fields_by_path, marks_of
from gleanery.errors import InputError
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.examples.annotated_html import SCHEMA, Annotation, annotations_of
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element, Node, Text
from gleanery.schema import Schema, schema_from_data

_MAX_CLICKS = 12


def imported(
    draft: Draft, file: MarkablePage, page: MarkablePage, link: int | None, report: Callable[[str], None]
) -> Marks:
    """A name that the marks have gets the file's nodes in place of its own on that page. Any other is added."""
    return _Import(draft, file, page, link, report).marks


class _Import:
    def __init__(
        self, draft: Draft, file: MarkablePage, page: MarkablePage, link: int | None, report: Callable[[str], None]
    ) -> None:
        self.marks, self._page, self._link, self._report = draft.marks, page, link, report
        self._paths: dict[int, list[str]] = {}
        stated, node = _schema_in(file), draft.kind(link).node
        self._described = Marks(marks=tuple(marks_of(stated)), pages=()) if stated else None
        if link is None and node.saved_as is None and len(self.marks.marks) == 1 and self._described:
            node = node.but(name=self._described.root.name, many=self._described.root.many)
            self.marks = self.marks.having(node)
        known = {name: field for schema in (stated, draft.schema) if schema for name, field in schema.fields.items()}
        record = dict(fields_by_path(known)).get(self.marks.dotted(node)) if node.id != ROOT else None
        top = annotations_of(file, node.name, record.fields if record else known)
        if link is None and all(one.name == node.name and one.children for one in top):
            self.marks = self.marks.having(
                self._clicked(node.but(many=True), top) if len(top) > 1 or node.many else node
            )
            self._add_within(node, [one.children for one in top])
        else:
            self._add_within(node, [top])
        for mark in self.marks.marks:
            if mark.kind == "field" and mark.type is None and mark.clicked:
                self.marks = with_guessed_type(draft.redrawn(self.marks), mark.id, link)
        rules = _rules_in(file)
        for id in self._paths if stated else ():
            if not self._take_rule(draft, self.marks[id], rules.get(self.marks.dotted(self.marks[id]))):
                self._mend_list(draft.redrawn(self.marks), self.marks[id])

    def _take_rule(self, draft: Draft, mark: Mark, rule: str | None) -> bool:
        """Put the exported rule in place of the clicks if it finds just what is marked; return whether it does."""
        if not rule:
            return False
        marks = self.marks.having(mark.but(imported_rule=rule, saved_rule="pin", clicked=(), excluded=(), part=None))
        trial = draft.redrawn(marks)
        found = found_on(trial, trial.kind(self._link), self._page).get(mark.id, ())
        paths, marked = [one.paths[0] for one in found if one.paths], self._paths[mark.id]
        if not paths or _apart(paths, marked) or _apart(marked, paths):
            return False
        self.marks = marks
        return True

    def _mend_list(self, draft: Draft, mark: Mark) -> None:
        """An exported file marks all of a list. So what the rule finds beyond that was excluded, and the rest added."""
        found = found_on(draft, draft.kind(self._link), self._page).get(mark.id, ()) if mark.many else ()
        paths, marked = [one.paths[0] for one in found if one.paths and not one.is_echo], self._paths[mark.id]

        def beyond(some: list[str], others: list[str]) -> list[Spot]:
            return [self._spot(path) for path in _apart(some, others)[:_MAX_CLICKS]]

        if paths:
            clicked, excluded = (*mark.clicked, *beyond(marked, paths)), (*mark.excluded, *beyond(paths, marked))
            self.marks = self.marks.having(mark.but(clicked=clicked, excluded=excluded))

    def _spot(self, path: str) -> Spot:
        return Spot(page=self._page.url or "", path=path, link=self._link)

    def _add_within(self, node: Mark, records: list[list[Annotation]]) -> None:
        by_name: dict[str, list[list[Annotation]]] = defaultdict(lambda: [[] for _ in records])
        for at, record in enumerate(records):
            for one in record:
                by_name[one.name][at].append(one)
        for name, by_record in by_name.items():
            found = [one for some in by_record for one in some]
            mark = self._known(node, name) or Mark(
                id=self.marks.new_id(),
                parent=node.id,
                name=name,
                kind="node" if any(one.children for one in found) else "field",
                many=any(len(some) > 1 for some in by_record) or any(len(one.values or ()) > 1 for one in found),
                type="image" if all(one.element.tag == "img" for one in found) else None,
            )
            self.marks = self.marks.having(self._clicked(mark, found))
            if mark.kind == "node":
                self._add_within(mark, [one.children for one in found])

    def _known(self, node: Mark, name: str) -> Mark | None:
        """One of the marks, or else a new one as the file's own schema describes it."""
        if own := next((mark for mark in self.marks.children(node) if mark.name == name), None):
            return own
        path = name if node.id == ROOT else f"{self.marks.dotted(node)}.{name}"
        described = next((m for m in self._described.marks if m.saved_as == path), None) if self._described else None
        return described and described.but(id=self.marks.new_id(), parent=node.id, saved_as=None)

    def _clicked(self, mark: Mark, found: list[Annotation]) -> Mark:
        url, part = self._page.url or "", None
        paths = self._paths[mark.id] = []
        for one in found:
            if (element := self._counterpart(one.element)) is None:
                self._report(
                    f'"{mark.name}" marks "{squeeze(one.element.text)[:60]}", which is not on the stored page.'
                )
                continue
            nodes = [_run_with(value, element) for value in one.values or [""]]
            if not paths and not mark.many and one.values:
                part = one.values[0] if squeeze(nodes[0].text) != one.values[0] else None
            paths += map(path_of, dict.fromkeys(nodes))
        spots = list(map(self._spot, spread(paths, _MAX_CLICKS)))
        clicked, excluded = (tuple(spot for spot in some if spot.page != url) for some in (mark.clicked, mark.excluded))
        changes = {"clicked": (*spots, *clicked), "excluded": excluded, "part": part}
        return mark.but(**changes, saved_rule="drop" if mark.many else mark.saved_rule) if spots else mark

    def _counterpart(self, element: Element) -> Element | None:
        """At the same path, or else the first with its tag and text: a browser saves what scripts made of a page."""
        text, there = text_of(element), self._page.node_at(path_of(element))
        if isinstance(there, Element) and text_of(there) == text:
            return there
        alike = (other for other in self._page.document.select("*") if other.tag == element.tag)
        return next((other for other in alike if text and text_of(other) == text), None)


def _apart(paths: list[str], others: list[str]) -> list[str]:
    return [path for path in paths if not any(is_within(path, other) or is_within(other, path) for other in others)]


def _rules_in(file: MarkablePage) -> dict[str, str]:
    meta = file.document.select_one(f"meta[name={RULES}]")
    try:
        return {path: str(rule) for path, rule in json.loads(meta.attr("content") or "").items()} if meta else {}
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f'{file.source}: its "{RULES}" is not a map of rules in JSON. Remove that line.') from None


def _run_with(value: str, element: Element) -> Node:
    """The element's loose text that holds the value, if it has other elements beside that."""
    runs = [child for child in element.children if type(child) is Text and value and value in squeeze(child.data)]
    return runs[0] if runs and element.select_one("*") else element


def _schema_in(file: MarkablePage) -> Schema | None:
    if not (meta := file.document.select_one(f"meta[name={SCHEMA}]")):
        return None
    try:
        data = dict(json.loads(meta.attr("content") or ""))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f'{file.source}: its "{SCHEMA}" is not a schema in JSON. Remove that line.') from None
    data.pop("extends", None)  # it could name any file of this machine
    return schema_from_data(data, f'{file.source}, "{SCHEMA}"')
