"""Compress the records of followed pages. `store.records.followed` reads them."""

import sqlalchemy as sa
from alembic import op
from zstandard import ZstdCompressor

from gleanery.store.records.ddl import drop_columns

revision = "4"
down_revision = "3"

_NEXT_BATCH = sa.text(
    "SELECT schema_name, id, record FROM gleanery_sources "
    "WHERE record IS NOT NULL AND (schema_name, id) > (:schema, :id) ORDER BY schema_name, id LIMIT 200"
)


def upgrade() -> None:
    followed = op.create_table(
        "gleanery_followed_records",
        sa.Column("schema_name", sa.Text(), primary_key=True),
        sa.Column("source_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["schema_name", "source_id"], ["gleanery_sources.schema_name", "gleanery_sources.id"], ondelete="CASCADE"
        ),
    )
    connection, compressor = op.get_bind(), ZstdCompressor(level=1, write_checksum=True)
    last = {"schema": "", "id": -1}
    while rows := connection.execute(_NEXT_BATCH, last).all():
        packed = [
            {"schema_name": schema, "source_id": source, "body": compressor.compress(record.encode())}
            for schema, source, record in rows
        ]
        op.bulk_insert(followed, packed)
        last = {"schema": rows[-1].schema_name, "id": rows[-1].id}
    drop_columns(connection, {"gleanery_sources": ["record"]})
