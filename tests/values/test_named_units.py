"""A field's name may say which of a text's numbers is meant, and in what unit."""

from decimal import Decimal

import pytest

from gleanery.page import Page
from gleanery.recipe.reading import read
from gleanery.schema import Field
from gleanery.values import Format


def value_of(name, type, text, language="en"):
    value = read(Field(name=name, type=type), text, Format(language), Page(b"", "https://shop.test/"))
    return value["amount"] if isinstance(value, dict) else value


@pytest.mark.parametrize(
    ("name", "type", "text", "wanted"),
    [
        ("weight_kg", "number", "300 g", Decimal("0.3")),
        ("weight_kg", "number", "3.3 lbs (1.5 kg)", Decimal("1.5")),
        ("weightKg", "number", "12", 12),
        ("height_cm", "integer", "5 ft 11 in", 180),
        ("horsepower", "integer", "80 kW (110 PS)", 110),
        ("calories", "integer", "900 kJ / 215 kcal", 215),
        ("sqft", "integer", "60 m² / 650 sq ft", 650),
        ("mileage_km", "integer", "12,500 km", 12500),
        ("mileage_km", "integer", "3万5000km", 35000),
        ("width_cm", "number", "40 x 20 x 70 cm", 40),
        ("runtime", "integer", "2 hr 20 min", 140),
        ("length_hours", "number", "1h 30m", Decimal("1.5")),
        ("cook_time", "integer", "20-25 min", 20),
        ("duration", "integer", "3 days", 3),
        ("price_per_kg", "number", "4.50 for 500 g", Decimal("4.5")),
        ("monthly_rent", "money", "£300 pw (£1,300 pcm)", 1300),
        ("rent", "money", "£300 pw (£1,300 pcm)", 300),
        ("salary_min", "money", "Up to $100,000", None),
        ("salary_max", "money", "Up to $100,000", 100_000),
        ("end_year", "year", "1990–2005", 2005),
        ("end_year", "year", "1990–present", None),
        ("end_year", "year", "2005-03-01", 2005),
        ("phone", "phone", "FAX 03-1234-0010 / TEL 03-5678-0010", "03-5678-0010"),
        ("phone", "phone", "Tel/Fax: 020 7946 0111", "020 7946 0111"),
        ("phone", "phone", "Fax: 020 7946 0111", None),
        ("fax", "phone", "Fax: 020 7946 0111", "020 7946 0111"),
    ],
)
def test_the_name_chooses_among_a_texts_numbers(name, type, text, wanted):
    assert value_of(name, type, text) == wanted


def test_a_price_after_an_area_is_no_end_of_its_range():
    assert value_of("area", "area", "60m2 - 2,5 tỷ", "vi") == 60
