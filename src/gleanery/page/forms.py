"""Finds a page's form by the names of its fields, and works out what a browser would send."""

from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from gleanery.page.decoding import encode
from gleanery.page.page import Page
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.page.urls import web_url

_FIELDS = "input, select, textarea, button"
_SUBMITTERS = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]"


class Submission(NamedTuple):
    """`url` is None if the form's action is no web address. A GET has its values in `url`, and a POST in `pairs`."""

    url: str | None
    method: str
    pairs: list[tuple[bytes, bytes]]
    is_multipart: bool


def field_names(node: Element | Page) -> list[str]:
    """List the fields that a person can fill in, each by its name or else its id."""
    fields = (node.document if isinstance(node, Page) else node).select(f":is({_FIELDS}):not([type=hidden])")
    fields = [field for field in fields if not field.matches(_SUBMITTERS)]
    return list(dict.fromkeys(filter(None, (field.attr("name") or field.attr("id") for field in fields))))


def has_fields(node: Element | Page, names: Collection[str]) -> bool:
    fields = (node.document if isinstance(node, Page) else node).select(_FIELDS)
    return set(names) <= {name for field in fields for name in (field.attr("name"), field.attr("id"))}


def form_with(page: Page, names: Collection[str]) -> Element | None:
    """Return the form that has all these fields, and the fewest others: a sign-up form has a login form's too."""
    forms = [form for form in page.document.select("form") if has_fields(form, names)]
    return min(forms, key=lambda form: len(field_names(form)), default=None)


def is_scripted(form: Element, page: Page) -> bool:
    """Whether a script seems to send the form, in place of the browser."""
    if form.matches("[onsubmit], [action^='javascript:']") or form.select_one("[onclick]:is(button, [type=button])"):
        return True
    has_target = form.attr("action") not in (None, "", "#") or form.attr("method")
    return not has_target and page.document.select_one("script:not([type*=json])") is not None


def submission_of(form: Element, page: Page, values: Mapping[str, str]) -> Submission:
    """Fill in the values, keep the other fields as the page has them, and press the form's button."""
    fields = form.select(_FIELDS)
    named = {key: next(field for field in fields if key in (field.attr("name"), field.attr("id"))) for key in values}
    given = {field.attr("name") or key: _value_for(field, values[key]) for key, field in named.items()}
    pairs = [*(pair for pair in form.form_data() if pair[0] not in given), *given.items()]
    button = _button_for(form, list(named.values()))
    if button and (name := button.attr("name")) and name not in given:
        is_image = button.attr("type") == "image"
        pairs += [(f"{name}.x", "0"), (f"{name}.y", "0")] if is_image else [(name, button.attr("value") or "")]

    def setting(name: str) -> str:
        return (button and button.attr(f"form{name}")) or form.attr(name) or ""

    is_utf_8 = page.encoding.startswith("UTF") or "utf-8" in (form.attr("accept-charset") or "").lower()
    encoding = "UTF-8" if is_utf_8 else page.encoding
    encoded = [(encode(name, encoding), encode(value, encoding)) for name, value in pairs]
    url = web_url(setting("action"), page.base_url) if setting("action") else web_url(page.url or "")
    if setting("method").lower() == "post":
        return Submission(url, "POST", encoded, setting("enctype").lower() == "multipart/form-data")
    return Submission(url and f"{url.partition('?')[0]}?{urlencode(encoded)}", "GET", [], False)


def _value_for(field: Element, value: str) -> str:
    """A choice in a menu may be given by the text that it shows."""
    options = {squeeze(option.text).casefold(): str(option.field_value) for option in field.select("option")}
    return value if value in options.values() else options.get(value.casefold(), value)


def _button_for(form: Element, filled: list[Element]) -> Element | None:
    """The one that was named, or the first after the filled fields: in ASP.NET one form holds the whole page."""
    if named := [field for field in filled if field.matches(_SUBMITTERS)]:
        return named[0]
    fields = form.select(_FIELDS)
    last = max(map(fields.index, filled), default=0)
    return next((field for field in fields[last:] + fields if field.matches(_SUBMITTERS)), None)
