"""The manual's spider runs in Scrapy itself."""

import json
import subprocess
import sys

import pytest

from gleanery.demo import rentals, served
from tests.docs.manual import ROOT, blocks_in


def test_the_spider_yields_records(tmp_path):
    pytest.importorskip("scrapy")
    [spider] = (block for block in blocks_in((ROOT / "docs/python.md").read_text("utf-8")) if "scrapy" in block.text)
    with served(rentals) as site:
        (tmp_path / "pages").mkdir()
        for number, url in enumerate(list(site.records)[:6]):
            (tmp_path / f"pages/{number}.html").write_text(site.pages[url[len(site.url) - 1 :]], "utf-8")
        (tmp_path / "spider.py").write_text(spider.text.replace("https://homes.example/", site.url), "utf-8")
        command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-o", "out.jsonl", "-L", "ERROR"]
        done = subprocess.run([*command, "-s", "TELNETCONSOLE_ENABLED=0"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    found = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert len(found) == 4
    assert [each["data"]["price"] for each in found] == [site.records[each["url"]]["price"] for each in found]
