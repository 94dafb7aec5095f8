"""What the app says of a run is what happened, in real Chromium."""

import ast
import re
from pathlib import Path

import pytest

import gleanery
from tests.support.server import Reply
from tests.support.shop import Shop, harvested
from tests.web.user import column, export_as_csv, press

expect = pytest.importorskip("playwright.sync_api").expect

SIZE = 10
COMMAND = re.compile(r"(?<![\w-])--(?!(db|project|locale)\b)[a-z]|gleanery (?!train)[a-z]|[Rr]un (harvest|reextract)")
# The packages whose messages a job, a site's status or a refusal can carry. A model is trained on no screen.
HEARD = ("api/background", "api/edits", "api/tables", "crawl", "explore", "pipeline", "project", "search", "store")


@pytest.mark.large
def test_a_table_follows_another_writer_and_a_failing_site_is_told_everywhere(page, app, project, schema):
    with Shop(SIZE) as shop, Shop(SIZE) as healthy:
        shop.pages["/robots.txt"] = "User-agent: *\nDisallow: /cart/\n"
        shop.link(*(f"/cart/{letter}" for letter in "abcdefgh"))
        reports = []
        name = harvested(project, shop.url(), schema, progress=reports.append).name
        assert SIZE < max(report.pages for report in reports) < len(shop.pages)

        page.goto(f"{app.url}/#/data/lamp")
        expect(column(page, "title")).to_have_count(SIZE)
        del shop.pages["/lamp/3"], shop.pages["/lamp/4"]
        harvested(project)
        expect(column(page, "title")).to_have_count(SIZE - 2)
        press(page, "Export")
        expect(page.get_by_role("dialog")).to_contain_text(f"{SIZE - 2} records")
        assert len(export_as_csv(page)[1]) == SIZE - 2
        expect(page.get_by_text(f"Exported {SIZE - 2} records.")).to_be_visible()

        shop.routes |= {f"/lamp/{number}": Reply("Sorry", 500) for number in (0, 1, 2, *range(5, SIZE))}
        press(page, "Sites", "link")
        expect(page.locator("main .badge.good")).to_have_text("Complete")
        press(page, f"Harvest again: {name}")
        expect(page.locator(".toast.bad")).to_have_text(f"The harvest has ended. {name}: Incomplete.")
        expect(page.locator("main .badge.bad")).to_have_text("Incomplete")
        press(page, "Data", "link")
        expect(page.get_by_role("alert")).to_contain_text(f"{name}: Incomplete")
        page.get_by_role("alert").get_by_role("link").click()
        advice = page.get_by_role("alert").filter(has_text="Could not read 8 pages")
        expect(advice).to_contain_text("harvest with “Try these again”, under Errors")
        advice.get_by_role("link", name="Errors").click()
        expect(page.get_by_role("row", name="The site's server failed")).to_have_count(8)

        shop.routes["/"] = Reply("Later", 503)
        harvested(project)
        expect(page.get_by_role("heading", name="The run itself failed")).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text("503")

        page.goto(f"{app.url}/#/sites/{harvested(project, healthy.url(), schema).name}/fields")
    press(page, "Add a field")
    page.keyboard.type("weight")
    press(page, "Save the fields")
    expect(page.get_by_role("dialog")).to_contain_text('"weight" is filled in')
    press(page, "Update them")
    expect(page.get_by_text("The records are up to date with the fields.")).to_be_visible()
    expect(page.get_by_role("row", name="weight")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_no_message_is_left_with_a_command(page, app):
    messages = [text for text in _texts_in_the_source() if " " in text and COMMAND.search(text)]
    page.goto(app.url)
    reworded = page.evaluate(
        "async messages => messages.map((await import('/static/lib/advice.js')).inTheAppsWords)", messages
    )
    assert len(messages) > 20
    assert [text for text in reworded if COMMAND.search(text)] == []


def _texts_in_the_source():
    """Each string that is no docstring, with 1 for whatever is put into it."""
    for folder in HEARD:
        for file in (Path(gleanery.__file__).parent / folder).rglob("*.py"):
            yield from _texts_in(ast.parse(file.read_text("utf-8")))


def _texts_in(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "1" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _texts_in(child)
