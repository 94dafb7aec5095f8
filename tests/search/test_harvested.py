import json
import os
import signal
import subprocess
import sys
from itertools import count

import pytest
from sqlalchemy import Engine, event

from gleanery.api.harvest import harvest
from gleanery.api.search import search_pages
from gleanery.pipeline.fetch import batch
from gleanery.pipeline.process import index
from gleanery.pipeline.process.index import rebuild_index
from gleanery.project.settings import Settings
from tests.support.forks import in_child
from tests.support.server import Reply, Server, redirect
from tests.support.shop import SCHEMA, Shop, layout

QUICKLY = Settings(delay=0, backoff=0.004)
QUERIES = ("lamp", "warm light", '"desk lamp"', "workshop OR river", "mod*")


def article(title, text):
    return layout(title, f"<h1>{title}</h1><p>{text} This sentence is here so that the page has enough to say.</p>")


def paths(query, project):
    return sorted("/" + hit.url.split("/", 3)[3] for hit in search_pages(query, project=project, limit=100))


def all_hits(project):
    return [
        sorted((h.url, h.snippet, round(h.score, 6)) for h in search_pages(q, project=project, limit=99))
        for q in QUERIES
    ]


def test_the_index_follows_the_site(database_url, tmp_path, monkeypatch):
    names = ("same", "edited", "deleted", "unlinked", "moved", "failing")
    links = "".join(f"<a href=/{name}>{name}sign</a> " for name in names)
    routes = {f"/{name}": article(name, "An otter.") for name in names} | {"/": article("Home", links)}
    with Server(routes) as site:
        harvest(site.url(), project=tmp_path, db=database_url, settings=QUICKLY)
        assert paths("otter", tmp_path) == sorted(f"/{name}" for name in names)
        assert (paths("samesign", tmp_path), paths("sold", tmp_path)) == (["/", "/same"], [])

        read, document = [], index._document
        monkeypatch.setattr(index, "_document", lambda *args: read.append(args[0].url) or document(*args))
        site.routes["/"] = article("Home", links.replace("samesign", "newsign").replace("href=/unlinked", ""))
        site.routes |= {"/edited": article("edited", "A heron."), "/failing": Reply(status=500)}
        site.routes |= {"/moved": redirect("/new", 301), "/new": article("new", "An otter.")}
        del site.routes["/deleted"], site.routes["/unlinked"]
        harvest(project=tmp_path, db=database_url)
        assert sorted(read) == [site.url(path) for path in ("/", "/edited", "/new")]
        assert (paths("otter", tmp_path), paths("heron", tmp_path)) == (["/failing", "/new", "/same"], ["/edited"])
        assert [paths(f"{name}sign", tmp_path) for name in ("same", "new", "moved")] == [
            [],
            ["/", "/same"],
            ["/", "/new"],
        ]

        site.routes["/deleted"] = Reply(status=500)
        harvest(project=tmp_path, db=database_url)
        rebuild_index(project=tmp_path)
        assert paths("otter", tmp_path) == ["/failing", "/new", "/same"]
        site.routes["/deleted"] = routes["/deleted"]
        harvest(project=tmp_path, db=database_url)
        assert "/deleted" in paths("otter", tmp_path)


def test_a_page_that_does_not_say_where_its_content_is_loses_its_menu_too(tmp_path):
    menu = "".join(f"<li><a href=/{name}>{name}</a>" for name in ("contact", "imprint", "careers", "press"))
    story = "<p>The otter swims up the river each evening, and comes back with a fish before it gets dark.</p>" * 4
    with Server({"/": f"<title>Otters</title><ul class=menu>{menu}</ul><div><h1>Otters</h1>{story}</div>"}) as site:
        harvest(site.url(), project=tmp_path, settings=QUICKLY)
    assert (paths("fish", tmp_path), paths("imprint", tmp_path)) == (["/"], [])


def test_pages_are_found_while_the_harvest_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_COMMITS_UNSEARCHABLE", 0)
    monkeypatch.setattr(batch, "_MAX_PAGES", 1)
    seen = []
    with Shop(3) as shop:
        shop.routes["/lamp/2"] = lambda _: seen.append(paths("workshop", tmp_path)) or shop.pages["/lamp/2"]
        harvest(shop.url(), project=tmp_path, settings=QUICKLY)
    assert seen == [["/"]]


