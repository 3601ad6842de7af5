"""Sites and the state of the hub, as its operator sees them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from hushfind.wire import Model, Request
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import Render

SiteLabel = Annotated[
    str, Field(pattern=r'^[^"\x00-\x1f]*[^"\x00-\x20][^"\x00-\x1f]*$', max_length=200)
]
LanguageTag = Annotated[
    str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$", max_length=35)
]
# `*` is any text and a final `$` the end. One that starts with `/` matches from the path's start.
Pattern = Annotated[str, Field(min_length=1, max_length=500)]
HostName = Annotated[str, Field(min_length=1, max_length=300)]
Health = Literal["ok", "unreachable", "blocked", "unhealthy"]


class SiteOptions(Request):
    """What can be set on a site. A field that is left out or null stays as it is."""

    label: SiteLabel | None = None
    """What results and filters call it, without double quotes. Its address by default."""
    delay_seconds: float | None = Field(default=None, ge=0, le=3600)
    """The pause between requests to its host: 1 by default, and 0 for loopback."""
    paused: bool | None = None
    languages: list[LanguageTag] | None = Field(default=None, max_length=8)
    """For OCR. The first is also taken for documents that do not name their own."""
    render: Render | None = None
    """When pages go through a browser. With `auto`, those whose plain HTML lacks the content."""
    screenshots: bool | None = None
    """Take one of every page, not only of those that are rendered."""
    images: bool | None = None
    """Fetch the images that its pages show, to be found under Images. True by default."""
    include: list[Pattern] | None = Field(default=None, max_length=100)
    """If any are given, the pages of its host that match one are crawled, not its directory."""
    exclude: list[Pattern] | None = Field(default=None, max_length=100)
    """URLs that match one are left out, and removed if they are in."""
    file_hosts: list[HostName] | None = Field(default=None, max_length=100)
    """Other hosts from which to fetch the documents that its pages link to."""
    max_depth: int | None = Field(default=None, ge=0, le=1_000_000)
    """How many links from the start URL. A sitemap's URLs count as 3."""
    max_pages: int | None = Field(default=None, ge=1, le=100_000_000)
    trap_limit: int | None = Field(default=None, ge=1, le=100_000_000)
    """How many pages with nothing new to follow, as in a calendar, before giving up on them."""
    min_recrawl_hours: float | None = Field(default=None, ge=0.01, le=100_000)
    max_recrawl_hours: float | None = Field(default=None, ge=0.01, le=100_000)
    ca_certificate: str | None = Field(default=None, max_length=60_000)
    """PEM certificates to trust for it, besides the system's. Empty takes them away."""


class NewSite(SiteOptions):
    """A site to crawl. Adding one that is known only sets the options."""

    source: str = Field(min_length=1, max_length=MAX_URL_LENGTH)
    """Its start URL. A bare `example.org` is taken as `https://example.org/`.

    Or the full path of a folder on the hub's machine.
    """


class Progress(Model):
    """How many of a site's URLs are in each state. An image's is left out once it is fetched."""

    queued: int = 0
    leased: int = 0
    waiting: int = 0
    """Failed, and will be tried again."""
    ocr: int = 0
    """Waiting for OCR."""
    browser: int = 0
    """Waiting for a worker that has a browser."""
    done: int = 0
    skipped: int = 0
    """Left out on purpose, as by robots.txt or `noindex`."""
    capped: int = 0
    """Left out by a limit on depth, pages or traps."""
    failed: int = 0


class Site(Model):
    """A start URL with its scope and pace, a folder, or the documents pushed for one origin."""

    id: int
    kind: Literal["crawl", "folder", "import"]
    source: str
    label: str
    scope: str
    """Pages are crawled if their URL starts with this."""
    delay_seconds: float
    paused: bool
    languages: list[str]
    render: Render
    screenshots: bool
    images: bool
    include: list[str]
    exclude: list[str]
    file_hosts: list[str]
    max_depth: int
    max_pages: int
    trap_limit: int
    min_recrawl_hours: float
    max_recrawl_hours: float
    added: datetime
    checked: datetime | None
    """When it last answered as it should."""
    health: Health
    hints: list[str]
    """What was capped or passed over, each with the option that would take it in."""
    documents: int
    """Without its images."""
    images_found: int
    urls: Progress
    problem: str | None
    """Why its host or its start URL gives nothing, with the remedy."""


class Sites(Model):
    """All sites, oldest first."""

    sites: list[Site]


class Trouble(Model):
    """A URL that failed, waits for something, or was read only in part."""

    url: str
    site: int
    state: str
    reason: str
    detail: str


class Reason(Model):
    """The URLs of a site that gave no document for one reason."""

    reason: str
    count: int
    examples: list[Trouble]


class BrokenLink(Model):
    """A URL within a site's scope that is linked to and does not work."""

    url: str
    reason: str
    pages: list[str]
    """Up to a hundred of those that hold the link."""


class SiteReport(Model):
    """What went wrong on one site."""

    site: Site
    reasons: list[Reason]
    broken_links: list[BrokenLink]
    """The first thousand."""


class Why(Model):
    """Why a page is or is not in the index."""

    url: str
    indexed: bool
    explanation: str
    document: str | None = None
    """The URL that it is found under."""
    aliases: list[str] = []
    """Other URLs that lead to that document or copy it."""
    depth: int | None = None
    fetched: datetime | None = None
    next_fetch: datetime | None = None


class Ocr(Model):
    """What is left to read by OCR."""

    documents: int
    pages: int
    seconds_left: float | None
    """At the pace of the last few minutes, once there is one."""


class Status(Sites):
    """What the hub holds and what it is doing."""

    version: str
    documents: int
    """How many can be found now."""
    unindexed: int
    """How many are stored, changed or removed but not yet so in the index."""
    damaged: int
    """How many have a damaged file that has not been replaced. `check` names them."""
    rebuilding: bool
    ocr: Ocr
    lacking: list[Literal["ocr", "browser", "folder"]]
    """What work is waiting for, and no worker can do."""
    troubles: list[Trouble]
    """The first hundred."""
    problem: str | None
    """What keeps the index from being updated."""


class Activity(Model):
    """Whether the crawl has come to rest."""

    crawling: bool
    """A URL is due or leased."""
