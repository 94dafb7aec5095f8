"""The addresses in a stranger's CSS: which of them a page needs, and the CSS with each pointed elsewhere."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2 import ast
from tinycss2.serializer import serialize_string_value

from gleanery.page.decoding import decode
from gleanery.page.tree import Document
from gleanery.page.urls import web_url

Locate = Callable[[str], str]
"""Where the browser is to ask for the file at an absolute address."""

_NOTHING = "data:,"
_TAKING_STRINGS = frozenset({"url", "src", "image", "image-set", "-webkit-image-set"})
_SELF_CONTAINED = re.compile(r"#|data:(?:image|font|application)/", re.IGNORECASE)
_PSEUDO = re.compile(r"::?(?:before|after)\b|::[\w-]+")
_VARIABLE = re.compile(r"\b(?:var|attr|env|if)\(", re.IGNORECASE)
_OLD_FONT = re.compile(r"\.(?:eot|svg)\b")
_CHARSET = re.compile(rb'@charset "([\w-]+)"')


def css_text(body: bytes, content_type: str | None) -> str:
    stated = _CHARSET.match(body)
    return decode(body, f"text/css; charset={stated[1].decode()}" if stated else content_type)


def redirected(css: str, base: str | None, locate: Locate) -> str:
    """It holds no `<`, so it can't end the element that it stands in."""
    try:
        tokens = tinycss2.parse_component_value_list(css, skip_comments=True)
        for siblings, at, reference in list(_references(tokens)):
            quoted = f'"{serialize_string_value(local_address(reference, base, locate))}"'
            spelling = quoted if siblings[at].type == "string" else f"url({quoted})"
            siblings[at] = ast.LiteralToken(0, 0, spelling)
        return re.sub(r"<(?=[/!?a-zA-Z])", r"\\3c ", str(tinycss2.serialize(_without_unknowns(tokens))))
    except RecursionError:
        return ""


def local_address(reference: str, base: str | None, locate: Locate) -> str:
    reference = reference.strip()
    if _SELF_CONTAINED.match(reference):
        return reference
    url = web_url(reference, base) if reference else None
    return locate(url) if url else _NOTHING


@lru_cache(maxsize=64)
def needed_by(css: str, base: str | None, document: Document) -> dict[str, bool]:
    """Each address with whether it is of a stylesheet. Most of a site's rules are for other pages, and are left out."""
    try:
        found = list(_needed(tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True), document))
    except RecursionError:
        return {}
    return {url: is_sheet for text, is_sheet in found if text[:1] not in "#" and (url := web_url(text, base))}


def _needed(rules: list[Any], document: Document) -> Iterator[tuple[str, bool]]:
    for rule in rules:
        name = getattr(rule, "lower_at_keyword", None)
        if name == "import":
            yield from ((reference, True) for *_, reference in _references(rule.prelude, takes_strings=True))
        elif rule.type == "error" or not rule.content:
            continue
        elif name == "font-face":
            fonts = [reference for *_, reference in _references(rule.content) if not _OLD_FONT.search(reference)]
            yield from ((reference, False) for reference in fonts[:1])
        elif name:
            yield from _needed(tinycss2.parse_rule_list(rule.content, True, True), document)
        elif (references := list(_references(rule.content))) and _selects(tinycss2.serialize(rule.prelude), document):
            yield from ((reference, False) for *_, reference in references)


def _selects(selector: str, document: Document) -> bool:
    try:
        return document.select_one(_PSEUDO.sub("", selector)) is not None
    except ValueError:
        return False


def _references(tokens: list[Any], *, takes_strings: bool = False) -> Iterator[tuple[list[Any], int, str]]:
    """Each with the list that its token is in, and its place there."""
    keyword = None
    for at, token in enumerate(tokens):
        if token.type == "at-keyword" or token == ";":
            keyword = getattr(token, "lower_value", None)
        elif keyword == "namespace":
            continue
        elif token.type == "url" or (token.type == "string" and (takes_strings or keyword == "import")):
            yield tokens, at, token.value
        elif token.type == "function":
            yield from _references(token.arguments, takes_strings=token.lower_name in _TAKING_STRINGS)
        elif token.type.endswith("block"):
            keyword = None
            yield from _references(token.content)


def _without_unknowns(tokens: list[Any]) -> list[Any]:
    """What the parser could not read, a browser might read otherwise. A variable might hold an address."""
    for token in tokens:
        if token.type == "function":
            is_computed = token.lower_name in _TAKING_STRINGS and _VARIABLE.search(tinycss2.serialize(token.arguments))
            token.arguments = [] if is_computed else _without_unknowns(token.arguments)
        elif token.type.endswith("block"):
            token.content = _without_unknowns(token.content)
    return [token for token in tokens if token.type != "error"]
