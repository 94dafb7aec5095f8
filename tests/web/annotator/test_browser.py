"""The annotator in Chromium."""

import pytest

from gleanery.api.harvest import harvest
from gleanery.recipe.file import load_recipe
from tests.support.server import Server
from tests.support.shop import rows_of
from tests.web.annotator.archive import ACTORS, FILMS, born, stylesheets
from tests.web.annotator.user import User

expect = pytest.importorskip("playwright.sync_api").expect

FIRST = "/film/100"
ROLES = """select film.title, actor.name, role.role from role
join film on film._id = role.film_id join actor on actor._id = role.actor_id order by film._page, role._position"""


def test_film_actor_and_role_tables_by_clicks_alone(page, app, project, archive, harvested):
    user = User(page).open(app, harvested())
    page.get_by_role("searchbox").fill("Summer Mist")
    page.get_by_role("button", name="The Last Summer at Mist Lake").click()
    user.choose("item")
    user.set("Table", "film")
    user.name("title")
    user.click("h1")
    user.name("director")
    user.click("dd")
    user.name("actor", "Node", "Many")
    user.click("td a")
    user.name("name")
    user.click("td a")
    assert "is followed" in user.message
    user.name("role")
    user.click("td i")
    user.set("On the link", True)
    user.choose("actor")
    user.set("Link table", "role")
    assert user.column("role")[:4] == [role or "–" for _, role in FILMS[FIRST]["cast"]]
    user.press("Linked pages of actor")
    user.name("born")
    user.click("time")
    user.press("Save")
    assert "16 records" in user.message
    assert "7 linked pages" in user.message
    page.get_by_role("button", name="Harvest now").click()
    page.wait_for_url("**/#/sites/*")
    while any(job["state"] == "running" for job in app.get("/jobs")["jobs"]):
        page.wait_for_timeout(100)

    films = rows_of(project, "select title, director from film order by _page")
    assert films == [(film["title"], film["director"]) for film in FILMS.values()]
    assert sorted(rows_of(project, "select name, born from actor")) == sorted((name, born(name)) for name in ACTORS)
    assert rows_of(project, ROLES) == [(film["title"], *part) for film in FILMS.values() for part in film["cast"]]


def test_a_correction_from_a_cell_teaches_the_recipe(page, app, project, harvested):
    site = harvested("movie")
    recipe = project / "recipes" / f"{site}.yaml"
    text = recipe.read_text()
    recipe.write_text(text[: text.index("  director:")] + "  director: //dd[1]\n" + text[text.index("  genre:") :])
    harvest(project=project)
    lacking = FILMS["/film/104"]
    directors = "select director from movie order by _page"
    assert rows_of(project, directors)[4] == (str(lacking["year"]),)

    page.goto(f"{app.url}/#/data/movie")
    page.get_by_role("row", name=FILMS["/film/101"]["title"]).get_by_role("link", name="Tiecelin Raven").click()
    page.get_by_role("link", name="Correct director").click()
    user = User(page)
    user.settle()
    assert page.locator(".chosen .mark").get_attribute("data-name") == "director"
    outlined = page.locator(".outline[data-kind='field active']").bounding_box()
    assert outlined == pytest.approx(user.shown.locator("dd").first.bounding_box(), abs=5)
    user.press("Clear")
    user.click("dd")
    user.press("Save")
    assert rows_of(project, directors) == [(film["director"],) for film in FILMS.values()]
    rule = load_recipe(recipe).fields["director"]
    assert (rule.label, rule.pinned, bool(rule.expect)) == ("Director", True, True)


def test_by_keyboard_with_undo_and_a_question_before_data_is_dropped(page, app, project, archive, harvested):
    user = User(page).open(app, harvested(), page=archive.url(FIRST))
    user.settle()

    def keys(*presses):
        for key in presses:
            page.keyboard.type(key[1:]) if key.startswith("'") else page.keyboard.press(key)
            user.settle()

    keys("n", "'title", "Enter", "ArrowDown", "Enter")
    keys("n", "'year", "Enter", "/", "'Released", "Enter", "ArrowRight", "ArrowDown", "ArrowUp", "Enter")
    assert (user.column("title")[0], user.column("year")[0]) == (FILMS[FIRST]["title"], "1961")
    keys("Control+z")
    assert user.column("year")[0] == "–"
    keys("Control+Shift+z", "Control+s")
    assert rows_of(project, "select max(year) from item") == [(2006,)]

    user.choose("year")
    user.press("Delete")
    user.press("Save")
    assert 'the field "year" of "item" is dropped' in page.get_by_role("dialog").inner_text()
    user.press("Cancel")
    assert rows_of(project, "select max(year) from item") == [(2006,)]
    user.press("Undo")
    user.choose("year")
    user.set("Name", "title")
    assert "already has a mark" in user.message


