"""Looking through records by the API, on both databases."""

import csv
import io
import json
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from tests.support.databases import new_postgres_database
from tests.web import cinema
from tests.web.served import serving

RECORDS, EXPORT = "/tables/movie/records", "/tables/movie/export"


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def app(request, tmp_path_factory):
    db = None if request.param == "sqlite" else new_postgres_database(request.getfixturevalue("postgres_server"))
    cinema.fill(folder := tmp_path_factory.mktemp("cinema"), db)
    with serving(folder, db) as client:
        yield client


def films(app, **query):
    """By the number that ends each one's address."""
    return [int(record["url"][-1]) for record in app.get(RECORDS, **query)["records"]]


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_tables_are_those_whose_rows_stand_on_their_own(app):
    movie, actor = app.get("/tables")["tables"]
    assert (movie["name"], movie["nested_in"], movie["sites"]) == ("movie", None, ["a.test", "b.test"])
    assert [field["path"] for field in movie["fields"][4]["fields"]] == ["cast.name", "cast.url", "cast.role"]
    assert (actor["nested_in"], [field["name"] for field in actor["fields"]]) == ("movie", ["name", "url"])


def test_records_are_nested_and_exact(app):
    [record] = json.loads(app.call("GET", RECORDS, q="đêm").body, parse_float=Decimal)["records"]
    assert (record["data"]["budget"], record["data"]["cast"]) == (cinema.EXACT, cinema.FILMS[0]["cast"])
    assert (record["site"], record["first_seen"]) == ("a.test", "2030-01-01T00:00:00Z")


@pytest.mark.parametrize(
    ("sort", "first"),
    [("budget", [1, 3, 4, 2]), ("-budget", [1, 4, 3, 2]), ("-year", [2]), ("title", [4, 3, 1, 2]), ("-_site", [4])],
)
def test_sorting_puts_empty_values_last(app, sort, first):
    assert films(app, sort=sort)[: len(first)] == first


@pytest.mark.parametrize("more", [{}, {"filter": "title:*"}])
def test_windows_follow_each_other(app, more):
    assert [film for at in range(5) for film in films(app, sort="year", offset=at, limit=1, **more)] == films(
        app, sort="year"
    )
    assert app.get(RECORDS, offset=99, **more) == {"total": 4, "records": []}


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("da nang", [1]), ("ĐÀ NẴNG", [1]), ('"nang da"', []), ("東京", [2]), ("エアコン", [2]), ("コメディ", [2]),
        ("strasse", [3]), ("STRAßE", [3]), ("２００４", [2]), ("koln", [4]), ("judge", [2]), ("bo 1998", [1]),
        ("[a]*100%_\\", [4]), ("*", [4]), ("?", []), ("^", []), ("]", [4]), ("%", [4]),
        ("'", []), ("\0", []), ("\u00ad", [1, 2, 3, 4]),
    ],
)  # fmt: skip
def test_search_ignores_case_accents_and_width_and_takes_signs_as_they_are(app, words, found):
    assert sorted(films(app, q=words)) == found


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"filter": "year<2000"}, [1, 3]), ({"filter": ["year = 1998", "budget>100 ETH"]}, [1]),
        ({"filter": "budget>=$50"}, [3, 4]), ({"filter": "-year=1998"}, [2, 4]), ({"filter": "-budget:*"}, [2]),
        ({"filter": "title:nan"}, [1]), ({"filter": "title=an der strasse"}, [3]), ({"filter": "genre=drama"}, [2]),
        ({"filter": "-genre:*"}, [1, 3, 4]), ({"filter": "cast.role:cook"}, [1]), ({"filter": "-cast.name:bo"}, [3, 4]),
        ({"filter": "reviews.stars>4"}, [3]), ({"filter": "studio.city:*"}, [4]), ({"site": "b.test"}, [4]),
        ({"site": "a.test"}, [1, 2, 3]),
    ],
)  # fmt: skip
def test_filters(app, query, found):
    assert sorted(films(app, **query)) == found


