"""Records as they once were, for the history. They are compressed together in packs, and a pack never changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, delete, func, insert, select

from gleanery.store.db.compression import DamagedData, compressed_thoroughly, decompressed
from gleanery.store.db.errors import damaged
from gleanery.store.db.tables import changes, noted, snapshots

_PACK_SIZE = 2**18  # characters; a larger pack compresses better, but all of it is read for one record


class Snapshot(NamedTuple):
    record_id: int
    url: str
    data: str


class Location(NamedTuple):
    site_id: int
    pack: int
    position: int


def save_snapshots(connection: Connection, site_id: int, records: Iterable[Snapshot]) -> dict[Snapshot, Location]:
    locations: dict[Snapshot, Location] = {}
    for pack in _packs(dict.fromkeys(records)):
        number = (connection.scalar(select(func.max(snapshots.c.pack)).filter_by(site_id=site_id)) or 0) + 1
        body = compressed_thoroughly(to_json(pack))
        connection.execute(insert(snapshots), {"site_id": site_id, "pack": number, "body": body})
        locations |= {record: Location(site_id, number, position) for position, record in enumerate(pack)}
    return locations


def snapshots_at(connection: Connection, locations: Iterable[Location]) -> dict[Location, Snapshot]:
    by_pack = defaultdict(list)
    for location in locations:
        by_pack[location[:2]].append(location)
    found: dict[Location, Snapshot] = {}
    for (site_id, number), wanted in by_pack.items():
        body = connection.scalar(select(snapshots.c.body).filter_by(site_id=site_id, pack=number))
        try:
            pack = from_json(decompressed(body or b""))
        except DamagedData:
            raise damaged(str(connection.engine.url.database)) from None
        found |= {location: Snapshot(*pack[location.position]) for location in wanted}
    return found


def delete_unused_snapshots(connection: Connection, site_id: int) -> None:
    used = [select(table.c.pack).where(table.c.site_id == site_id).distinct() for table in (changes, noted)]
    connection.execute(delete(snapshots).filter_by(site_id=site_id).where(*map(snapshots.c.pack.not_in, used)))


def _packs(records: Iterable[Snapshot]) -> Iterator[list[Snapshot]]:
    pack, size = [], 0
    for record in records:
        pack.append(record)
        if (size := size + len(record.data)) >= _PACK_SIZE:
            yield pack
            pack, size = [], 0
    if pack:
        yield pack
