"""The database's format is the number of its last migration."""

from pathlib import Path

from sqlalchemy import Connection, inspect

FORMAT = 4
FORMAT_TABLE = "gleanery_format"
SCRIPTS = Path(__file__).parent


def format_of(connection: Connection) -> int | None:
    """None for a database that has none of our tables."""
    if not inspect(connection).has_table(FORMAT_TABLE):
        return None
    return int(connection.exec_driver_sql(f"SELECT version_num FROM {FORMAT_TABLE}").scalar_one())


def migrate(connection: Connection) -> None:
    # Alembic is slow to import, and an up-to-date database doesn't need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, str(FORMAT))
