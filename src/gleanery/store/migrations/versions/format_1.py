"""The tables of the first release. They are spelled out here, since a migration must not change with the code."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    _sites_and_pages()
    _upkeep()
    _ledger()
    _search_index()
    _cluster()


def _site(primary_key: bool = True) -> sa.Column[int]:
    reference = sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE")
    return sa.Column("site_id", sa.Integer(), reference, primary_key=primary_key, nullable=False)


def _sites_and_pages() -> None:
    op.create_table(
        "gleanery_sites",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("memory", sa.JSON(), nullable=False),
        sa.Column("schema_name", sa.Text()),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "gleanery_contents",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("main_text", sa.Text()),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )
    op.create_table("gleanery_dictionaries", _site(), sa.Column("body", sa.LargeBinary(), nullable=False))
    op.create_table(
        "gleanery_assets",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text()),
        sa.Column("body", sa.LargeBinary()),
        sa.Column("fetched_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "gleanery_counters",
        _site(),
        sa.Column("run", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("count", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "gleanery_follows",
        _site(),
        sa.Column("path", sa.Text(), primary_key=True),
        sa.Column("spelling", sa.BigInteger(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("url_key", sa.BigInteger(), nullable=False),
        sa.Column("extracted_with", sa.Text()),
    )
    op.create_table(
        "gleanery_pages",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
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
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_pages_fingerprint", "gleanery_pages", ["site_id", "fingerprint"])
    op.create_table(
        "gleanery_recipes",
        _site(),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_table(
        "gleanery_runs",
        _site(),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("active_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("seeded", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("is_active", sa.Boolean(), nullable=False),
        sa.Column("records", sa.BigInteger()),
        sa.Column("fill_rates", sa.JSON()),
    )
    op.create_table(
        "gleanery_urls",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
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
        sqlite_with_rowid=False,
    )
    op.create_index(
        "gleanery_urls_waiting",
        "gleanery_urls",
        ["site_id", sa.literal_column("priority DESC"), "position"],
        sqlite_where=sa.text("state = 'waiting'"),
        postgresql_where=sa.text("state = 'waiting'"),
    )


def _upkeep() -> None:
    op.create_table(
        "gleanery_unchecked",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("records", sa.Text()),
        sa.Column("body", sa.LargeBinary()),
        sa.Column("doubts", sa.Text()),
        sa.Column("held_with", sa.Text()),
    )
    op.create_table(
        "gleanery_versions",
        _site(),
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("fetched_at", sa.DateTime(timezone=True), primary_key=True),
        sa.Column("content_type", sa.Text()),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "gleanery_noted",
        sa.Column("schema_name", sa.Text(), primary_key=True),
        sa.Column("record_id", sa.BigInteger(), primary_key=True),
        _site(primary_key=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
    )
    op.create_table(
        "gleanery_changes",
        _site(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("record_id", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("fields", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
    )
    op.create_table(
        "gleanery_messages",
        _site(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("body", sa.Text(), nullable=False),
    )


def _ledger() -> None:
    op.create_table(
        "gleanery_schemas",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("last_source", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "gleanery_sightings",
        sa.Column("table_id", sa.Integer(), primary_key=True),
        sa.Column("source_id", sa.BigInteger(), primary_key=True),
        sa.Column("row_id", sa.BigInteger(), primary_key=True),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("decides", sa.Boolean(), nullable=False),
        sa.Column("says", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_sightings_row", "gleanery_sightings", ["table_id", "row_id", "decides"])
    op.create_table(
        "gleanery_sources",
        sa.Column("schema_name", sa.Text(), primary_key=True),
        sa.Column("id", sa.BigInteger(), autoincrement=False, primary_key=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("record", sa.Text()),
        sqlite_with_rowid=False,
    )
    op.create_index("gleanery_sources_address", "gleanery_sources", ["schema_name", "address", "path"], unique=True)
    op.create_index("gleanery_sources_site", "gleanery_sources", ["schema_name", "site"])
    op.create_table(
        "gleanery_tables",
        sa.Column("id", sa.Integer(), autoincrement=False, primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("last_id", sa.BigInteger(), nullable=False),
        sa.UniqueConstraint("name"),
    )


def _search_index() -> None:
    op.create_table(
        "gleanery_documents",
        sa.Column("id", sa.Integer(), primary_key=True),
        _site(primary_key=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("dropped_at", sa.DateTime(timezone=True)),
        sa.Column("pending", sa.Integer(), nullable=False),
        sa.Column("menu", sa.BigInteger()),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("link_text", sa.Text(), nullable=False),
        sa.Column("passages", sa.LargeBinary()),
        sa.Column("text", sa.LargeBinary(), nullable=False),
    )
    op.create_index("gleanery_documents_page", "gleanery_documents", ["site_id", "key"], unique=True)
    op.create_index("gleanery_documents_url", "gleanery_documents", ["url"], postgresql_using="hash")
    is_pending = sa.text("pending > 0")
    op.create_index(
        "gleanery_documents_pending", "gleanery_documents", ["id"], sqlite_where=is_pending, postgresql_where=is_pending
    )
    op.create_table(
        "gleanery_menus",
        _site(),
        sa.Column("menu", sa.BigInteger(), primary_key=True),
        sa.Column("target_key", sa.BigInteger(), primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "gleanery_links",
        sa.Column("document_id", sa.Integer(), primary_key=True),
        sa.Column("target_key", sa.BigInteger(), primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "gleanery_ranks",
        _site(),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("stamp", sa.BigInteger()),
        sa.Column("ranks", sa.LargeBinary()),
    )
    op.create_table(
        "gleanery_segments",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
        sa.Column("first_document", sa.Integer(), nullable=False),
        sa.Column("last_document", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("words_in_use", sa.Integer(), nullable=False),
        sa.Column("origins", sa.JSON(), nullable=False),
        sa.Column("bounds", sa.Text(), nullable=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "gleanery_blocks",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("postings", sa.LargeBinary(), nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        # It would try to compress these arrays, which gains little and slows every search.
        op.execute("ALTER TABLE gleanery_blocks ALTER COLUMN postings SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE gleanery_segments ALTER COLUMN entries SET STORAGE EXTERNAL")


def _cluster() -> None:
    op.create_table(
        "gleanery_submissions",
        _site(),
        sa.Column("definition", sa.JSON(), nullable=False),
        sa.Column("orders", sa.JSON(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("job_id", sa.BigInteger()),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("is_begun", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("pages_at_failure", sa.BigInteger(), nullable=False),
        sa.Column("worker", sa.Text()),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.Column("notices", sa.JSON(), nullable=False),
    )
    op.create_table(
        "gleanery_files",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "gleanery_hosts",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("delay", sa.Double(), nullable=False),
        sa.Column("paused_until", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "gleanery_strikes",
        sa.Column("key", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
    )
    op.create_table(
        "gleanery_workers",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("registration", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
    )
