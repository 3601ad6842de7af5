"""The hub's tables. Times are seconds since 1970; a hash of a URL is `urls.url_hash`."""

from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import Computed, Index
from sqlalchemy.dialects.mysql import MEDIUMBLOB, MEDIUMTEXT
from sqlalchemy.types import JSON, BigInteger, Boolean, Double, Integer, LargeBinary, String, Text

from hushfind.sql.rows import TableRow, column, table
from hushfind.sql.rows import metadata as metadata

LongText = Text().with_variant(MEDIUMTEXT(), "mysql")
LongBinary = LargeBinary().with_variant(MEDIUMBLOB(), "mysql")
# SQLite keeps rows in order of their key only if it is called INTEGER, which holds 64 bits there.
Key = BigInteger().with_variant(Integer(), "sqlite")
NullableJson = JSON(none_as_null=True)


class StateRow(TableRow):
    """A single number, such as which data folder this belongs to or how far the index has come."""

    name: str = column(String(32), primary_key=True)
    value: int = column(BigInteger)


state = table("state", StateRow)


class SiteRow(TableRow):
    """A web site, a folder, or the imported documents of one origin."""

    id: int = column(Integer, primary_key=True)
    kind: str = column(String(8))  # Crawl, folder or import.
    source: str = column(Text)
    label: str = column(Text)
    start: str = column(Text)  # The source, or where it redirected to.
    scope: str = column(Text)
    private_origin: str | None = column(Text)
    delay_seconds: float = column(Double, default=0)
    paused: bool = column(Boolean, default=False)
    languages: list[str] = column(JSON, default=[])
    render: Literal["auto", "always", "never"] = column(String(8), default="auto")
    templates: dict[str, list[Any]] = column(JSON, default={})  # See `crawl/templates.py`.
    screenshots: bool = column(Boolean, default=False)
    images: bool = column(Boolean, default=True)
    public_history: bool = column(Boolean, server_default="0")  # Of a folder, on a public hub.
    include: list[str] = column(JSON, default=[])
    exclude: list[str] = column(JSON, default=[])
    file_hosts: list[str] = column(JSON, default=[])
    ignore: list[str] = column(JSON, default=[])  # Texts of lines whose changes are minor.
    ignore_selectors: list[str] = column(JSON, default=[])
    max_depth: int = column(Integer, default=1000)
    max_pages: int = column(Integer, default=200_000)
    trap_limit: int = column(Integer, default=100)
    min_recrawl_hours: float = column(Double, default=6)
    max_recrawl_hours: float = column(Double, default=720)
    ca_certificate: str | None = column(Text)
    url_count: int = column(Integer, default=0)  # Those that count towards `max_pages`.
    image_count: int = column(Integer, default=0)  # Counted apart, to the same limit.
    unweighed: int = column(Integer, default=0)  # Changes that the link graph has not seen.
    links_settled: bool = column(Boolean, default=False)  # PageRank has seen its whole crawl.
    # Links to documents, by the other host they are on.
    passed_over: dict[str, int] = column(JSON, default={})
    checked_at: float = column(Double, default=0)
    baseline_until: float = column(Double, default=0)  # While its first import goes on.
    added_at: float = column(Double)
    file_system: str | None = column(String(64))  # The one that a folder was last listed on.


sites = table("sites", SiteRow, sqlite_autoincrement=True)  # The index may name a removed site.


class HostRow(TableRow):
    """An origin: its robots.txt, its pace and its health."""

    id: int = column(Key, primary_key=True, autoincrement=False)
    origin: str = column(Text)
    is_folder: bool = column(Boolean, default=False)
    robots: str | None = column(LongText)
    robots_due_at: float = column(Double, default=0)
    crawl_delay_seconds: float = column(Double, default=0)
    free_at: float = column(Double, default=0)  # When its pause ends.
    leased_at: float = column(Double, default=0)
    failures: int = column(Integer, default=0)  # In a row.
    failed_at: float = column(Double, default=0)
    slowdown_seconds: float = column(Double, default=0)
    is_down: bool = column(Boolean, default=False)
    revisits_next: bool = column(Boolean, default=False)  # It takes turns with first visits.
    reason: str | None = column(String(32))
    problem: str | None = column(Text)


hosts = table("hosts", HostRow)


