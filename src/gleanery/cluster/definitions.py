"""What a worker needs of a project's folder, to the database and back. No secret goes this way."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from sqlalchemy import Connection, delete, select

from gleanery.errors import InputError
from gleanery.project.config import SiteEntry
from gleanery.project.project import Project
from gleanery.project.settings import Settings
from gleanery.project.site import Site
from gleanery.store.cluster import files, save_definitions, submissions
from gleanery.store.db.bulk import insert_into
from gleanery.store.keys import digest_of
from gleanery.store.records import stored_schemas
from gleanery.store.sites import site_row

# Not `cookies`, which is a secret: a worker reads that at the same path on its own disk.
_SENT = ("examples", "model", "ca_file")
_CERTIFICATE = re.compile(rb"-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----.+?-----END \1-----", re.DOTALL)


class Definitions:
    """Making one reads the sites' files, each once."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self._bodies: dict[str, bytes] = {}
        read = cache(partial(_read, self._bodies))
        self._by_site = {
            site.id: {
                "schema": site.schema.name if site.schema else None,
                # The browser is a program of the worker's machine, which the database has no say in.
                "settings": site.settings.model_dump(mode="json", exclude_unset=True, exclude={*_SENT, "browser"}),
                "files": {name: read(name, path) for name, path in site.settings.paths().items() if name in _SENT},
            }
            for site in sites
        }

    def save(self, connection: Connection) -> None:
        """Files that no definition names any more are deleted."""
        save_definitions(connection, self._by_site)
        for digest, body in self._bodies.items():
            connection.execute(
                insert_into(connection.dialect, files).values(digest=digest, body=body).on_conflict_do_nothing()
            )
        listed = connection.scalars(select(submissions.c.definition["files"]))
        named = {digest for listings in listed for listing in listings.values() for digest in listing.values()}
        connection.execute(delete(files).where(files.c.digest.not_in(named)))


def defined_site(connection: Connection, project: Project, site_id: int) -> Site:
    """Return the site as it was submitted, with its files in the worker's folder and the schema of its tables."""
    definition = connection.execute(select(submissions.c.definition).filter_by(site_id=site_id)).scalar_one()
    paths = {name: _written(connection, project.folder, name, listing) for name, listing in definition["files"].items()}
    row, schemas = site_row(connection, site_id), stored_schemas(connection)
    entry = SiteEntry(row.name, row.url, definition["schema"], Settings.model_validate(definition["settings"] | paths))
    return Site(project, entry, row, schemas.__getitem__)


def _read(bodies: dict[str, bytes], setting: str, path: Path) -> dict[str, str]:
    """Return the digest of each file, by its name."""
    listing = {}
    for file in sorted(path.glob("*.npz")) if setting == "model" else [path]:
        try:
            body = file.read_bytes()
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}.") from None
        if setting == "ca_file":  # such a file may hold a private key too
            body = b"\n".join(found[0] for found in _CERTIFICATE.finditer(body))
            if not body:
                raise InputError(f"{file}: not a file of certificates in PEM form.")
        listing[file.name] = digest = digest_of(body)
        bodies[digest] = body
    return listing


def _written(connection: Connection, folder: Path, setting: str, listing: dict[str, str]) -> Path:
    """Write the files to a folder that is named after what it holds, since models are cached by their path."""
    folder /= digest_of(repr(listing).encode())
    folder.mkdir(exist_ok=True)
    for name, digest in listing.items():
        if not (file := folder / Path(name).name).exists():
            file.write_bytes(connection.execute(select(files.c.body).filter_by(digest=digest)).scalar_one())
    return folder if setting == "model" else file
