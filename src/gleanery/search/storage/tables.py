"""The tables of the index and of the link graph. A change here needs a migration."""

import secrets

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from gleanery.store.db.tables import Moment, sites

TITLE, TEXT, LINK_TEXT = PARTS = range(3)
"""The parts of a document that are indexed."""
BLOCKS_IN_A_SEGMENT = 2**20

metadata = MetaData()


def new_stamp() -> int:
    """A row gets one at each change, by which a reader knows whether what it has kept is still true."""
    return secrets.randbits(63)


# A page as search sees it.
documents = Table(
    "gleanery_documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("site_id", Integer, ForeignKey(sites.c.id, ondelete="CASCADE"), nullable=False),
    Column("key", BigInteger, nullable=False),  # the page's
    Column("url", Text, nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("version", Integer, nullable=False),  # of the analyser; 0 asks for the page to be read again
    Column("dropped_at", Moment),  # the page stays out until it is seen after this
    Column("pending", Integer, nullable=False),  # a bit for each part that is not in a segment as it now stands
    Column("menu", BigInteger),
    Column("language", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("link_text", Text, nullable=False),  # a line for each link to the page
    Column("passages", LargeBinary),  # where each passage of the text starts, in characters and in words
    Column("text", LargeBinary, nullable=False),  # compressed
    Index("gleanery_documents_page", "site_id", "key", unique=True),
    Index("gleanery_documents_url", "url"),  # a hash on PostgreSQL, whose B-trees refuse a long address
)
IS_PENDING = text("pending > 0")
Index("gleanery_documents_pending", documents.c.id)  # the migration limits it to those

# Most links are the same on every page, and are stored once, as a menu. A page has those of its menu and its own.
menus = Table(
    "gleanery_menus",
    metadata,
    Column("site_id", Integer, ForeignKey(sites.c.id, ondelete="CASCADE"), primary_key=True),
    Column("menu", BigInteger, primary_key=True),  # a hash of its links
    Column("target_key", BigInteger, primary_key=True),
    Column("text", Text, nullable=False),
    sqlite_with_rowid=False,
)

links = Table(
    "gleanery_links",
    metadata,
    Column("document_id", Integer, primary_key=True),
    Column("target_key", BigInteger, primary_key=True),  # of an address in gleanery_urls
    Column("text", Text, nullable=False),
    sqlite_with_rowid=False,
)

ranks = Table(
    "gleanery_ranks",
    metadata,
    Column("site_id", Integer, ForeignKey(sites.c.id, ondelete="CASCADE"), primary_key=True),
    Column("is_current", Boolean, nullable=False),
    Column("stamp", BigInteger),
    Column("ranks", LargeBinary),  # documents, and their PageRank in hundredths of the site's mean
)

# Parts of documents that were indexed together. Their words are numbered through, as if they were one text.
segments = Table(
    "gleanery_segments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("stamp", BigInteger, nullable=False),
    Column("first_document", Integer, nullable=False),
    Column("last_document", Integer, nullable=False),
    Column("words", Integer, nullable=False),
    Column("words_in_use", Integer, nullable=False),  # in entries that are not struck out
    Column("origins", JSON, nullable=False),  # each is a site's id, a host and a language
    Column("bounds", Text, nullable=False),  # the first and the last term of each block, a line each
    Column("entries", LargeBinary, nullable=False),  # see `Entries`
)

blocks = Table(
    "gleanery_blocks",
    metadata,
    # The segment's id times BLOCKS_IN_A_SEGMENT, plus the block's number.
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("postings", LargeBinary, nullable=False),  # with their terms; see `packed_block`
)
