"""Annotated HTML as marks on a stored page."""

import json
from collections import defaultdict
from collections.abc import Callable

from gleanery.annotator.marks.click import with_guessed_type
from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.html_export import RULES, ExportedRules, exported_on, path_to
from gleanery.annotator.marks.matches import found_on
from gleanery.annotator.marks.model import ROOT, ImportedRule, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, is_within, path_of
from gleanery.annotator.marks.rules.value_format import cuts_to_part
from gleanery.annotator.marks.schema import fields_by_path, marks_of
from gleanery.errors import InputError
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.examples.annotated_html import SCHEMA, Annotation, annotations_of
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element, Node, Text
from gleanery.schema import Schema, schema_from_data
from gleanery.schema.layout import PAGE

_MAX_CLICKS = 12
_OF_THE_SCHEMA = ("many", "type", "key", "follow", "on_link", "table", "link_table")


def imported(
    draft: Draft, file: MarkablePage, page: MarkablePage, link: int | None, report: Callable[[str], None]
) -> tuple[Marks, int | None]:
    """Give the marks with those of the file, and the link that the page is behind if the file knows better than `link`.

    A mark keeps its exported rule, or else its own, if that finds just what the file marks. Otherwise the file's nodes
    become its clicks on that page.
    """
    schema, exported = _schema_in(file), _rules_in(file)
    plain = draft.redrawn(_with_schema(draft.marks, schema)) if schema else draft
    if not (schema and exported):
        return _Import(plain, plain.marks, file, page, link, report, is_export=bool(schema)).marks, link
    ids: dict[str, int] = {path_to(plain.marks, mark.id): mark.id for mark in plain.marks.marks}
    links = {path_to(plain.marks, id): id for id in plain.kinds} | {PAGE: ROOT}
    marks = plain.marks
    for kind in exported.rules.keys() & links.keys():
        for path in exported.rules[kind].keys() & ids.keys():
            mark, rule = (
                marks[ids[path]].cleared(links[kind]),
                ImportedRule(link=links[kind], rule=exported.rules[kind][path]),
            )
            marks = marks.having(mark.but(imported_rules=(*mark.imported_rules, rule)))
    link = links.get(exported.kind, link) or None
    return _Import(plain, marks, file, page, link, report, is_export=True).marks, link


def _with_schema(marks: Marks, schema: Schema) -> Marks:
    """Add the schema's fields to the marks. Those that are there already take their types and keys from it."""
    described, fields = Marks(marks=tuple(marks_of(schema)), pages=()), dict(fields_by_path(schema.fields))
    root = marks.root.but(many=marks.root.many or described.root.many)
    is_bare = root.saved_as is None and len(marks.marks) == 1
    marks, ids = marks.having(root.but(name=schema.name) if is_bare else root), {ROOT: ROOT}
    for mark in (mark for mark in described.under(described.root) if mark.parent in ids):
        parent = marks[ids[mark.parent or ROOT]]
        if (own := next((other for other in marks.children(parent) if other.name == mark.name), None)) is None:
            hints = fields[mark.saved_as or ""].model_copy(update={"fields": {}})
            own = Mark(id=marks.new_id(), parent=parent.id, name=mark.name, kind=mark.kind, imported_field=hints)
        if own.kind == mark.kind:
            # Clicks behind a link need it to be followed.
            changes = {key: getattr(mark, key) for key in _OF_THE_SCHEMA} | ({"follow": True} if own.follow else {})
            marks, ids[mark.id] = marks.having(own.but(**changes)), own.id
    in_months = (mark for mark in described.marks if mark.id in ids and mark.months_of)
    return marks.having(*(marks[ids[mark.id]].but(months_of=ids.get(mark.months_of or ROOT)) for mark in in_months))


