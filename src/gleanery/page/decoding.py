"""Bytes to text, as a browser does it, except where a declaration is plainly wrong."""

import codecs
import json
import re
from collections.abc import Iterator
from email.message import Message

from gleanery.page.tree import declared_encoding, detect

_UTF_8, _WESTERN = "UTF-8", "windows-1252"
_MARKS = {codecs.BOM_UTF8: _UTF_8, codecs.BOM_UTF16_LE: "UTF-16LE", codecs.BOM_UTF16_BE: "UTF-16BE"}
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.:-]+)""")
_NOT_ASCII_BASED = ("UTF-16LE", "UTF-16BE", "ISO-2022-JP")
_PYTHON_CODECS = {
    "Shift_JIS": "cp932", "EUC-KR": "cp949", "windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic",
    "ISO-8859-8-I": "iso-8859-8",
}  # fmt: skip
_TO_JAPANESE = b"\x1b$B"
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "application/unknown", "unknown/unknown", "*/*")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--|title|div|h1|p|a)[\s>]", re.I)
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[{\[]")
_MAX_DAMAGE = 0.02  # the share of undecodable characters, among those beyond ASCII, that a right encoding may leave


def decode(body: bytes, content_type: str | None = None) -> str:
    return _read(body, content_type)[1].removeprefix("\ufeff")


def encoding_of(body: bytes, content_type: str | None = None) -> str:
    """Return the WHATWG name of the encoding that the body is read in."""
    if body.isascii() and _TO_JAPANESE not in body:
        return next(_declared(body, content_type), _WESTERN)
    return _read(body, content_type)[0]


def encode(text: str, encoding: str) -> bytes:
    """Text as a browser submits it from a page in this encoding."""
    return text.encode(_PYTHON_CODECS.get(encoding, encoding), "xmlcharrefreplace")


def is_html(body: bytes, content_type: str | None) -> bool:
    kind = media_type(content_type)
    if kind in _HTML_TYPES:
        return not is_binary(body)
    return kind in _VAGUE_TYPES and _HTML_START.match(body) is not None


def is_json(body: bytes, content_type: str | None) -> bool:
    """Return whether the body is a JSON object or array, whatever kind of text the server calls it."""
    if not _JSON_START.match(body) or not may_be_page(content_type):
        return False
    try:
        json.loads(decode(body, content_type), strict=False, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


def may_be_page(content_type: str | None) -> bool:
    kind = media_type(content_type)
    return kind in _HTML_TYPES + _VAGUE_TYPES or kind.endswith(("/json", "+json"))


def is_binary(body: bytes) -> bool:
    return body.startswith(_BINARY_STARTS) or (body.count(0, 0, 512) > 3 and not body.startswith(tuple(_MARKS)))


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].partition(",")[0].strip().lower()


def _read(body: bytes, content_type: str | None) -> tuple[str, str]:
    """Return the encoding and the text."""
    for mark, encoding in _MARKS.items():
        if body.startswith(mark):
            return encoding, _decoded(body, encoding)
    if b"\x1b" not in body and b"\0" not in body[:64]:
        # Text in another encoding is almost never valid UTF-8, while tools that save pages leave stale declarations.
        try:
            return _UTF_8, body.decode()
        except UnicodeDecodeError:
            pass
    declared = list(_declared(body, content_type))
    if declared and declared[0] in _NOT_ASCII_BASED:
        return declared[0], _decoded(body, declared[0])
    for encoding in ("ISO-2022-JP",) if body.isascii() and _TO_JAPANESE in body else (_UTF_8, *declared):
        if _damage(text := _decoded(body, encoding)) <= _MAX_DAMAGE:
            return encoding, text
    # A short page with one character cut in half is still in its declared encoding.
    if declared and (text := _decoded(body, declared[0])).count("\ufffd") <= 2 and _damage(text) < 0.5:
        return declared[0], text
    encoding = detect(body.replace(b"<", b" ")).encoding or _WESTERN  # with tags, it would repeat their declaration
    return encoding, _decoded(body, encoding)


def _decoded(body: bytes, encoding: str) -> str:
    # The `whatwg-` codecs come with the HTML parser. Python's own lack characters that browsers read, such as ①.
    return body.decode(f"whatwg-{encoding}")


def _damage(text: str) -> float:
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") / max(beyond_ascii, 1)


def _declared(body: bytes, content_type: str | None) -> Iterator[str]:
    """Return what the header, the page and an XML declaration say, in the order that a browser trusts them."""
    header = Message()
    header["Content-Type"] = content_type or ""
    in_header, in_page = declared_encoding(label=header.get_content_charset()), declared_encoding(body)
    if in_header == _WESTERN and in_page not in (None, _UTF_8):
        in_header = None  # many servers add ISO-8859-1 to whatever they send
    xml = _XML_DECLARATION.match(body)
    return filter(None, (in_header, in_page, xml and declared_encoding(label=xml[1].decode())))
