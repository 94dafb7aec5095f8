"""The secrets that settings refer to. No message here quotes one."""

import base64
import os
import re
import time
from collections.abc import Iterable
from http.cookies import CookieError, Morsel
from pathlib import Path

from aiohttp import CookieJar
from yarl import URL

from gleanery.crawl.settings import SECRET_REFERENCE, CrawlSettings
from gleanery.errors import InputError
from gleanery.files.text import read_text

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def revealed(text: str) -> str:
    """The text with each `${NAME}` and `${file:PATH}` filled in."""
    return SECRET_REFERENCE.sub(_secret, text)


def _secret(reference: re.Match[str]) -> str:
    path, variable = reference.groups()
    if path:
        return read_text(Path(path).expanduser()).strip()
    if variable not in os.environ:
        raise InputError(f"The settings refer to the environment variable {variable}, which is not set.")
    return os.environ[variable].strip()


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


def load_cookies(path: Path, hostnames: Iterable[str], jar: CookieJar) -> None:
    """Take this site's cookies from a cookies.txt file. A browser exports those of all its sites together."""
    dotted = [f".{hostname}" for hostname in hostnames]
    for number, line in enumerate(read_text(path.expanduser()).splitlines(), 1):
        line = line.removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        cookie: Morsel[str] = Morsel()
        try:
            domain, subdomains, cookie_path, secure, expires, name, value = [*line.split("\t"), ""][:7]
            domain = domain.lstrip(".").lower()
            if 0 < float(expires or 0) < time.time() or not any(host.endswith(f".{domain}") for host in dotted):
                continue
            # Cookie names in the wild, such as `user[id]`, are looser than Morsel.set allows.
            cookie.__setstate__({"key": name, "value": value, "coded_value": value})  # type: ignore[attr-defined]
            cookie.update({"path": cookie_path, "domain": domain if subdomains.upper() == "TRUE" else ""})
            cookie["secure"] = secure.upper() == "TRUE"
            jar.update_cookies({name: cookie}, URL.build(scheme="https", host=domain))
        except (ValueError, CookieError):
            raise InputError(
                f"{path}:{number}: not a line of a cookies.txt file, which has seven fields with tabs between them."
            ) from None
