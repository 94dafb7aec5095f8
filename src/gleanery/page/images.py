"""The address of an image, also where a script would put it in place only as the reader scrolls."""

import re
from collections.abc import Iterator

from gleanery.page.text import squeeze
from gleanery.page.tree import Element, parse_html

_LAZY_ATTRIBUTE = re.compile(r"data-(?:(?:lazy|original|flickity-lazyload)-?)?(?:src|srcset)?|data-(?:lazyload|echo)")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:blank|spacer|pixel|1x1|transparent|placeholder|lazy(?:load)?|loading|loader|spinner|fallback"
    r"|(?:no|empty|missing|default)[_-]?(?:image|img|photo|picture|avatar|cover)|now[_-]?printing)"
    r"(?:[_-]\w{1,12})?\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)",
    re.IGNORECASE,
)
_LIKE_AN_ADDRESS = re.compile(r"/|\.\w{3,4}\b")


def image_address(image: Element) -> str:
    """Return the address or `srcset` of the picture that the reader gets to see, or "" if it has only a placeholder."""
    return next((address for address in map(squeeze, _addresses(image)) if _is_real(address)), "")


def _addresses(image: Element) -> Iterator[str]:
    """Best first. Beside a lazy loader's attribute or fallback, `src` is a stand-in whatever it is called."""
    yield from _lazy_addresses(image)
    following = next((node for node in image.next_siblings if isinstance(node, Element)), None)
    if following and following.tag == "noscript" and (fallback := _image_in(following)):
        yield fallback.attr("src") or ""
    yield image.attr("src") or ""
    yield image.attr("srcset") or ""
    if isinstance(parent := image.parent, Element) and parent.tag == "picture":
        for source in parent.select("source"):
            yield from (*_lazy_addresses(source), source.attr("srcset") or "")


def _lazy_addresses(element: Element) -> list[str]:
    names = sorted(filter(_LAZY_ATTRIBUTE.fullmatch, element.attrs), key=lambda name: name.endswith("set"))
    return [value for name in names if _LIKE_AN_ADDRESS.search(value := element.attr(name) or "")]


def _image_in(noscript: Element) -> Element | None:
    """The parser keeps a `noscript`'s markup as text, as a browser that runs scripts does."""
    return parse_html(noscript.text).select_one("img")


def _is_real(address: str) -> bool:
    return bool(address) and not address.startswith(("data:", "about:", "#")) and not _PLACEHOLDER.search(address)
