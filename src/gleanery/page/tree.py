"""The one module that knows which HTML parser we use."""

from turbohtml import Document, Element, Markdown, Node, Text, XPath, XPathString, parse, unescape
from turbohtml.cssom import StyleSheet
from turbohtml.detect import detect, detect_language

__all__ = [
    "Document", "Element", "Markdown", "Node", "StyleSheet", "Text", "XPath", "XPathString", "declared_encoding",
    "detect", "detect_language", "parse_html", "unescape",
]  # fmt: skip

_MASKED_LINK = "/cdn-cgi/l/email-protection#"


def parse_html(markup: str) -> Document:
    """Build the tree that a browser with scripts on would show: shadow roots in their places, and no `<template>`."""
    document = parse(markup, scripting=True, positions=False, allow_declarative_shadow_roots=False)
    if "data-cfemail" in markup or _MASKED_LINK in markup:
        _unmask_addresses(document)
    if not document.select_one("template"):
        return document
    for template in document.select("template[shadowrootmode]"):
        _show_shadow_root(template)
    return document.remove("template")


def declared_encoding(body: bytes = b"", label: str | None = None) -> str | None:
    """Return the WHATWG name of the encoding that a label such as `x-sjis`, or else the body's `<meta>`, names."""
    try:
        document = parse(body, encoding=label, positions=False)
    except LookupError:
        return None
    is_declared = document.encoding_confidence == "certain" and document.encoding != "replacement"
    return document.encoding if is_declared else None


def _show_shadow_root(template: Element) -> None:
    """Give the host its shadow root's content, with the host's own children in their slots."""
    host = template.parent
    if not isinstance(host, Element) or host.tag in ("head", "html"):
        return
    slots = [slot for slot in template.select("slot") if slot.closest("template") == template]
    slotted: dict[str, list[Node]] = {}
    for child in host.children:
        if child != template:
            slotted.setdefault((child.attr("slot") if isinstance(child, Element) else "") or "", []).append(child)
            child.extract()
    for slot in slots:
        if children := slotted.pop(slot.attr("name") or "", None):
            slot.clear()
            slot.extend(children)
    host.extend(template.children[0].children)


def _unmask_addresses(document: Document) -> None:
    """Cloudflare masks whatever looks like an email address, and its script puts that back."""
    for element in document.select("[data-cfemail]"):
        if text := _unmasked(element.attr("data-cfemail") or ""):
            element.set_text(text)
    for link in document.select(f'a[href*="{_MASKED_LINK}"]'):
        if address := _unmasked((link.attr("href") or "").rpartition("#")[2]):
            link.attrs["href"] = f"mailto:{address}"


def _unmasked(digits: str) -> str:
    """The first byte is the key that the others are XORed with."""
    try:
        key, *masked = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in masked).decode().replace("\0", "")
    except ValueError:
        return ""
