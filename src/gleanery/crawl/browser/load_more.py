"""How a "load more" control is known, in a page's HTML and in the browser alike."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from gleanery.page import Page

# A link with an address of its own is left to the crawl, and a button in a form could submit something.
CONTROLS = (
    "button:not(form button), button[type=button], input[type=button], [role=button]:not(a), a:not([href]), "
    "a[href=''], a[href^='#'], a[href^='javascript:'], div[onclick], span[onclick], "
    "[class*=load-more i]:not(a, :has(a, button)), [class*=loadmore i]:not(a, :has(a, button))"
)
NAMES = "(load|show)[-_]?more"
LONGEST_LABEL = 60


@cache
def wording() -> str:
    by_language = tomllib.loads((files(__package__) / "load_more.toml").read_text("utf-8"))
    return "^[\\s+▼↓(（]*({})".format("|".join(pattern for patterns in by_language.values() for pattern in patterns))


def has_load_more(page: Page) -> bool:
    for control in page.document.select(CONTROLS):
        label = " ".join((control.text or control.attr("value") or "").split())
        named = re.search(NAMES, f"{control.attr('id')} {control.attr('class')}", re.IGNORECASE)
        if len(label) <= LONGEST_LABEL and (named or re.search(wording(), label, re.IGNORECASE)):
            return True
    return False