class State(StrEnum):
    """Where a URL stands. One that has come to rest is fetched again at its `revisit_at`."""

    QUEUED = "queued"
    PAUSED = "paused"  # Queued, in a site that is paused.
    BROWSER = "browser"  # Queued, for a worker that can render.
    LEASED = "leased"
    WAITING = "waiting"  # To be queued at `due_at`.
    OCR = "ocr"  # Downloaded, and waiting for a worker that can read scans.
    HELD = "held"  # Fetched, and waiting for the URL that it may be a copy of.
    CAPPED = "capped"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"


class UrlRow(TableRow):
    """A URL that the crawl knows, and what became of it."""

    id: int = column(Key, primary_key=True, autoincrement=False)  # The hash of its duplicate key.
    url: str = column(Text)  # As it was linked.
    site_id: int = column(Integer)
    host_id: int = column(BigInteger)
    role: str = column(String(8), default="page")  # Or image, list (sitemap or feed), guess, inner.
    state: str = column(String(8))  # A `State`.
    depth: int = column(Integer)
    redirects: int = column(Integer, default=0)  # In a row, on the way here.
    barren: int = column(Integer, default=0)  # Pages with nothing new in a row, on the way here.
    nesting: int = column(Integer, server_default="0")  # Sitemap indexes above a sitemap.
    attempts: int = column(Integer, default=0)
    baseline: bool = column(Boolean, default=False)  # What it first gives or leads to is not news.
    due_at: float = column(Double, default=0)
    reason: str | None = column(String(32))
    detail: str | None = column(Text)
    link_text: str | None = column(Text)
    link_from: int | None = column(BigInteger)  # The page that gave `link_text`, if that is known.
    latest_url: str | None = column(Text)  # Where it is fetched, if a token in `url` has rotated.
    embedded: bool | None = column(Boolean)  # A page shows it, so it may be anywhere on the host.
    alias_of: int | None = column(BigInteger)  # The URL that it leads to or copies.
    container_id: int | None = column(BigInteger)  # Of an inner file: the outermost file's URL.
    held: list[Any] | None = column(NullableJson)  # A `Version` that waits for OCR or `alias_of`.
    held_canonical: int | None = column(BigInteger)  # The URL that the held page names as such.
    held_images: list[Any] | None = column(NullableJson)  # The held page's `Showing`s.
    ocr_pages: int = column(Integer, default=0)
    file_stamp: str | None = column(String(64))  # A file's size and time, as last listed.
    showing_hash: str | None = column(String(64))  # Of the `Showing` that describes an image.
    lastmod: str | None = column(String(64))  # As a sitemap last gave it.
    lastmod_changes: int = column(Integer, default=0)  # Since the page itself last changed.
    template: str | None = column(String(8))  # Its kind of page, if it has scripts or a pager.
    rendered: bool = column(Boolean, server_default="0")  # It is read in a browser.
    etag: str | None = column(Text)
    last_modified: str | None = column(Text)
    fetched_at: float = column(Double, default=0)
    gained_at: float = column(Double, default=0)  # When it last linked to something new.
    interval_seconds: float = column(Double, default=0)
    revisit_at: float | None = column(Double)  # 0 is at once. Null while it is on its way.
    # Nulls sort first. Without them, a host's next revisit is the first entry in its index.
    revisit_order: float | None = column(Double, Computed("coalesce(revisit_at, 1e18)", True))


urls = table(
    "urls",
    UrlRow,
    Index("urls_next", "host_id", "state", "depth", "attempts"),
    Index("urls_revisit", "host_id", "revisit_order", "depth"),
    Index("urls_due", "state", "due_at"),
    Index("urls_of_site", "site_id", "state", "reason"),
    Index("urls_aliases", "alias_of"),
    Index("urls_inner", "container_id"),
)


class LinksRow(TableRow):
    """What a page links to."""

    id: int = column(Key, primary_key=True, autoincrement=False)  # The page's.
    site_id: int = column(Integer)
    targets: bytes = column(LongBinary)  # Ids of URLs, eight little-endian bytes each.
    texts: bytes = column(LongBinary)  # A list of link texts for each target, as JSON in zstd.


links = table("links", LinksRow, Index("links_of_site", "site_id"))