def test_a_search_works_after_every_statement_of_a_revisit(tmp_path):
    seen, is_searching = set(), []

    def look(*_):
        if not is_searching:
            is_searching.append(True)
            seen.update(hit.snippet.split()[0] for hit in search_pages("100 OR 101 -all", project=tmp_path))
            is_searching.clear()

    with Shop(2) as shop:
        harvest(shop.url(), project=tmp_path, settings=QUICKLY)
        shop.pages["/lamp/1"] = article("New 101", "Better.")
        del shop.pages["/lamp/0"]
        event.listen(Engine, "after_cursor_execute", look)
        try:
            harvest(project=tmp_path)
        finally:
            event.remove(Engine, "after_cursor_execute", look)
    assert seen == {"Desk", "Floor", "New"}


@pytest.fixture(scope="module")
def lamps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lamps")
    (folder / "lamp.yaml").write_text(SCHEMA)
    with Shop() as shop:
        shop.pages["/about"] = article("About \x1b[2J[bold]", "The river \x1b]0;x\x07 is <b>wide</b> &amp; slow.")
        harvest(shop.url(), folder / "lamp.yaml", project=folder, settings=QUICKLY)
    return folder


def rebuild_until(project, statement):
    numbers = count(1)
    kill = lambda *_: next(numbers) == statement and os.kill(os.getpid(), signal.SIGKILL)  # noqa: E731
    event.listen(Engine, "after_cursor_execute", kill)
    rebuild_index(project=project)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix signals")
def test_after_a_kill_at_any_point_the_next_harvest_completes_the_index(tmp_path):
    with Shop(8) as shop:
        harvest(shop.url(), project=tmp_path, settings=QUICKLY)
        before, states = all_hits(tmp_path), []
        for statement in count(8, 6):
            code = in_child(rebuild_until, tmp_path, statement)
            states.append((code, all_hits(tmp_path) == before))
            if code != -signal.SIGKILL:
                break
            harvest(project=tmp_path)
            assert all_hits(tmp_path) == before
    assert all(before) and (-signal.SIGKILL, False) in states and states[-1] == (0, True)


def test_the_command_gives_json_lines(gleanery, lamps):
    result = gleanery("search", "desk price<$50 sort:-price", "--project", lamps, "--json", "--limit", 5)
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["title"], second["title"]) == ("Desk lamp model 107 | Lumen", "Desk lamp model 100 | Lumen")
    assert (first["url"][-7:], first["records"][0]["price"]) == ("/lamp/7", {"amount": 41, "currency": "USD"})
    assert first["snippet"][slice(*first["snippet_marks"][0])] == "Desk"
    assert first["score"] == pytest.approx(sum(first["shares"].values()))


def test_the_command_marks_matches_and_keeps_a_page_from_steering_the_terminal(gleanery, lamps):
    result = gleanery("search", "-desk", "river", "--project", lamps, "--explain")
    assert (result.returncode, result.stderr) == (0, "Found 1 page.\n")
    assert "The «river»" in result.stdout and "[bold]" in result.stdout and "\x1b" not in result.stdout
    assert all(share in result.stdout for share in ("title 0.000", "link text", "nearness", "page rank"))


def test_the_command_rebuilds_the_same_index(gleanery, lamps):
    before = all_hits(lamps)
    result = gleanery("search", "--rebuild", "--project", lamps)
    assert (result.returncode, result.stdout, result.stderr.splitlines()[-1]) == (0, "", "Indexed 29 pages.")
    assert all_hits(lamps) == before


def test_wrong_calls_of_the_command(gleanery, lamps, tmp_path):
    for arguments, message in (
        (["lamp", "--project", tmp_path], "is not a project"),
        (["lamp", "--jsno", "--project", lamps], "No such option: --jsno"),
        (['"', "--project", lamps], "nothing to search for"),
    ):
        result = gleanery("search", *arguments)
        assert (result.returncode, result.stdout, message in result.stderr) == (2, "", True)


def test_a_search_for_words_loads_nothing_that_it_does_not_need(lamps):
    command = [sys.executable, "-X", "importtime", "-m", "gleanery", "search", "lamp", "--project", lamps]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "sqlalchemy" in loaded
    assert not loaded & {"aiohttp", "alembic", "babel", "rich", "turbohtml"}


def test_a_label_is_apart_from_its_value_and_similar_records_are_not_the_pages_text(shop, schema, project):
    for number in range(24):
        cards = "".join(
            f"<div class=card><a href=/lamp/{n % 24}>See also</a><p>finish{n % 24}x</div>"
            for n in (number + 1, number + 2)
        )
        own = f"<p><span>Shade</span><span>finish{number}x</span> <span>W</span><span>arm</span></p><div>{cards}</div>"
        shop.pages[f"/lamp/{number}"] = shop.pages[f"/lamp/{number}"].replace("</article>", f"{own}</article>")
    harvest(shop.url(), schema, project=project, settings=QUICKLY)
    assert len(paths("shade", project)) == 24
    assert paths('"finish7x warm"', project) == paths("finish7x", project) == ["/lamp/7"]
