"""A page with its marks as `webdb` attributes."""

import json
from collections import defaultdict
from urllib.parse import quote

from gleanery.annotator.marks.draft import Draft, Kind
from gleanery.annotator.marks.locate import ATTRIBUTE_STEP
from gleanery.annotator.marks.matches import Found, found_on, rules_of
from gleanery.annotator.marks.model import Mark
from gleanery.annotator.marks.node_paths import MarkablePage, elements_of, is_within
from gleanery.annotator.marks.saved_rules import rule_to_json
from gleanery.learn.examples.annotated_html import NAMES, SCHEMA, SPAN, VALUES, escaped
from gleanery.page import Page
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element
from gleanery.schema import schema_to_data

RULES = "webdb-rules"
"""The name of a meta element that holds each mark's rule, which one page's marks can't show."""

# Opened from a disk, the file is still a stranger's page. The policy stops all but these.
_BEYOND_THE_POLICY = "meta[http-equiv], meta[charset], link:not([rel=canonical]), iframe, frame, object, embed"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'"


def annotated_html(draft: Draft, kind: Kind, page: MarkablePage) -> str:
    document = Page(page.body, page.url, content_type=page.content_type).document
    for element in document.select(f"[{NAMES}], [{VALUES}], [{SPAN}], meta[name={SCHEMA}], meta[name={RULES}]"):
        for name in (NAMES, VALUES, SPAN, *(["name"] if element.tag == "meta" else [])):
            if name in element.attrs:
                del element.attrs[name]
    elements = {path: element for element, path in reversed(list(elements_of(document)))}
    names: dict[Element, list[Mark]] = defaultdict(list)
    values: dict[Element, dict[str, list[str]]] = defaultdict(dict)
    on_page = found_on(draft, kind, page)
    filled = {id: _values_under(draft, id, on_page) for id in on_page}
    for id, found in on_page.items():
        mark = draft.marks[id]
        for one in filter(_is_shown, found):
            if mark.kind == "node" and not any(is_within(path, outer) for path in filled[id] for outer in one.paths):
                continue
            element = elements[_path_for(one)]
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
        metas.append({"name": SCHEMA, "content": json.dumps(schema_to_data(draft.schema), ensure_ascii=False)})
    rules = {
        draft.marks.dotted(draft.marks[id]): rule for id, rule in rules_of(draft, kind).items() if not rule.is_blank
    }
    metas.append({"name": RULES, "content": json.dumps({path: rule_to_json(rules[path]) for path in rules})})
    for place, attributes in enumerate(metas):
        elements["/html[1]/head[1]"].insert(place, Element("meta", attributes))
    address = quote(page.url or "", safe="%/:=&?~+!$,;'@()*[]")
    return f"<!-- saved from url=({len(address):04}){address} -->\n{document.html}"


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