class UnfollowedRow(TableRow):
    """A link that a site's crawl has met and not followed."""

    site_id: int = column(Integer, primary_key=True, autoincrement=False)
    id: int = column(BigInteger, primary_key=True, autoincrement=False)  # As in `urls`.
    url: str = column(Text)
    reason: str = column(String(32))
    page_id: int = column(BigInteger)  # The first page to have it.


unfollowed = table("unfollowed", UnfollowedRow)


class ShowingRow(TableRow):
    """An image in the main content of a page that has a document."""

    image_id: int = column(BigInteger, primary_key=True, autoincrement=False)  # Both are URLs' ids.
    page_id: int = column(BigInteger, primary_key=True, autoincrement=False)
    site_id: int = column(Integer)
    showing: str = column(Text)  # A `Showing`, as JSON.


showings = table(
    "showings",
    ShowingRow,
    Index("showings_of_page", "page_id"),
    Index("showings_of_site", "site_id"),
)


class DoubtRow(TableRow):
    """An answer that would remove or replace a document, and has yet to be confirmed."""

    id: int = column(Key, primary_key=True, autoincrement=False)  # The URL's.
    site_id: int = column(Integer)
    sign: str = column(String(32))  # The same for answers that are alike.
    sightings: int = column(Integer)
    first_at: float = column(Double)
    stage: str = column(String(8))


doubts = table(
    "doubts",
    DoubtRow,
    Index("doubts_by_stage", "site_id", "stage"),
    Index("doubts_by_sign", "site_id", "sign"),
)


class OutageRow(TableRow):
    """A time in which a site did not answer as it should."""

    id: int = column(Integer, primary_key=True)
    site_id: int = column(Integer)
    health: str = column(String(16))  # As it was at first.
    began_at: float = column(Double)
    ended_at: float | None = column(Double)


outages = table("outages", OutageRow, Index("outages_of_site", "site_id", "ended_at"))


class LeaseRow(TableRow):
    """A task that a worker holds."""

    id: str = column(String(32), primary_key=True)
    site_id: int = column(Integer)
    host_id: int = column(BigInteger)
    url_id: int | None = column(BigInteger)  # Null for robots.txt, or if the answer is unwanted.
    kind: str = column(String(8))
    holds_host: bool = column(Boolean)
    pause_seconds: float = column(Double)
    opened_at: float = column(Double)
    expires_at: float = column(Double)


leases = table("leases", LeaseRow)


class WorkerRow(TableRow):
    """A remote worker that the operator has let in."""

    id: int = column(Integer, primary_key=True)
    name: str = column(String(64))
    token_hash: str = column(String(64))
    seen_at: float = column(Double, default=0)


workers = table("workers", WorkerRow, sqlite_autoincrement=True)


class PurgedRow(TableRow):
    """A URL that is kept out, known by its hash alone."""

    id: int = column(Key, primary_key=True, autoincrement=False)
    document: int = column(BigInteger)  # The hash of the URL that was named, of which it is a copy.
    pending: dict[str, Any] | None = column(NullableJson)  # What is left to erase.


purged = table("purged", PurgedRow)


class DocumentRow(TableRow):
    """A URL's current content."""

    id: int = column(Key, primary_key=True)
    url_hash: int = column(BigInteger)
    url: str = column(Text)
    site_id: int = column(Integer)
    content: str | None = column(String(64))  # Null once removed.
    size: int = column(Integer)
    original: str | None = column(String(64))
    screenshot: str | None = column(String(64))
    fingerprint: int | None = column(BigInteger)  # Of its title and text, if it has any text.
    search_hash: int | None = column(BigInteger)  # Of all that the index takes from its content.
    shown_on: int | None = column(BigInteger)  # Only of an image: the hash of its page's URL.
    container_id: int | None = column(BigInteger)  # As in `urls`.
    version_count: int = column(Integer)
    seen_at: float = column(Double)
    unindexed: int = column(Integer)  # Changes that the index has not seen.
    damaged: bool = column(Boolean, default=False)  # A file of it, until that is stored again.
    # While it is to be converted again from its original, how many attempts are left.
    outdated: int = column(Integer, server_default="0")
    withdrawn: str | None = column(String(16))  # Why its versions are kept from visitors.
    # What other documents say of it. Whoever changes one of these raises `unindexed`.
    links: int = column(Integer, default=0)  # Its PageRank within its site, in steps from 0 to 15.
    # Texts of links to it, each with a count to 15, plus 16 if it is only a hint.
    anchors: list[list[Any]] | None = column(NullableJson)
    # Words close in meaning, each with a count to 15.
    related: list[list[Any]] | None = column(NullableJson)
    meaning: bytes | None = column(LargeBinary)  # Its embedding, with what that was made from.
    edition: int = column(Integer, default=0)  # Of those two: see `hub/meaning/editions.py`.


