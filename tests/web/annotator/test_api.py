"""The annotator's routes: saving, what a change of schema keeps, fetching, and annotated HTML."""

import base64

import pytest

from gleanery.api.harvest import harvest
from gleanery.project.project import open_project, writing_to
from gleanery.project.settings import Settings
from gleanery.recipe.file import load_recipe
from gleanery.schema import load_schema
from tests.support.server import Reply
from tests.support.shop import rows_of
from tests.web.annotator.archive import FILMS, film_archive
from tests.web.served import serving

FIRST = "/film/100"
H1 = "/html[1]/body[1]/main[1]/article[1]/h1[1]"


def changed(marks, named, **changes):
    return marks | {"marks": [mark | changes if mark["name"] == named else mark for mark in marks["marks"]]}


def test_a_rename_keeps_every_value_also_of_records_that_are_gone(archive, project, database_url):
    db = str(database_url)

    def run():
        return harvest(archive.url("/"), "movie", project=project, db=db, settings=Settings(delay=0)).sites[0].name

    def rows(sql):
        with open_project(project, db) as opened, opened.database.reading() as connection:
            return connection.exec_driver_sql(sql).all()

    site = run()
    archive.routes[FIRST] = Reply(status=410)
    run()
    before = rows("select _id, year, _gone_at from movie order by _id")
    assert sum(row[2] is not None for row in before) == 1
    with serving(project, db) as app:
        marks = changed(changed(app.get(f"/sites/{site}/marks"), "year", name="made"), "role", name="part")
        saved = app.ok("PUT", f"/sites/{site}/marks", {"marks": changed(marks, "cast", name="players")})
    assert (saved["is_saved"], saved["records"]) == (True, 15)
    assert rows("select _id, made, _gone_at from movie order by _id") == before
    assert rows("select count(part) from movie_cast")[0][0] > 30
    assert list(load_schema(project / "schemas" / "movie.yaml").fields)[1] == "made"
    assert not harvest(project=project, db=db).sites[0].error
    assert rows("select _id, made, _gone_at from movie order by _id") == before


def test_a_retype_asks_first_and_changes_nothing_until_then(app, project, harvested):
    route = f"/sites/{(site := harvested('movie'))}/marks"
    marks = changed(changed(app.get(route), "year", type="text"), "title", name="heading")
    files = {path: path.read_bytes() for path in project.rglob("*.yaml")}
    asked = app.ok("PUT", route, {"marks": marks})
    assert (asked["is_saved"], asked["losses"]) == (False, ['the field "year" of "movie" changes from year to text'])
    assert {path: path.read_bytes() for path in project.rglob("*.yaml")} == files
    assert rows_of(project, "select min(year), count(title) from movie") == [(1961, 16)]

    assert app.ok("PUT", route, {"marks": marks, "allow_loss": True})["is_saved"]
    assert rows_of(project, "select min(year), count(heading) from movie") == [("1961", 16)]
    assert load_recipe(project / "recipes" / f"{site}.yaml").fields["year"].pinned
    assert app.call("PUT", route, {"marks": marks}).error[2].startswith(f"The schema of {site} has changed")


def test_another_site_with_the_schema_takes_over_a_rename_and_learns_a_new_field(app, project, archive, harvested):
    route = f"/sites/{harvested('movie')}/marks"
    with film_archive() as other:
        harvest(other.url("/"), "movie", project=project, settings=Settings(delay=0))
    marks = changed(app.get(route), "director", name="by")
    marks["marks"].append({"id": 99, "parent": 0, "name": "poster"})
    spot = {"page": archive.url(FIRST), "path": "/html[1]/body[1]/main[1]/img[1]"}
    app.ok("PUT", route, {"marks": app.ok("POST", f"{route}/click", {"marks": marks, "mark": 99, "spot": spot})})
    counts = rows_of(project, 'select count("by"), count(poster) from movie group by _site')
    assert counts == [(13, 16), (13, 16)]


def test_a_page_that_lists_records_on_a_site_with_no_schema(app, project, shop):
    [site] = harvest(shop.url("/"), project=project, settings=Settings(delay=0)).sites
    route, page = f"/sites/{site.name}/marks", shop.url("/lamps/page/1")
    marks = changed(app.get(route, page=page), "item", many=True)
    assert sorted(marks["pages"]) == [shop.url(f"/lamps/page/{n}") for n in (1, 2, 3)]
    view = app.call("GET", f"/sites/{site.name}/view", page=page).body.decode()
    link = view[view.index("<main") :].split("<a ")[1].split('gleanery-path="')[1].split('"')[0]
    marks["marks"].append({"id": 1, "parent": 0, "name": "title"})
    assert "none is marked" in app.call("PUT", route, {"marks": marks}).error[2]
    for id in (0, 1):
        marks = app.ok("POST", f"{route}/click", {"marks": marks, "mark": id, "spot": {"page": page, "path": link}})
    [url] = [mark["id"] for mark in marks["marks"] if mark["follow"]]
    marks["marks"].append({"id": 9, "parent": 0, "name": "price"})
    cell = "/html[1]/body[1]/main[1]/article[1]/table[1]/tbody[1]/tr[1]/td[1]"
    spot = {"page": shop.url("/lamp/0"), "path": cell, "link": url}
    saved = app.ok("PUT", route, {"marks": app.ok("POST", f"{route}/click", {"marks": marks, "mark": 9, "spot": spot})})
    assert (saved["records"], saved["links_to_fetch"]) == (24, 0)
    assert not harvest(project=project).sites[0].error
    assert rows_of(project, "select count(*), sum(price_amount) from item") == [(24, sum(range(20, 92, 3)))]


