"""The Data screens in real Chromium, on one harvested project for each database, which no test changes."""

import json
import re
from contextlib import ExitStack
from functools import cache
from urllib.parse import parse_qs

import pytest

from tests.support.databases import new_postgres_database
from tests.support.shop import lamp
from tests.web import cinema
from tests.web.portals import REDUCED, RELISTED, SHARED, SOLD, portals
from tests.web.served import serving
from tests.web.user import column, export_as_csv, press

expect = pytest.importorskip("playwright.sync_api").expect
on_both_databases = pytest.mark.parametrize("database", ["sqlite", "postgresql"])

OVERFLOW = """() => {
    const isScrolled = (element) => element.parentElement.closest(".scroller, .framed, dd, pre, .clipped, .unseen");
    const controls = [...document.querySelectorAll("a, button, input, select, textarea, h1, .badge, .notice")];
    return controls
        .filter((element) => element.checkVisibility() && !isScrolled(element))
        .filter((element) => element.getBoundingClientRect().right > innerWidth + 1)
        .map((element) => element.outerHTML)
        .concat(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []);
}"""


@pytest.fixture(scope="module")
def served(request, tmp_path_factory):
    """Gives, for a database, the app's client and the two shops' names."""
    with ExitStack() as stack:

        @cache
        def on(database):
            db = None if database == "sqlite" else new_postgres_database(request.getfixturevalue("postgres_server"))
            shops = stack.enter_context(portals(tmp_path_factory.mktemp(database), db))
            return stack.enter_context(serving(shops.project, db)), shops

        yield on


def title(number):
    return lamp(number)["title"]


def texts_of(rows):
    return [row.locator("th, td").all_inner_texts() for row in rows.all()]


@on_both_databases
def test_duplicates_and_held_values_are_marked_and_offers_stand_side_by_side(page, served, database):
    app, shops = served(database)
    page.goto(f"{app.url}/#/data/lamp?sort=_site")
    expect(page.locator(".notices")).to_have_text(re.compile(f"^{shops.second}: Needs attention"))
    expect(page.locator(".held")).to_have_count(12)
    expect(column(page, "colour").locator(".held")).to_have_count(12)
    expect(page.get_by_role("row", name=shops.second).filter(has_text="Held back")).to_have_count(12)
    expect(page.get_by_role("row").filter(has_text="1 duplicate")).to_have_text([re.compile(title(SHARED))] * 2)

    page.get_by_role("row", name=shops.first).get_by_text("1 duplicate").click()
    offers = page.get_by_role("table", name="Likely duplicates")
    expect(offers.locator("ins")).to_have_text("$19")
    heads, prices, *_ = texts_of(offers.locator("tr"))
    assert (heads, prices) == (["", f"{shops.first} (this one)", shops.second], ["price", "$23", "$19"])
    offers.get_by_role("link", name=shops.second).click()
    expect(page.get_by_role("dialog").locator(".held")).to_contain_text("Held back, and maybe out of date")
    press(page, "Decide", "link")
    expect(page.get_by_role("button", name="Accept as it is")).to_be_visible()


@on_both_databases
def test_a_records_history_a_gone_record_and_a_relisting(page, served, database):
    app, shops = served(database)
    page.goto(f"{app.url}/#/data/lamp")
    press(page, title(REDUCED), "link")
    chart = page.get_by_role("img", name="price over time")
    expect(chart).to_have_accessible_name(re.compile(r"\$41;.*\$38;.*\$30$"))
    page.keyboard.press("Escape")

    press(page, "History", "link")
    page.get_by_label("Kind of change").select_option("Gone")
    expect(page.locator("main td .badge")).to_have_text(["Gone", "Gone"])
    press(page, title(SOLD), "link")
    record = page.get_by_role("dialog", name=title(SOLD))
    expect(record).to_contain_text(re.compile(r"gone from its site.*price\$29colourBlack"))
    expect(record.get_by_role("link", name="Correct")).to_have_count(0)
    page.keyboard.press("Escape")

    page.get_by_label("Kind of change").select_option("Relisted")
    expect(page.locator(".difference")).to_have_text(["price$35became$28-20%", "colourRedbecameRuby"])
    press(page, title(RELISTED), "link")
    expect(page.locator(".timeline .badge")).to_have_text(["Relisted", "Gone", "New"])
    expect(chart).to_have_accessible_name(re.compile(r"\$35;.*\$28$"))
    page.keyboard.press("Escape")

    page.get_by_label("Kind of change").select_option("All kinds")
    page.get_by_label("Period").select_option("In the last day")
    page.get_by_label("Field that changed").select_option("price")
    expect(page.locator(".difference ins")).to_have_text(["$28", "$30", "$38"])
    expect(page.get_by_role("cell", name=shops.first)).to_have_count(3)
    press(page, "Export")
    name, rows = export_as_csv(page)
    assert name == "lamp-changes.csv"
    assert [[row[key] for key in ("kind", "name", "before", "after", "after_unit")] for row in rows] == [
        ["changed", title(REDUCED), "41", "38", "USD"],
        ["changed", title(REDUCED), "38", "30", "USD"],
        ["relisted", title(RELISTED), "35", "28", "USD"],
    ]
    page.get_by_label("Search the changes").fill("CEILING")
    expect(page.locator(".difference ins")).to_have_text(["$28"])
    page.get_by_label("Site").select_option(shops.second)
    expect(page.get_by_text("No change matches")).to_be_visible()


