"""The app as a user meets it, in real Chromium."""

import re

import pytest

from tests.cluster.fleet import Fleet
from tests.pipeline.revisit.test_repairs import COLOURS, colours_in, show
from tests.support.databases import new_postgres_database
from tests.support.redesigns import in_rows
from tests.support.server import Reply
from tests.support.shop import SCHEMA, harvested, lamp, lamp_page, prices_in, true_prices
from tests.web import cinema
from tests.web.served import Gate, serving
from tests.web.user import column, export_as_csv, press

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def on_postgres(project, postgres_server):
    with serving(project, new_postgres_database(postgres_server)) as client:
        yield client


@pytest.mark.parametrize("server", ["app", "on_postgres"])
def test_from_an_empty_project_to_exported_records(page, shop, server, request):
    app = request.getfixturevalue(server)
    page.goto(app.url)
    page.get_by_label("The site's address").fill(shop.url())
    page.keyboard.press("Enter")
    page.get_by_text("Crawling options").click()
    page.get_by_label("Seconds between requests").fill("0")
    page.get_by_label("Let Gleanery suggest").check()
    press(page, "Draft the fields")
    page.get_by_label("Name of the table").fill("lamp")
    page.get_by_label("Name of colour").fill("màu sắc")
    press(page, "Remove weight")
    gate = Gate(shop, "/lamp/20")
    press(page, "Add the site")

    expect(page.get_by_text(re.compile(r"Looking around the site · \d+ pages"))).to_be_visible()
    page.get_by_role("button", name="Stop:").click()
    expect(page.get_by_text("Paused", exact=True)).to_be_visible()
    gate.open()
    page.get_by_role("button", name="Resume:").click()
    expect(page.get_by_role("img", name=re.compile("Records over runs.*24 records"))).to_be_visible()
    expect(page.get_by_role("row", name="màu sắc")).to_contain_text("100%")

    press(page, "See the records", "link")
    page.get_by_label("Search the records").fill("desk")
    press(page, "Filter")
    page.get_by_label("Field", exact=True).select_option("price")
    page.get_by_label("Value", exact=True).fill("cheap")
    press(page, "Add the filter")
    expect(page.get_by_role("alert")).to_contain_text("has the type money")
    page.get_by_label("Value", exact=True).fill("$70")
    press(page, "Add the filter")
    expect(column(page, "price")).to_have_count(3)
    for order in ("ascending", "descending"):
        press(page, "price")
        expect(page.get_by_role("columnheader", name="price")).to_have_attribute("aria-sort", order)
    expect(column(page, "price")).to_have_text(["$62", "$41", "$20"])

    press(page, "Export")
    name, rows = export_as_csv(page)
    assert name == "lamp.csv"
    rows = [(row["title"], int(row["price_amount"]), row["màu sắc"]) for row in rows]
    assert rows == [tuple(lamp(number).values())[:3] for number in (14, 7, 0)]


@pytest.mark.large
def test_errors_repairs_doubts_history_and_fields(page, app, shop, schema, project):
    shop.link("/missing")
    name = harvested(project, shop.url(), schema).name
    shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
    harvested(project)
    show(shop, lambda values: in_rows(values, {"Colour": "Finish"}))
    harvested(project)

    page.goto(f"{app.url}/#/data/lamp/history?kind=changed")
    expect(page.locator(".difference").last).to_have_text("price$41became$999+2,300%")
    page.goto(f"{app.url}/#/sites/{name}/errors")
    expect(page.get_by_role("row", name="/missing")).to_contain_text("Page not found")
    press(page, "Repairs", "link")
    expect(page.locator("ins", has_text="label: Finish")).to_be_visible()
    expect(page.get_by_text("Read in another way")).to_contain_text("colour")
    press(page, "Go back to version 1")
    expect(page.get_by_role("dialog")).to_contain_text('"colour" is emptied in 24 of 24 records')
    press(page, "Go back")
    expect(page.get_by_text("The recipe is restored")).to_be_visible()
    assert set(colours_in(project).values()) == {None}

    show(shop, lamp_page)
    harvested(project)
    show(shop, lambda values: in_rows(values, order=("Price", "Weight")))
    harvested(project)
    assert colours_in(project) == COLOURS
    press(page, "Accept as it is")
    expect(page.get_by_role("dialog")).to_contain_text('"colour" is emptied in 24 of 24 records')
    expect(page.locator(".difference")).to_have_text([re.compile("colour[A-Z][a-z]+becamenothing")] * 2)
    assert colours_in(project) == COLOURS
    press(page, "Accept them")
    expect(page.get_by_text("The values that were held back are stored")).to_be_visible()
    assert set(colours_in(project).values()) == {None}

    press(page, "Fields", "link")
    press(page, "Remove colour")
    press(page, "Health", "link")
    press(page, "Cancel")
    press(page, "Add a field")
    page.keyboard.type("weight")
    page.get_by_label("Type of the new field").select_option("Whole number")
    page.get_by_label("Name of price").fill("cost")
    saved = schema.read_text()
    press(page, "Save the fields")
    expect(page.get_by_role("dialog")).to_contain_text('The field "colour" of "lamp" is dropped')
    expect(page.get_by_role("dialog")).not_to_contain_text("price")
    press(page, "Cancel")
    assert schema.read_text() == saved
    press(page, "Save the fields")
    press(page, "Update them")
    expect(page.get_by_role("row", name="weight")).to_contain_text("100%")
    expect(page.get_by_role("row", name="cost")).to_contain_text("100%")

    press(page, "Settings", "link")
    page.get_by_label("Seconds between requests").fill("")
    page.get_by_label("Start address").fill(shop.url("/about"))
    press(page, "Health", "link")
    press(page, "Cancel")
    press(page, "Save the settings")
    expect(page.get_by_label("Seconds between requests")).to_have_value("1")
    assert app.get(f"/sites/{name}")["url"] == shop.url("/about")


