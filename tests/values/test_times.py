"""Times of day, and dates that are counted from when a page was fetched."""

import os
import pickle
from datetime import UTC, datetime

import pytest

from gleanery.page import Page
from gleanery.page.archives.saved import read_pages
from gleanery.recipe.reading import read
from gleanery.schema import Field
from gleanery.values import Format, parse

NOW = datetime(2024, 3, 10, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("en", "Doors 6:30 pm", "18:30"),
        ("en", "12:15 a.m.", "00:15"),
        ("en", "11-1pm", "11:00"),
        ("en", "6:30-9pm", "18:30"),
        ("en", "2024-03-07T18:30:05+09:00", "18:30:05"),
        ("en", "noon", "12:00"),
        ("en", "25:30", None),
        ("en", "2h 30m", None),
        ("en", "1:30 hours", None),
        ("en", "3 amps", None),
        ("en", "07.03.2024", None),
        ("de", "18.30-20.00 Uhr", "18:30"),
        ("de", "12:30 am Bahnhof", "12:30"),
        ("fr", "18h30", "18:30"),
        ("ja", "午後6時半", "18:30"),
        ("ja", "25：30", "01:30"),
        ("ja", "3時間", None),
        ("vi", "7 giờ 30 phút tối", "19:30"),
    ],
)
def test_times(language, text, wanted):
    assert parse("time", text, Format(language)) == wanted


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("en", "3 days ago", "2024-03-07"),
        ("en", "Posted an hour ago", "2024-03-10"),
        ("en", "3mo ago", "2023-12"),
        ("en", "a year ago", "2023"),
        ("en", "in 3 days", "2024-03-13"),
        ("en", "Yesterday", "2024-03-09"),
        ("en", "December 15", "2023-12-15"),
        ("en", "7th June at 6:30pm", "2024-06-07T18:30"),
        ("en", "Tue Mar 7", "2023-03-07"),
        ("en", "Sun, March 7", None),
        ("en", "30+ days ago", None),
        ("en", "1 year 2 months ago", None),
        ("en", "Today only", None),
        ("en", "Feb 29, 2023", None),
        ("en", "3 days ago (1 May 2020)", "2020-05-01"),
        ("de", "vor einem Monat", "2024-02"),
        ("fr", "il y a 3 jours", "2024-03-07"),
        ("ja", "3日前", "2024-03-07"),
        ("ja", "7/14(日)", "2024-07-14"),
        ("vi", "3 ngày trước", "2024-03-07"),
        ("th", "9 มี.ค. 2567", "2024-03-09"),
        ("th", "9 มีนาคม พ.ศ. 2567", "2024-03-09"),
    ],
)
def test_dates_are_counted_from_the_fetch(language, text, wanted):
    assert parse("date", text, Format(language, now=NOW)) == wanted


@pytest.mark.parametrize(("text", "wanted"), [("築15年", 2009), ("築15年 (2008年9月)", 2008), ("3日前", None)])
def test_an_age_gives_a_year(text, wanted):
    assert parse("year", text, Format("ja", now=NOW)) == wanted


@pytest.mark.parametrize(
    ("name", "wanted"), [("date", "2024-06-07"), ("datePosted", "2023-06-07"), ("birth_date", None)]
)
def test_a_fields_name_says_which_year_is_meant(name, wanted):
    assert read(Field(name=name, type="date"), "June 7", Format(), Page(b"", fetched_at=NOW)) == wanted


def test_a_counted_date_is_still_one_after_a_trip_to_another_process():
    date = pickle.loads(pickle.dumps(parse("date", "2 weeks ago", Format(now=NOW))))
    assert (date, date.allows("2024-02-20"), date.allows("2024-02-10")) == ("2024-02-25", True, False)


def test_a_saved_page_was_fetched_when_its_file_was_written(tmp_path):
    (path := tmp_path / "1.html").write_text("<p>3 days ago</p>")
    os.utime(path, (NOW.timestamp(), NOW.timestamp()))
    assert [page.fetched_at for page in read_pages([path])] == [NOW]
