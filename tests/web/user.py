"""What a user does on any screen."""

import csv


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def column(page, name):
    """The cells of the records' table that stand under this heading."""
    heading = page.get_by_role("columnheader", name=name, exact=True)
    return page.locator(f".grid > tbody > tr > td:nth-child({heading.evaluate('cell => cell.cellIndex') + 1})")


def export_as_csv(page):
    """In the open dialog. Gives the file's name and its rows."""
    page.get_by_label("CSV").check()
    with page.expect_download() as download:
        press(page, "Download")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return download.value.suggested_filename, list(csv.DictReader(file))
