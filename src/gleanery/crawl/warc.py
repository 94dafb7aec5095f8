"""Stored pages as a WARC archive."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import BinaryIO, NamedTuple

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from gleanery.crawl.settings import PRODUCT


class ArchivedPage(NamedTuple):
    url: str
    body: bytes
    content_type: str | None
    fetched_at: datetime


def write_warc(pages: Iterable[ArchivedPage], stream: BinaryIO, compress: bool) -> int:
    """Write a response record for each page, and count them. Other headers are not kept, so no cookie gets out."""
    writer = WARCWriter(stream, gzip=compress, warc_version="1.1")
    about = {"software": PRODUCT, "format": "WARC File Format 1.1"}
    writer.write_record(writer.create_warcinfo_record("", about))
    count = 0
    for page in pages:
        content_type = " ".join((page.content_type or "text/html").split())
        headers = [("Content-Type", content_type), ("Content-Length", str(len(page.body)))]
        moment = page.fetched_at.astimezone(UTC) if page.fetched_at.tzinfo else page.fetched_at
        record = writer.create_warc_record(
            page.url,
            "response",
            payload=io.BytesIO(page.body),
            length=len(page.body),
            http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
            warc_headers_dict={"WARC-Date": f"{moment:%Y-%m-%dT%H:%M:%SZ}"},
        )
        writer.write_record(record)
        count += 1
    return count
