"""gleanery.yaml: a project's sites, their schemas and their settings."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from gleanery.crawl import Limits, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import InputError, as_known
from gleanery.files.text import read_text, write_text
from gleanery.files.yaml import Entry, parse_yaml, to_yaml
from gleanery.files.yaml.comments import comments_in, with_comments
from gleanery.page.urls import origin_of, url_key
from gleanery.project.settings import Settings
from gleanery.schema import builtin_names

FORMAT = 1

_NEW = f"""\
# A Gleanery project. `harvest` adds its sites and options here, and you may edit all of it.
# What stands under `settings:` holds for every site; a site may set the same keys for itself.
format: {FORMAT}
"""
_FILE_NAME = re.compile(r"\w[\w.-]{0,100}")


@dataclass(frozen=True)
class SiteEntry:
    """The name is that of the site's recipe file, and stands in each of its records' rows."""

    name: str
    url: str
    schema: str | None
    settings: Settings


class ProjectFile:
    """In the file a path is relative to the project's folder. The entries that it hands out have full paths."""

    def __init__(self, path: Path) -> None:
        self._path, self._folder = path, path.parent.resolve()
        self._text = read_text(path) if path.exists() else _NEW
        self.database, self._general, sites = _parsed(self._text, str(path))
        self._sites = dict(sites)
        self._saved = self._data() if path.exists() else None

    def sites(self) -> list[SiteEntry]:
        return [self._in_full(entry) for entry in self._sites.values()]

    def enrol(self, urls: Sequence[str], schema: str | Path | None, given: Settings) -> list[SiteEntry]:
        """Give these sites, or else all, the schema and the settings. A site that is new is added."""
        if not urls and not self._sites:
            raise InputError(f"{self._path} names no site. Give one: gleanery harvest URL")
        given = given.model_copy(update={name: self._stored(path) for name, path in given.paths().items()})
        if isinstance(schema, str):
            schema = as_known(schema, builtin_names())
        if schema is not None and schema not in builtin_names():
            stored = self._stored(Path(schema)).as_posix()
            schema = f"./{stored}" if as_known(stored, builtin_names()) in builtin_names() else stored
        schema = None if schema is None else str(schema)
        known = {url_key(entry.url): entry.name for entry in reversed(self._sites.values())}
        for url in urls:
            if url_key(url) not in known:
                known[url_key(url)] = self._add(url)
        names = list(dict.fromkeys(known[url_key(url)] for url in urls)) or list(self._sites)
        for name in names:
            entry = self._sites[name]
            self._sites[name] = replace(entry, schema=schema or entry.schema, settings=given.over(entry.settings))
        return [self._in_full(self._sites[name]) for name in names]

    def amend(self, name: str, url: str, cleared: Collection[str]) -> None:
        """Give the site this address, and let it follow the general settings again for the cleared ones."""
        entry = self._sites[name]
        settings = Settings(**entry.settings.model_dump(exclude_unset=True, exclude=set(cleared)))
        self._sites[name] = replace(entry, url=url, settings=settings)

    def remove(self, name: str) -> None:
        self._sites.pop(name, None)

    def save(self) -> None:
        """Write the file if something has changed, with the comments that it had."""
        if (data := self._data()) != self._saved:
            self._text = with_comments(to_yaml(data), comments_in(self._text))
            write_text(self._path, self._text)
            self._saved = data

    def _data(self) -> dict[str, Any]:
        sites = {
            name: {"url": entry.url} | ({"schema": entry.schema} if entry.schema else {}) | _plain(entry.settings)
            for name, entry in self._sites.items()
        }
        data = {"format": FORMAT, "database": self.database, "settings": _plain(self._general), "sites": sites}
        return {key: value for key, value in data.items() if value}

    def _add(self, url: str) -> str:
        name = stem = _slug(site_of(url))
        if name in self._sites:
            name = stem = f"{stem}-{_slug(unquote(url.removeprefix(origin_of(url))))[:30]}".rstrip("-_")
        numbers = count(2)
        while name in self._sites:
            name = f"{stem}-{next(numbers)}"
        self._sites[name] = SiteEntry(name, url, None, Settings())
        return name

    def _stored(self, path: Path) -> Path:
        path = path.expanduser().resolve()
        return path.relative_to(self._folder) if path.is_relative_to(self._folder) else path

    def _in_full(self, entry: SiteEntry) -> SiteEntry:
        settings = entry.settings.over(self._general)
        paths = {name: self._folder / path.expanduser() for name, path in settings.paths().items()}
        schema = entry.schema and as_known(entry.schema, builtin_names())
        if schema and schema not in builtin_names():
            schema = str(self._folder / Path(schema).expanduser())
        return replace(entry, schema=schema, settings=settings.model_copy(update=paths))


@lru_cache(maxsize=1)
def _parsed(text: str, where: str) -> tuple[str | None, Settings, dict[str, SiteEntry]]:
    """Return the database, the general settings and the sites.

    A thousand sites take a second, and the web app asks often.
    """
    root = parse_yaml(text, where)
    root.check_format("project", FORMAT)
    keys, nothing = root.keys("the project", ("format", "database", "settings", "sites")), Entry(None, where)
    general, sites = keys.get("settings", nothing), keys.get("sites", nothing).mapping('"sites"')
    return (
        _text_at(keys, "database"),
        _settings(general, general.keys('"settings"', Settings.model_fields), '"settings"'),
        {name: _site(name, entry) for name, entry in sites.items()},
    )


def _slug(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text.lower()).strip("_.-")[:60]


def _plain(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def _site(name: str, entry: Entry) -> SiteEntry:
    what = f'the site "{name}"'
    if not _FILE_NAME.fullmatch(name):
        raise entry.error(f"{what} needs a name that a file can have: letters, digits, dots and hyphens.")
    keys = entry.keys(what, ("url", "schema", *Settings.model_fields))
    url, schema = _text_at(keys, "url"), _text_at(keys, "schema")
    if url is None:
        raise entry.error(f'{what} needs the key "url".')
    try:
        url = start_url(url)
    except InputError as error:
        raise keys["url"].error(str(error)) from None
    return SiteEntry(
        name, url, schema, _settings(entry, {k: keys[k] for k in keys if k in Settings.model_fields}, what)
    )


def _settings(entry: Entry, keys: dict[str, Entry], what: str) -> Settings:
    limits = {"limits": keys["limits"].build(Limits, '"limits"')} if "limits" in keys else {}
    return entry.build(Settings, what, keys, **limits)


def _text_at(keys: dict[str, Entry], key: str) -> str | None:
    value = keys[key].value if key in keys else None
    if not isinstance(value, str | None):
        raise keys[key].error(f'"{key}" must be one line of text.')
    return value
