"""Corrects fields by an example: the values that one stored page shows."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from gleanery.api.edits.reextract import reextract
from gleanery.api.summary import SiteSummary
from gleanery.errors import InputError
from gleanery.files.text import read_text, write_text
from gleanery.learn.examples.example import check_names
from gleanery.page.urls import typed_url, url_key
from gleanery.project.project import Project, writing_to
from gleanery.project.settings import Settings
from gleanery.project.site import Site, sites_of
from gleanery.store.keys import key_of
from gleanery.store.pages import facts_at
from gleanery.values.json import dumps, loads

_FOLDER = "examples"


def correct(
    url: str, values: Mapping[str, Sequence[str]], *, project: str | Path = ".", db: str | None = None
) -> SiteSummary:
    """Add the example to its site's examples, learn the site again, and rebuild its records. It makes no request."""
    url, shown = typed_url(url) or url, {name: list(texts) for name, texts in values.items()}
    with writing_to(project, db) as opened:
        site = _site_with(opened, url)
        check_names(shown, site.schema.fields if site.schema else {}, url)
        path = site.settings.examples or opened.folder / _FOLDER / f"{site.name}.jsonl"
        write_text(path, "".join(f"{line}\n" for line in _with_example(path, url, shown)))
        if not site.settings.examples:
            opened.file.enrol([site.url], None, Settings(examples=path))
            opened.file.save()
    return next(summary for summary in reextract(project, db=db).sites if summary.name == site.name)


def _site_with(project: Project, url: str) -> Site:
    sites = [site for site in sites_of(project) if site.schema]
    with project.database.reading() as connection:
        for site in sites:
            if facts_at(connection, site.id, [key_of(url)]):
                return site
    raise InputError(f"{url} is not a stored page of a site that has a schema. Give the URL of one of the records.")


def _with_example(path: Path, url: str, shown: dict[str, list[str]]) -> list[str]:
    """Return the file's lines and the new one. What an earlier line said of these fields on this page is dropped."""
    lines = []
    for line in filter(str.strip, read_text(path).splitlines() if path.exists() else ()):
        try:
            example = loads(line)
            is_same_page, fields = url_key(typed_url(example["url"]) or "") == url_key(url), dict(example["fields"])
        except (json.JSONDecodeError, KeyError, TypeError):
            raise InputError(f"The site's examples are in {path}, which is not JSON Lines. Add it there.") from None
        if not is_same_page:
            lines.append(line)
        elif others := {name: texts for name, texts in fields.items() if name not in shown}:
            lines.append(dumps(example | {"fields": others}))
    return [*lines, dumps({"url": url, "fields": shown})]
