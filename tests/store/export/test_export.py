import csv
import io
import json
from decimal import Decimal

import pytest

from gleanery.api.export import export
from gleanery.api.records import read_records, read_rows
from gleanery.errors import GleaneryError, InputError
from gleanery.project.project import writing_to
from gleanery.store.export import xlsx_file
from tests.store.records.shelf import S, Shelf, day, page

SCHEMA = """
name: flat
fields:
  title: text
  price: money
  floor: integer
  tags: {many: true}
  部屋/室: {many: true, fields: {=use: text}}
duplicates: {match: {title: same}}
"""
PRICE = {"amount": Decimal("1234.123456789012345678"), "currency": "ETH"}
FIRST = {
    "title": '恵比寿の家,\n"南"',
    "price": PRICE,
    "floor": -1,
    "tags": ["冷房", "駐車"],
    "部屋/室": [{"=use": "007"}],
}
RISKY = ["=1+1", "+81 3", "-x", "@a", " =A1", "＝1", "<r><t>x</t></r>", "https://a.test/", "{=A1}"]


@pytest.fixture
def project(tmp_path, database_url):
    with writing_to(tmp_path / "project", database_url, create=True) as opened:
        opened.file.save()
        shelf = Shelf(opened.database, SCHEMA)
        shelf.write(page("/1", FIRST, text={"price": "1234 Ξ"}), page("/copy", FIRST, same_as=f"{S}/1"))
        shelf.folder = opened.folder
        yield shelf


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_json_lines_are_nested_and_exact(project, gleanery):
    result = gleanery("export", "--project", project.folder)
    record = json.loads(result.stdout, parse_float=Decimal)
    assert (record["url"], record["source"], record["also_at"], record["data"]) == (
        f"{S}/1",
        None,
        [f"{S}/copy"],
        FIRST,
    )
    assert (record["text"]["price"], result.stderr) == ("1234 Ξ", "")


def test_csv_is_for_excel(project, capfdbinary):
    project.write(*(page(f"/risky/{n}", {"title": title}) for n, title in enumerate(RISKY)))
    [note] = export(project.folder, format="csv")
    content = capfdbinary.readouterr().out
    first, *rest = csv_rows(content)
    assert content.startswith(b"\xef\xbb\xbf_id,title,price_amount,") and "部屋/室" in note
    expected = [FIRST["title"], "1234.123456789012345678", "-1", "冷房 | 駐車", "2030-01-01 00:00:00"]
    assert [first[name] for name in ("title", "price_amount", "floor", "tags", "_first_seen")] == expected
    assert [row["title"] for row in rest] == [f"'{title}" for title in RISKY[:6]] + RISKY[6:]


