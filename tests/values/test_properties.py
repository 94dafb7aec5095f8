"""What must hold for any value or any text. The examples are the same on every run."""

import datetime
import unicodedata
from decimal import Decimal
from typing import get_args

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from gleanery.schema.model import FieldType
from gleanery.values import Format, find, infer_format, json, months, parse

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
LOCALES = [
    "en-US", "en-GB", "en-IN", "de-DE", "de-CH", "vi-VN", "ja-JP", "fr-FR", "es-ES",
    "it-IT", "pt-BR", "nl-NL", "pl-PL", "ru-RU", "sv-SE", "cs-CZ", "tr-TR", "ko-KR",
]  # fmt: skip
PIECES = [
    *"0159.,-~/:()½%$€円万億年月分元三十坪x ", "12", "000", "2024", "9" * 30, "tỷ", "tr", "k", "m", "m2", "h",
    "min", "PT", "May", "平成", "ETH", "tháng", "per", "two", "rưỡi",
    "@", "url(", "tel:", "%2", "e\u0301", "İ", "²", "\ud800", "٣", "৩",
]  # fmt: skip
odd_texts = st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=20)


@seeded
@given(st.integers(1, 10**11), st.sampled_from(LOCALES), st.sampled_from(["EUR", "USD", "GBP", "CHF", "BRL"]))
def test_money_as_each_locale_writes_it(cents, locale, currency):
    amount = Decimal(cents) / 100
    text = format_currency(amount, currency, locale=locale.replace("-", "_"))
    assert parse("money", text, Format(locale)) == {"amount": amount, "currency": currency}


@seeded
@given(
    st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)),
    st.sampled_from(LOCALES),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_dates_as_each_locale_writes_them(date, locale, length):
    text = format_date(date, length, locale=locale.replace("-", "_"))
    assert parse("date", text, Format(locale)) == date.isoformat()


@seeded
@given(st.integers(1, 10**12))
def test_japanese_amounts_in_groups_of_four(yen):
    groups = zip((yen // 10**8, yen // 10**4 % 10**4, yen % 10**4), ("億", "万", ""), strict=True)
    text = "".join(f"{number:,}{word}" for number, word in groups if number) + "円"
    assert parse("money", text, Format("ja"))["amount"] == yen


@seeded
@given(st.integers(1, 10**30))
def test_tokens_keep_every_decimal_through_json(wei):
    text = f"{wei // 10**18}.{wei % 10**18:018}"
    assert json.loads(json.dumps(parse("money", f"{text} ETH")))["amount"] == Decimal(text)


@settings(seeded, max_examples=1500)
@given(odd_texts, st.sampled_from(["en", "ja", "vi", "de", "fr", "", "x-none"]))
def test_any_text_gives_a_value_within_it_or_nothing(text, language):
    assert (count := months(text)) is None or count >= 0
    for type in get_args(FieldType):
        if found := find(type, text, infer_format(type, [text], language, text)):
            assert 0 <= found.start < found.end <= len(text)
            assert json.loads(json.dumps(found.value)) == found.value


@seeded
@given(odd_texts, st.sampled_from(["money", "area", "date", "integer", "duration"]))
def test_how_accents_are_encoded_does_not_matter(text, type):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert parse(type, composed, Format("vi")) == parse(type, decomposed, Format("vi"))


@pytest.mark.parametrize("piece", ["1", "1.", "1 ", " ", "a", "a.", "1-", "(", ",", "1万", "三"])
def test_a_value_is_found_before_a_long_run_of_anything(piece):
    text = "$5 | 7 m² | 2024-03-07 | " + piece * 5000
    assert [parse(type, text)["amount"] for type in ("money", "area")] == [5, 7]
    assert parse("date", text) == "2024-03-07"
