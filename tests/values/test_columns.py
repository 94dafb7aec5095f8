from decimal import Decimal

import pytest

from gleanery.values import json
from gleanery.values.columns import parse_column


def amounts(*args):
    return [str(value["amount"]) for value in parse_column(*args)]


def test_the_column_settles_its_separators():
    assert amounts("money", ["1.459 €"], "de") == ["1459"]
    assert amounts("money", ["1.459 €", "1.50 €"], "de") == ["1.459", "1.5"]
    assert parse_column("number", ["1.250", "3,5"], "en") == [1250, Decimal("3.5")]


def test_a_column_may_use_the_point_for_both():
    assert amounts("money", ["1.400 €", "832.07 €", "950 €"], "de") == ["1400", "832.07", "950"]


def test_one_odd_text_does_not_turn_thousands_into_decimals():
    assert amounts("area", ["2,400 m2", "1,100 m2", "28,8 m2", "1.5 ha"], "en")[:2] == ["2400", "1100"]
    assert amounts("area", ["2.400 m2", "17.5 m2"], "de") == ["2400", "17.5"]


def test_the_column_settles_the_order_of_day_and_month():
    assert parse_column("date", ["04/05/2024"], "en") == ["2024-04-05"]
    assert parse_column("date", ["04/05/2024", "25/05/2024"], "en") == ["2024-05-04", "2024-05-25"]
    assert parse_column("date", ["04/05/2024", "05/25/2024"], "de") == ["2024-04-05", "2024-05-25"]


def test_the_label_gives_the_unit_of_bare_numbers():
    assert amounts("area", ["1000", "50 m²"], "en", "Area (sq ft)") == ["92.9", "50"]
    assert amounts("money", ["2,980", "500円"], "ja", "価格(万円)") == ["29800000", "500"]
    assert parse_column("money", ["12"], "en", "Price in CAD") == [{"amount": 12, "currency": "CAD"}]
    assert parse_column("duration", ["90"], "en", "Runtime (min)") == ["PT1H30M"]
    assert parse_column("duration", ["90"], "ja", "調理時間(分)") == ["PT1H30M"]


def test_a_currency_stated_once_serves_the_column():
    assert [money["currency"] for money in parse_column("money", ["$5", "$7 CAD", "9"])] == ["CAD"] * 3


def test_json_keeps_decimals_exact():
    value = {"b": [Decimal("0.000000000000000001"), 7, None, True], "a": 'é"'}
    text = json.dumps(value, sort_keys=True)
    assert text == '{"a": "é\\"", "b": [0.000000000000000001, 7, null, true]}'
    assert json.loads(text) == value


def test_the_command_answers_each_line(gleanery):
    done = gleanery("parse", "money", "--language", "ja", stdin="\ufeff7.5万円\r\n\r\n未定\u2028です\r\n1ETH")
    assert done.stdout.splitlines() == [
        '{"amount": 75000, "currency": "JPY"}',
        "null",
        "null",
        '{"amount": 1, "currency": "ETH"}',
    ]


@pytest.mark.parametrize(("args", "cause"), [(["mony"], '"mony"'), (["money", "--language", "elvish"], '"elvish"')])
def test_the_command_refuses_a_wrong_call(gleanery, args, cause):
    done = gleanery("parse", *args, stdin="5\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
