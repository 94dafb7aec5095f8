from decimal import Decimal

import pytest

from gleanery.values import Format, find, parse


@pytest.mark.parametrize(
    ("language", "text", "low", "high"),
    [
        ("ja", "２５．５㎡", "25.5", None),
        ("ja", "30坪", "99.17", None),
        ("ja", "20.5m²～31m²", "20.5", "31"),
        ("ja", "66.125m2", "66.125", None),
        ("ja", "1,204.5平米", "1204.5", None),
        ("ja", "2LDK/54.2m2", "54.2", None),
        ("ja", "洋室6帖", "9.72", None),
        ("ja", "70m2（21.17坪）～80m2（24.2坪）", "70", "80"),
        ("vi", "5x20m", "100", None),
        ("vi", "4,5 x 20 = 90m2", "90", None),
        ("vi", "5m x 18m", "90", None),
        ("vi", "3,000 m2", "3000", None),
        ("vi", "45m", "45", None),
        ("vi", "52m2 x 5 tầng", "52", None),
        ("vi", "1,5ha", "15000", None),
        ("de", "ca. 1.250 qm", "1250", None),
        ("de", "3 Zi. | 78,5 m 2", "78.5", None),
        ("de", "Wohnfläche (m²): 64", "64", None),
        ("de", "von 40 m² bis 95 m²", "40", "95"),
        ("en", "1,000 sq ft", "92.9", None),
        ("en", "3 bd 2 ba 1,000 sqft", "92.9", None),
        ("en", "500 - 1,000 Sq. Ft.", "46.45", "92.9"),
        ("en", "1,000-square-foot lot", "92.9", None),
        ("en", "1.125 acres", "4552.71", None),
        ("en", "1/2 acre", "2023.43", None),
        ("en", "2.5k sq ft", "232.26", None),
        ("ru", "54,3 м²", "54.3", None),
    ],
)
def test_areas_are_square_metres(language, text, low, high):
    wanted = {"amount": Decimal(low), "unit": "m2"} | ({"max": Decimal(high)} if high else {})
    assert parse("area", text, Format(language)) == wanted


def test_a_bare_area_takes_the_fields_unit_and_is_not_marked():
    found = find("area", "1,000", Format(unit="sqft"))
    assert (found.value["amount"], found.marked) == (Decimal("92.9"), False)


@pytest.mark.parametrize("text", ["$1,200", "8万円", "12 €/m²", "3 beds", "10 x 12 ft", "-"])
def test_what_is_no_area(text):
    assert parse("area", text) is None


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("ja", "3階/10階建", 3),
        ("ja", "地下1階", -1),
        ("ja", "地下1階 地上10階", 10),
        ("ja", "B2F", -2),
        ("ja", "RC造12階建", 12),
        ("ja", "三階建", 3),
        ("ja", "二十四戸", 24),
        ("ja", "1K", 1),
        ("ja", "1,204戸", 1204),
        ("vi", "tầng trệt", 0),
        ("vi", "Tầng 12", 12),
        ("vi", "hai phòng ngủ", 2),
        ("vi", "2PN2WC", 2),
        ("vi", "1.200 căn", 1200),
        ("de", "2. OG", 2),
        ("de", "EG", 0),
        ("de", "Erdgeschoss von 4", 0),
        ("de", "1. UG", -1),
        ("de", "3,0 Zimmer", 3),
        ("de", "Dreizimmerwohnung", 3),
        ("de", "2,5 Zimmer", None),
        ("en", "Ground floor", 0),
        ("en", "21st floor", 21),
        ("en", "Serves four", 4),
        ("en", "twenty-four units", 24),
        ("en", "Two-bedroom flat, 70 sqm", 2),
        ("en", "In stock (22 available)", 22),
        ("en", "1.2K reviews", 1200),
        ("en", "4-6 servings", 4),
        ("en", "-3", -3),
        ("en", "#4821", 4821),
        ("en", "None", 0),
        ("en", "The one that got away", None),
    ],
)
def test_counts_and_floors(language, text, wanted):
    got = parse("integer", text, Format(language))
    assert (got, type(got)) == (wanted, type(wanted))


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("de", "2,5 Zimmer", "2.5"),
        ("de", "3½ Zimmer", "3.5"),
        ("de", "1.250", "1250"),
        ("en", "1.250", "1.25"),
        ("en", "2 1/2 baths", "2.5"),
        ("en", "½", "0.5"),
        ("en", "8.4/10", "8.4"),
        ("en", "−33.8688", "-33.8688"),
        ("fr", "12 345,6", "12345.6"),
    ],
)
def test_numbers(language, text, wanted):
    assert parse("number", text, Format(language)) == Decimal(wanted)


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("en", "1 hr 20 mins", "PT1H20M"),
        ("en", "80 minutes", "PT1H20M"),
        ("en", "1 hour and 5 minutes", "PT1H5M"),
        ("en", "PT1H", "PT1H"),
        ("en", "P0Y0M0DT0H90M0.000S", "PT1H30M"),
        ("en", "2h 22m", "PT2H22M"),
        ("en", "1h30m", "PT1H30M"),
        ("en", "1½ hours", "PT1H30M"),
        ("en", "1 1/4 hours", "PT1H15M"),
        ("en", "half an hour", "PT30M"),
        ("en", "Ready in 20-25 min", "PT25M"),
        ("en", "45 min - 1 hr", "PT1H"),
        ("en", "1:45:30", "PT1H45M30S"),
        ("en", "2 days 3 hrs", "P2DT3H"),
        ("en", "18 months", "P1Y6M"),
        ("en", "the 1990s", None),
        ("en", "$5m", None),
        ("en", "3D", None),
        ("en", "10:30 am", None),
        ("en", "45", None),
        ("ja", "1時間20分", "PT1H20M"),
        ("ja", "約1時間半", "PT1H30M"),
        ("ja", "2年間", "P2Y"),
        ("ja", "2020年3月5日", None),
        ("ja", "4人分", None),
        ("vi", "1 giờ 15 phút", "PT1H15M"),
        ("vi", "2 tiếng rưỡi", "PT2H30M"),
        ("de", "1 Std. 15 Min.", "PT1H15M"),
        ("de", "1,5 Stunden", "PT1H30M"),
        ("de", "1:30 Std.", "PT1H30M"),
        ("fr", "1 h 30", "PT1H30M"),
        ("es", "1 hora y 10 minutos", "PT1H10M"),
        ("nl", "1 uur 10 minuten", "PT1H10M"),
        ("sv", "1 tim 10 min", "PT1H10M"),
        ("pl", "2 godz. 5 min", "PT2H5M"),
        ("ru", "1 ч 20 мин", "PT1H20M"),
    ],
)
def test_durations(language, text, wanted):
    assert parse("duration", text, Format(language)) == wanted