def test_assets_are_fetched_once_within_robots_txt_and_only_if_the_page_uses_them(app, archive, harvested):
    archive.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /img/film/", content_type="text/plain")
    route, page = f"/sites/{harvested()}", {"page": archive.url(FIRST)}
    archive.requests.clear()
    assert app.call("GET", f"{route}/asset", url=archive.url("/css/site.css")).status == 404
    while app.ok("POST", f"{route}/assets", page)["left"]:
        pass
    assert app.ok("POST", f"{route}/assets", page) == {"saved": 0, "left": 0}
    assert archive.paths == ["/css/site.css", "/css/type.css", "/img/stars.svg"]
    css = app.call("GET", f"{route}/asset", url=archive.url("/css/site.css")).body.decode()
    assert css.count(f'"/api/v1{route}/asset?url=http') == 3


def test_with_fetch_on_view_off_nothing_is_asked_for(app, project, archive):
    [site] = harvest(archive.url("/"), "movie", project=project, settings=Settings(delay=0, fetch_on_view=False)).sites
    route = f"/sites/{site.name}"
    marks = changed(app.get(f"{route}/marks"), "url", follow=True)
    link = next(mark["id"] for mark in marks["marks"] if mark["follow"])
    archive.requests.clear()
    assert app.ok("POST", f"{route}/assets", {"page": archive.url(FIRST)}) == {"saved": 0, "left": 0}
    assert "fetch_on_view" in app.call("POST", f"{route}/marks/linked-pages", {"marks": marks, "link": link}).error[2]
    assert archive.requests == []


def test_an_exported_page_is_examples_for_learn_and_for_harvest(app, archive, harvested, tmp_path, gleanery):
    route = f"/sites/{harvested('movie')}/marks"
    marks = app.get(route)
    for name, new in {"title": "a", "year": "b", "director": "c", "genre": "d", "cast": "e", "role": "f"}.items():
        marks = changed(marks, name, name=new)
    html = app.call("POST", f"{route}/export", {"marks": marks, "page": archive.url(FIRST)}).body
    (examples := tmp_path / "marked.html").write_bytes(html)
    (schema := tmp_path / "x.yaml").write_text(
        "fields: {a: text, b: year, c: text, d: {many: true}, e: {many: true, fields: {name: text, url: url, f: text}}}"
    )
    harvest(archive.url("/"), schema, project=tmp_path / "x", settings=Settings(delay=0, examples=examples))
    found = rows_of(tmp_path / "x", "select a, b, c from x order by _page")
    assert found == [(film["title"], film["year"], film["director"]) for film in FILMS.values()]
    parts = [part for film in FILMS.values() for part in film["cast"]]
    assert rows_of(tmp_path / "x", "select name, f from e order by _page, _position") == parts

    (pages := tmp_path / "pages").mkdir()
    for path in list(FILMS)[1:8]:
        (pages / f"{path[-3:]}.html").write_text(archive.routes[path])
    done = gleanery("learn", pages, "--schema", schema, "--examples", examples, "--output", tmp_path / "recipe.yaml")
    assert done.returncode == 0, done.stderr
    learned = load_recipe(tmp_path / "recipe.yaml").fields
    assert (learned["c"].label, learned["e"].fields["f"].is_blank) == ("Director", False)


@pytest.mark.parametrize(
    ("action", "body", "complaint"),
    [
        ("click", {"mark": 1, "spot": {"page": FIRST, "path": "/html[9]"}}, "has no node at"),
        ("click", {"mark": 77, "spot": {"page": FIRST, "path": H1}}, "no mark with the id 77"),
        ("click", {"mark": 0, "spot": {"page": FIRST, "path": H1}}, "The whole page is one"),
        ("preview", {"link": 3}, "no followed link"),
        ("preview", {"page": "https://elsewhere.test/"}, "has no stored page"),
        ("preview", {"marks": {"marks": [{"id": 0, "name": "a", "parent": 0}], "pages": []}}, "may lack a parent"),
        ("import", {"name": "a.png", "content": base64.b64encode(b"\x89PNG\0\0").decode()}, "a.png is not an HTML"),
        ("import", {"name": "a.html", "content": base64.b64encode(b"<p>Plain").decode()}, 'no element has a "webdb"'),
    ],
)
def test_a_wrong_call_is_told_why(movies, action, body, complaint):
    app, route, archive = movies
    body = body | ({"spot": body["spot"] | {"page": archive.url(FIRST)}} if "spot" in body else {})
    status, _, message = app.call("POST", f"{route}/{action}", {"marks": app.get(route)} | body).error
    assert status in (400, 404)
    assert complaint in message


def test_saving_waits_for_a_harvest_and_previewing_does_not(app, project, harvested):
    route = f"/sites/{harvested('movie')}/marks"
    with writing_to(project):
        marks = app.get(route)
        assert len(app.ok("POST", f"{route}/preview", {"marks": marks})["sample"]) == 12
        assert app.call("PUT", route, {"marks": marks}).status == 409


@pytest.fixture(scope="module")
def movies(tmp_path_factory):
    project = tmp_path_factory.mktemp("movies")
    with film_archive() as archive:
        [site] = harvest(archive.url("/"), "movie", project=project, settings=Settings(delay=0)).sites
        with serving(project) as app:
            yield app, f"/sites/{site.name}/marks", archive
