"""Which values of some records are former ones, because the check for drift holds back what their pages now say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection

from gleanery.api.tables.catalogue import Table
from gleanery.pipeline.process.inputs import rules_digest
from gleanery.project.project import Project
from gleanery.project.site import sites_of
from gleanery.recipe.extractor import Extractor
from gleanery.schema.layout import PAGE
from gleanery.store.follows import followed_pages
from gleanery.store.quarantine import doubts_at
from gleanery.store.records import StoredRecord

_MAX_HELD_LINKS = 100_000
_BEHIND_A_LINK = "the page behind its link no longer looks as it did"


def held_values(
    project: Project, connection: Connection, table: Table, records: Sequence[StoredRecord]
) -> dict[int, dict[str, str]]:
    """Return, by record, the reason for each such field. A field is named by its dotted path from the schema's top."""
    held: dict[int, dict[str, str]] = defaultdict(dict)
    within = f"{table.place.path}." if table.place.path else ""
    for path, fields, links in _held_links(project, connection, table):
        for record in records if path.startswith(within) else ():
            own = [record.url] if path == PAGE else _values_at(record.data, path.removeprefix(within).split("."))
            if not links.isdisjoint(own):
                held[record.id] |= dict.fromkeys(fields, _BEHIND_A_LINK)
    if table.is_main:
        sources = table.tables.reader(connection).source_urls([record.id for record in records])
        doubts = doubts_at(connection, {url for _, url in sources})
        for record_id, url in sources:
            held[record_id] |= {path.partition(".")[0]: reason for path, reason in doubts.get(url, {}).items()}
    return held


def _held_links(project: Project, connection: Connection, table: Table) -> Iterator[tuple[str, list[str], set[str]]]:
    """Yield each followed path that has pages held back, with the fields that they fill and their links."""
    for site in sites_of(project):
        if site.schema_name != table.tables.schema.name or not site.state.held_links or not (recipe := site.recipe):
            continue
        for path in site.state.held_links.keys() & recipe.linked.keys():
            rules, within = rules_digest(Extractor.for_link(recipe, path).recipe), path[: path.rfind(".") + 1]
            unread = followed_pages(connection, site.id, path, _MAX_HELD_LINKS, not_with=rules)
            fields = [within + name for name, rule in recipe.linked[path].items() if not rule.is_blank]
            yield path, fields, {link.url for link in unread}


def _values_at(value: Any, path: list[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _values_at(item, path)
    elif not path:
        yield value
    elif value:
        yield from _values_at(value.get(path[0]), path[1:])
