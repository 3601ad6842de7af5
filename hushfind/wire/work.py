"""What hub and worker say to each other.

A worker leases URLs, renews its leases while it works, and sends one report for each. The hub
decides everything about scope, robots.txt and pace, so a worker reports a page's redirect, and the
hub queues the target like any other URL. To pass a cookie gate, it asks the hub before each hop.
"""

from typing import Annotated, Literal

from pydantic import Field

from hushfind.wire import Model, Request
from hushfind.wire.documents import MAX_URL_LENGTH, Document

PRODUCT_TOKEN = "Hushfind"
RELEASE_HEADER = "hushfind-release"  # A worker's, whose first two numbers must be the hub's.
LEASE_SECONDS = 30
MAX_LEASES = 256
MAX_REPORTS = 32  # In one request.
MAX_LINKS = 100_000
MAX_ANCHORS_PER_LINK = 4
MAX_ANCHORED_LINKS = 20_000
MAX_ANCHOR_LENGTH = 80
MAX_IMAGES = 200  # Of a page.
MAX_CAPTION_LENGTH = 190  # Too short to be cut into passages.
MAX_ROBOTS_BYTES = 512_000
MAX_DOWNLOAD_BYTES = 512_000_000
MAX_REPORT_BYTES = 128_000_000  # A request's, as JSON. The same holds for an inner document.
MAX_INNER_BYTES = 512_000_000  # Of a report's `inner` part.
MAX_FILES = 500_000
MAX_SCREENSHOT_BYTES = 200_000
SAMPLES = 3  # Pages of a template that must gain nothing in a browser, before no more are tried.
# Raise this when a converter gets better, so that stored documents are converted again.
CONVERTER_VERSION = 2

Kind = Literal["page", "image", "robots", "folder", "file", "ocr", "convert"]
Render = Literal["auto", "always", "never"]
Unread = Literal[
    "hidden", "link", "special-file", "empty-file", "long-path", "unreadable-folder", "data-folder"
]
LeaseId = Annotated[str, Field(max_length=64)]
Url = Annotated[str, Field(max_length=MAX_URL_LENGTH)]
Anchors = Annotated[
    list[Annotated[str, Field(max_length=MAX_ANCHOR_LENGTH)]],
    Field(max_length=MAX_ANCHORS_PER_LINK),
]
Caption = Annotated[str, Field(max_length=MAX_CAPTION_LENGTH)]


class Showing(Request):
    """An image in a page's main content, with the words that go with it there."""

    url: Url
    alt: Caption = ""
    caption: Caption = ""
    page: Url = ""
    """The hub fills this in."""
    page_title: Caption = ""
    language: str | None = Field(default=None, max_length=35)


class LeaseRequest(Request):
    """Asks for work."""

    count: int = Field(default=1, ge=1, le=MAX_LEASES)
    wait_seconds: float = Field(default=0, ge=0, le=5)
    """How long the hub may hold the request while nothing is due."""
    ocr: bool = False
    """Ask for scans to read, in place of URLs to fetch."""
    browser: bool = False
    """This worker can render pages."""


class Lease(Model):
    """One piece of work. It expires unless it is renewed or reported within 30 seconds."""

    id: str
    url: str
    kind: Kind
    """A `folder` is listed and a `file` read. For `ocr` and `convert`, the hub has the original."""
    paced: bool = False
    """The host waits for this download: say when it ends, before converting."""
    pause_seconds: float = 0
    """The host's pause, which is also kept between the pages of a listing."""
    max_pages: int = 1000
    """The site's limit, which also bounds the pages of a listing."""
    private_origin: str | None = None
    """The one origin, as `http://host:port`, that may resolve to an address that is not public."""
    folder: str | None = None
    """The folder to list, or that the file is in. Only the hub's own worker is given these."""
    link_text: str | None = None
    content_type: str = ""
    """For `convert`, what the server called the original."""
    content_disposition: str = ""
    """For `convert` and `ocr`, the header in which the server named the original."""
    showing: Showing | None = None
    """For an `image`, what to describe it by."""
    languages: list[str] = []
    ignore_selectors: list[str] = []
    render: Render = "auto"
    templates: dict[str, bool] = {}
    """For each template of the site that has a verdict, whether its pages need a browser."""
    was_rendered: bool = False
    plain_template: str | None = None
    """The template that the page had, if it was read without a browser. See `crawl/templates`."""
    screenshot: bool = False
    """Take one even of a page that needs no browser."""
    etag: str | None = None
    last_modified: str | None = None
    """With `etag`, what the last answer said, to make the request conditional."""
    ca_certificate: str | None = None
    """PEM certificates to trust for this site, besides the system's."""


class Leases(Model):
    """Possibly fewer than were asked for, or none."""

    leases: list[Lease]


class LeaseName(Request):
    """Names a lease."""

    lease: LeaseId


class Hop(LeaseName):
    """A redirect that a lease has met, on its own origin."""

    url: Url
    has_cookies: bool = False
    """The answers so far have set cookies. Those never leave the worker."""


class HopVerdict(Model):
    """Unless it says to follow, the worker reports the redirect."""

    follow: bool = False
    is_own: bool = False
    """What the address gives is the lease's content."""
    may_return: bool = False
    """If the address is a page that sets a cookie, the lease's own is worth asking for again."""
    pause_seconds: float = 0
    """How long to wait first."""


