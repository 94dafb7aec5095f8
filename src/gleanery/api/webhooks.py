"""Tells a site's webhook of changes, repairs and failures. A message is stored until the webhook has taken it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any
from uuid import uuid4

import aiohttp
from sqlalchemy import Connection

from gleanery.api.edits.recipes import difference_of
from gleanery.crawl.http.credentials import revealed
from gleanery.crawl.settings import PRODUCT
from gleanery.errors import InputError
from gleanery.project.settings import Settings
from gleanery.project.site import Site
from gleanery.project.state import SiteState
from gleanery.project.status import status_of
from gleanery.project.stored_site import StoredSite
from gleanery.search.searcher import find
from gleanery.store.history.changes import Change, last_change, read_changes
from gleanery.store.history.outbox import add_message, first_message, remove_message
from gleanery.store.keys import key_of
from gleanery.store.recipes import recipe_version, versions_after
from gleanery.values import json

_Hits = dict[int, Sequence[dict[str, Any]]]
"""By page, the records that a search finds."""

_CHANGE_BATCH_SIZE = 100
_ALL_HITS = 10**9
_SECONDS_TO_ANSWER = 30


def webhook_url(site_name: str, settings: Settings) -> str:
    """Return the URL with its variables filled in. It is often a secret, so no message quotes it."""
    if not (url := revealed(settings.webhook or "")).startswith(("http://", "https://")):
        raise InputError(f"{site_name}: the webhook must come to an address that starts with http:// or https://.")
    return url


def write_messages(site: Site) -> None:
    """Store messages for all that has happened since the last ones. What was there before the first call is no news."""
    with site.database.transaction() as connection:
        state, status = site.state, status_of(connection, site)
        hits = _search_hits(connection, site, state, site.settings.webhook_search)
        events = list(_news(connection, site, state, hits))
        if (problems := [status.error or "", *status.missing, *status.attention]) != state.posted_trouble:
            events += [{"event": "failure", "error": status.error}] if status.error else []
            events += [{"event": "incomplete", "missing": status.missing}] if status.missing else []
            events += [{"event": "attention", "attention": status.attention}] if status.attention else []
        for event in events:
            add_event(connection, site.id, site.name, event | {"verdict": status.verdict})
        latest = recipe_version(connection, site.id) if state.has_history else None
        up_to = (last_change(connection, site.id), latest.version) if latest else state.posted
        site.save_state(
            connection, state.told_webhook(up_to, list(state.posted_hits if hits is None else hits), problems)
        )


def add_event(connection: Connection, site_id: int, site_name: str, event: dict[str, Any]) -> None:
    add_message(connection, site_id, json.dumps({"id": str(uuid4()), "site": site_name} | event))


async def deliver(site: StoredSite, settings: Settings, report: Callable[[str], None]) -> bool:
    """Post the site's stored messages in order; return whether none is left."""
    headers = {"Content-Type": "application/json", "User-Agent": PRODUCT}
    async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(_SECONDS_TO_ANSWER)) as session:
        while True:
            with site.database.reading() as connection:
                message = first_message(connection, site.id)
            if message is None:
                return True
            if failure := await _post(session, webhook_url(site.name, settings), message[1], settings):
                report(f"{site.name}: the webhook {failure}. Its messages are kept, and will be sent again.")
                return False
            with site.database.transaction() as connection:
                remove_message(connection, site.id, message[0])


async def _post(session: aiohttp.ClientSession, url: str, body: str, settings: Settings) -> str | None:
    """Post the message, with retries; return why it failed, if it did."""
    failure = None
    for attempt in range(settings.retries + 1):
        await asyncio.sleep(settings.backoff * (2**attempt - 1))
        try:
            async with session.post(url, data=body.encode(), allow_redirects=False) as response:
                if 200 <= response.status < 300:
                    return None
                failure = f"answered {response.status}"
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            failure = f"could not be reached ({type(error).__name__})"
    return failure


def _search_hits(connection: Connection, site: StoredSite, state: SiteState, query: str | None) -> _Hits | None:
    """Return what the webhook's search finds, if it has one and the records have changed since the last message."""
    if not query or not state.has_history or (state.posted and state.posted[0] == last_change(connection, site.id)):
        return None
    return {key_of(hit.url): hit.records for hit in find(connection, query, _ALL_HITS) if hit.site == site.name}


def _news(connection: Connection, site: StoredSite, state: SiteState, hits: _Hits | None) -> Iterator[dict[str, Any]]:
    change, version = state.posted or (None, None)
    found_before = set(state.posted_hits)
    if change is None or version is None:
        return
    for each in versions_after(connection, site.id, version):
        if each.origin == "repaired":
            yield {"event": "repair", "version": each.version, "difference": difference_of(connection, each)}
    changes = read_changes(connection, site.name, after=change)
    wanted = (each for each in changes if hits is None or _is_wanted(each, hits, found_before))
    while some := list(islice(wanted, _CHANGE_BATCH_SIZE)):
        yield {"event": "changes", "changes": [each.as_dict(exact=True) for each in some]}


def _is_wanted(change: Change, hits: _Hits, found_before: set[int]) -> bool:
    """What is gone can't be found any more. Of a list page, only the records that pass the filters are wanted."""
    if change.kind == "gone":
        return key_of(change.url) in found_before
    passing = hits.get(key_of(change.url))
    return passing is not None and (not passing or any(_is_part(record, change.data) for record in passing))


def _is_part(record: dict[str, Any], data: dict[str, Any]) -> bool:
    return all(data[name] == value for name, value in record.items() if name in data)
