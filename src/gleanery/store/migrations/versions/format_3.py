"""The check for drift, former page contents, the history of records, and the webhook's messages."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def _site(primary_key: bool = True) -> sa.Column[int]:
    reference = sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE")
    return sa.Column("site_id", sa.Integer(), reference, primary_key=primary_key, nullable=False)


def upgrade() -> None:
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
