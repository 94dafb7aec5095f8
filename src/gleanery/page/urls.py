"""Addresses: the one that is fetched, and the key that tells whether two are the same page."""

import mimetypes
import re
import string
import unicodedata
from functools import cache, lru_cache

from ada_url import join_url, normalize_url

_WEB_SCHEMES = ("http://", "https://")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_ESCAPE_OR_UNSAFE = re.compile(r"%([0-9A-Fa-f]{2})|[%|^\[\]{}`'\\]")
# What the URL parser would leave as it is, and has nothing to normalise. Most links are of this form.
_ALREADY_A_KEY = re.compile(
    r"https?://(?:(?:(?!xn--)[a-z0-9-]+\.)*(?!xn--)[a-z][a-z0-9-]*|127\.0\.0\.1)(?::(?!443/)[1-5]\d{2,4})?"
    r"(?=/)(?:/[\w~-][\w.~-]*+)*+/?",
    re.ASCII,
)
_PLAIN_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)+/?", re.ASCII)
_TYPED_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:]+\])(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_ORIGIN_AS_TYPED = re.compile(r"^(?:\w+[:：][/／]{2})?[^/／?#]*[/／]?")
_FILE_ENDINGS = frozenset({
    "7z", "aac", "apk", "avi", "avif", "bmp", "bz2", "css", "csv", "deb", "dmg", "doc", "docx", "epub", "exe", "flac",
    "gif", "gz", "heic", "ico", "ics", "iso", "jpeg", "jpg", "m4a", "m4v", "mkv", "mov", "mp3", "mp4", "mpeg", "mpg",
    "msi", "odp", "ods", "odt", "ogg", "pdf", "png", "ppt", "pptx", "rar", "rpm", "rtf", "svg", "tar", "tgz", "tif",
    "tiff", "ttf", "wav", "webm", "webp", "wmv", "woff", "woff2", "xls", "xlsx", "xz", "zip",
})  # fmt: skip
_ROUTE = re.compile(r"#(?:!/?|/)[^/?]")
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
# Only names that never choose content: `sid` and `ref` often do.
_NOISE = re.compile(
    r"(?:utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|yclid|ttclid|twclid|igshid|mc_[ce]id"
    r"|_ga|_gl|_hsenc|_hsmi|mkt_tok|phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)(?:=|$)",
    re.IGNORECASE,
)


def web_url(reference: str, base: str | None = None) -> str | None:
    """The address that a browser would request: absolute, with no fragment or password. None unless it is HTTP(S)."""
    if _is_plain(reference):
        return reference
    try:
        url = (join_url(base, reference) if base else normalize_url(reference)).partition("#")[0]
    except ValueError:
        return None
    if not url.startswith(_WEB_SCHEMES):
        return None
    if "@" in url:
        scheme, _, authority, rest = url.split("/", 3)
        return f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
    return url


def route_of(url: str) -> str:
    """Return the fragment if it looks like a script's name for a page, as `#/p/3` and `#!p/3` do; or else ""."""
    at = url.find("#")
    return url[at:] if at >= 0 and _ROUTE.match(url, at) else ""


def routed_url(reference: str, base: str | None = None) -> str | None:
    """Return what `web_url` does, but keep a fragment that is a route."""
    url, route = web_url(reference, base), route_of(reference.strip())
    return join_url(url, route) if url and route else url


def typed_url(text: str) -> str | None:
    """The address that a person means by `shop.test/sale`. Without a scheme it is HTTPS, except on this machine."""
    text = _ORIGIN_AS_TYPED.sub(_in_plain_width, text.strip(), count=1)
    if "://" in text:
        return routed_url(text)
    if not _TYPED_HOST.match(text):
        return None
    is_local = text.lower().startswith(("localhost", "127.", "[::1]"))
    return routed_url(f"{'http' if is_local else 'https'}://{text}")


def _in_plain_width(origin: re.Match[str]) -> str:
    """A Japanese keyboard gives ｈｔｔｐｓ：／／ and 。. In a path, such characters are meant."""
    return unicodedata.normalize("NFKC", origin[0]).replace("。", ".")


def address_on_site(text: str, site_url: str) -> str | None:
    """A page that a person names: in full, by its host and path with no scheme, or relative to an address there."""
    typed = typed_url(text)
    if typed and "://" not in text and host_of(typed).removeprefix("www.") == host_of(site_url).removeprefix("www."):
        return site_url.partition(":")[0] + typed[typed.index(":") :]
    return routed_url(text.strip(), site_url)


def plainly_joined(base: str, reference: str) -> str | None:
    """For the commonest form of link, a path from the root, what the URL parser would give in ten times as long."""
    origin = _plain_origin(origin_of(base)) if _PLAIN_PATH.fullmatch(reference) else None
    return origin and origin + reference


@lru_cache(maxsize=256)
def _plain_origin(origin: str) -> str | None:
    return origin if web_url(origin) == f"{origin}/" else None


def is_file_name(segment: str) -> bool:
    """Whether the last part of a path names a picture, a download or the like, and no page."""
    _, dot, ending = segment.rpartition(".")
    return bool(dot) and ending.lower() in _FILE_ENDINGS


def host_of(url: str) -> str:
    """The host of an absolute address, with its port if it has one."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """The scheme, host and port of an absolute address."""
    end = url.find("/", 8)
    return url if end < 0 else url[:end]


def url_key(url: str) -> str:
    """The same string for all spellings of one address. It is for comparing: fetch the address as it was written.

    A trailing slash and the case of the path are kept, because servers tell those apart. So is a `#/` route.
    """
    if _is_plain(url):
        return url
    if (parsed := web_url(url)) is None:
        return url
    route = _ESCAPE_OR_UNSAFE.sub(_one_spelling, route_of(routed_url(url) or "")) if "#" in url else ""
    origin = origin_of(parsed)
    path, _, query = _ESCAPE_OR_UNSAFE.sub(_one_spelling, parsed[len(origin) :]).partition("?")
    if ";" in path:
        path = _SESSION_IN_PATH.sub("", path)
    pairs = dict.fromkeys(pair for pair in query.replace("%20", "+").split("&") if pair and not _NOISE.match(pair))
    # The sort is stable, since the order of one name's values can matter.
    query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return f"{origin}{path}?{query}{route}" if query else origin + path + route


def _is_plain(url: str) -> bool:
    return _ALREADY_A_KEY.fullmatch(url) is not None


def _one_spelling(found: re.Match[str]) -> str:
    if found[1] is None:
        return f"%{ord(found[0]):02X}"
    character = chr(int(found[1], 16))
    return character if character in _UNRESERVED else found[0].upper()


def is_page_path(path: str) -> bool:
    """Whether a URL's path may be a page's, by its ending."""
    return _media_types().guess_type(path)[0] in (None, "text/html")


@cache
def _media_types() -> mimetypes.MimeTypes:
    return mimetypes.MimeTypes()  # the built-in table, since a system's own takes .php for a file
