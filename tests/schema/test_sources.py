from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal

import pydantic
import pytest

from gleanery import GleaneryError, InputError, Money, Record
from gleanery.schema import schema_to_data
from gleanery.schema.classes import as_instances
from gleanery.schema.sources import as_schema, fields_line, schema_from_fields

LINE = "title, price:money, tags:text[]"


@pytest.mark.parametrize(
    "fields",
    [
        LINE,
        " title : text ,price: Money，tags[],",
        ["title", "price:money", "tags[]"],
        {"title": "text", "price": "money", "tags": "text[]"},
        {"title": str, "price": Money | None, "tags": list[str]},
        {"title": None, "price": {"type": "money"}, "tags": {"many": True}},
    ],
)
def test_every_form_of_fields_gives_the_same_schema(fields):
    assert fields_line(schema_from_fields(fields)) == LINE


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (" , ", "name the fields"),
        ("title, price:mony", 'Did you mean "money"'),
        ("title, title", "named twice"),
        ("title:text price:money", "Put commas between"),
        (":money", "not empty"),
        ({"size": complex}, 'field "size" has the type complex'),
    ],
)
def test_a_mistake_in_fields_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        schema_from_fields(fields)


def test_a_dict_is_a_schema_file_or_just_its_fields():
    assert as_schema({"name": "book", "key": ["isbn"], "fields": {"isbn": str}}).key == ("isbn",)
    assert list(as_schema({"name": "text", "fields": "text[]"}).fields) == ["name", "fields"]


@dataclass
class Author:
    name: str


@dataclass
class BookOffer:
    title: str
    price: Money | None
    net: Annotated[float, "money"] | None
    published: date
    length: timedelta | None = None
    cover: Literal["hard", "soft"] = "soft"
    authors: list[Author] = field(default_factory=list)


class Model(pydantic.BaseModel):
    title: str = pydantic.Field(alias="Title", description="The headline")
    link: pydantic.HttpUrl | None = None
    photos: Annotated[list[str], "image"] = []


def test_a_class_is_a_schema():
    assert schema_to_data(as_schema(BookOffer)) == {
        "name": "book_offer",
        "fields": {
            "title": "text", "price": "money", "net": "money", "published": "date", "length": "duration",
            "cover": {"type": "text", "choices": ["hard", "soft"]},
            "authors": {"many": True, "fields": {"name": "text"}},
        },
    }  # fmt: skip
    assert fields_line(as_schema(Model)) == "title, link:url, photos:image[]"
    assert as_schema(Model).fields["title"].description == "The headline"


def test_records_become_instances():
    price = {"amount": Decimal("9.50"), "currency": "GBP"}
    data = {"title": "A", "price": price, "net": price, "published": "2021", "length": "PT2H", "cover": None}
    record = Record("https://books.test/1", data | {"authors": [{"name": "B"}]})
    assert list(as_instances(BookOffer, [record])) == [
        BookOffer("A", Money(Decimal("9.50"), "GBP"), 9.5, date(2021, 1, 1), timedelta(hours=2), "soft", [Author("B")])
    ]
    assert list(as_instances(Model, [record])) == [Model(Title="A")]


def test_a_record_that_does_not_fit_its_class_is_an_error():
    with pytest.raises(GleaneryError, match=r"books.test/1: no value was found for Model.title"):
        list(as_instances(Model, [Record("https://books.test/1", {"title": None})]))