def test_the_historys_windows_and_refusals(served):
    app, _ = served("sqlite")
    route = "/tables/lamp/changes"
    everything = app.get(route)
    assert app.get(route, q="lamp", offset=2, limit=3) == everything | {"changes": everything["changes"][2:5]}
    assert app.get(route, since="2999-01-01T00:00:00Z")["total"] == 0
    [line] = app.call("GET", f"{route}/export", kind="relisted").body.splitlines()
    assert json.loads(line)["relisting"]["url"].endswith(f"/lamp/{RELISTED}")
    assert 'Did you mean "price"' in app.call("GET", route, field="prize").error[2]
    assert app.call("GET", route, since="0001-01-01T00:00:00+09:00").status == 400
    assert app.call("GET", "/tables/lamp/records/999").status == 404


def test_columns_are_hidden_and_back_undoes_a_filter(page, served):
    app, shops = served("sqlite")
    page.goto(f"{app.url}/#/data/lamp")
    heads = page.get_by_role("columnheader")
    expect(heads).to_have_text(["Record", "title", "Marks", "site", "price", "colour", "first seen", "last seen"])
    press(page, "Columns 1 hidden")
    page.get_by_role("checkbox", name="photo").check()
    page.get_by_role("checkbox", name="first seen").uncheck()
    page.reload()
    expect(heads).to_have_text(["Record", "title", "Marks", "site", "price", "colour", "photo", "last seen"])

    rows = column(page, "price")
    page.get_by_label("Site", exact=True).select_option(shops.first)
    expect(rows).to_have_count(11)
    press(page, "Filter")
    page.get_by_label("Field", exact=True).select_option("price")
    page.get_by_label("Value", exact=True).fill("$26")
    press(page, "Add the filter")
    expect(rows).to_have_count(3)
    for typed, count in (("o", 3), ("oor", 1)):
        page.get_by_label("Search the records").fill(typed)
        expect(page).to_have_url(re.compile(f"q={typed}&"))
        expect(rows).to_have_count(count)
    for count, chips in ((3, 1), (11, 0), (23, 0)):
        page.go_back()
        expect(rows).to_have_count(count)
        expect(page.locator(".chip")).to_have_count(chips)
    expect(page.get_by_label("Site", exact=True)).to_have_value("")

    page.goto(f"{app.url}/#/search?q=price<21 sort:colour")
    expect(page.locator(".hits > li")).to_contain_text(["price: 19 USD; colour: Green", "price: 20 USD; colour: Red"])


def test_every_screen_fits_a_phone_and_large_text(page, served):
    app, shops = served("sqlite")
    tabs = [f"/sites/{shops.second}/{tab}" for tab in ("health", "errors", "recipe", "fields", "settings")]
    [offer, _] = app.get("/tables/lamp/records", q=title(SHARED))["records"]
    data = ["/data/lamp?filter=price<$900", "/data/lamp/history", f"/data/lamp?record={offer['id']}"]
    for screen in ("/", "/add", *tabs, f"/sites/{shops.first}/errors", "/search?q=lamp", "/cluster", *data):
        page.goto(f"{app.url}/#/nowhere")
        expect(page.get_by_text("There is no such screen")).to_be_visible()
        page.goto(f"{app.url}/#{screen}")
        expect(page.get_by_text("There is no such screen")).to_be_hidden()
        expect(page.locator(".loading, [aria-busy]")).to_have_count(0)
        for width, text_size in ((360, 100), (390, 150), (768, 100), (1280, 200)):
            page.set_viewport_size({"width": width, "height": 800})
            page.evaluate("size => (document.documentElement.style.fontSize = `${size}%`)", text_size)
            assert page.evaluate(OVERFLOW) == [], (screen, width, text_size)


def test_relations_go_both_ways_and_correcting_is_its_own_action(page, app, project):
    cinema.fill(project)
    page.goto(f"{app.url}/#/data/movie")
    page.get_by_role("button", name="Ann · Bo").click()
    press(page, "Bo", "link")
    films = page.get_by_role("dialog", name="Bo").get_by_role("table", name="In movie").locator("tbody tr")
    expect(films).to_have_count(2)
    assert texts_of(films) == [["Đà Nẵng về đêm", "Cook", "1998"], ["東京の ｴｱｺﾝ", "Judge", "2004"]]
    films.get_by_role("link").last.click()
    film = page.get_by_role("dialog", name="東京の ｴｱｺﾝ")
    address, _, query = film.get_by_role("link", name="Correct role").get_attribute("href").partition("?")
    wanted = {"page": "https://a.test/2", "field": "cast.role", "text": "Judge", "link": "https://a.test/bo"}
    assert (address, {name: value for name, [value] in parse_qs(query).items()}) == ("#/annotate/a.test", wanted)
    press(page, "Bo")
    expect(films).to_have_count(2)
    page.reload()
    expect(films).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{app.url}/#/data/movie")
