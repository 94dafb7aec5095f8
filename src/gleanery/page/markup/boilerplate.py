"""What the web calls the parts of a page that are not its own content."""

import re
from functools import lru_cache

from gleanery.page.tree import Element

BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "dialog"})
BOILERPLATE_NAMES = {
    "navigation": "nav navbar navigation menu megamenu drawer",
    "header": "site-header banner-top",
    "footer": "footer contentinfo",
    "side": "sidebar",
    "trail": "breadcrumb breadcrumbs pagination pager",
    "overlay": "modal popup offcanvas",
    "consent": "cookie cookies consent",
    "signup": "newsletter",
    "cart": "minicart",
}
"""By kind, the words in classes, ids and roles that mark boilerplate, whatever the page's language."""
BOILERPLATE_WORDS = tuple(word for words in BOILERPLATE_NAMES.values() for word in words.split())

_OTHER_RECORDS = re.compile(
    r"(?<![a-z])(?:related|similar|recommend|up-?sell|cross-?sell|also-?(?:like|bought|viewed)|recently-?viewed"
    r"|sponsored|mini-?cart)"
)
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


def names_other_records(element: Element) -> bool:
    """Tell whether its class or id calls it a block of other records, such as `related-products`."""
    return _names_other_records(f"{element.attr('class') or ''} {element.attr('id') or ''}")


@lru_cache(maxsize=16384)
def _names_other_records(names: str) -> bool:
    return _OTHER_RECORDS.search(_WORD_BREAK.sub("-", names).lower()) is not None
