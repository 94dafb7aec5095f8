import pytest

from gleanery.api.background import tasks
from gleanery.api.edits.change_schema import SchemaChange, change_schema
from gleanery.errors import InputError
from gleanery.project.project import open_project, writing_to
from tests.support.shop import SCHEMA, Shop, harvested, records_in, rows_of

WITHOUT_COLOUR = SCHEMA.replace("  colour: text\n", "")


def previewed(project, text, renames=None):
    with writing_to(project) as opened:
        return SchemaChange(opened, "lamp.yaml", text, renames or {}).run(lambda effect: False)


def apply(project, text, renames=None, losses=()):
    change_schema(project, "lamp.yaml", text=text, renames=renames or {}, agreed_losses=losses, db=None)


def test_a_loss_changes_nothing_until_it_is_agreed_to_and_spares_other_schemas(shop, schema, project, tmp_path):
    (other := tmp_path / "light.yaml").write_text(SCHEMA.replace("lamp", "light"))
    harvested(project, shop.url(), schema)
    with Shop() as second:
        harvested(project, second.url(), other)
    other.write_text(WITHOUT_COLOUR.replace("lamp", "light"))
    losses = previewed(project, WITHOUT_COLOUR).losses
    assert losses == ['the field "colour" of "lamp" is dropped']
    with pytest.raises(InputError, match="Nothing was changed"):
        apply(project, WITHOUT_COLOUR)
    assert schema.read_text() == SCHEMA and all(record.data["colour"] for record in records_in(project))
    schema.write_text(WITHOUT_COLOUR)
    with open_project(project) as opened, pytest.raises(InputError, match="one at a time"):
        tasks.reextraction(opened, None, allow_loss=True)
    apply(project, None, losses=losses)
    assert "colour" not in records_in(project)[0].data
    assert all(record.data["colour"] for record in records_in(project, "light"))


def test_a_renamed_field_or_table_keeps_its_records_and_leaves_no_copy(shop, schema, project, database_url):
    harvested(project, shop.url(), schema, db=database_url)
    before = rows_of(project, "SELECT _id, _first_seen, colour FROM lamp ORDER BY _id")
    text, renames = SCHEMA.replace("colour: text", "hue: {labels: [colour]}"), {"colour": "hue"}
    effect = previewed(project, text, renames)
    assert (effect.losses, effect.others) == ([], [])
    apply(project, text, renames)
    text = text.replace("name: lamp", "name: light")
    apply(project, text)
    assert rows_of(project, "SELECT _id, _first_seen, hue FROM light ORDER BY _id") == before
    assert rows_of(project, "SELECT name FROM gleanery_schemas") == [("light",)]
    assert harvested(project).changes == {}
