from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from gleanery import extract_records, learn_recipe
from gleanery.errors import InputError
from gleanery.learn.examples.example import shown_on
from gleanery.learn.examples.files import load_examples
from gleanery.page import Page
from gleanery.schema import schema_from_data

CAST = {"many": True, "fields": {"name": "text", "role": "text"}}
FIELDS = {"ticket_price": "money", "released": "date", "genre": {"many": True}, "cast": CAST}
SCHEMA = schema_from_data({"name": "film", "fields": FIELDS})
PAGE = Page(b"", "https://films.test/1", source="saved/a1.html")
SHOWN = {
    "ticket_price": ["1,500円"],
    "released": [],
    "genre": ["時代劇", "喜劇"],
    "cast": [{"name": ["きつね"], "role": ["船頭"]}, {"name": ["たぬき"]}],
}
JSON_FIELDS = """{"ticket_price": "1,500円", "released": null, "genre": ["時代劇", "喜劇"],
    "cast": [{"name": "きつね", "role": "船頭"}, {"name": " たぬき "}]}"""
FILES = {
    "lines.jsonl": '\n{"page": "a1.html", "fields": ' + JSON_FIELDS.replace("\n", "") + "}\n\n",
    "list.json": '[\n  {"Page": " A1.HTML", "Fields": ' + JSON_FIELDS.replace("name", "Name") + "}\n]",
    "commas.csv": "page,ticket_price,released,genre,cast.name,cast.role\n"
    'a1.html,"1,500円",null,"時代劇\n喜劇",きつね,船頭\na1.html,,,,たぬき,\n',
    "titled.CSV": "Examples;;\n\n URL ;Ticket Price;Released;Genre;Cast.Name;Cast.Role;\n"
    "https://films.test/1;1,500円 ;NULL;時代劇 | 喜劇;きつね;船頭;\n;;;;;;\n;;;;たぬき\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("name", FILES)
def test_each_form_says_the_same(tmp_path, name, encoding):
    (tmp_path / name).write_text(FILES[name], encoding, newline="\r\n")
    assert shown_on(PAGE, load_examples(tmp_path / name, SCHEMA)) == SHOWN


def test_a_workbooks_numbers_are_amounts_and_its_dates_are_dates(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My examples"], [], ["Page", "ticket price", "released"], ["a1.html", 12.3, datetime(2024, 3, 7)]):
        book.active.append(row)
    book.save(tmp_path / "e.xlsx")
    [example] = load_examples(tmp_path / "e.xlsx", SCHEMA)
    assert example.fields == {"ticket_price": [Decimal("12.3")], "released": ["2024-03-07"]}
    assert example.where.endswith("e.xlsx:4")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("e.jsonl", "\n", ": this file is empty"),
        ("e.jsonl", "\n{page: 1}", ":2: this line is not JSON"),
        ("e.jsonl", '\n{"page": "a"}', ':2: an example needs "fields"'),
        ("e.jsonl", '\n{"fields": {}}', ':2: an example needs a "page" or a "url"'),
        ("e.csv", "file,genre\na.html,Drama", ": there are no headings"),
        ("e.csv", "page,genre\n", ":1: there is no example"),
        ("e.csv", "page,genre\n,Drama", ":2: the row names no page"),
        ("e.csv", "page,ticket_price\na.html,1,500円", ":2: the row has more cells"),
        ("e.csv", "page,genres\na.html,Drama", ':2: the schema has no field "genres". Did you mean "genre"'),
        ("e.csv", "page,cast\na.html,Fox", ':2: give "cast" as .*cast.name'),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=name + cause):
        load_examples(tmp_path / name, SCHEMA)


@pytest.mark.parametrize("note", ["", "<!-- saved from url=(0021)https://shop.test/p/0 -->"])
def test_a_marked_page_teaches_rules_that_need_no_marks(tmp_path, note):
    (tmp_path / "pages").mkdir()
    for number, (maker, colour) in enumerate([("Velk", "Red"), ("Ostrum", "Green"), ("Halden", "Black")], 1):
        (tmp_path / f"pages/{number}.html").write_text(f"<h1>Lamp {number}</h1><p>{maker}</p><p>{colour}</p>")
    (tmp_path / "marked.html").write_text(f'{note}<h1>Lamp 0</h1><p webdb="x">Norda</p><p webdb="y">Blue</p>')
    schema = schema_from_data({"name": "lamp", "fields": ["x", "y"]})
    recipe = learn_recipe(tmp_path / "pages", schema, examples=tmp_path / "marked.html", report=pytest.fail)
    assert next(extract_records(tmp_path / "pages", recipe)).data == {"x": "Velk", "y": "Red"}
