"""The fixed tables that say where each row of a record table came from. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

schemas = Table(
    "gleanery_schemas",
    metadata,
    Column("name", Text, primary_key=True),
    Column("definition", Text, nullable=False),
    Column("last_source", BigInteger, nullable=False),
)

record_tables = Table(
    "gleanery_tables",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False, unique=True),
    Column("schema_name", Text, nullable=False),
    Column("last_id", BigInteger, nullable=False),  # the id of a deleted row is never given out again
)

# A page that supplies records. A followed page is a source once for each field that leads to it.
sources = Table(
    "gleanery_sources",
    metadata,
    Column("schema_name", Text, primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("address", Text, nullable=False),  # a digest of the normalised URL
    Column("path", Text, nullable=False),  # the followed field, or empty
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    Index("gleanery_sources_address", "schema_name", "address", "path", unique=True),
    Index("gleanery_sources_site", "schema_name", "site"),
    sqlite_with_rowid=False,
)

# The record of a followed page, as JSON in zstd. It is deleted with its source.
followed_records = Table(
    "gleanery_followed_records",
    metadata,
    Column("schema_name", Text, primary_key=True),
    Column("source_id", BigInteger, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
    ForeignKeyConstraint(["schema_name", "source_id"], [sources.c.schema_name, sources.c.id], ondelete="CASCADE"),
)

# What one source says about one row. A row's values are worked out from its sightings alone.
sightings = Table(
    "gleanery_sightings",
    metadata,
    Column("table_id", Integer, primary_key=True),
    Column("source_id", BigInteger, primary_key=True),
    Column("row_id", BigInteger, primary_key=True),
    Column("rank", Integer, nullable=False),
    Column("decides", Boolean, nullable=False),  # the row has something from this one
    Column("says", Text, nullable=False),  # JSON, without the texts that the row holds: see `row_values`
    Index("gleanery_sightings_row", "table_id", "row_id", "decides"),
    sqlite_with_rowid=False,
)
