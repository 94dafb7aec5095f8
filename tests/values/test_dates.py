import pytest

from gleanery.values import Format, find, parse


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("de", "2024-03-07", "2024-03-07"),
        ("de", "frei ab 1.4.24", "2024-04-01"),
        ("de", "Donnerstag, 7. März 2024 um 14:05 Uhr", "2024-03-07T14:05"),
        ("de", "Jänner 2025", "2025-01"),
        ("de", "03/2024", "2024-03"),
        ("en-GB", "04/05/2024", "2024-05-04"),
        ("en", "04/05/2024", "2024-04-05"),
        ("en", "25/12/2024", "2024-12-25"),
        ("en", "Posted on Sept. 3rd, 2021 by the editors", "2021-09-03"),
        ("en", "the 3rd of May, 1998", "1998-05-03"),
        ("en", "07-Mar-24", "2024-03-07"),
        ("en", "Nov 2010", "2010-11"),
        ("en", "Pub. 1987", "1987"),
        ("en", "March 7, 2024 at 12:30 AM", "2024-03-07T00:30"),
        ("en", "March 7-9, 2024", "2024-03-07"),
        ("en", "2024-03-07T10:00:00.123+09:00", "2024-03-07T10:00:00+09:00"),
        ("en", "Thu, 07 Mar 2024 10:00:00 GMT", "2024-03-07T10:00:00Z"),
        ("en", "2024-03-07 10:00-12:00", "2024-03-07T10:00"),
        ("en", "20240307", "2024-03-07"),
        ("en", "31/02/2024", None),
        ("en", "February 30, 2024", None),
        ("en", "192.168.1.10", None),
        ("en", "$1999", None),
        ("ja", "平成17年3月", "2005-03"),
        ("ja", "令和元年５月１日", "2019-05-01"),
        ("ja", "2005年（平成17年）3月", "2005-03"),
        ("ja", "2024年3月7日(木) 18:30", "2024-03-07T18:30"),
        ("ja", "2026年4月上旬予定", "2026-04"),
        ("ja", "H17.3", "2005-03"),
        ("ja", "24/03/07", "2024-03-07"),
        ("vi", "ngày 5 tháng 3 năm 2024", "2024-03-05"),
        ("vi", "Tháng Tám 18, 2016", "2016-08-18"),
        ("vi", "3 Tháng Mười Một, 2015", "2015-11-03"),
        ("vi", "ngày 2 tháng mười năm 2020", "2020-10-02"),
        ("vi", "Tháng 11/2023", "2023-11"),
        ("vi", "5 thg 3, 2024", "2024-03-05"),
        ("vi", "05/03/2024", "2024-03-05"),
        ("fr", "1er février 2020", "2020-02-01"),
        ("es", "7 de marzo de 2024", "2024-03-07"),
        ("ru", "7 марта 2024 г.", "2024-03-07"),
        ("hu", "2024. március 7.", "2024-03-07"),
        ("ko", "2024년 3월 7일", "2024-03-07"),
        ("zh", "2024年3月7日", "2024-03-07"),
    ],
)
def test_dates(language, text, wanted):
    assert parse("date", text, Format(language)) == wanted


def test_a_date_is_located_within_its_text():
    text = "Published March 7, 2024 in News"
    found = find("date", text)
    assert (text[found.start : found.end], found.marked) == ("March 7, 2024", True)


@pytest.mark.parametrize("text", ["2019", "1.2.10", "20240307", "2019.5"])
def test_numbers_that_might_be_dates_are_not_marked(text):
    assert not find("date", text).marked


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("ja", "昭和64年", 1989),
        ("ja", "平成元年築", 1989),
        ("ja", "平成十七年", 2005),
        ("ja", "S55年4月", 1980),
        ("ja", "R2", 2020),
        ("ja", "築15年（2009年3月）", 2009),
        ("ja", "200903", 2009),
        ("ja", "新築", None),
        ("vi", "Quý 4/2026", 2026),
        ("de", "1965, saniert 2010", 1965),
        ("de", "1970er Jahre", 1970),
        ("de", "1850 €", None),
        ("en", "2001: A Long Trip (1968)", 1968),
        ("en", "1900 sq ft, built in 1975", 1975),
        ("en", "c1890", 1890),
        ("en", "2011 Roadster", 2011),
        ("en", "12019", None),
    ],
)
def test_years(language, text, wanted):
    assert parse("year", text, Format(language)) == wanted
