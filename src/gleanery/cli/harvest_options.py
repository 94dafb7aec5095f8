"""From the options of `harvest` to addresses and settings."""

from pathlib import Path

from pydantic import ValidationError

from gleanery.cli.log import tell
from gleanery.crawl import Limits
from gleanery.errors import InputError, likely_fix
from gleanery.project.settings import Settings
from gleanery.project.site_list import read_site_list

_REPEATED = {"headers": "header", "limits": "limit", "allow_hosts": "allow_host", "login_fields": "login_field"}


def roots_from(urls: list[str] | None, site_list: Path | None) -> list[str]:
    return [*(urls or ()), *(read_site_list(site_list, tell) if site_list else ())]


def settings_from(**options: object) -> Settings:
    """Make settings of the options.

    Only the options that were given count as set. No message quotes a value, since it may be a secret.
    """
    try:
        return Settings.model_validate({name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        mistake = error.errors()[0]
    name, *parts = map(str, mistake["loc"])
    option = " ".join([f"--{_REPEATED.get(name, name).replace('_', '-')}", *parts])
    if mistake["type"] == "extra_forbidden":
        raise InputError(f"{option}: there is no such limit. {likely_fix(parts[0], Limits.model_fields)}")
    if mistake["type"] == "string_pattern_mismatch":
        raise InputError(f"{option}: use only plain ASCII characters, on one line.")
    raise InputError(f"{option}: {mistake['msg'].removeprefix('Value error, ').replace('Input should', 'it must')}.")


def form_values(given: list[str] | None) -> dict[str, list[str]] | None:
    values: dict[str, list[str]] = {}
    for text in given or ():
        for name, value in (named_values([text], "=", "--form") or {}).items():
            values.setdefault(name, []).append(value)
    return values or None


def named_values(given: list[str] | None, separator: str, option: str) -> dict[str, str] | None:
    pairs = [text.partition(separator) for text in given or ()]
    if not all(found for _, found, _ in pairs):
        raise InputError(f'{option} needs a name and a value, with "{separator}" between them.')
    return {name.strip(): value.strip() for name, _, value in pairs} or None