def test_a_question_is_answered_and_the_marks_go_out_and_come_in_as_html(page, app, archive, harvested, tmp_path):
    user = User(page).open(app, harvested(), page=archive.url(FIRST))
    user.name("genre", "Many")
    user.click("dd:nth-of-type(3)")
    user.click("dd:nth-of-type(3)")
    page.get_by_label("Question").get_by_role("button", name="Adventure").click()
    genres = user.column("genre")
    with page.expect_download() as download:
        user.press("Export")
    download.value.save_as(file := tmp_path / "film.html")
    user.press("Undo")
    user.press("Undo")
    user.press("Next page")
    page.locator("input[type=file]").set_input_files(file)
    page.wait_for_selector(".mark[data-name=genre]")
    assert user.column("genre") == genres
    assert genres[0] == "Mystery"


TEXT_BOXES = """body => [...body.querySelectorAll("h1, dt, dd span")].map(element => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect().toJSON();
})"""


def _overlap(one, other, shift):
    return all(
        one[at] - shift[at] < other[at] + other[size] and other[at] < one[at] - shift[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_a_page_styled_by_another_host_is_marked_and_saved_whatever_comes_between(
    page, app, project, archive, harvested
):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with Server(stylesheets(), address="127.0.0.2") as styles:
        for path in FILMS:
            archive.routes[path] = archive.routes[path].replace("/css/", styles.url("/css/"))
        site = harvested(allow_hosts=[styles.url()])  # a private site's pages may use no other host unasked
        user = User(page).open(app, site, page=archive.url(FIRST))
        expect(user.shown.locator("h1")).to_have_css("font-size", "21px")
        user.name("year")
        user.click("dd:nth-of-type(2)")
        assert styles.paths[:2] == ["/css/site.css", "/css/type.css"]
    assert all(url.startswith(app.url) for url in asked)

    user.shown.locator("dl").evaluate("list => list.style.gap = 0")
    user.name("director")
    user.click("dd")
    expect(page.locator(".glass .tag", has_text="year")).to_be_visible()
    texts, frame = user.shown.locator("body").evaluate(TEXT_BOXES), page.locator("iframe").bounding_box()
    tags = page.locator(".glass").evaluate(
        "glass => [...glass.querySelectorAll('.tag')].map(tag => tag.getBoundingClientRect().toJSON())"
    )
    assert not any(_overlap(tag, text, frame) for tag in tags for text in texts)

    route = f"/sites/{site}/marks"
    other = app.get(route, page=archive.url(FIRST))
    other["marks"].append({"id": 1, "parent": 0, "name": "title"})
    spot = {"page": archive.url(FIRST), "path": "/html[1]/body[1]/main[1]/article[1]/h1[1]"}
    app.ok("PUT", route, {"marks": app.ok("POST", f"{route}/click", {"marks": other, "mark": 1, "spot": spot})})
    user.press("Save")
    user.press("Keep my marks")

    user.choose("year")
    page.locator(".details").get_by_label("Name", exact=True).fill("made")
    page.keyboard.press("Control+s")
    expect(page.locator(".messages")).to_contain_text("Saved")
    film = FILMS[FIRST]
    assert rows_of(project, "select title, made, director from item order by _page")[0] == (
        film["title"],
        film["year"],
        film["director"],
    )

    page.set_viewport_size({"width": 360, "height": 640})
    page.locator("html").evaluate("root => root.style.fontSize = '200%'")
    user.choose("director")
    page.locator(".details").get_by_label("Name", exact=True).fill("maker")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport(ratio=1)
    user.press("Save")
    expect(page.locator(".messages")).to_contain_text("Saved")
    assert rows_of(project, "select count(maker) from item") == [(13,)]
