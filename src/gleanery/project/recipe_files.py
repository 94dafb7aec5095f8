"""`recipes/` is the editable copy of the recipes in the database."""

import json
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

from gleanery.errors import InputError
from gleanery.files.text import read_text, write_text
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe.file import recipe_from_text
from gleanery.store.recipes import RecipeVersion, recipe_version

# Which version each file started from. It is kept in the folder, since several folders may share one database.
_BASES = ".versions.json"
_WRITING_BASES = Lock()  # learning has a thread of its own


class RecipeConflict(InputError):
    """A recipe's file was edited, and the database has a newer version than the one that the edit started from."""


def reconcile(site: Site) -> None:
    """Take an edited file in as a new version, or bring an untouched one up to date."""
    path = site.project.recipe_path(site.name)
    text = _text_of(path)
    with site.database.transaction() as connection:
        latest, base = _versions(connection, site, path)
        if text is not None and _is_neither(text, latest, base):
            recipe_from_text(text, str(path))
            if latest != base:
                raise RecipeConflict(
                    f"{path} was edited, and the database has a newer version of it. Neither was overwritten. "
                    "Move the file away and run this again to get the newer version, then repeat your edits in it."
                )
            site.save_recipe_text(connection, text, "edited")
            site.add_notice(f"Took in your edits to {path}.")
            latest = recipe_version(connection, site.id)
    if latest is None:
        return
    if text != latest.text:
        write_text(path, latest.text)
    if latest != base:
        with _WRITING_BASES:
            write_text(path.with_name(_BASES), json.dumps(_bases(path) | {site.name: latest.version}, indent=1))


def publish(site: Site) -> None:
    """Write a new version to its file in the middle of a harvest, which a conflict shouldn't stop."""
    try:
        if site.project.keeps_copies:
            reconcile(site)
    except InputError as error:
        site.add_notice(str(error))


def is_edited(connection: Connection, site: Site) -> bool:
    path = site.project.recipe_path(site.name)
    return (text := _text_of(path)) is not None and _is_neither(text, *_versions(connection, site, path))


def _text_of(path: Path) -> str | None:
    return read_text(path) if path.exists() else None


def _versions(
    connection: Connection, site: StoredSite, path: Path
) -> tuple[RecipeVersion | None, RecipeVersion | None]:
    """Return the latest version, and the one that the file started from."""
    return recipe_version(connection, site.id), recipe_version(connection, site.id, _bases(path).get(site.name, 0))


def _is_neither(text: str, *versions: RecipeVersion | None) -> bool:
    return all(text != version.text for version in versions if version)


def _bases(recipe_path: Path) -> dict[str, int]:
    try:
        return dict(json.loads(recipe_path.with_name(_BASES).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}
