from datetime import UTC, datetime

import pytest

from gleanery.values import Format, infer_format, parse
from gleanery.values.dates import Counted, names_an_end


def both_ends(language, text):
    format = Format(language, now=datetime(2026, 7, 1, tzinfo=UTC))
    return parse("date", text, format), parse("date", text, format._replace(wants_end=True))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "24–26 July 2026"),
        ("en", "Dates: 24 - 26 July 2026"),
        ("en", "July 24-26, 2026"),
        ("en", "July 24 to 26 2026"),
        ("en", "Fri 24 - Sun 26 July 2026"),
        ("en", "24 July 2026 to Sunday, 26 July 2026"),
        ("en", "2026-07-24 - 2026-07-26"),
        ("en", "24-26 July"),
        ("en", "July 24-26"),
        ("de", "24.–26.07.2026"),
        ("de", "24.07.–26.07.2026"),
        ("de", "vom 24. bis 26. Juli 2026"),
        ("es", "del 24 al 26 de julio de 2026"),
        ("pt", "de 24 a 26 de julho de 2026"),
        ("fr", "du 24 au 26 juillet 2026"),
        ("ja", "2026年7月24日(金)〜26日(日)"),
        ("ja", "2026年7月24日～7月26日"),
        ("vi", "từ 24 đến 26/07/2026"),
    ],
)
def test_a_range_gives_its_first_day_or_its_last(language, text):
    assert both_ends(language, text) == ("2026-07-24", "2026-07-26")


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "30 Dec - 2 Jan 2027"), ("en", "Dec 30 – Jan 2, 2027"), ("ja", "2026年12月30日～1月2日")],
)
def test_a_range_may_pass_new_year(language, text):
    assert both_ends(language, text) == ("2026-12-30", "2027-01-02")


@pytest.mark.parametrize(
    "text",
    [
        "Part 2 - 14 March 2020",
        "#12 - 14 March 2020",
        "10:00 - 14 March 2020",
        "20 - 14 March 2020",
        "14 March 2020 - 25 comments",
        "14 March 2020 - updated 19 March 2020",
    ],
)
def test_a_number_beside_a_date_is_no_range(text):
    assert both_ends("en", text) == ("2020-03-14", "2020-03-14")


def test_the_year_of_a_range_that_states_none_stays_unsure():
    assert all(isinstance(end, Counted) for end in both_ends("en", "24-26 July"))


def test_a_fields_name_says_which_end_it_wants():
    names = ["end_date", "endDate", "valid_until", "date_to", "終了日", "date", "start_date", "weekend", "sent"]
    assert [name for name in names if names_an_end(name)] == names[:5]


@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["10/04/2019", "11/04/2019", "12/04/2019"], "2019-04-10"),
        (["10/01/2019", "11/01/2019", "12/01/2019"], "2019-10-01"),
        (["02/04/2019", "07/04/2019", "12/04/2019"], "2019-02-04"),
    ],
)
def test_days_in_a_row_settle_the_order_of_day_and_month(texts, first):
    assert parse("date", texts[0], infer_format("date", texts, "en")) == first
