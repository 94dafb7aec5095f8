"""What an element's tag, role, class and id say about its purpose, by the web's common naming habits."""

import re
from functools import lru_cache

from gleanery.page.markup.boilerplate import BOILERPLATE_NAMES
from gleanery.page.tree import Element

# Beside the sure names of boilerplate, the words that only hint at a purpose. The model learns how much they say.
_WORDS = {
    "navigation": "menus submenu menubar dropdown toolbar topbar skip",
    "header": "header masthead banner announcement",
    "footer": "foot copyright legal colophon disclaimer disclosure",
    "side": "aside side complementary rail sticky secondary",
    "widget": "widget widgets",
    "trail": "crumbs paging prev previous next toc contents",
    "overlay": "dialog alertdialog popover overlay tooltip lightbox flyout toast",
    "consent": "gdpr privacy cmp",
    "sharing": "share sharing social follow print",
    "signup": "subscribe subscription signup login signin register account cta contact",
    "advert": "ad ads advert advertisement sponsor sponsored promo promotion",
    "related": "related recommended recommendations recommendation similar popular trending recent latest upsell "
    "recently also more",
    "comment": "comment comments reply replies respond discussion",
    "review": "review reviews rating ratings testimonial testimonials",
    "filter": "filter filters facet facets sort sorting refinement search",
    "cart": "cart basket checkout shipping delivery wishlist compare",
    "byline": "author byline bio meta date time tags tag category categories",
    "member": "user username avatar profile signature stats badge reactions",
    "form": "form fieldset",
    "control": "button btn actions controls",
    "main": "main primary",
    "article": "article story blog",
    "content": "content body",
    "prose": "entry prose markdown richtext rich rte wysiwyg editor docs documentation articlebody",
    "post": "post posts message thread topic answer question forum",
    "description": "description desc details detail summary overview intro excerpt specs specifications features",
    "product": "product products pdp price",
    "card": "card cards tile teaser grid results result listing collection",
    "slider": "carousel slider slide swiper slick gallery marquee",
    "folded": "accordion faq faqs tab tabs tabpanel collapse",
    "lead": "hero title heading headline",
    "figure": "figure figcaption caption credit",
    "quote": "blockquote quote",
    "code": "pre code highlight",
    "table": "table",
    "list": "ul ol dl",
    "hidden": "hidden hide invisible sr visuallyhidden none",
    "mobile": "mobile",
}
HINTS = tuple(_WORDS)
_HINT_OF_WORD = {
    spelling: index
    for index, (hint, words) in enumerate(_WORDS.items())
    for word in f"{BOILERPLATE_NAMES.get(hint, '')} {words}".split()
    for spelling in (word, word.title())
}
_WORD = re.compile("[A-Z]?[a-z]+")
_NO_DISPLAY = re.compile("display: ?none")
_LONGEST_NAMES = 300
# Classes with a colon or brackets are conditional styles, such as `md:hidden`.
_UTILITY = re.compile(r"[:\[]|overflow|^(?:[a-z]+-)+none$(?<!d-none)|^(?:justify|align|text|bg|grid|items)-")


def hints_of(element: Element, tag_and_class: str) -> tuple[int, ...]:
    """Indexes into HINTS."""
    names, attr = tag_and_class, element.attr
    for attribute in ("id", "role", "itemprop"):
        if name := attr(attribute):
            names += f" {name}"
    style = attr("style")
    if attr("hidden") is not None or attr("aria-hidden") == "true" or (style and _NO_DISPLAY.search(style)):
        names += " hidden"
    return _hints_of_names(names)


@lru_cache(maxsize=16384)
def _hints_of_names(names: str) -> tuple[int, ...]:
    return tuple({hint for name in names[:_LONGEST_NAMES].split() for hint in _hints_of_name(name)})


@lru_cache(maxsize=16384)
def _hints_of_name(name: str) -> list[int]:
    hints = [_HINT_OF_WORD[word] for word in _WORD.findall(name) if word in _HINT_OF_WORD]
    return hints if hints and not _UTILITY.search(name) else []
