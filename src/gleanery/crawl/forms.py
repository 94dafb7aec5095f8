"""Sends the forms that the user has named: the login, and searches."""

from collections.abc import Mapping
from secrets import token_hex
from urllib.parse import urlencode

from gleanery.crawl.http.transport import Request
from gleanery.crawl.results import FetchError, Reason
from gleanery.page import Page
from gleanery.page.decoding import may_be_page
from gleanery.page.forms import Submission, field_names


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


def no_such_form(page: Page, values: Mapping[str, str]) -> FetchError:
    has = f"its fields are {', '.join(names[:20])}" if (names := field_names(page)) else "it has no fields"
    return FetchError(Reason.FORM, f"it has no form with {' and '.join(values)}; {has}")


def _quoted(name: bytes) -> bytes:
    return name.replace(b'"', b"%22").replace(b"\r", b"%0D").replace(b"\n", b"%0A")
