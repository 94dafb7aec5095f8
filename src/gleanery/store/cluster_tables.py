"""The tables that a cluster's workers have in place of a project's folder. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from gleanery.store.tables import Moment, sites

metadata = MetaData()

submissions = Table(
    "gleanery_submissions",
    metadata,
    Column("site_id", Integer, ForeignKey(sites.c.id, ondelete="CASCADE"), primary_key=True),
    Column("definition", JSON, nullable=False),  # the site's settings, its schema's name, and the digests of its files
    Column("orders", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("job_id", BigInteger),  # the one job that may work on the site
    Column("due_at", Moment),
    Column("is_begun", Boolean, nullable=False),  # the site's latest run is the one that was asked for
    Column("failures", Integer, nullable=False),  # in a row
    Column("pages_at_failure", BigInteger, nullable=False),
    Column("worker", Text),
    Column("progress", JSON, nullable=False),
    Column("notices", JSON, nullable=False),
)

# Examples, models and certificates.
files = Table(
    "gleanery_files",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

hosts = Table(
    "gleanery_hosts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("job_id", BigInteger, nullable=False),  # the last to ask it; no other may while that one is running
    Column("delay", Double, nullable=False),  # the seconds that this job left between requests
    Column("paused_until", Moment),
)

# The pages that were in hand when a worker crashed.
strikes = Table(
    "gleanery_strikes",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("count", Integer, nullable=False),
)

workers = Table(
    "gleanery_workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("registration", BigInteger, nullable=False),  # its id in procrastinate_workers
    Column("started_at", Moment, nullable=False),
)
