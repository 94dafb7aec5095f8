"""The secrets that settings refer to. No message here quotes one."""

import base64
import os
import re
from pathlib import Path
from urllib.parse import quote

from gleanery.crawl.settings import SECRET_REFERENCE, CrawlSettings
from gleanery.errors import InputError
from gleanery.files.text import read_text
from gleanery.logs import hide

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def revealed(text: str) -> str:
    """The text with each `${NAME}` and `${file:PATH}` filled in."""
    return SECRET_REFERENCE.sub(_secret, text)


def revealed_in_url(url: str) -> str:
    """Fill in the secrets of a URL. Those before its `@` are escaped, since a password may hold any character."""
    login, at, rest = url.rpartition("@")
    return SECRET_REFERENCE.sub(lambda reference: quote(_secret(reference), safe=":"), login) + at + revealed(rest)


def _secret(reference: re.Match[str]) -> str:
    path, variable = reference.groups()
    if not path and variable not in os.environ:
        raise InputError(f"The settings refer to the environment variable {variable}, which is not set.")
    secret = (read_text(Path(path).expanduser()) if path else os.environ[variable]).strip()
    hide(secret)
    return secret


def own_headers(settings: CrawlSettings) -> dict[str, str]:
    """The headers that only the site itself may get."""
    headers = {name.title(): revealed(value) for name, value in settings.headers.items()}
    for name, value in headers.items():
        if _CONTROL_CHARACTER.search(value):
            raise InputError(f"The value of the header {name} has a line break or another control character.")
    if settings.basic_auth is not None:
        if ":" not in (login := revealed(settings.basic_auth)):
            raise InputError("basic_auth must come to a user name and a password with a colon between them.")
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    return headers
