"""The currency of a column whose amounts have no sign, or one such as `$` that several currencies share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from gleanery.learn.columns import Cell, CellSource
from gleanery.learn.features.sample import Sample, find_value
from gleanery.learn.rank.candidate import Candidate
from gleanery.page.urls import host_of
from gleanery.schema import Field
from gleanery.values import locales

_CODE = re.compile("[A-Z]{3}")
_COUNTRY_DOMAIN = re.compile(r"(?:\.com\.co|\.(?!co)[a-z]{2})(?=(?::\d+)?$)")  # `.co` is sold to any company
_LONGEST_AMOUNT = 30


def currency_of(sample: Sample, field: Field, candidate: Candidate) -> str | None:
    """Return the first that the column's signs allow: the declared one, that of the site's country, the usual one."""
    format, at = sample.format_of(field, candidate.column), next(iter(candidate.found))

    def is_allowed(currency: str) -> bool:
        assumed = format._replace(currency=currency)
        amounts = (sample.read(field, candidate.column.cells[page][0].text, assumed, page) for page in candidate.found)
        return all(amount.get("currency") == currency for amount in amounts if isinstance(amount, dict))

    # If the label names the currency of bare numbers, it would allow any.
    first = find_value("money", candidate.column.cells[at][0].text, sample.plain_format)
    if format.currency and not (first and first.marked):
        return format.currency
    country = _of_country(sample.outlines[at].page.url or "") if format.currency else None
    if stated := next(filter(is_allowed, filter(None, (_declared(sample, at), country))), None):
        return stated
    lacks_one = any(isinstance(one, dict) and not one.get("currency") for one, *_ in candidate.found.values())
    return format.currency or (_usual(sample, at) if lacks_one else None)


def _declared(sample: Sample, at: int) -> str | None:
    """Return the currency that the page's embedded data or metadata names."""
    page = sample.outlines[at].page
    metas = page.document.select('[itemprop="priceCurrency"][content], meta[property$="price:currency"][content]')
    named = [cell.text for cell in _cells_on(sample, at) if "currency" in cell.names.lower()]
    return _commonest(filter(_CODE.fullmatch, [*named, *(meta.attr("content") or "" for meta in metas)]))


def _of_country(url: str) -> str | None:
    domain = _COUNTRY_DOMAIN.search(host_of(url)) if url else None
    return locales.local_currency(f"en-{domain[0][-2:].upper()}") if domain else None


def _usual(sample: Sample, at: int) -> str | None:
    """Return the currency of most amounts on the page."""
    cells = _cells_on(sample, at)
    texts = (cell.text for cell in cells if cell.source == CellSource.NODE and len(cell.text) < _LONGEST_AMOUNT)
    amounts = (money.value for text in texts if (money := find_value("money", text, sample.plain_format)))
    return _commonest(str(each["currency"]) for each in amounts if isinstance(each, dict) and each.get("currency"))


def _cells_on(sample: Sample, at: int) -> Iterator[Cell]:
    return (column.cells[at][0] for column in sample.columns if at in column.cells)


def _commonest(currencies: Iterable[str]) -> str | None:
    return next((currency for currency, _ in Counter(currencies).most_common(1)), None)
