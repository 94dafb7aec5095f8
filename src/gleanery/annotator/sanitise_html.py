"""A stranger's page written out again so that it runs nothing and loads nothing from outside.

This is one of three walls. The frame's sandbox and the answer's Content-Security-Policy are the others.
"""

import re
from collections.abc import Iterator
from html import escape

from gleanery.annotator.marks.node_paths import STAMP, MarkablePage, path_of
from gleanery.annotator.marks.rules.induce import PICTURE_ADDRESSES
from gleanery.annotator.sanitise_css import Locate, local_address, redirected
from gleanery.page.tree import Element, Node, Text
from gleanery.page.urls import web_url

RUN_TAG = "gleanery-text"
"""Wraps loose text between elements, so that it can be pointed at."""

_LEFT_OUT = frozenset({
    "animate", "animatecolor", "animatemotion", "animatetransform", "area", "base", "bgsound", "discard", "feimage",
    "foreignobject", "frame", "frameset", "image", "link", "meta", "noembed", "noframes", "noscript", "param", "script",
    "set", "source", "template", "title", "track",
})  # fmt: skip
_STAND_INS = {"plaintext": "pre", "xmp": "pre", "listing": "pre", "marquee": "div"} | dict.fromkeys(
    ("applet", "audio", "embed", "fencedframe", "iframe", "object", "portal", "video"), "canvas"
)
_VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_WITHOUT_RUNS = frozenset({"option", "optgroup", "select", "textarea", "svg", "math", "html", "head"})
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_:.-]*")
_ATTRIBUTES = frozenset({
    "align", "alt", "bgcolor", "border", "cellpadding", "cellspacing", "checked", "class", "clear", "color", "cols",
    "colspan", "dir", "disabled", "face", "height", "hidden", "id", "itemprop", "lang", "media", "multiple",
    "nowrap", "open", "placeholder", "reversed", "role", "rows", "rowspan", "selected", "size", "span", "start", "text",
    "type", "valign", "value", "width", STAMP,
    "clip-path", "clip-rule", "cx", "cy", "d", "fill", "fill-opacity", "fill-rule", "offset", "opacity", "points",
    "preserveaspectratio", "r", "rx", "ry", "stop-color", "stroke", "stroke-linecap", "stroke-linejoin", "stroke-width",
    "transform", "viewbox", "x", "x1", "x2", "y", "y1", "y2",
})  # fmt: skip
_PAINTS = ("clip-path", "fill", "stroke")
_LOOKS = ("style", "hidden", "bgcolor", "color", "text")
_CONTROLS = frozenset({"button", "fieldset", "input", "output", "select", "textarea"})
_OWN_STYLE = (
    f"{RUN_TAG}{{all:unset!important}}html{{overflow:auto!important;scroll-behavior:auto!important}}"
    "*{pointer-events:auto!important;transition:none!important}"
    ":where(svg:not([width]),img:not([width])){max-width:100%}:where(svg:not([width],[height])){max-height:2em}"
)
_PLAIN_STYLE = "body{font:15px/1.5 system-ui,sans-serif;margin:24px}img{max-width:240px;max-height:160px}"


def inert_html(page: MarkablePage, locate: Locate, *, styled: bool = True) -> str:
    """Unless it is `styled`, it has none of the site's CSS, and so shows what that hides."""
    has_doctype = any(type(child).__name__ == "Doctype" for child in page.document.children)
    pieces = ["<!DOCTYPE html>" * has_doctype]
    # A stack of our own, because pages nest deeper than Python recurses.
    pending: list[tuple[Node | str, bool]] = [(child, True) for child in reversed(page.document.children)]
    while pending:
        node, has_runs = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif type(node) is Text:
            pieces.append(escape(node.data))
        elif type(node) is Element:
            pending += reversed(list(_parts_of(node, has_runs, page, locate, styled)))
    return "".join(pieces)


def stylesheet_of(link: Element, page: MarkablePage) -> str | None:
    """Pages often load one as a hint, for a script to switch on."""
    relations = (link.attr("rel") or "").lower().split()
    is_sheet = "stylesheet" in relations or ("preload" in relations and link.attr("as") == "style")
    reference = link.attr("href") if is_sheet and "alternate" not in relations else None
    return web_url(reference, page.base_url) if reference else None


def picture_of(image: Element) -> str:
    stated = [(name, (image.attr(name) or "").strip()) for name in (*PICTURE_ADDRESSES, "data-srcset", "srcset")]
    addresses = [value.split()[0].rstrip(",") if "srcset" in name else value for name, value in stated if value]
    return next(
        (address for address in addresses if not address.startswith("data:")), addresses[0] if addresses else ""
    )


def _parts_of(
    element: Element, has_runs: bool, page: MarkablePage, locate: Locate, styled: bool
) -> Iterator[tuple[Node | str, bool]]:
    name = element.tag.lower()
    if name in ("link", "style"):
        yield _stylesheet(element, page, locate) if styled else "", False
    if name in _LEFT_OUT or name == "style":
        return
    tag = _STAND_INS.get(name) or (element.tag if _NAME.fullmatch(name) else "span")
    attributes = dict(_attributes(element, page, locate))
    spelled = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if styled or key not in _LOOKS)
    yield f"<{tag}{spelled}{' open' * (name == 'details')}>", False
    if name == "head":
        yield f"<style>{_OWN_STYLE}{'' if styled else _PLAIN_STYLE}</style>", False
    has_runs = (has_runs and name not in _WITHOUT_RUNS) or name == "body"
    children = [] if tag == "canvas" else element.children
    is_mixed, runs = has_runs and any(type(child) is Element for child in children), 0
    for child in children:
        runs += type(child) is Text
        if is_mixed and type(child) is Text and child.data.strip():
            yield f'<{RUN_TAG} {STAMP}="{path_of(element)}/text()[{runs}]">{escape(child.data)}</{RUN_TAG}>', False
        else:
            yield child, has_runs or name == "html"
    yield "" if name in _VOID else f"</{tag}>", False


def _stylesheet(element: Element, page: MarkablePage, locate: Locate) -> str:
    stated = element.attr("media") if element.attr("onload") is None else None
    media = f' media="{escape(stated)}"' if stated else ""
    if element.tag.lower() == "style":
        # Within a drawing the text of a style is parsed as markup.
        css = redirected(element.text, page.base_url, locate)
        return f"<style{media}>{escape(css, quote=False) if element.closest('svg, math') else css}</style>"
    url = stylesheet_of(element, page)
    return f'<link rel="stylesheet" href="{escape(locate(url))}"{media}>' if url else ""


def _attributes(element: Element, page: MarkablePage, locate: Locate) -> Iterator[tuple[str, str]]:
    """Only those that are known to do nothing but style."""
    for name in element.attrs:
        key, value = name.lower(), element.attr(name) or ""
        if key == "style" or key in _PAINTS:
            yield name, redirected(value, page.base_url, locate)
        elif key in _ATTRIBUTES or (key.startswith(("data-", "aria-")) and _NAME.fullmatch(key)):
            yield name, value
        elif key in ("href", "xlink:href") and element.tag in ("a", "use"):
            yield "href", value if element.tag == "use" and value.startswith("#") else "#"
    if element.tag in _CONTROLS:
        yield "form", ""  # or one with the id "children" would stand in for its form's own property, as a name would
    if element.tag == "img" and (reference := picture_of(element)) and not reference.startswith("#"):
        yield "src", local_address(reference, page.base_url, locate)