documents = table(
    "documents",
    DocumentRow,
    Index("documents_damaged", "damaged"),
    Index("documents_by_edition", "edition"),
    Index("documents_by_url", "url_hash", unique=True),
    Index("documents_inner", "container_id"),
    Index("documents_of_site", "site_id", "fingerprint"),
    Index("documents_outdated", "outdated"),
    Index("documents_unindexed", "unindexed"),
    Index("documents_withdrawn", "withdrawn"),
    sqlite_autoincrement=True,
)


class VersionRow(TableRow):
    """One state that a document has been in."""

    id: int = column(Key, primary_key=True)
    document_id: int = column(BigInteger)
    site_id: int = column(Integer)
    number: int = column(Integer)  # Within its document, from 1. Ids need not be in this order.
    content: str | None = column(String(64))  # Null for a removal.
    original: str | None = column(String(64))
    headers: str | None = column(LongText)
    size: int = column(Integer, default=0)
    screenshot: str | None = column(String(64))
    fingerprint: int | None = column(BigInteger)
    digest: str | None = column(String(64))  # Of its text and structure. Null in format 1.
    search_hash: int | None = column(BigInteger)
    shown_on: int | None = column(BigInteger)
    published: int = column(Integer, default=0)  # As an ordinal day.
    recipe: str | None = column(Text)  # How the original was converted, if that was in full.
    seen_at: float = column(Double)
    last_seen_at: float = column(Double)
    news: bool = column(Boolean)  # False if its coming or going is only Hushfind's doing.
    backdated: bool = column(Boolean, server_default="0")  # See `crawl/ingest/backdating.py`.
    # Partial while OCR or a browser is awaited, deferred until an import ends, fresh, or examined.
    stage: str = column(String(8))


versions = table(
    "versions",
    VersionRow,
    Index("versions_by_original", "original"),
    Index("versions_of_document", "document_id"),
    Index("versions_of_site", "site_id"),
    Index("versions_by_stage", "stage"),
    sqlite_autoincrement=True,
)


class ChangeRow(TableRow):
    """An entry of the change log."""

    id: int = column(Key, primary_key=True, autoincrement=False)
    site_id: int = column(Integer)
    url_hash: int = column(BigInteger)
    summary: str = column(LongText)  # A `Change`, as JSON.
    kind: str = column(String(8), server_default="changed")
    seen_at: float = column(Double, server_default="0")
    minor: bool = column(Boolean, server_default="0")
    group_id: int | None = column(BigInteger)
    sign: int | None = column(BigInteger)  # The same for the same edit on any page of its site.
    redaction: str | None = column(String(16))  # What the log's files leave out of it.


changes = table(
    "changes",
    ChangeRow,
    Index("changes_of_site", "site_id"),
    Index("changes_by_url", "url_hash"),
    Index("changes_by_group", "group_id"),
    Index("changes_by_sign", "sign"),
    Index("changes_by_time", "seen_at"),
)


class LogFileRow(TableRow):
    """A published file of the change log."""

    id: int = column(Integer, primary_key=True)
    day: int = column(Integer)  # Since 1970.
    name: str = column(String(64))
    bytes: int = column(Integer)
    first: int = column(BigInteger)
    last: int = column(BigInteger)
    site_ids: list[int] = column(JSON)


log_files = table("log_files", LogFileRow)


class EditRow(TableRow):
    """A line that was lately added to or removed from a site's documents."""

    site_id: int = column(Integer, primary_key=True, autoincrement=False)
    sign: int = column(BigInteger, primary_key=True, autoincrement=False)
    document_id: int = column(BigInteger)  # The first to show it.
    seen_at: float = column(Double)


edits = table("edits", EditRow)


class LiveDocumentRow(DocumentRow):
    """A row of `documents` from a query that leaves out those that were removed."""

    content: str
