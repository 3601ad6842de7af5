"""Sites and the state of the hub, as its operator sees them."""

from datetime import datetime
from typing import Literal

from hushfind.wire import Model
from hushfind.wire.coverage import Coverage, FoundUrl, Outcome
from hushfind.wire.site_options import NewSite as NewSite
from hushfind.wire.site_options import SiteOptions as SiteOptions
from hushfind.wire.work import Render

Health = Literal["ok", "unreachable", "blocked", "unhealthy"]


class Progress(Model):
    """How many of a site's URLs are in each state. An image's is left out once it is fetched."""

    queued: int = 0
    """With the revisits that are due."""
    leased: int = 0
    waiting: int = 0
    """Failed, and will be tried again."""
    ocr: int = 0
    """Waiting for OCR."""
    browser: int = 0
    """Waiting for a worker that has a browser."""
    done: int = 0
    skipped: int = 0
    """Left out on purpose, as by a pattern, robots.txt or `noindex`."""
    capped: int = 0
    """Left out by a limit on depth, pages or traps."""
    failed: int = 0


class Outage(Model):
    """A time in which a site did not answer as it should, so that changes could not be seen."""

    health: Health
    since: datetime
    until: datetime | None
    """Null while it lasts."""


class Doubt(Model):
    """An answer that would remove or replace a document, and is held back until it is confirmed."""

    url: str
    since: datetime
    reason: str
    """What it seems to say, in words to show. It has none of the page's text."""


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
    public_history: bool = False
    include: list[str]
    exclude: list[str]
    file_hosts: list[str]
    ignore: list[str] = []
    ignore_selectors: list[str] = []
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
    doubted: int = 0
    """How many of its pages have an answer that is held back."""
    doubts: list[Doubt] = []
    """The twenty oldest of them."""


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
    """The URLs of a site that were not read, or not wholly, for one reason."""

    reason: str
    count: int
    outcomes: dict[Outcome, int]
    """How many of them have each outcome."""
    examples: list[FoundUrl]
    """Up to five. The site's `urls` route lists them all."""


class BrokenLink(Model):
    """A URL within a site's scope that is linked to and does not work."""

    url: str
    """As it is linked."""
    leads_to: str | None = None
    """Where its redirects end, if it has any."""
    reason: str
    pages: list[str]
    """Up to a hundred of those that hold the link."""


class SiteReport(Model):
    """What was found on one site, and what was not read."""

    site: Site
    coverage: Coverage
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
    withdrawn: datetime | None = None
    """When it left search, if its versions are kept from visitors."""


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
    outdated: int = 0
    """How many are still to be converted again from their originals."""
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
