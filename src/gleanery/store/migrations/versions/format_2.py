"""The search index and the link graph."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "gleanery_documents",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("site_id", sa.Integer(), sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE"), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("dropped_at", sa.DateTime(timezone=True)),
        sa.Column("pending", sa.Integer(), nullable=False),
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
        "gleanery_links",
        sa.Column("document_id", sa.Integer(), primary_key=True),
        sa.Column("target_key", sa.BigInteger(), primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "gleanery_ranks",
        sa.Column("site_id", sa.Integer(), sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("stamp", sa.BigInteger()),
        sa.Column("ranks", sa.LargeBinary()),
    )
    op.create_table(
        "gleanery_segments",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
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
