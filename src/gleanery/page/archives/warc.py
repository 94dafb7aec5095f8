"""The pages in a WARC file."""

import gzip
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from gleanery.page.compression import DamagedBody, decompressed
from gleanery.page.decoding import is_html
from gleanery.page.page import Page


class _Gunzipped(gzip.GzipFile):
    """Gives all that comes before a cut. warcio would take the error for the file's end, and say nothing."""

    is_cut = False

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self.read1(-1 if size is None else size)
        except EOFError:
            self.is_cut = True
            return b""


def _content_of(record: ArcWarcRecord, largest: int) -> bytes:
    http, codings = record.http_headers, []
    # warcio knows fewer codings than browsers do, so it is left only the chunks to join.
    if http:
        codings = [value for name, value in http.headers if name.lower() == "content-encoding"]
        http.headers = [header for header in http.headers if header[0].lower() != "content-encoding"]
    body: bytes = record.content_stream().read(largest + 1)
    try:
        return decompressed(body, ",".join(codings), largest)
    except DamagedBody:
        return body  # some archivers decode the body and keep the header


def _date_of(record: ArcWarcRecord) -> datetime | None:
    try:
        return datetime.fromisoformat(record.rec_headers.get_header("WARC-Date") or "")
    except ValueError:
        return None


def pages_in_warc(path: Path, largest: int) -> Iterator[Page | str]:
    """Each HTML page that was answered with 200, or what is wrong with a part of the file."""
    with path.open("rb") as file:
        # warcio refuses a file that was gzipped as a whole, and `gzip` reads both kinds.
        stream = _Gunzipped(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            for record in WARCIterator(stream):
                http = record.http_headers
                if record.rec_type == "response" and http is not None and http.get_statuscode() == "200":
                    content_type = http.get_header("Content-Type")
                elif record.rec_type in ("resource", "conversion"):
                    content_type = record.content_type
                else:
                    continue
                url = record.rec_headers.get_header("WARC-Target-URI") or ""
                body = _content_of(record, largest)
                if not url.startswith("http") or not is_html(body, content_type):
                    continue
                if len(body) > largest:
                    yield f"{url} is larger than {largest:,} bytes"
                elif record.raw_stream.read() == b"" and record.raw_stream.limit:
                    yield f"it is cut short in {url}"
                    return
                else:
                    yield Page(body, url, source=str(path), content_type=content_type, fetched_at=_date_of(record))
        except (ArchiveLoadFailed, zlib.error, gzip.BadGzipFile, AttributeError, OverflowError, ValueError):
            yield "the rest is damaged, or is not WARC"
        else:
            if isinstance(stream, _Gunzipped) and stream.is_cut:
                yield "it is cut short"
