"""The guide to a shop behind a login runs as it is written."""

import csv
import shlex
from urllib.parse import parse_qsl

from typer.testing import CliRunner

from gleanery.cli.app import build_app
from tests.crawl.api.test_learned_api import routes
from tests.crawl.test_modern_sites import ALL, frame
from tests.docs.manual import ROOT, blocks_in
from tests.support.server import redirect

FORM = frame("<form method=post><input name=email><input type=password name=password><button>Sign in</button></form>")


def test_the_guide_harvests_the_shop(serve, chromium, tmp_path, monkeypatch):
    def login(asked):
        is_right = dict(parse_qsl(asked.body.decode())) == {"email": "ann@example.com", "password": "open sesame"}
        return redirect("/", **{"Set-Cookie": "id=1"}) if is_right else FORM

    def for_members(route):
        def answer(asked):
            return (
                redirect("/login") if asked.headers["Cookie"] != "id=1" else route(asked) if callable(route) else route
            )

        return answer

    site = serve({"/login": login} | {path: for_members(route) for path, route in routes("v1", 0).items()})
    monkeypatch.chdir(tmp_path)
    guide = (ROOT / "docs/guides/members-shop.md").read_text("utf-8").replace("https://shop.example/", site.url())
    for command, _ in (step for block in blocks_in(guide) for step in block.commands()):
        program, *arguments = shlex.split(command)
        if program == "export":
            monkeypatch.setenv(*arguments[0].split("="))
        else:
            done = CliRunner().invoke(build_app(), arguments + ["--delay", "0"] * (arguments[0] == "harvest"))
            assert done.exit_code == 0, done.output
    with (tmp_path / "shop.csv").open(encoding="utf-8-sig") as file:
        assert {(row["title"], float(row["price_amount"])) for row in csv.DictReader(file)} == ALL
