"""What was added after the first release."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "gleanery_downloads",
        sa.Column("site_id", sa.Integer(), sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.Column("path", sa.Text()),
        sa.Column("failure", sa.Text()),
        sa.Column("body", sa.LargeBinary()),
    )
    op.create_index("gleanery_downloads_by_key", "gleanery_downloads", ["key"])
    op.create_index("gleanery_downloads_by_digest", "gleanery_downloads", ["digest"])