class _Import:
    """`draft` is of the marks without the file's rules, and `marks` have them."""

    def __init__(
        self,
        draft: Draft,
        marks: Marks,
        file: MarkablePage,
        page: MarkablePage,
        link: int | None,
        report: Callable[[str], None],
        *,
        is_export: bool,
    ) -> None:
        self.marks, self._draft, self._file, self._page, self._link, self._report = (
            marks,
            draft,
            file,
            page,
            link,
            report,
        )
        self._annotations: dict[int, list[Annotation]] = defaultdict(list)
        self._paths: dict[int, list[str]] = {}
        node = marks[draft.kind(link).node.id]
        record = draft.fields.get(marks.dotted(node)) if node.id != ROOT else draft.schema
        known = record.fields if record else {}
        # A listed record that is named as one of its fields can be told from that only by how they nest.
        top = annotations_of(file, node.name, {} if link is None and node.many and node.name in known else known)
        if link is None and all(one.name == node.name and one.children for one in top):
            if len(top) > 1 or node.many:
                self.marks, self._annotations[ROOT] = self.marks.having(node.but(many=True)), top
            self._add_within(node, [one.children for one in top])
        else:
            self._add_within(node, [top])
        for id in [mark.id for mark in (self.marks.root, *self.marks.under(self.marks.root))]:
            self._settle(self.marks[id])
        self._tell_parts_apart()
        for id in self._paths:
            if self.marks[id].kind == "field" and self.marks[id].type is None:
                self.marks = with_guessed_type(draft.redrawn(self.marks), id, link)
            if is_export:
                self._mend_list(draft.redrawn(self.marks), self.marks[id])

    def _settle(self, mark: Mark) -> None:
        """Leave the mark its rule, or give it the file's nodes as clicks."""
        found = self._annotations.get(mark.id, [])
        if mark.imported_rule(self._link):
            if self._fits(mark, found):
                return
            former, others = self._draft.marks[mark.id], mark.cleared(self._link)
            own = former.on_kind(self._link)
            mark = others.but(clicked=(*others.clicked, *own.clicked), excluded=(*others.excluded, *own.excluded))
            self.marks = self.marks.having(mark)
        if found and self._fits(mark, found):
            self.marks = self.marks.having(mark.but(saved_rule="pin") if mark.saved_rule == "keep" else mark)
        elif found:
            self.marks = self.marks.having(self._clicked(mark, found))

    def _fits(self, mark: Mark, annotations: list[Annotation]) -> bool:
        """Tell whether the mark's rule finds in the file just what that marks, and anything on the stored pages."""
        draft = self._draft.redrawn(self.marks)
        kind = draft.kind(self._link)
        found = exported_on(draft, kind, self._file).get(mark.id, [])
        if {path for path, _ in found} != {path_of(one.element) for one in annotations}:
            return False
        if mark.kind == "field" and mark.type not in ("url", "image"):
            stated = {squeeze(text) for one in annotations for text in one.values or [text_of(one.element)]}
            if stated != {squeeze(text) for _, one in found for text in one.texts}:
                return False
        stored = (found_on(draft, kind, page).get(mark.id) for page in (self._page, *kind.pages))
        return not found or not kind.pages or any(stored)

    def _tell_parts_apart(self) -> None:
        """Where marks on one element have the same value and its text has that as often, they take it in turn."""
        sharing: dict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in (self.marks[id] for id in self._paths):
            if mark.part and self._paths[mark.id]:
                sharing[self._paths[mark.id][0], mark.part].append(mark)
        for (_, part), marks in sharing.items():
            rule, scopes = self._draft.redrawn(self.marks).applied(marks[0].id, self._link)
            if len(cuts := cuts_to_part(rule, marks[0].on_kind(self._link), scopes)) > 1:
                for mark, cut in zip(marks, cuts, strict=False):
                    self.marks = self.marks.having(mark.but(cut=cut.model_copy(update={"link": self._link})))
                names = ", then ".join(f'"{mark.name}"' for mark in marks)
                self._report(f'The text has "{part}" more than once. It was taken as {names}: check the preview.')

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
            mark = next((mark for mark in self.marks.children(node) if mark.name == name), None) or Mark(
                id=self.marks.new_id(),
                parent=node.id,
                name=name,
                kind="node" if any(one.children for one in found) else "field",
                many=any(len(some) > 1 for some in by_record) or any(len(one.values or ()) > 1 for one in found),
                type="image" if all(one.element.tag == "img" for one in found) else None,
            )
            self.marks, self._annotations[mark.id] = self.marks.having(mark), found
            if mark.kind == "node":
                self._add_within(mark, [one.children for one in found])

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
        changes = {"clicked": (*spots, *clicked), "excluded": excluded, "part": part, "cut": None, "locator": None}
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


def _rules_in(file: MarkablePage) -> ExportedRules | None:
    meta = file.document.select_one(f"meta[name={RULES}]")
    try:
        return ExportedRules.model_validate_json(meta.attr("content") or "") if meta else None
    except ValueError:
        raise InputError(f'{file.source}: its "{RULES}" is not as Export writes it. Remove that element.') from None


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
