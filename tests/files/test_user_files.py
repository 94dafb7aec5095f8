import errno
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gleanery.errors import GleaneryError, InputError
from gleanery.files.text import read_text, replacing, write_text
from gleanery.files.yaml import Inline, parse_yaml, to_yaml
from gleanery.files.yaml.comments import comments_in
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import load_recipe, recipe_to_text
from gleanery.schema import load_schema, schema_from_data

TEXTS = st.text(max_size=12) | st.lists(st.sampled_from([*" \n'\"\\#:,-?[]{}<~/.1a", "null", "---"])).map("".join)


@settings(deadline=None, database=None, derandomize=True)
@given(TEXTS.filter(lambda text: len(text) < 40))
def test_any_text_survives_in_any_place(text):
    data = {"a": {text: text}, "b": [text, "/"], "c": Inline({text: [text]}), "d": [{text: [text]}]}
    written = to_yaml(data)
    assert parse_yaml(written, "f").plain() == data
    assert comments_in(written) == []


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "r.yaml"
    write_text(path, "old")
    with pytest.raises(GleaneryError, match="cannot be written: No space left"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (read_text(path), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_and_its_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_binary_file_is_refused(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04\0\0\xff")
    with pytest.raises(InputError, match="not a text file"):
        read_text(path)


SCHEMA = """\
name: wohnung
extends: realestate
key: [site, title]
duplicates: {match: {address: similar}}
fields:
  price: {labels: [LABEL]}
  first_seen_on: date
  owners: {many: true, key: [url], fields: {url: {type: url, follow: true}, name: text}}
"""
UNTIDY_SCHEMA = """
 Name :   wohnung

 EXTENDS: RealEstate\x20\x20
 Key: [Site , Title]
 Duplicates: {Match: {Address: Similar}}
 Fields:

   Price: { Labels: [ LABEL ] }
   first_seen_on: " Date "
   owners: {MANY: True, Key: URL, Fields: {url: {Type: URL, Follow: Yes}, name: Text}}
"""
SAVED_AS = [("utf-8-sig", "家賃"), ("utf-16", "家賃"), ("cp932", "家賃と管理費"), ("cp1252", "Miete für März in €")]


@pytest.mark.parametrize(("encoding", "label"), SAVED_AS)
def test_a_schema_as_people_save_it(tmp_path, encoding, label):
    (tmp_path / "clean.yaml").write_text(SCHEMA.replace("LABEL", label), "utf-8")
    (tmp_path / "untidy.yaml").write_text(UNTIDY_SCHEMA.replace("LABEL", label), encoding, newline="\r\n")
    schema = load_schema(tmp_path / "untidy.yaml")
    assert schema == load_schema(tmp_path / "clean.yaml")
    assert schema.fields["price"].labels[0] == label


@pytest.mark.parametrize(("encoding", "label"), SAVED_AS)
def test_a_recipe_as_people_save_it_pins_nothing(tmp_path, encoding, label):
    rule = Rule(xpath="//p", label=label, side="after")
    recipe = Recipe(schema_from_data({"name": "flat", "fields": {"price": "money"}}), {"price": rule})
    text = re.sub(r"\b(format|fields|xpath|side|after|money)\b", lambda key: key[0].upper(), recipe_to_text(recipe))
    (tmp_path / "r.yaml").write_text(
        text.replace("\n", "  \n\n").replace("price", "Price", 1), encoding, newline="\r\n"
    )
    assert load_recipe(tmp_path / "r.yaml") == recipe


def test_a_key_in_two_spellings_is_refused(tmp_path):
    (tmp_path / "s.yaml").write_text("name: a\nName: b\nfields: [title]")
    with pytest.raises(InputError, match=r's\.yaml:2: "name" is already on line 1'):
        load_schema(tmp_path / "s.yaml")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "メゾン青葉 101,8.5万円"),
        ("cp932", "1LDK,敷金、礼金"),
        ("cp1252", "A Light in the Attic,£51.77"),
        ("cp1252", "Appartement 3 pièces à Lyon,1 200 €"),
        ("cp1252", "Helle Wohnung in München,Wohnfläche 54 m²"),
        ("cp1252", "Owner’s choice – new,"),
        ("cp1251", "Квартира у метро,"),
        ("cp1250", "Mieszkanie w Łodzi,drugie piętro"),
        ("cp932", "a lamp for the desk," * 60 + "賃料"),
        ("gbk", "朝阳区两室一厅,价格面议"),
    ],
)
def test_a_code_page_is_read_and_the_guess_is_told(tmp_path, caplog, encoding, words):
    (tmp_path / "s.yaml").write_text(text := f"page,title,price\n1.html,{words}\n", encoding)
    assert read_text(tmp_path / "s.yaml") == text
    assert "s.yaml is not UTF-8, and was read as" in caplog.text


@pytest.mark.parametrize(
    "text", ["", "a: +AOk- \x1b$B", "a: £", "a: é", "a: 家", "# x\n" * 60_000 + "a: 家"], ids=range(6)
)
def test_utf8_is_never_taken_for_anything_else(tmp_path, caplog, text):
    (tmp_path / "s.yaml").write_text(text, "utf-8")
    assert (read_text(tmp_path / "s.yaml"), caplog.text) == (text, "")


ALIASES = "fields:\n  a0: {labels: &a0 [a, b, c, d, e, f, g, h, i]}\n"


@pytest.mark.parametrize(
    "text",
    [
        ALIASES + "".join(f"  a{i}: {{labels: &a{i} [{f'*a{i - 1},' * 9}]}}\n" for i in range(1, 30)),
        "a0: &a0 {x: y}\n" + "".join(f"a{i}: &a{i} {{<<: [*a{i - 1}, *a{i - 1}]}}\n" for i in range(1, 50)),
        f"a: &a {'x' * 5000}\nb: [{'*a,' * 500}]",
    ],
    ids=["lists", "merges", "one long text"],
)
def test_aliases_that_multiply_are_refused(tmp_path, text):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(InputError, match=r"s\.yaml:\d+: .*aliases"):
        load_schema(tmp_path / "s.yaml")


def test_ordinary_aliases_work(tmp_path):
    (tmp_path / "s.yaml").write_text("fields:\n  a: &money {type: money}\n  b: *money\n  c: {<<: *money, many: true}")
    assert [field.type for field in load_schema(tmp_path / "s.yaml").fields.values()] == ["money"] * 3
