import gzip
import json

import pytest

from gleanery.errors import InputError
from gleanery.page.archives.saved import read_pages


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_a_folder_gives_its_pages_in_order_with_their_addresses(tmp_path):
    addresses = {"a.html": "https://shop.test/a", "b.HTM": "shop.test/b", "more\\d.html": "https://shop.test/d"}
    save(tmp_path, {
        "a.html": "<title>A</title>",
        "b.HTM": "<title>B</title>".encode("utf-16"),
        "c.html.gz": gzip.compress(b"<title>C</title>"),
        "more/d.html": "<title>D</title>",
        "a_files/frame.html": "<title>Frame</title>",
        "._a.html": b"\0\5\26\7",
        "notes.txt": "Notes",
        "urls.json": json.dumps(addresses).encode("utf-8-sig"),
    })  # fmt: skip
    assert [(page.title, page.url) for page in read_pages([tmp_path], pytest.fail)] == [
        ("A", "https://shop.test/a"),
        ("B", "https://shop.test/b"),
        ("C", None),
        ("D", "https://shop.test/d"),
    ]
    [page] = read_pages([tmp_path / "a.html", tmp_path / "urls.json"])
    assert (page.url, page.source) == ("https://shop.test/a", str(tmp_path / "a.html"))


def test_bad_files_are_reported_and_the_rest_are_read(tmp_path):
    bad = {"a.html": "", "b.html": b"%PDF-1.7", "c.html.gz": gzip.compress(b"<p>x" * 99)[:-12], "e.warc": "<p>x\n\n"}
    save(tmp_path, bad | {"d.html": "<title>D</title>"})
    (tmp_path / "f.html").symlink_to("nowhere")
    problems = []
    assert [page.title for page in read_pages([tmp_path], problems.append)] == ["D"]
    assert all(name in problem for name, problem in zip([*bad, "f.html"], problems, strict=True))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no pages in this folder"),
        ({"a.html": " "}, r"a\.html: it is empty"),
        ({"a.html": "<p>", "urls.json": "{\n,}"}, r"urls\.json:2: not JSON"),
        ({"a.html": "<p>", "urls.json": "[]"}, "must map file names"),
    ],
)
def test_input_with_no_usable_page_is_an_error(tmp_path, files, message):
    save(tmp_path, files)
    with pytest.raises(InputError, match=message):
        list(read_pages([tmp_path]))


def test_a_missing_path_is_an_error_before_any_page_is_read(tmp_path):
    save(tmp_path, {"a.html": "<p>"})
    with pytest.raises(InputError, match="absent: no such file"):
        read_pages([tmp_path / "a.html", tmp_path / "absent"])


MHTML = """From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related;
\ttype="text/html";
\tboundary="--part"

----part
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://homes.test/rent/1

<meta charset=3DShift_JIS><title>=93=8C=
=8B=9E</title>
----part
Content-Type: text/html
Content-Location: https://ads.test/

<title>Frame</title>
----part--
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_mhtml_gives_its_page_and_address(tmp_path, line_end):
    save(tmp_path, {"a.mhtml": MHTML.replace("\n", line_end)})
    assert [(page.title, page.url) for page in read_pages([tmp_path])] == [("東京", "https://homes.test/rent/1")]


@pytest.mark.parametrize("parts", ["Lamp_files", "Lamp-Dateien"])
def test_a_browsers_save_gives_its_address_and_no_false_links(tmp_path, parts):
    html = f'<!DOCTYPE html>\n<!-- saved from url=(0021)https://shop.test/p/1 -->\n<img src="./{parts}/a.jpg">'
    save(tmp_path, {"Lamp.htm": html, f"{parts}/frame.html": "<title>Frame</title>"})
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        [page] = read_pages(paths, pytest.fail)
        assert page.url == "https://shop.test/p/1"
        assert page.absolute(page.document.select_one("img").attr("src")) == (tmp_path / parts / "a.jpg").as_uri()


def test_what_else_a_wildcard_brings_is_reported(tmp_path):
    save(tmp_path, {"html_files/a.html": "<title>A</title>", "examples.jsonl": '{"a": "<b>"}', "photos/a.jpg": ""})
    problems = []
    assert [page.title for page in read_pages(sorted(tmp_path.iterdir()), problems.append)] == ["A"]
    assert ["examples.jsonl: it is not HTML" in problems[0], "photos: no pages" in problems[1]] == [True, True]
