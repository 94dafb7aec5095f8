"""Which elements a page strikes out or hides: by tag, attribute, well-known class, or its own `<style>` sheets."""

import re
from functools import cached_property, lru_cache
from typing import Literal

from gleanery.page.tree import Document, Element, StyleSheet

Effect = Literal["struck", "hidden"]

STRUCK_TAGS = frozenset({"del", "s", "strike"})

_STRUCK_CLASSES = frozenset(
    {"line-through", "text-decoration-line-through", "linethrough", "strike", "strikethrough", "strike-through"}
)
_HIDDEN_CLASSES = frozenset({"hidden", "hide", "is-hidden", "d-none"})
_SHOWN_ON_WIDE_SCREENS = re.compile(r":(?:block|inline|flex|grid|table|contents)|\bd-(?:sm|md|lg|xl)-|\bvisible-")
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_OUT_OF_SIGHT = re.compile(r"(?:font-size|opacity)\s*:\s*0(?![.\d])|(?:left|top|text-indent)\s*:\s*-\d{4}", re.I)
_LAST_CLASSES = re.compile(r"\.([\w-]+)\s*[,{]")
# Apart, because a pattern that starts with fixed text is sought several times faster.
_DECLARATIONS = tuple(map(re.compile, ("line-through", r"display\s*:\s*none", r"visibility\s*:\s*hidden")))
_ITEM_TAGS = frozenset({"li", "tr", "dd", "dt"})
_MAX_MENTIONS = 50
_LONGEST_HIDDEN = 60
_STREAMED_SEGMENT = re.compile(r"S:\w+")


class Styles:
    def __init__(self, document: Document) -> None:
        self._document = document

    def effect_on(self, element: Element) -> Effect | None:
        """What the page does to this element itself, whatever it does to those around it."""
        if element.tag in STRUCK_TAGS:
            return "struck"
        if not element.attrs:
            return None
        attr = element.attr
        effect: Effect | None = None
        if classes := attr("class"):
            effect = _effect_of_classes(classes)
            if not effect and self._styled_classes and not self._styled_classes.isdisjoint(classes.split()):
                effect = self._effect_of_sheets(element, classes)
        if style := attr("style"):
            is_hidden = _HIDING.search(style) or (_OUT_OF_SIGHT.search(style) and _is_a_decoy(element))
            effect = "hidden" if is_hidden else "struck" if "line-through" in style.lower() else effect
        if attr("hidden") is not None:
            effect = "hidden"
        return None if effect == "hidden" and _is_folded(element) else effect

    def _effect_of_sheets(self, element: Element, classes: str) -> Effect | None:
        rules = (rule for name in classes.split() for rule in _rules_for(name, self._css))
        effects = [effect for selector, effect in rules if _matches(element, selector)]
        return "hidden" if "hidden" in effects else "struck" if effects and None not in effects else None

    @cached_property
    def _css(self) -> str:
        return "\n".join([sheet.text for sheet in self._document.select("style:not([media*=print])")])

    @cached_property
    def _styled_classes(self) -> frozenset[str]:
        return _styled_classes(self._css)


def _is_a_decoy(element: Element) -> bool:
    """Layouts and animations start with the same styles, so they hide only bare digits that stand among others."""
    parent = element.parent
    if not (element.text.isdecimal() and parent) or element.select_one("*"):
        return False
    return sum(map(str.isdecimal, parent.text)) > len(element.text)


def _is_folded(element: Element) -> bool:
    """Tell whether a hidden element is content that a click or a script shows: a tab, a list's rest, a late part."""
    text = " ".join(element.text.split())
    is_more_items = element.tag in _ITEM_TAGS or text.startswith((",", "、"))
    return is_more_items or len(text) > _LONGEST_HIDDEN or bool(_STREAMED_SEGMENT.fullmatch(element.attr("id") or ""))


@lru_cache(maxsize=16384)
def _effect_of_classes(classes: str) -> Effect | None:
    names = classes.split()
    if not _HIDDEN_CLASSES.isdisjoint(names) and not _SHOWN_ON_WIDE_SCREENS.search(classes):
        return "hidden"
    return None if _STRUCK_CLASSES.isdisjoint(names) else "struck"


@lru_cache(maxsize=8)
def _styled_classes(css: str) -> frozenset[str]:
    """Find the classes that may be struck out or hidden. Only their rules need parsing."""
    names = set()
    for pattern in _DECLARATIONS:
        after = 0
        for found in pattern.finditer(css):
            if (end := css.rfind("{", after, found.start())) >= 0:
                names.update(_LAST_CLASSES.findall(css, max(after, css.rfind("}", after, end)), end + 1))
            after = found.end()
    return frozenset(names)


@lru_cache(maxsize=64)
def _rules_for(name: str, css: str) -> list[tuple[str, Effect | None]]:
    """List each selector that ends with the class, and its effect. None undoes a striking out.

    Only the rules that mention the class are parsed: the whole cascade costs twice as much as parsing the page.
    """
    mentions = [found.start() for found in re.finditer(rf"\.{re.escape(name)}(?![\w-])", css)][:_MAX_MENTIONS]
    outside_at_rules = [at for at in mentions if css.count("{", 0, at) == css.count("}", 0, at)]
    sheet = "".join(css[css.rfind("}", 0, at) + 1 : css.find("}", at) + 1] for at in outside_at_rules)
    rules: list[tuple[str, Effect | None]] = []
    for rule in StyleSheet(sheet).rules:
        declared = rule.style.text
        for selector in (each for each in rule.selector_text.split(",") if each.strip().endswith(f".{name}")):
            if _HIDING.search(declared) and len(mentions) == 1:  # any other rule for the class may show it again
                rules.append((selector, "hidden"))
            elif "text-decoration" in declared:
                rules.append((selector, "struck" if "line-through" in declared else None))
    return rules


def _matches(element: Element, selector: str) -> bool:
    try:
        return element.matches(selector)
    except ValueError:  # browsers too pass over a selector that they don't know
        return False
