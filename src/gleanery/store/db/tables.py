"""The tables that every project has. A change here needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, and PostgreSQL answers in the session's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def _site() -> Column[int]:
    return Column("site_id", Integer, ForeignKey("gleanery_sites.id", ondelete="CASCADE"), primary_key=True)


def _key() -> Column[int]:
    """A hash of the address, so that rows can refer to a page before it has a row, and with no look-up."""
    return Column("key", BigInteger, primary_key=True)


metadata = MetaData()

sites = Table(
    "gleanery_sites",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("url", Text, nullable=False),
    Column("memory", JSON, nullable=False),
    Column("schema_name", Text),  # that of its latest recipe
)

runs = Table(
    "gleanery_runs",
    metadata,
    _site(),
    Column("number", Integer, primary_key=True),
    Column("started_at", Moment, nullable=False),
    Column("active_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Column("seeded", Boolean, nullable=False),  # the sitemaps have been read into the queue
    Column("seconds", Integer, nullable=False),
    Column("error", Text),
    Column("is_active", Boolean, nullable=False),  # a harvest has it in hand, or had when it was killed
    Column("records", BigInteger),  # as the site had them when the run last ended or paused
    Column("fill_rates", JSON(none_as_null=True)),
)

counters = Table(
    "gleanery_counters",
    metadata,
    _site(),
    Column("run", Integer, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
)

recipes = Table(
    "gleanery_recipes",
    metadata,
    _site(),
    Column("version", Integer, primary_key=True),
    Column("origin", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("text", Text, nullable=False),
)

urls = Table(
    "gleanery_urls",
    metadata,
    _site(),
    _key(),
    Column("url", Text, nullable=False),
    Column("run", Integer, nullable=False),  # the last that met it; state and reason are that run's
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("detail", Text),
    Column("priority", Integer, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("found_on", BigInteger),
    Column("sitemap_date", Text),
    Column("fetched_run", Integer),
    Column("page_key", BigInteger),  # differs from key after a redirect
    sqlite_with_rowid=False,
)
# Spelled out, since a planner uses a partial index only where it sees the very same constant.
IS_WAITING = text("state = 'waiting'")
# The migration limits it to those. Saying so here would load PostgreSQL's dialect, a tenth of the time of a search.
Index("gleanery_urls_waiting", urls.c.site_id, urls.c.priority.desc(), urls.c.position)

pages = Table(
    "gleanery_pages",
    metadata,
    _site(),
    _key(),
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("content_type", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("sitemap_date", Text),
    Column("nofollow", Boolean, nullable=False),
    Column("rendered", Boolean, nullable=False),
    Column("fetched_at", Moment, nullable=False),  # when this content came
    Column("seen_at", Moment, nullable=False),
    Column("extracted_with", Text),  # a digest of the rules that its records come from
    Column("fingerprint", Text),
    Column("same_as", BigInteger),
    Index("gleanery_pages_fingerprint", "site_id", "fingerprint"),
    sqlite_with_rowid=False,
)

# Apart from `pages`, so that the rows which every revisit updates stay small.
contents = Table(
    "gleanery_contents",
    metadata,
    _site(),
    _key(),
    Column("title", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# What the bodies in `contents`, `unchecked` and `versions` are compressed against.
dictionaries = Table(
    "gleanery_dictionaries",
    metadata,
    _site(),
    Column("body", LargeBinary, nullable=False),
)

# The stylesheets and images that stored pages are shown with.
assets = Table(
    "gleanery_assets",
    metadata,
    _site(),
    _key(),
    Column("url", Text, nullable=False),  # after redirects
    Column("content_type", Text),
    Column("body", LargeBinary),  # null if it could not be had
    Column("fetched_at", Moment, nullable=False),
)

downloads = Table(
    "gleanery_downloads",
    metadata,
    _site(),
    _key(),  # of the address as the record spells it
    Column("url", Text, nullable=False),
    Column("run", Integer, nullable=False),
    Column("digest", Text),
    Column("path", Text),  # in the project's folder; null if it could not be had
    Column("failure", Text),
    Column("body", LargeBinary),  # only in PostgreSQL, and once for each of a site's digests
    Index("gleanery_downloads_by_key", "key"),
    Index("gleanery_downloads_by_digest", "digest"),
)

follows = Table(
    "gleanery_follows",
    metadata,
    _site(),
    Column("path", Text, primary_key=True),
    Column("spelling", BigInteger, primary_key=True),  # a hash of the link exactly as the record has it
    Column("url", Text, nullable=False),
    Column("url_key", BigInteger, nullable=False),
    Column("extracted_with", Text),  # the digest of the rules, followed by the page's content hash
)

# A target page that is new or changed, and whose records have not passed the check for drift yet.
unchecked = Table(
    "gleanery_unchecked",
    metadata,
    _site(),
    _key(),
    Column("records", Text),  # JSON: what the page said before
    Column("body", LargeBinary),  # the content that it said it in
    Column("doubts", Text),  # JSON: the fields that are held back, and why
    Column("held_with", Text),  # the digest of the rules that could not be repaired
)

versions = Table(
    "gleanery_versions",
    metadata,
    _site(),
    _key(),
    Column("fetched_at", Moment, primary_key=True),
    Column("content_type", Text),
    Column("body", LargeBinary, nullable=False),
)

# Records as they once were. The rows of `noted` and `changes` each name a pack of their site, and a position in it.
snapshots = Table(
    "gleanery_snapshots",
    metadata,
    _site(),
    Column("pack", Integer, primary_key=True),
    Column("body", LargeBinary, nullable=False),  # compressed JSON: a list of [a record's id, URL, JSON as a text]
)

# Each record as the history last knew it.
noted = Table(
    "gleanery_noted",
    metadata,
    Column("schema_name", Text, primary_key=True),
    Column("record_id", BigInteger, primary_key=True),
    Column("site_id", Integer, ForeignKey("gleanery_sites.id", ondelete="CASCADE"), nullable=False),
    Column("pack", Integer),
    Column("position", Integer),
)

changes = Table(
    "gleanery_changes",
    metadata,
    _site(),
    Column("number", BigInteger, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    Column("record_id", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("fields", Text, nullable=False),  # JSON: each field that changed, from what and to what
    Column("data", Text, nullable=False),  # JSON for users' SQL: the record, with "…" for each long value
    Column("pack", Integer),
    Column("position", Integer),
)

# What a site's webhook has not taken yet.
messages = Table(
    "gleanery_messages",
    metadata,
    _site(),
    Column("number", BigInteger, primary_key=True),
    Column("body", Text, nullable=False),
)
