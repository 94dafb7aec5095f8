"""The size of the SQLite database after a default harvest of a book shop, by table, in bytes a page.

python -m benchmarks.speed.storage [--books 12000] [--project FOLDER] [OPTIONS OF HARVEST]
"""

import argparse
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import gleanery
from benchmarks.speed.harvest.books import book, book_page, book_shop_of
from benchmarks.speed.processes import GLEANERY, cost_of

_BY_TABLE = """SELECT tbl_name, sum(pgsize), sum(unused) FROM dbstat JOIN sqlite_schema USING (name)
GROUP BY tbl_name ORDER BY 2 DESC"""
_SMALLEST_LISTED = 30  # bytes a page


def report(database: Path) -> None:
    """A table's size includes its indexes."""
    with closing(sqlite3.connect(database)) as connection:
        [(pages,)] = connection.execute("SELECT count(*) FROM gleanery_pages")
        print(f"{'':24}{'bytes':>8}{'unused':>8}")
        for table, size, unused in connection.execute(_BY_TABLE):
            if size >= _SMALLEST_LISTED * pages:
                print(f"{table:24}{size / pages:8,.0f}{unused / pages:8,.0f}")
    size = database.stat().st_size
    print(f"{pages:,} pages in {size / 1e6:.1f} MB: {size / pages / 1000:.2f} kB a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--books", type=int, default=12_000)
    parser.add_argument("--project", type=Path, help="keep the project in this folder")
    options, of_harvest = parser.parse_known_args()
    with book_shop_of(options.books) as root, tempfile.TemporaryDirectory() as folder:
        project = options.project or Path(folder)
        command = (*GLEANERY, "harvest", root, "--schema", "product", "--project", project, "--delay", 0, *of_harvest)
        cost = cost_of(command)
        read = [record.data for record in gleanery.read_records(project)]
        found = {(data["title"], f"{data['price']['amount']:.2f}") for data in read if data["description"]}
        if missed := {(item.title, item.price) for item in map(book, range(options.books))} - found:
            sys.exit(f"{len(missed):,} books lack their title, price or description.")
        report(project / "gleanery.db")
    markup = sum(len(book_page(number).encode()) for number in range(200)) / 200
    print(f"A book's HTML has {markup / 1000:.1f} kB. {cost.cpu_seconds:.1f} CPU s, {cost.megabytes:.0f} MB of memory")


if __name__ == "__main__":
    main()
