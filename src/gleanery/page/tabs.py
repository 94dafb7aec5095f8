"""The tab under which an element stands. The tab's name is elsewhere on the page, and refers to its panel by an id."""

import re

from gleanery.page.tree import Element

_PLAIN_ID = re.compile(r"[\w:.-]+")
_REFERRING = ("href", "data-target", "data-bs-target", "data-tab")


def tab_of(element: Element) -> list[Element]:
    """Return the link or button that opens the nearest panel around the element, if there is one."""
    *panels, root = [element, *element.ancestors]
    for panel in panels[1:]:
        if isinstance(panel, Element) and _PLAIN_ID.fullmatch(name := panel.attr("id") or ""):
            tests = (f'[aria-controls="{name}"]', f'[data-tab="{name}"]', *(f'[{key}="#{name}"]' for key in _REFERRING))
            if tab := root.select_one(", ".join(tests)):
                return [tab]
    return []
