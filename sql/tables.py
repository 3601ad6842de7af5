"""The hub's tables. Times are seconds since 1970; a hash of a URL is `urls.url_hash`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)
from sqlalchemy.dialects.mysql import MEDIUMTEXT

metadata = MetaData()

LongText = Text().with_variant(MEDIUMTEXT(), "mysql")
# SQLite keeps rows in order of their key only if it is called INTEGER, which holds 64 bits there.
Key = BigInteger().with_variant(Integer(), "sqlite")


def _table(name: str, *items: Any, **options: Any) -> Table:
    return Table(name, metadata, *items, mysql_charset="utf8mb4", **options)


def _column(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


# Single numbers: which data folder this belongs to, and how far the index has come.
state = _table("state", _column("name", String(32), primary_key=True), _column("value", BigInteger))

sites = _table(
    "sites",
    _column("id", Integer, primary_key=True),
    _column("kind", String(8)),
    _column("source", Text),
    _column("label", Text),
    _column("start", Text),  # The source, or where it redirected to.
    _column("scope", Text),
    Column("private_origin", Text),
    _column("delay_seconds", Double, default=0),
    _column("paused", Boolean, default=False),
    _column("languages", JSON, default=[]),
    _column("render", String(8), default="auto"),
    _column("screenshots", Boolean, default=False),
    _column("added_at", Double),
    sqlite_autoincrement=True,  # The index may still name a removed site.
)

hosts = _table(
    "hosts",
    _column("id", Key, primary_key=True, autoincrement=False),
    _column("origin", Text),
    _column("is_folder", Boolean, default=False),
    Column("robots", LongText),
    _column("robots_due_at", Double, default=0),
    _column("crawl_delay_seconds", Double, default=0),
    _column("free_at", Double, default=0),  # When its pause ends.
    _column("leased_at", Double, default=0),
    _column("failures", Integer, default=0),  # In a row.
    Column("problem", Text),
)

urls = _table(
    "urls",
    _column("id", Key, primary_key=True, autoincrement=False),
    _column("url", Text),
    _column("site_id", Integer),
    _column("host_id", BigInteger),
    _column("state", String(8)),
    _column("depth", Integer),
    _column("redirects", Integer, default=0),  # In a row, on the way here.
    _column("attempts", Integer, default=0),
    _column("due_at", Double, default=0),
    Column("final_url", Text),
    Column("reason", String(32)),
    Column("detail", Text),
    Column("link_text", Text),
    Column("stamp", String(64)),  # A folder's file, as it was last listed.
    _column("ocr_pages", Integer, default=0),
    Column("ocr_original", String(64)),  # With its headers, the download that OCR will read.
    Column("ocr_headers", LongText),
    Index("urls_next", "host_id", "state", "depth", "attempts"),
    Index("urls_due", "state", "due_at"),
    Index("urls_of_site", "site_id", "state"),
)

leases = _table(
    "leases",
    _column("id", String(32), primary_key=True),
    _column("site_id", Integer),
    _column("host_id", BigInteger),
    Column("url_id", BigInteger),  # Null for robots.txt.
    _column("kind", String(8)),
    _column("holds_host", Boolean),
    _column("pause_seconds", Double),
    _column("expires_at", Double),
)

documents = _table(
    "documents",
    _column("id", Key, primary_key=True),
    _column("url_hash", BigInteger),
    _column("url", Text),
    _column("site_id", Integer),
    Column("content", String(64)),  # Null once removed.
    _column("size", Integer),
    Column("original", String(64)),
    Column("screenshot", String(64)),
    _column("depth", Integer),
    _column("seen_at", Double),
    _column("unindexed", Integer),  # Changes that the index has not seen.
    Index("documents_by_url", "url_hash", unique=True),
    Index("documents_of_site", "site_id"),
    Index("documents_unindexed", "unindexed"),
    sqlite_autoincrement=True,
)

versions = _table(
    "versions",
    _column("id", Key, primary_key=True),
    _column("document_id", BigInteger),
    Column("content", String(64)),  # Null for a removal.
    Column("original", String(64)),
    Column("headers", LongText),
    _column("size", Integer, default=0),
    Column("screenshot", String(64)),
    Column("recipe", Text),  # How the original was converted, if it was converted in full.
    _column("seen_at", Double),
    Index("versions_by_original", "original"),
    Index("versions_of_document", "document_id"),
)
