"""Sites, runs, the queue, pages, recipes, and the ledger of the records' tables."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "gleanery_sites",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("memory", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "gleanery_contents",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("main_text", sa.Text()),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "key"),
    )
    op.create_table(
        "gleanery_counters",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "run", "name"),
    )
    op.create_table(
        "gleanery_follows",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("spelling", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("url_key", sa.BigInteger(), nullable=False),
        sa.Column("extracted_with", sa.Text()),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "path", "spelling"),
    )
    op.create_table(
        "gleanery_pages",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text()),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("sitemap_date", sa.Text()),
        sa.Column("nofollow", sa.Boolean(), nullable=False),
        sa.Column("rendered", sa.Boolean(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("extracted_with", sa.Text()),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("same_as", sa.BigInteger()),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "key"),
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_pages_fingerprint", "gleanery_pages", ["site_id", "fingerprint"])
    op.create_table(
        "gleanery_recipes",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "version"),
    )
    op.create_table(
        "gleanery_runs",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("active_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("seeded", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "number"),
    )
    op.create_table(
        "gleanery_urls",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("detail", sa.Text()),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("found_on", sa.BigInteger()),
        sa.Column("sitemap_date", sa.Text()),
        sa.Column("fetched_run", sa.Integer()),
        sa.Column("page_key", sa.BigInteger()),
        sa.ForeignKeyConstraint(["site_id"], ["gleanery_sites.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "key"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "gleanery_urls_waiting",
        "gleanery_urls",
        ["site_id", sa.literal_column("priority DESC"), "position"],
        sqlite_where=sa.text("state = 'waiting'"),
        postgresql_where=sa.text("state = 'waiting'"),
    )
    op.create_table(
        "gleanery_schemas",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("last_source", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "gleanery_sightings",
        sa.Column("table_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("row_id", sa.BigInteger(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("decides", sa.Boolean(), nullable=False),
        sa.Column("says", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("table_id", "source_id", "row_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_sightings_row", "gleanery_sightings", ["table_id", "row_id", "decides"])
    op.create_table(
        "gleanery_sources",
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("record", sa.Text()),
        sa.PrimaryKeyConstraint("schema_name", "id"),
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_sources_address", "gleanery_sources", ["schema_name", "address", "path"], unique=True)
    op.create_table(
        "gleanery_tables",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("last_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
