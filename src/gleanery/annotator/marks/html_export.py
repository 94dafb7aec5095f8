"""A page with its marks as `webdb` attributes."""

import json
from collections import defaultdict
from urllib.parse import quote

from pydantic import BaseModel

from gleanery.annotator.marks.draft import Draft, Kind
from gleanery.annotator.marks.locate import ATTRIBUTE_STEP
from gleanery.annotator.marks.matches import Found, found_on, rules_of
from gleanery.annotator.marks.model import Mark, Marks
from gleanery.annotator.marks.node_paths import MarkablePage, elements_of, is_within
from gleanery.annotator.marks.saved_rules import rule_to_json
from gleanery.errors import InputError
from gleanery.learn.examples.annotated_html import NAMES, SCHEMA, SPAN, VALUES, escaped
from gleanery.page import Page
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element
from gleanery.recipe.model import shaped
from gleanery.schema import schema_to_data
from gleanery.schema.layout import PAGE

RULES = "webdb-rules"
"""The name of a meta element that holds `ExportedRules`, which one page's marks can't show."""

# Opened from a disk, the file is still a stranger's page. The policy stops all but these.
_BEYOND_THE_POLICY = "meta[http-equiv], meta[charset], link:not([rel=canonical]), iframe, frame, object, embed"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'"


class ExportedRules(BaseModel):
    """A kind of page is known by its link's dotted path. The targets have the empty one, and so has the top mark."""

    kind: str
    """That of the exported page."""
    rules: dict[str, dict[str, str]]
    """For each kind of page, each mark's rule in JSON, by the mark's dotted path."""


def annotated_html(draft: Draft, kind: Kind, page: MarkablePage) -> str:
    if part := next((rule.each for rule in rules_of(draft, kind).values() if rule.each), None):
        raise InputError(f"Each record is a {part}, with no element that could be marked. Copy the site's recipe.")
    document = Page(page.body, page.url, content_type=page.content_type).document
    for element in document.select(f"[{NAMES}], [{VALUES}], [{SPAN}], meta[name={SCHEMA}], meta[name={RULES}]"):
        for name in (NAMES, VALUES, SPAN, *(["name"] if element.tag == "meta" else [])):
            if name in element.attrs:
                del element.attrs[name]
    elements = {path: element for element, path in reversed(list(elements_of(document)))}
    names: dict[Element, list[Mark]] = defaultdict(list)
    values: dict[Element, dict[str, list[str]]] = defaultdict(dict)
    for id, found in exported_on(draft, kind, page).items():
        mark = draft.marks[id]
        for path, one in found:
            element = elements[path]
            names[element] += [mark] if mark not in names[element] else []
            if one.layout.span > 1:
                element.attrs[SPAN] = str(len(one.paths))
            if mark.kind == "field" and not _is_plain(mark, one, element):
                values[element].setdefault(mark.name, []).extend(one.texts)
    for element, marks in names.items():
        element.attrs[NAMES] = _spelled(draft, marks)
        if values[element]:
            element.attrs[VALUES] = json.dumps(values[element], ensure_ascii=False)
    document.remove(_BEYOND_THE_POLICY)
    metas: list[dict[str, str]] = [{"charset": "utf-8"}, {"http-equiv": "Content-Security-Policy", "content": _POLICY}]
    if draft.schema:
        schema = shaped(draft.schema, is_list=True) if draft.marks.root.many else draft.schema
        metas.append({"name": SCHEMA, "content": json.dumps(schema_to_data(schema), ensure_ascii=False)})
    metas.append({"name": RULES, "content": _rules(draft, kind).model_dump_json()})
    for place, attributes in enumerate(metas):
        elements["/html[1]/head[1]"].insert(place, Element("meta", attributes))
    address = quote(page.url or "", safe="%/:=&?~+!$,;'@()*[]")
    return f"<!-- saved from url=({len(address):04}){address} -->\n{document.html}"


def exported_on(draft: Draft, kind: Kind, page: MarkablePage) -> dict[int, list[tuple[str, Found]]]:
    """For each mark, give what an exported page shows of it, with the path of the element that bears its name."""
    on_page, exported = found_on(draft, kind, page), {}
    for id, found in on_page.items():
        shown = list(filter(_is_shown, found))
        if draft.marks[id].kind == "node":
            filled = _values_under(draft, id, on_page)
            shown = [one for one in shown if any(is_within(path, outer) for path in filled for outer in one.paths)]
        exported[id] = [(_path_for(one), one) for one in shown]
    return exported


def path_to(marks: Marks, id: int | None) -> str:
    return marks.dotted(marks[id]) if id else ""


def _rules(draft: Draft, shown: Kind) -> ExportedRules:
    marks, recipe = draft.marks, draft.recipe
    by_kind = {
        path_to(marks, link): {
            path_to(marks, id): rule.model_copy(update={"fields": {}}) for id, rule in rules_of(draft, kind).items()
        }
        for link, kind in draft.kinds.items()
    }
    if recipe and PAGE in recipe.fields:
        by_kind[PAGE] = {"": recipe.fields[PAGE], **recipe.linked.get(PAGE, {})}
    texts = {
        kind: {path: rule_to_json(rule) for path, rule in rules.items() if rule.pinned or not rule.is_blank}
        for kind, rules in by_kind.items()
    }
    return ExportedRules(kind=path_to(marks, shown.link_id), rules=texts)


def _values_under(draft: Draft, id: int, on_page: dict[int, list[Found]]) -> list[str]:
    fields = (mark for mark in draft.marks.under(draft.marks[id]) if mark.kind == "field")
    return [one.paths[0] for mark in fields for one in filter(_is_shown, on_page.get(mark.id, ()))]


def _is_shown(found: Found) -> bool:
    return bool(found.paths) and found.scope.holds(found.paths[0])


def _path_for(found: Found) -> str:
    """Loose text has no attributes, and a row that is filled from the rows above is known by its cells."""
    is_row = len(found.paths) > 1 and found.layout.span == 1
    path = max(found.paths, key=lambda path: (len(path), path)) if is_row else found.paths[0]
    return path.rpartition("/")[0] if is_row or "/text()" in path else path


def _is_plain(mark: Mark, found: Found, element: Element) -> bool:
    """Whether a reader of the file gets the value from the element alone."""
    attribute = ATTRIBUTE_STEP.search(found.layout.xpath or "")
    if attribute and (mark.type, attribute[1]) in (("url", "href"), ("image", "src")):
        return True
    return list(map(squeeze, found.texts)) == [text_of(element)]


def _spelled(draft: Draft, marks: list[Mark]) -> str:
    """As in `year, actor > name, url`: a node comes last among its siblings, and its own marks after it."""
    levels: dict[int, list[Mark]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.kind == "node"):
        levels[-1 if mark.parent is None else draft.marks.dotted(mark).count(".")].append(mark)
    return " > ".join(", ".join(escaped(mark.name) for mark in levels[depth]) for depth in sorted(levels))
