"""Bytes to text, as a browser does it, except where a declaration is plainly wrong."""

import codecs
import re

from gleanery.page.tree import detect, parse_html

_UTF_8, _WESTERN = "UTF-8", "windows-1252"
_MARKS = {codecs.BOM_UTF8: _UTF_8, codecs.BOM_UTF16_LE: "UTF-16LE", codecs.BOM_UTF16_BE: "UTF-16BE"}
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))""", re.IGNORECASE)
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.:-]+)""")
_META_CHARSET = re.compile(rb"<meta[^<>]{0,1000}charset", re.IGNORECASE)
_META_TAG = re.compile(rb"<meta[^<>]{0,1000}>", re.IGNORECASE)
_REST_OF_TAG = 1000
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
_MAX_DAMAGE = 0.02  # the share of undecodable characters, among those beyond ASCII, that a right encoding may leave


def decode(body: bytes, content_type: str | None = None) -> str:
    return _read(body, content_type)[1].removeprefix("\ufeff")


def encoding_of(body: bytes, content_type: str | None = None) -> str:
    """The WHATWG name of the encoding that the body is read in."""
    if body.isascii() and _TO_JAPANESE not in body:
        return next(iter(_declared(body, content_type)), _WESTERN)
    return _read(body, content_type)[0]


def encode(text: str, encoding: str) -> bytes:
    """Text as a browser submits it from a page in this encoding."""
    return text.encode(_PYTHON_CODECS.get(encoding, encoding), "xmlcharrefreplace")


def is_html(body: bytes, content_type: str | None) -> bool:
    kind = media_type(content_type)
    if kind in _HTML_TYPES:
        return not is_binary(body)
    return kind in _VAGUE_TYPES and _HTML_START.match(body) is not None


def may_be_html(content_type: str | None) -> bool:
    return media_type(content_type) in _HTML_TYPES + _VAGUE_TYPES


def is_binary(body: bytes) -> bool:
    return body.startswith(_BINARY_STARTS) or (body.count(0, 0, 512) > 3 and not body.startswith(tuple(_MARKS)))


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].partition(",")[0].strip().lower()


def _read(body: bytes, content_type: str | None) -> tuple[str, str]:
    """The encoding and the text."""
    for mark, encoding in _MARKS.items():
        if body.startswith(mark):
            return encoding, _decoded(body[len(mark) :], encoding)
    if b"\x1b" not in body and b"\0" not in body[:64]:
        # Text in another encoding is almost never valid UTF-8, while tools that save pages leave stale declarations.
        try:
            return _UTF_8, body.decode()
        except UnicodeDecodeError:
            pass
    declared = _declared(body, content_type)
    if declared and declared[0] in _NOT_ASCII_BASED:
        return declared[0], _decoded(body, declared[0])
    if body.isascii():
        encoding = "ISO-2022-JP" if _TO_JAPANESE in body else _UTF_8
        return encoding, _decoded(body, encoding)
    for encoding in (_UTF_8, *declared):
        if _is_sound(text := _decoded(body, encoding)):
            return encoding, text
    guess = detect(_META_TAG.sub(b"", body)).encoding or _WESTERN
    encoding = declared[0] if declared and _is_mostly(declared[0], body) else guess
    return encoding, _decoded(body, encoding)


def _decoded(body: bytes, encoding: str) -> str:
    # The `whatwg-` codecs come with the HTML parser. Python's own lack characters that browsers read, such as ①.
    return body.decode(f"whatwg-{encoding}")


def _damage(text: str) -> float:
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") / max(beyond_ascii, 1)


def _is_sound(text: str) -> bool:
    return _damage(text) <= _MAX_DAMAGE


def _is_mostly(encoding: str, body: bytes) -> bool:
    """A short page with one character cut in half is still in its declared encoding."""
    text = _decoded(body, encoding)
    return text.count("\ufffd") <= 2 and _damage(text) < 0.5


def _declared(body: bytes, content_type: str | None) -> list[str]:
    """What the header, the page and an XML declaration say, in the order that a browser trusts them."""
    label = _label_in(content_type or "")
    in_header = {"utf-16": "UTF-16LE", "utf-16le": "UTF-16LE", "utf-16be": "UTF-16BE"}.get(label) or _named(label)
    in_page = _in_meta_tags(body)
    xml = _XML_DECLARATION.match(body)
    if in_header == _WESTERN and in_page not in (None, _UTF_8):
        in_header = None  # many servers add ISO-8859-1 to whatever they send
    return [name for name in (in_header, in_page, _named(xml[1].decode()) if xml else None) if name]


def _in_meta_tags(body: bytes) -> str | None:
    if not (end := max((found.end() for found in _META_CHARSET.finditer(body)), default=0)):
        return None
    metas = parse_html(body[: end + _REST_OF_TAG].decode("latin-1")).select("meta[charset], meta[content*=charset i]")
    for meta in metas:
        # Misspellings such as httpequiv="ContentType" are common, and the intent is clear.
        pragma = (meta.attr("http-equiv") or meta.attr("httpequiv") or "").lower().replace("-", "")
        label = meta.attr("charset") or (_label_in(meta.attr("content") or "") if pragma == "contenttype" else "")
        if encoding := _named(label):
            return encoding
    return None


def _label_in(content_type: str) -> str:
    found = _CHARSET.search(content_type)
    return (found[1] or found[2] or found[3] or "").strip().lower() if found else ""


def _named(label: str) -> str | None:
    """The encoding that a label such as `x-sjis` stands for."""
    if not re.fullmatch(r"[\w.:-]+", label := label.strip(), re.ASCII):
        return None
    # The detector passes over a label that it doesn't know, and then takes the second.
    encoding = detect(f'<meta charset="{label}"><meta charset="iso-2022-kr">'.encode()).encoding
    return None if encoding == "replacement" else encoding
