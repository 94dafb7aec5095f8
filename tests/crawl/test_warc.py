import gzip
import io
import shutil
import subprocess
from datetime import UTC, datetime

import pytest
from warcio.archiveiterator import ArchiveIterator

from gleanery.crawl.warc import ArchivedPage, write_warc
from gleanery.page.archives.saved import read_pages
from tests.support.server import Reply, redirect

MOMENT = datetime(2024, 3, 7, 10, 30, tzinfo=UTC)
PAGES = [
    ArchivedPage("https://shop.test/1", "<title>Привет</title>".encode("koi8-r"), "text/html; charset=koi8-r", MOMENT),
    ArchivedPage("https://shop.test/2", b"<title>Desk</title>" + b"<p>oak" * 200, None, MOMENT),
]


def archive(compress):
    stream = io.BytesIO()
    assert write_warc(PAGES, stream, compress) == 2
    return stream.getvalue()


@pytest.mark.parametrize("compress", [False, True])
def test_warcio_reads_our_archive_and_its_digests_hold(compress):
    found = []
    for record in ArchiveIterator(io.BytesIO(archive(compress)), check_digests="raise"):
        body = record.content_stream().read()
        if record.rec_type == "response":
            assert record.digest_checker.passed
            found.append((record.rec_headers["WARC-Target-URI"], body, record.rec_headers["WARC-Date"]))
    assert found == [(page.url, page.body, "2024-03-07T10:30:00Z") for page in PAGES]


@pytest.mark.parametrize("content", [archive(False), archive(True), gzip.compress(archive(False))], ids=range(3))
def test_we_read_it_back_however_it_is_compressed(tmp_path, content):
    (tmp_path / "site.warc.gz").write_bytes(content)
    assert [page.title for page in read_pages([tmp_path])] == ["Привет", "Desk"]


@pytest.mark.parametrize("compress", [False, True])
def test_an_archive_that_is_cut_short_gives_its_whole_pages(tmp_path, compress):
    (tmp_path / "site.warc").write_bytes(archive(compress)[:-40])
    problems = []
    assert [page.title for page in read_pages([tmp_path], problems.append)] == ["Привет"]
    assert len(problems) == 1


def test_we_read_what_wget_writes(serve, tmp_path):
    if not shutil.which("wget"):
        pytest.skip("wget is not installed")
    chunked = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n"
    site = serve({
        "/": "<title>Home</title>" + "".join(f"<a href=/{to}>x</a>" for to in ("old", "zip", "chunks", "dead", "css")),
        "/old": redirect("/new"),
        "/new": Reply("<title>東京</title>".encode("euc-jp"), content_type="text/html; charset=euc-jp"),
        "/zip": Reply(gzip.compress(b"<title>Zipped</title>"), headers={"Content-Encoding": "gzip"}),
        "/chunks": Reply(raw=chunked + b"9\r\n<title>Ch\r\nc\r\nunks</title>\r\n0\r\n\r\n"),
        "/css": Reply("p {}", content_type="text/css"),
    })  # fmt: skip
    subprocess.run(["wget", "--no-config", "-q", "-r", "--warc-file=site", site.url()], cwd=tmp_path, timeout=60)
    titles = {page.url: page.title for page in read_pages([tmp_path / "site.warc.gz"], pytest.fail)}
    expected = {"/": "Home", "/new": "東京", "/zip": "Zipped", "/chunks": "Chunks"}
    assert titles == {site.url(path): title for path, title in expected.items()}
