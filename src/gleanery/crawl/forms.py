"""Sends the forms that the user has named: the login, and searches."""

import html
from collections.abc import Mapping
from dataclasses import replace
from secrets import token_hex
from urllib.parse import parse_qsl, urlencode, urlsplit

from gleanery.crawl.addresses import Address, parse_address
from gleanery.crawl.http.transport import Request
from gleanery.crawl.results import Fetched, FetchError, Reason
from gleanery.page import Page
from gleanery.page.decoding import may_be_page
from gleanery.page.forms import Submission, field_names
from gleanery.page.page import NEXT_MARK
from gleanery.page.paging import next_page


def request_for(submission: Submission, page_url: str, largest: int) -> Request:
    if submission.url is None:
        raise FetchError(Reason.FORM, "its form is not sent to a web address")
    headers = {"Referer": page_url}  # checks against forged requests ask for these two
    if submission.method == "GET":
        return Request(submission.url, largest, headers, may_be_page)
    headers["Origin"] = "/".join(page_url.split("/", 3)[:3])
    if submission.is_multipart:
        boundary = token_hex(16).encode()
        part = b'--%s\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        parts = [part % (boundary, _quoted(name), value) for name, value in submission.pairs]
        data = b"".join([*parts, b"--%s--\r\n" % boundary])
        headers["Content-Type"] = f"multipart/form-data; boundary={boundary.decode()}"
    else:
        data = urlencode(submission.pairs).encode()
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    return Request(submission.url, largest, headers, may_be_page, method="POST", data=data)


def with_own_next_page(results: Fetched, search: Address) -> Fetched:
    """Give the results' next page an address that names the search, if its link doesn't."""
    if results.page.is_json or not (following := next_page(results.page)) or parse_address(following).search:
        return results
    if {value for _, value in search.search} <= {value for _, value in parse_qsl(urlsplit(following).query, True)}:
        return results
    url = html.escape(str(Address(following, search.search, follows_search=True)))
    return replace(results, body=results.body + f'<link id="{NEXT_MARK}" rel="next" href="{url}">'.encode())


def no_such_form(page: Page, values: Mapping[str, str]) -> FetchError:
    has = f"its fields are {', '.join(names[:20])}" if (names := field_names(page)) else "it has no fields"
    return FetchError(Reason.FORM, f"it has no form with {' and '.join(values)}; {has}")


def _quoted(name: bytes) -> bytes:
    return name.replace(b'"', b"%22").replace(b"\r", b"%0D").replace(b"\n", b"%0A")
