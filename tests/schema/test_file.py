import pytest

from gleanery.errors import InputError
from gleanery.schema import builtin_names, load_schema, schema_from_data, schema_to_data


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8"):
        (tmp_path / "flats.yaml").write_bytes(text.encode(encoding))
        return load_schema("flats.yaml")

    return load


@pytest.mark.parametrize("name", builtin_names())
def test_a_built_in_survives_as_data(name):
    schema = load_schema(name)
    assert (schema.name, schema_from_data(schema_to_data(schema))) == (name, schema)


def test_short_forms(load):
    schema = load(
        "key: title\nfields:\n  title:\n  rent: money\n  deal: {choices: [rent, sale], labels: Art}\n"
        "  state: {choices: {new: neuf, used: [worn, 中古], other: }, many: yes}\n"
    )
    assert schema_to_data(schema) == {
        "name": "flats",
        "key": ["title"],
        "fields": {
            "title": "text",
            "rent": "money",
            "deal": {"type": "text", "labels": ["Art"], "choices": ["rent", "sale"]},
            "state": {
                "type": "text",
                "many": True,
                "choices": {"new": ["neuf"], "used": ["worn", "中古"], "other": []},
            },
        },
    }
    assert load("fields: [title, {rent: money}]") == load("fields: {title: text, rent: money}")


def test_words_stay_as_written(load):
    field = load("fields:\n  no: {labels: [no, on, true, 007, 1.10, 2024-01-02, 1e3], choices: [yes, no]}").fields["no"]
    assert field.labels == ("no", "on", "true", "007", "1.10", "2024-01-02", "1e3")
    assert list(field.choices) == ["yes", "no"]


def test_anchors_and_merges(load):
    schema = load("fields:\n  a: &money {type: money, labels: [x]}\n  b: {<<: *money, labels: [y]}\n")
    assert (schema.fields["b"].type, schema.fields["b"].labels) == ("money", ("y",))


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("家賃の合計①", "cp932"), ("Größe", "cp1252"), ("Giá", "utf-16"), ("Giá", "utf-8-sig")],
)
def test_files_from_windows(load, label, encoding):
    assert load(f"fields:\r\n  a:\r\n    labels: [{label}]\r\n", encoding).fields["a"].labels == (label,)


def test_extends_adds_fields_and_hints(load, tmp_path):
    (tmp_path / "base.yaml").write_text("extends: movie\nfields:\n  title: {labels: Titre}\n")
    schema = load("extends: base.yaml\nfields:\n  budget: money\n  cast: {fields: {url: {follow: true}, born: date}}")
    movie = load_schema("movie")
    assert (schema.name, list(schema.fields)) == ("movie", [*movie.fields, "budget"])
    assert schema.fields["title"].labels == ("Titre", *movie.fields["title"].labels)
    assert {path: list(behind.fields) for path, behind in schema.followed().items()} == {"cast.url": ["name", "born"]}


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("fields:\n  a: text\n  rent: mony", 3, 'field "rent" has the type "mony". Did you mean "money"?'),
        ("fields:\n  a:\n    many: true\n    type: string", 4, 'Did you mean "text"?'),
        ("name: x\nfeilds:\n  a: text", 2, 'Did you mean "fields"?'),
        ("fields:\n  a: {lables: [x]}", 2, 'Did you mean "labels"?'),
        ("fields:\n  a: {type:money}", 2, '"type: money"'),
        ("fields:\n  a: {many: often}", 2, 'must be true or false, not "often"'),
        ("fields:\n  a: [text]", 2, "many: true"),
        ("fields:\n  a:\n    labels:\n      - Price:", 4, "must be text"),
        ("fields:\n  a: {labels: [“Price”]}", 2, "typographic quotes"),
        ("per_page: several\nfields: [a]", 1, "'one' or 'many'"),
        ("fields:\n  a: text\n  a: money", 3, "already on line 2"),
        ("fields:\n\ta: text", 2, "not tabs"),
        ("fields:\n\u3000a: text", 2, "plain spaces"),
        ("fields:\n  a: text\n  b：money\n  c: text", 3, "plain colon"),
        ("fields:\n  a: {labels: [x\n  b: text", 2, "not valid YAML"),
        ("fields:\n  a: \x01", 2, "control character"),
        ("fields: &f\n  a: {fields: *f}", 2, "contains itself"),
        ("fields:\n  a:\n    fields:\n    many: true", 3, 'nothing under "fields"'),
        ("```yaml\nfields: [a]\n```", 1, "Remove the ``` lines"),
        ("name:\u00a0x\nfields: [a]", 1, "plain space after the colon"),
        ("", 1, "has no fields"),
        ("- a", 1, "must be a map"),
        ("extends: realestat", 1, 'Did you mean "realestate"?'),
        ("extends: flats.yaml", 1, "extending itself"),
        ("fields: [title]\nkey: [titel]", 2, 'Did you mean "title"?'),
        ("fields: [a, b]\nkey: a, b", 2, "in brackets"),
        ("fields: {a: {many: true}}\nkey: a", 2, "cannot be in the key"),
        ("fields:\n  a:\n    pattern: (x", 3, "not a regular expression"),
        ("fields:\n  rent: money\n  b: {type: money, months_of: rnt}", 3, 'Did you mean "rent"?'),
        ("fields:\n  rent: money\n  b: {months_of: rent}", 3, 'of the type "money"'),
        ("fields:\n  a: {follow: true}\n  b: text", 2, 'of the type "url"'),
        ("fields:\n  a: {type: url, follow: true}", 2, "no field to fill"),
        ("fields:\n  a:\n    many: true\n    fields:\n      b: {on_link: true}", 5, "and a key"),
        ("fields:\n  a: {type: money, choices: [x]}", 2, 'must be "text"'),
        ("fields:\n  a: {table: t}", 2, "for a nested record"),
        ("fields:\n  a: {table: t, fields: [x]}\n  b: {table: T, fields: [x]}", 3, "already holds something else"),
        (
            "fields:\n  a: {table: t, key: x, fields: [x]}\n  b: {table: t, key: x, fields: {x: year}}",
            3,
            "another type",
        ),
        ("fields:\n  rent: money\n  rent_max: text", 3, 'both need the column "rent_max"'),
        ("fields:\n  size: text\n  Size: text", 3, "both need the column"),
        ("fields: [_id]", 1, 'starts with "_"'),
        ("fields: [a]\nname: gleanery_pages", 2, "reserved"),
        ("fields: [area]\nduplicates:\n  match:\n    aera: same", 4, 'Did you mean "area"?'),
        ("fields: [a]\nduplicates:\n  match: {a: 2%}", 3, '"same", or "similar"'),
    ],
)
def test_a_mistake_gets_its_line_and_fix(load, text, line, message):
    with pytest.raises(InputError) as raised:
        load(text)
    assert str(raised.value).startswith(f"flats.yaml:{line}: ")
    assert message in str(raised.value)


def test_a_name_that_is_neither_built_in_nor_a_file():
    with pytest.raises(InputError, match='Did you mean "product"'):
        load_schema("products")
    with pytest.raises(InputError, match=r"absent\.yaml: cannot be read"):
        load_schema("absent.yaml")