def test_the_table_works_by_keyboard_and_shows_a_pages_text_as_text(page, app, project):
    cinema.fill(project, extras=70)
    page.goto(f"{app.url}/#/data/movie?sort=-budget")
    expect(column(page, "title").nth(1)).to_have_text(cinema.MARKUP)
    expect(column(page, "budget").first).to_contain_text("1,234.123456789012345678")
    assert page.locator("main img").count() == 0

    page.get_by_role("button", name="Export").focus()
    for key in ("Tab", "ArrowDown", "ArrowUp", *["ArrowRight"] * 7, "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(focused := page.locator(":focus-visible")).to_have_text("Pilot")
    for key in (*["Shift+Tab"] * 3, "Home", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="Đà Nẵng về đêm")).to_contain_text("No change has been noted")
    page.keyboard.press("Escape")
    expect(focused).to_have_accessible_name("Open record 1")

    page.get_by_label("Next page").press("Enter")
    expect(page.get_by_text("51–74 of 74")).to_be_visible()
    expect(focused).to_have_accessible_name("Next page")
    page.reload()
    expect(page.get_by_text("51–74 of 74")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.insert_text("エアコン")
    expect(column(page, "title")).to_have_text(["東京の ｴｱｺﾝ"])


def test_signing_in_a_failing_site_and_a_server_that_has_gone(page, project, shop):
    shop.routes["/"] = Reply("Go away", 403)
    with serving(project, token=(token := "a-long-token-for-the-tests")) as app:
        page.goto(f"{app.url}/#/add")
        page.get_by_label("Token").fill("đoán")
        press(page, "Sign in")
        expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")
        page.get_by_label("Address", exact=True).fill(shop.url())
        page.get_by_label("one film").check()
        press(page, "Add the site")
        expect(page.locator("main").get_by_role("alert")).to_contain_text("403")
        press(page, "Settings", "link")
        press(page, "Remove…")
        press(page, "Remove it")
        expect(page.get_by_role("heading", level=1)).to_have_text("Turn a website into a table")
        press(page, "Switch to dark")
        page.reload()
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    press(page, "Data", "link")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("Gleanery doesn't answer")


def test_a_cluster_is_given_a_site_and_shows_its_worker(page, project, shop, postgres_server, tmp_path):
    pytest.importorskip("procrastinate", reason="the cluster extra is not installed")
    db, gate = new_postgres_database(postgres_server), Gate(shop, "/lamp/20")
    with serving(project, db) as app, Fleet(db, tmp_path) as fleet:
        site = app.add_site(shop.url(), app.ok("POST", "/schemas", {"text": SCHEMA})["id"])
        page.goto(app.url)
        press(page, "Cluster", "link")
        expect(page.get_by_text(f"gleanery worker --db {db}")).to_be_visible()
        press(page, "Submit all sites")
        expect(page.locator(".figure", has_text="Queued")).to_contain_text("1")
        assert app.get(site)["state"] == "queued" and app.call("DELETE", site).status == 409
        press(page, "Stop all")
        expect(page.get_by_text("1 site stopped.")).to_be_visible()
        fleet.start()
        expect(page.get_by_text("Idle")).to_be_visible()

        press(page, "Sites", "link")
        page.get_by_role("button", name=re.compile("Harvest|Resume")).click()
        expect(page.get_by_text(f"On {app.get('/cluster')['workers'][0]['name']}")).to_be_visible()
        gate.open()
        expect(page.get_by_text("Complete", exact=True)).to_be_visible()
        assert app.get("/jobs")["jobs"] == [] and prices_in(project) == true_prices()
