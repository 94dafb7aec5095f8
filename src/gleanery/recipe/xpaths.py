"""The XPath of recipes: XPath 1.0 with `$label`, `has-class()` and the variables for a table's cells and a tab.

An XPath's `//div` walks the whole page, and `normalize-space()` joins the text of every `div` on the way. So the usual
first steps are given a short list of candidates from the parser's index of tags, and the XPath only tests those.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from gleanery.page.tables import cell_under, column_heading, row_heading
from gleanery.page.tabs import tab_of
from gleanery.page.tree import Document, Element, Node, XPath

LABEL_TEST = "[normalize-space()=$label]"
START_TEST = "[starts-with(normalize-space(),$label)]"

Selected = list[Node | str] | str | float | bool

CELL, COLUMN_HEADING, ROW_HEADING, TAB = "$cell", "$column_heading", "$row_heading", "$tab"

_VARIABLES: dict[str, Callable[[Element, str], list[Element]]] = {
    CELL: cell_under,
    COLUMN_HEADING: lambda node, label: column_heading(node),
    ROW_HEADING: lambda node, label: row_heading(node),
    TAB: lambda node, label: tab_of(node),
}
_HAS_CLASS = re.compile(r"""has-class\(\s*(['"])(.+?)(\*?)\1\s*\)""")
_NAME, _VALUE = "[a-z][a-z0-9-]*", r"[\w:/.-]+"
_SELDOM_NESTED = frozenset({"a", "b", "dt", "h2", "h3", "h4", "label", "li", "p", "span", "strong", "th"})
"""Their whole text is cheaper to get than its first part."""
# A further predicate might count positions, which it would do among the candidates and not among siblings.
_END_OF_STEP = r"(?=/|$)"
_TO_LABEL = re.compile(
    rf"(?P<scope>(?://{_NAME}(?:\[[^\[\]]*\])*)?)//(?P<step>(?P<tag>{_NAME}){re.escape(LABEL_TEST)}){_END_OF_STEP}"
)
_TO_NAME = re.compile(
    rf"//(?P<step>(?P<tag>{_NAME})(?:\[(?:has-class\('(?P<class>{_VALUE})\*?'\)|@(?P<key>{_NAME})='(?P<value>{_VALUE})')\])?)"
    + _END_OF_STEP
)


class CompiledXPath:
    """`has-class('price')` tests for a class, and `has-class('Price_*')` for one that starts so. Raises ValueError."""

    def __init__(self, expression: str) -> None:
        self._whole = _standard(expression)
        self._variables = {name[1:]: find for name, find in _VARIABLES.items() if name in expression}
        self._candidates: Callable[[Document, str], list[Element]] | None = None
        if start := _TO_LABEL.match(expression):
            scope = compile_xpath(start["scope"] or ".")
            self._candidates = partial(_starting_like_label, scope, start["tag"])
        elif start := _TO_NAME.match(expression):
            selector = start["tag"]
            if start["class"]:
                selector += f'[class*="{start["class"]}"]'
            elif start["key"]:
                selector += f'[{start["key"]}="{start["value"]}"]'
            self._candidates = lambda document, label: document.select(selector)
        if start:
            self._from_candidates = _standard(f"$candidates/self::{expression[start.start('step') :]}")

    def __call__(self, node: Node, label: str = "") -> Selected:
        if self._variables:
            cells = {name: find(node, label) if type(node) is Element else [] for name, find in self._variables.items()}
            return self._whole(node, label=label, **cells)
        if self._candidates and type(node) is Document:
            return self._from_candidates(node, candidates=self._candidates(node, label), label=label)
        return self._whole(node, label=label)


compile_xpath = lru_cache(maxsize=4096)(CompiledXPath)


def _starting_like_label(scope: CompiledXPath, tag: str, document: Document, label: str) -> list[Element]:
    scopes, initial = scope(document, label), label.lstrip(" \f")[:1]
    nodes = [node for node in scopes if not isinstance(node, str)] if isinstance(scopes, list) else []
    elements = [element for node in nodes for element in node.select(tag)]
    if tag in _SELDOM_NESTED:
        word = next(iter(label.split()), "")
        return [element for element in elements if word in element.text]
    return [element for element in elements if next(element.stripped_strings, "")[:1] == initial]


def _standard(expression: str) -> XPath:
    return XPath(_HAS_CLASS.sub(_class_test, expression), smart_strings=True)


def _class_test(call: re.Match[str]) -> str:
    quote, name, is_prefix = call.groups()
    padded = f"{quote} {name}{'' if is_prefix else ' '}{quote}"
    # The first test is the cheap one, and spares most nodes the second.
    return f"(contains(@class,{quote}{name}{quote}) and contains(concat(' ',normalize-space(@class),' '),{padded}))"
