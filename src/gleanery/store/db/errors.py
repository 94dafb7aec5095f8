"""What a database's errors mean for the user."""

from sqlalchemy.exc import DBAPIError, OperationalError

from gleanery.errors import GleaneryError

NEEDS_UTF8 = "Pages need UTF-8. Make such a database with: createdb -E UTF8 --locale C -T template0 NAME"
_GO_ON = "What was committed is safe, and the next run goes on from there."
_FULL = f"the disk is full. Free some space. {_GO_ON}"
_LOCKED = f"another program holds a lock on the database. Close it, or end its transaction. {_GO_ON}"
_LOST = f"the connection to the database was lost. {_GO_ON}"
_MISSING = (
    "a table or a column is missing ({}). If it held records, build it anew with: gleanery reextract. "
    "Otherwise restore the database from a copy."
)
_TOO_WIDE = "a table would have more columns than the database allows. Give the schema fewer fields."
_READ_ONLY = "the database can't be written to. Check its permissions."

# SQLite's result codes and PostgreSQL's SQLSTATEs, by how they begin.
_CAUSES = {
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": f"the disk refused a read or a write. It may be full, or over a quota. {_GO_ON}",
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "the database can't be opened. Check that its folder exists and can be written to.",
    "SQLITE_NOTADB": "this file is not a database. Move it away, or name another project.",
    "SQLITE_CORRUPT": "the database is damaged. Restore it from a copy, or move it away to start again.",
    "53100": _FULL,
    "55P03": _LOCKED,
    "40P01": _LOCKED,
    "42501": _READ_ONLY,
    "25006": _READ_ONLY,
    "57P0": _LOST,
    "22P05": f"its encoding can't hold a text. {NEEDS_UTF8}",
    "XX001": "the database is damaged ({}). Restore it from a copy.",
    "42P01": _MISSING,
    "42703": _MISSING,
    "54011": _TOO_WIDE,
}
# SQLite has one code for all of these.
_WORDINGS = {
    "no such table": _MISSING,
    "no such column": _MISSING,
    "has no column named": _MISSING,
    "too many columns": _TOO_WIDE,
    "already exists": "a table or an index is in the way ({}). Drop it if it is yours, or restore the database.",
    "no such index": "an index is missing ({}). Restore the database from a copy.",
    "Could not decode to UTF-8": _CAUSES["SQLITE_CORRUPT"],
}


class StoreError(GleaneryError):
    """The database can't be used at present. Nothing was half written."""


def damaged(database_name: str) -> StoreError:
    return StoreError(f"{database_name}: {_CAUSES['SQLITE_CORRUPT']}")


def explained(error: DBAPIError, database_name: str) -> StoreError | None:
    """None if the fault is in a statement rather than in the database's circumstances."""
    code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None) or ""
    cause = next((cause for start, cause in _CAUSES.items() if code.startswith(start)), None)
    said = str(error.orig).partition("\n")[0]
    cause = cause or next((cause for wording, cause in _WORDINGS.items() if wording in said), None)
    cause = cause and cause.format(said)
    if cause is None and error.connection_invalidated:
        cause = _LOST
    if cause is None and isinstance(error, OperationalError) and not code.startswith("SQLITE"):
        said = said.rpartition("failed: ")[2].removeprefix("FATAL:").strip()
        cause = f"the database can't be used ({said})."
        if "password" in said:
            cause += " A project stores no password: give it in --db, in PGPASSWORD or in ~/.pgpass."
    return StoreError(f"{database_name}: {cause}") if cause else None