class LeaseUpdate(Request):
    """News of leases that are not ready to report. Unknown ids are ignored."""

    renew: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    downloaded: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    """Their downloads have ended, so their hosts' pauses can start."""
    release: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    """Given back unfinished, at no cost in attempts."""
    pages_read: dict[LeaseId, Annotated[int, Field(ge=0, le=100_000)]] = Field(
        default={}, max_length=MAX_LEASES
    )
    """How far each OCR job has come."""


class Failure(Request):
    """Why a URL gave no document."""

    reason: str = Field(pattern=r"^[a-z0-9-]{1,32}$")
    """A short name to group by, such as `dns`, `timeout`, `http-404` or `noindex`."""
    detail: str = Field(max_length=500)
    """The cause and, where there is one, the remedy, for the operator."""
    retry: bool = False
    """Trying again later may work."""


REDIRECT_LOOP = Failure(
    reason="redirect-loop", detail="Its redirects never end. Check it in a browser."
)


class Listing(Request):
    """What a folder holds, by percent-encoded paths within it."""

    files: dict[Url, Annotated[str, Field(max_length=64)]] = Field(max_length=MAX_FILES)
    """For each file, a stamp that changes when it does."""
    unread: dict[Url, Unread] = Field(default={}, max_length=MAX_FILES)
    """All else, with the reason. A subfolder ends in a slash, and what it holds is not listed."""
    file_system: str | None = Field(default=None, max_length=64)
    """Names the file system that the folder is on. A mount point has another when unplugged."""


class Entry(Request):
    """One URL of a sitemap or feed."""

    url: Url
    modified: str | None = Field(default=None, max_length=40)
    """Its `lastmod` or date as written. The hub only notices when it differs."""
    is_sitemap: bool = False


class InnerReport(Request):
    """A file within the download, such as an attachment: read, or with a failure."""

    path: list[Annotated[str, Field(max_length=1000)]] = Field(min_length=1, max_length=100)
    """A name for each level of nesting. The hub makes the address."""
    document_bytes: int = Field(default=0, ge=0, le=MAX_INNER_BYTES)
    original_bytes: int = Field(default=0, ge=0, le=MAX_INNER_BYTES)
    """The lengths of its two zstd frames, which come in turn in the request's `inner` part."""
    ocr_pages: int = Field(default=0, ge=0, le=100_000)
    note: Failure | None = None
    failure: Failure | None = None


class Report(Request):
    """How a lease ended: with a document or its like, with a redirect, or with a failure."""

    lease: LeaseId
    status: int | None = Field(default=None, ge=100, le=999)
    """The HTTP status, if the server answered."""
    headers: dict[str, Annotated[str, Field(max_length=8192)]] = Field(default={}, max_length=128)
    """The response headers, with names in lower case and without cookies."""
    document: Document | None = None
    inner: list[InnerReport] = Field(default=[], max_length=MAX_FILES)
    """All the files within the document's original, at any depth."""
    copy_of: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    """A download's SHA-256. Unless the hub has converted that before, the lease stays open."""
    converted: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    """For a `convert` lease, the SHA-256 of the original that the document was made from."""
    unchanged: bool = False
    """The server answered 304."""
    entries: list[Entry] | None = Field(default=None, max_length=MAX_LINKS)
    """It is a sitemap or a feed, and lists these."""
    is_feed: bool = False
    listing: Listing | None = None
    robots: str | None = Field(default=None, max_length=MAX_ROBOTS_BYTES)
    """The text of robots.txt: empty where the server has none."""
    redirect: Url | None = None
    sets_cookie: bool = False
    """The redirect came with a cookie, which its target may need."""
    failure: Failure | None = None
    canonical: Url | None = None
    links: list[Url] = Field(default=[], max_length=MAX_LINKS)
    """Absolute, without fragments or repeats, and without those marked `nofollow`."""
    nofollow: list[Url] = Field(default=[], max_length=MAX_LINKS)
    """The links that are so marked, or all if the page is. They are only reported."""
    embedded: list[Url] = Field(default=[], max_length=MAX_LINKS)
    """Those of `links` that it shows as parts of itself. They may be anywhere on its host."""
    link_texts: dict[Url, Annotated[str, Field(max_length=200)]] = Field(
        default={}, max_length=MAX_LINKS
    )
    """For links to files, which may need it as a title."""
    anchors: dict[Url, Anchors] = Field(default={}, max_length=MAX_ANCHORED_LINKS)
    """For each link, those of its texts that say something of where it leads."""
    images: list[Showing] = Field(default=[], max_length=MAX_IMAGES)
    feeds: list[Url] = Field(default=[], max_length=20)
    rendered: bool = False
    """A browser made the document, so it can change while the server's answer does not."""
    template: str | None = Field(default=None, max_length=8)
    """Names its kind of page, if it has scripts or a pager."""
    scripts_add: bool | None = None
    """Whether a browser found more than the download has, if the two were compared."""
    answer_seconds: float = Field(default=0, ge=0, le=86_400)
    """How long the server took to begin its answer."""
    retry_after_seconds: float | None = Field(default=None, ge=0, le=86_400)
    ocr_pages: int = Field(default=0, ge=0, le=100_000)
    """How many pages of the document are still to be read by OCR."""
    needs_browser: bool = False
    """The page must be rendered, and this worker cannot."""
    note: Failure | None = None
    """What the operator should know although there is a document."""


class Receipt(Model):
    """The reports are on disk, or were not needed."""

    accepted: bool
    """All of them were."""
    each: list[bool]
    """False for one whose lease is no longer open, or whose `copy_of` is not known."""
