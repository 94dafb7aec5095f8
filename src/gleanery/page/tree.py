"""The one module that knows which HTML parser we use."""

from turbohtml import Document, Element, Node, Text, XPath, parse, unescape
from turbohtml.detect import detect, detect_language

__all__ = ["Document", "Element", "Node", "Text", "XPath", "detect", "detect_language", "parse_html", "unescape"]


def parse_html(markup: str) -> Document:
    """Build the tree that a browser with scripts on would build, without the inert `<template>` parts."""
    document = parse(markup, scripting=True, positions=False, allow_declarative_shadow_roots=False)
    return document.remove("template") if document.select_one("template") else document
