"""What belongs to one record, from tables and a history that are written directly."""

import pytest

from gleanery.api.tables.history import HistoryView, some_changes
from gleanery.api.tables.records import record_details
from gleanery.api.tables.views import some_records
from gleanery.project.project import writing_to
from gleanery.search.table_view import View
from gleanery.store.history import changes as history
from gleanery.store.sites import add_site
from gleanery.values import json
from tests.store.records.shelf import S, Shelf, day, page

BOOKS = """
name: book
key: [title]
fields:
  title: text
  editor: {key: [name], table: person, fields: {name: text}}
  reviews: {many: true, fields: {stars: integer, by: {key: [name], table: person, fields: {name: text}}}}
  sequels: {many: true, key: [title], table: book, fields: {title: text}}
"""
FLATS = "name: flat\nfields: {name: text, area: number, price: money, listed: date}\n"
ANN, BO = {"name": "Ann"}, {"name": "Bo"}


@pytest.fixture
def opened(project):
    with writing_to(project, None, create=True) as each:
        each.file.save()
        yield each


def found(opened, table, words):
    [record] = some_records(opened, table, View(filters=[words]), 0, 9)[1]
    return record


def relations_of(opened, table, record_id):
    relations = record_details(opened, table, record_id).relations
    return {relation.path: [each.data["title"] for each in relation.records] for relation in relations}


def test_relations_lead_back_through_single_records_keyless_ones_and_the_same_table(opened):
    reviews = [{"stars": 2, "by": BO}, {"stars": 1}, {"stars": 5, "by": ANN}]
    (shelf := Shelf(opened.database, BOOKS)).write(
        page("/1", {"title": "One", "editor": ANN, "reviews": [], "sequels": [{"title": "Two"}]}),
        page("/2", {"title": "Two", "editor": BO, "reviews": reviews}),
    )
    ann, bo = (found(opened, "person", f"name={name}").id for name in ("Ann", "Bo"))
    two = found(opened, "book", "title=Two")
    assert [review.get("by") for review in two.ids["reviews"]] == [{"_id": bo}, None, {"_id": ann}]
    assert relations_of(opened, "person", ann) == {"editor": ["One"], "reviews.by": ["Two"]}
    assert relations_of(opened, "book", two.id) == {"sequels": ["One"]}
    shelf.write(page("/1"))
    assert relations_of(opened, "person", ann) == {"reviews.by": ["Two"]}


@pytest.mark.parametrize(
    ("duplicates", "relisted"),
    [("", {1: 1, 12: 2}), ("duplicates: {match: {area: 2%}}", {1: 1, 12: 2, 13: 3})],
)
def test_a_new_record_relists_only_a_like_one_that_had_gone_before(opened, duplicates, relisted):
    def flat(record_id, name, area, price):
        data = {"name": name, "area": area, "price": {"amount": price, "currency": "EUR"}, "listed": f"20{price}"}
        return history.Snapshot(record_id, f"{S}/{record_id}", json.dumps(data))

    Shelf(opened.database, FLATS + duplicates).write(page("/0", {"name": "Any"}))
    days = [
        ("new", [flat(15, "Loft", 90, 50)]),
        ("gone", [flat(1, "Attic", 20, 50), flat(2, "Studio", 30, 50), flat(3, "Cellar", 50, 50)]),
        ("gone", [flat(4, "Loft", 90, 50), flat(5, "Barn", "from when it was text", 50)]),
        (
            "new",
            [flat(1, "Roof", 24, 45), flat(12, "Studio", 30, 45), flat(13, "Den", 51, 45), flat(14, "Hall", 70, 45)],
        ),
    ]
    with opened.database.transaction() as connection:
        site = add_site(connection, "a.test", S)
        for number, (kind, records) in enumerate(days):
            history.note(connection, site.id, "flat", [], [(kind, record, []) for record in records], day(number))
    _, changes = some_changes(opened, "flat", HistoryView(field="price"), 0, 9)
    assert {change.record_id: change.relisting.record_id for change in changes} == relisted
    assert {(before["amount"], after["amount"]) for c in changes for _, before, after in c.differences} == {(50, 45)}