def test_a_nested_table_has_a_view_of_its_own(app):
    actors = app.get("/tables/actor/records", sort="-name", filter="url:a.test")["records"]
    assert [actor["data"]["name"] for actor in actors] == ["Bo", "Ann"]
    assert [row["name"] for row in rows_in(app.call("GET", "/tables/actor/export", format="csv", q="ann").body)] == [
        "Ann"
    ]
    assert "among theirs" in app.call("GET", "/tables/actor/changes").error[2]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"sort": "titel"}, 'Did you mean "title"'), ({"sort": "genre"}, "is a list"),
        ({"sort": "cast.name"}, "nested"), ({"filter": "year"}, "not a filter"),
        ({"filter": "year<soon"}, "has the type year"),
        ({"filter": "title>a"}, "no less or more"), ({"filter": "x;drop=1"}, "no field"),
        ({"site": "c"}, 'no site "c"'), ({"q": "a " * 13}, "too long"), ({"offset": -1}, "offset"),
        ({"limit": 1001}, "limit"),
    ],
)  # fmt: skip
def test_a_wrong_view_is_refused(app, query, words):
    status, _, message = app.call("GET", RECORDS, **query).error
    assert status == 400 and words in message


def test_an_export_is_the_view_in_its_order(app):
    answer = app.call("GET", EXPORT, format="csv", filter="budget:*", sort="-budget")
    assert 'filename="movie.csv"' in answer.headers["Content-Disposition"]
    assert [row["budget_amount"] for row in rows_in(answer.body)] == [str(cinema.EXACT["amount"]), "9000", "50"]
    [line] = app.call("GET", EXPORT, q="東京").body.splitlines()
    assert json.loads(line)["data"]["cast"][0]["role"] == "Judge"
    assert rows_in(app.call("GET", EXPORT, format="csv", q="nothing").body) == []
    assert app.call("GET", EXPORT, format="warc").status == 400


def test_nested_tables_come_along_with_only_the_views_rows(app):
    answer = app.call("GET", EXPORT, format="csv", nested=True, filter="-year=1998")
    archive = zipfile.ZipFile(io.BytesIO(answer.body))
    tables = {name: rows_in(archive.read(name)) for name in archive.namelist()}
    assert {name: len(rows) for name, rows in tables.items()} == {
        "movie.csv": 2, "actor.csv": 1, "movie_cast.csv": 1, "reviews.csv": 0, "studio.csv": 1,
    }  # fmt: skip
    assert tables["movie_cast.csv"][0]["actor_id"] == tables["actor.csv"][0]["_id"]
    workbook = openpyxl.load_workbook(io.BytesIO(app.call("GET", EXPORT, format="xlsx", nested=True).body))
    assert (workbook.sheetnames[0], len(workbook.sheetnames), workbook["actor"].max_row) == ("movie", 5, 3)


def test_parquet(app):
    parquet = pytest.importorskip("pyarrow.parquet")
    table = parquet.read_table(io.BytesIO(app.call("GET", EXPORT, format="parquet", sort="year").body))
    assert table["year"].to_pylist() == [1998, 1998, 2004, None]


def test_likely_duplicates_can_be_left_out(app):
    assert len(films(app, one_per_group=True)) == 3


def test_a_record_knows_its_nested_records_ids_and_those_that_it_is_nested_in(app):
    [film] = app.get(RECORDS, q="đêm")["records"]
    actors = [app.get(f"/tables/actor/records/{each['_id']}") for each in film["ids"]["cast"]]
    assert [actor["record"]["data"]["name"] for actor in actors] == ["Ann", "Bo"]
    [relation] = actors[1]["relations"]
    assert (relation["table"], relation["path"], relation["total"]) == ("movie", "cast", 2)
    assert [(each["data"]["year"], each["link"]["role"]) for each in relation["records"]] == [
        (1998, "Cook"),
        (2004, "Judge"),
    ]
    assert [twin["url"] for twin in app.get(f"{RECORDS}/{film['id']}")["duplicates"]] == ["https://a.test/3"]
    assert app.get("/tables/actor/fill-rates")["fill_rates"] == {"name": 1, "url": 1}
