"""Bytes to text."""

from gleanery.page.tree import detect


def decode(body: bytes, content_type: str | None = None) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return body.decode(detect(body).codec or "cp1252")
