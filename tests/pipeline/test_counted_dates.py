"""Dates such as "3 days ago", through a harvest, a revisit and a new reading of the stored pages."""

from datetime import UTC, date, datetime

from sqlalchemy import update

from gleanery import reextract
from gleanery.project.project import open_project
from gleanery.store.pages import pages
from tests.support.shop import harvested, lamp, lamp_page, records_in

SCHEMA = "name: lamp\nper_page: one\nfields:\n  title: text\n  price: money\n  posted: date\n"


def post(shop, age):
    for number in range(24):
        row = f"<tr><th>Posted<td>{age(number)}</table>"
        shop.pages[f"/lamp/{number}"] = lamp_page(lamp(number)).replace("</table>", row)


def test_a_counted_date_goes_by_the_fetch_and_then_stays(shop, project, tmp_path):
    (schema := tmp_path / "lamp.yaml").write_text(SCHEMA)
    post(shop, lambda number: f"{7 + number % 5} days ago")
    harvested(project, shop.url(), schema)
    first = {record.url: record.data["posted"] for record in records_in(project)}
    assert {(datetime.now(UTC).date() - date.fromisoformat(each)).days for each in first.values()} <= {*range(7, 13)}
    post(shop, lambda number: "1 week ago")
    assert harvested(project).changes == {}
    assert {record.url: record.data["posted"] for record in records_in(project)} == first

    with open_project(project) as opened, opened.database.transaction() as connection:
        connection.execute(update(pages).values(fetched_at=datetime(2020, 1, 8, 12, tzinfo=UTC)))
    reextract(project)
    assert {record.data["posted"] for record in records_in(project)} == {"2020-01-01"}
