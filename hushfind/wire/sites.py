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


class NewSite(SiteOptions):
    """A site to crawl. Adding one that is known only sets the options."""

    source: str = Field(min_length=1, max_length=MAX_URL_LENGTH)
    """Its start URL. A bare `example.org` is taken as `https://example.org/`.

    Or the full path of a folder on the hub's machine.
    """


class Progress(Model):
    """How many of a site's URLs are in each state."""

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
    added: datetime
    documents: int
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
