"""The hub's tables. Times are seconds since 1970; a hash of a URL is `urls.url_hash`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Computed,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)
from sqlalchemy.dialects.mysql import MEDIUMBLOB, MEDIUMTEXT

metadata = MetaData()

LongText = Text().with_variant(MEDIUMTEXT(), "mysql")
LongBinary = LargeBinary().with_variant(MEDIUMBLOB(), "mysql")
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
    _column("images", Boolean, default=True),
    _column("public_history", Boolean, server_default="0"),  # Of a folder, on a public hub.
    _column("include", JSON, default=[]),
    _column("exclude", JSON, default=[]),
    _column("file_hosts", JSON, default=[]),
    _column("max_depth", Integer, default=1000),
    _column("max_pages", Integer, default=200_000),
    _column("trap_limit", Integer, default=100),
    _column("min_recrawl_hours", Double, default=6),
    _column("max_recrawl_hours", Double, default=720),
    Column("ca_certificate", Text),
    _column("url_count", Integer, default=0),  # Those that count towards `max_pages`.
    _column("image_count", Integer, default=0),  # Counted apart, to the same limit.
    _column("unweighed", Integer, default=0),  # Changes that the link graph has not seen.
    _column("links_settled", Boolean, default=False),  # It was last weighed with its crawl done.
    _column("passed_over", JSON, default={}),  # Links to documents, by the other host they are on.
    _column("checked_at", Double, default=0),
    _column("baseline_until", Double, default=0),  # While its first import goes on.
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
    _column("failed_at", Double, default=0),
    _column("slowdown_seconds", Double, default=0),
    _column("is_down", Boolean, default=False),
    _column("revisits_next", Boolean, default=False),  # It takes turns with first visits.
    Column("reason", String(32)),
    Column("problem", Text),
)

urls = _table(
    "urls",
    _column("id", Key, primary_key=True, autoincrement=False),  # The hash of its duplicate key.
    _column("url", Text),  # As it was linked.
    _column("site_id", Integer),
    _column("host_id", BigInteger),
    _column("role", String(8), default="page"),  # Or image, list (sitemap or feed) or guess.
    _column("state", String(8)),
    _column("depth", Integer),
    _column("redirects", Integer, default=0),  # In a row, on the way here.
    _column("barren", Integer, default=0),  # Pages with nothing new in a row, on the way here.
    _column("attempts", Integer, default=0),
    _column("baseline", Boolean, default=False),  # What it first gives, or leads to, is not news.
    _column("due_at", Double, default=0),
    Column("reason", String(32)),
    Column("detail", Text),
    Column("link_text", Text),
    Column("link_from", BigInteger),  # The page that gave `link_text`, if that is known.
    Column("alias_of", BigInteger),  # The URL that it leads to or copies.
    Column("held", JSON(none_as_null=True)),  # A version that waits for OCR, or for another URL.
    _column("ocr_pages", Integer, default=0),
    Column("stamp", String(64)),  # A file as last listed, a `lastmod`, or an image's showing.
    _column("hints", Integer, default=0),  # New stamps since it last changed.
    Column("etag", Text),
    Column("last_modified", Text),
    _column("fetched_at", Double, default=0),
    _column("gained_at", Double, default=0),  # When it last linked to something new.
    _column("interval_seconds", Double, default=0),
    Column("revisit_at", Double),  # Null while it is on its way.
    # Nulls sort first. Without them, a host's next revisit is the first entry in its index.
    Column("revisit_order", Double, Computed("coalesce(revisit_at, 1e18)", persisted=True)),
    Index("urls_next", "host_id", "state", "depth", "attempts"),
    Index("urls_revisit", "host_id", "revisit_order"),
    Index("urls_due", "state", "due_at"),
    Index("urls_of_site", "site_id", "state", "reason"),
    Index("urls_aliases", "alias_of"),
)

links = _table(
    "links",
    _column("id", Key, primary_key=True, autoincrement=False),  # The page's.
    _column("site_id", Integer),
    _column("targets", LongBinary),  # Ids of URLs, eight little-endian bytes each.
    _column("texts", LongBinary),  # A list of link texts for each target, as JSON in zstd.
    Index("links_of_site", "site_id"),
)

# The images in the main content of each page that has a document.
showings = _table(
    "showings",
    _column("image_id", BigInteger, primary_key=True, autoincrement=False),  # Both are URLs' ids.
    _column("page_id", BigInteger, primary_key=True, autoincrement=False),
    _column("site_id", Integer),
    _column("showing", Text),  # A `Showing`, as JSON.
    Index("showings_of_page", "page_id"),
    Index("showings_of_site", "site_id"),
)

# Answers that would remove or replace a document, and are not yet believed.
doubts = _table(
    "doubts",
    _column("id", Key, primary_key=True, autoincrement=False),  # The URL's.
    _column("site_id", Integer),
    _column("sign", String(32)),  # The same for answers that are alike.
    _column("sightings", Integer),
    _column("first_at", Double),
    _column("stage", String(8)),
    Index("doubts_by_stage", "site_id", "stage"),
    Index("doubts_by_sign", "site_id", "sign"),
)

leases = _table(
    "leases",
    _column("id", String(32), primary_key=True),
    _column("site_id", Integer),
    _column("host_id", BigInteger),
    Column("url_id", BigInteger),  # Null for robots.txt, and for an image that is not wanted now.
    _column("kind", String(8)),
    _column("holds_host", Boolean),
    _column("pause_seconds", Double),
    _column("opened_at", Double),
    _column("expires_at", Double),
)

workers = _table(
    "workers",
    _column("id", Integer, primary_key=True),
    _column("name", String(64)),
    _column("token_hash", String(64)),
    _column("seen_at", Double, default=0),
    sqlite_autoincrement=True,
)

# URLs that are kept out, by hash alone.
purged = _table(
    "purged",
    _column("id", Key, primary_key=True, autoincrement=False),
    _column("document", BigInteger),  # The hash of the URL that was named, of which it is a copy.
    Column("pending", JSON(none_as_null=True)),  # What is left to erase: see `care/purging.py`.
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
    Column("fingerprint", BigInteger),  # Of its title and text, if it has any text.
    Column("shown_on", BigInteger),  # Of an image, and of nothing else: the hash of its page's URL.
    _column("depth", Integer),
    _column("version_count", Integer),
    _column("seen_at", Double),
    _column("unindexed", Integer),  # Changes that the index has not seen.
    _column("damaged", Boolean, default=False),  # A file of it, until that is stored again.
    Column("withdrawn", String(16)),  # Why its versions are kept from visitors, while they are.
    # What other documents say of it. Whoever changes one of these raises `unindexed`.
    _column("links", Integer, default=0),  # Its PageRank within its site, in steps from 0 to 15.
    Column("anchors", JSON(none_as_null=True)),  # Texts of links to it, each with a count to 15.
    Column("related", JSON(none_as_null=True)),  # Words close in meaning, each with a count to 15.
    Column("meaning", LargeBinary),  # Its embedding, with what that was made from.
    _column("edition", Integer, default=0),  # Of those two: see `hub/meaning/editions.py`.
    Index("documents_damaged", "damaged"),
    Index("documents_by_edition", "edition"),
    Index("documents_by_url", "url_hash", unique=True),
    Index("documents_of_site", "site_id", "fingerprint"),
    Index("documents_unindexed", "unindexed"),
    Index("documents_withdrawn", "withdrawn"),
    sqlite_autoincrement=True,
)

versions = _table(
    "versions",
    _column("id", Key, primary_key=True),
    _column("document_id", BigInteger),
    _column("site_id", Integer),
    _column("number", Integer),  # Within its document, from 1.
    Column("content", String(64)),  # Null for a removal.
    Column("original", String(64)),
    Column("headers", LongText),
    _column("size", Integer, default=0),
    Column("screenshot", String(64)),
    Column("fingerprint", BigInteger),
    Column("shown_on", BigInteger),
    _column("published", Integer, default=0),  # As an ordinal day.
    Column("recipe", Text),  # How the original was converted, if it was converted in full.
    _column("seen_at", Double),
    _column("last_seen_at", Double),
    _column("news", Boolean),  # False if its coming or going is only Hushfind's doing.
    _column("stage", String(8)),  # Partial while OCR or a browser is awaited, fresh, or examined.
    Index("versions_by_original", "original"),
    Index("versions_of_document", "document_id"),
    Index("versions_of_site", "site_id"),
    Index("versions_by_stage", "stage"),
    sqlite_autoincrement=True,
)

changes = _table(
    "changes",
    _column("id", Key, primary_key=True, autoincrement=False),
    _column("site_id", Integer),
    _column("url_hash", BigInteger),
    _column("summary", Text),  # A `Change`, as JSON.
    Column("redaction", String(16)),  # What its entry in the log's files leaves out, if anything.
    Index("changes_of_site", "site_id"),
    Index("changes_by_url", "url_hash"),
)

log_files = _table(
    "log_files",
    _column("id", Integer, primary_key=True),
    _column("day", Integer),  # Since 1970.
    _column("name", String(64)),
    _column("bytes", Integer),
    _column("first", BigInteger),
    _column("last", BigInteger),
    _column("site_ids", JSON),
)

# Lines that were lately added to or removed from a site's documents.
edits = _table(
    "edits",
    _column("site_id", Integer, primary_key=True, autoincrement=False),
    _column("sign", BigInteger, primary_key=True, autoincrement=False),
    _column("document_id", BigInteger),  # The first to show it.
    _column("seen_at", Double),
)