def test_each_table_gets_a_file(project, tmp_path):
    export(project.folder, tmp_path / "out" / "a.csv")
    export(project.folder, tmp_path / "out" / "all", format="csv")
    found = sorted(path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/*.csv"))
    assert found == ["a.csv", "a.部屋%2F室.csv", "all/flat.csv", "all/部屋%2F室.csv"]
    [room] = csv_rows((tmp_path / "out" / found[1]).read_bytes())
    assert (room["flat_id"], room["'=use"]) == ("1", "007")


def test_in_a_workbook_text_stays_text(project, tmp_path, monkeypatch):
    openpyxl = pytest.importorskip("openpyxl")
    monkeypatch.setattr(xlsx_file, "ROWS_IN_A_SHEET", 11)
    project.write(*(page(f"/risky/{n}", {"title": title}) for n, title in enumerate([*RISKY, "長" * 40_000])))
    [note] = export(project.folder, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["flat", "flat 2", "部屋_室"]
    assert [cell.value for cell in book["flat"][2][1:7]] == [
        FIRST["title"],
        str(PRICE["amount"]),
        "ETH",
        None,
        None,
        -1,
    ]
    assert [(cell.value, cell.data_type) for cell in book["flat"]["B"][2:]] == [(title, "s") for title in RISKY]
    assert (len(book["flat 2"]["B2"].value), note[:10]) == (32_767, "flat.title")
    assert [cell.value for cell in book["部屋_室"]["C"]] == ["=use", "007"]


def test_parquet_is_typed(project, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    project.write(page("/2", {"floor": 2**70}))
    notes = export(project.folder, tmp_path / "a.parquet", table="flat")
    first, second = parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert (first["price_amount"], first["tags"], first["_last_seen"]) == (PRICE["amount"], FIRST["tags"], day(0))
    assert second["floor"] is None and [note[:13] for note in notes] == ["flat.floor: 1"]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame_takes_the_rows(project, library):
    frame_of = pytest.importorskip(library).DataFrame
    project.write(*(page(f"/more/{n}", {"title": "x"}) for n in range(600)))
    project.write(page("/last", {"price": {"amount": Decimal(1), "currency": "ETH", "max": Decimal("2.5")}}))
    frame = frame_of(read_rows(project.folder))
    assert (frame["price_max"] * 1.2)[601] == 3.0
    frame = frame_of(read_rows(project.folder, exact=True))
    assert (len(frame), frame["price_amount"][0], frame["price_max"][601]) == (602, PRICE["amount"], Decimal("2.5"))
    assert list(frame_of(read_rows(project.folder, table="部屋/室"))["=use"]) == ["007"]


def test_one_per_group_leaves_out_the_twins_children_too(project):
    project.write(page("https://b.test/1", FIRST))
    project.do("group_duplicates")
    assert [record.group for record in read_records(project.folder)] == [1, 1]
    assert [record.site for record in read_records(project.folder, one_per_group=True)] == ["a.test"]
    assert [row["flat_id"] for row in read_rows(project.folder, table="部屋/室", one_per_group=True)] == [1]


def test_an_export_sees_one_state_of_the_database(project):
    project.write(*(page(f"/more/{n}", {"title": "old"}) for n in range(600)))
    records = read_records(project.folder)
    next(records)
    project.write(page("/more/599", {"title": "new"}))
    assert {record.data["title"] for record in records} == {"old"}


def test_a_wrong_call_leaves_the_output_alone(project, tmp_path):
    (output := tmp_path / "a.jsonl").write_text("kept")
    for options, message in (
        ({"table": "flats"}, 'Did you mean "flat"'),
        ({"table": "部屋/室"}, "is nested"),
        ({"site": "nowhere"}, "no site"),
        ({"format": "pdf"}, "not a format"),
    ):
        with pytest.raises(InputError, match=message):
            export(project.folder, output, **options)
    assert output.read_text() == "kept"
    with pytest.raises(InputError, match="Add --format"):
        export(project.folder, tmp_path / "a.txt")
    with pytest.raises(GleaneryError, match="cannot be written"):
        export(project.folder, output / "a.csv")


@pytest.mark.parametrize("name", ["gleanery.yaml", "recipes/a.test.yaml", "link", "other.db", "other.db-wal"])
@pytest.mark.parametrize("format", ["jsonl", "csv", "warc"])
def test_an_export_never_replaces_a_project_file_or_a_database(tmp_path, name, format):
    with writing_to(tmp_path, create=True) as opened:
        opened.file.save()
        Shelf(opened.database, SCHEMA).write(page("/1", FIRST))
    (tmp_path / "recipes").mkdir()
    (tmp_path / "recipes/a.test.yaml").write_text("format: 1")
    (tmp_path / "link").symlink_to("gleanery.db")
    (tmp_path / "other.db").write_bytes((tmp_path / "gleanery.db").read_bytes())
    (tmp_path / "other.db-wal").write_text("log")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="left as it is"):
        export(tmp_path, tmp_path / name, format=format)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_number_that_rounds_up_past_parquets_digits_is_counted(tmp_path, sign):
    pytest.importorskip("pyarrow")
    with writing_to(tmp_path, create=True) as opened:
        opened.file.save()
        number = Decimal(f"{sign}{'9' * 20}.{'9' * 19}")
        Shelf(opened.database, "{name: n, fields: {x: number}}").write(page("/1", {"x": number}))
    assert "1 numbers were too long" in export(tmp_path, tmp_path / "n.parquet")[0]
