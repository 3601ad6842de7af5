"""What hub and worker say to each other.

A worker leases URLs, renews its leases while it works, and sends one report for each. The hub
decides everything about scope, robots.txt and pace, so a worker does not follow a page's redirect:
it reports the target, and the hub queues it like any other URL.
"""

from typing import Annotated, Literal

from pydantic import Field

from hushfind.wire import Model, Request
from hushfind.wire.documents import MAX_URL_LENGTH, Document

PRODUCT_TOKEN = "Hushfind"
LEASE_SECONDS = 30
MAX_LEASES = 256
MAX_LINKS = 100_000
MAX_ROBOTS_BYTES = 512_000
MAX_DOWNLOAD_BYTES = 512_000_000

LeaseId = Annotated[str, Field(max_length=64)]
Url = Annotated[str, Field(max_length=MAX_URL_LENGTH)]


class LeaseRequest(Request):
    """Asks for work."""

    count: int = Field(default=1, ge=1, le=MAX_LEASES)
    wait_seconds: float = Field(default=0, ge=0, le=5)
    """How long the hub may hold the request while nothing is due."""


class Lease(Model):
    """One URL to fetch. It expires unless it is renewed or reported within 30 seconds."""

    id: str
    url: str
    kind: Literal["page", "robots"]
    paced: bool
    """The host waits for this download: say when it ends, before converting."""
    private_origin: str | None
    """The one origin, as `http://host:port`, that may resolve to an address that is not public."""


class Leases(Model):
    """Possibly fewer than were asked for, or none."""

    leases: list[Lease]


class LeaseUpdate(Request):
    """News of leases that are not ready to report. Unknown ids are ignored."""

    renew: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    downloaded: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    """Their downloads have ended, so their hosts' pauses can start."""
    release: list[LeaseId] = Field(default=[], max_length=MAX_LEASES)
    """Given back unfinished, at no cost in attempts."""


class Failure(Request):
    """Why a URL gave no document."""

    reason: str = Field(pattern=r"^[a-z0-9-]{1,32}$")
    """A short name to group by, such as `dns`, `timeout`, `http-404` or `noindex`."""
    detail: str = Field(max_length=500)
    """The cause and, where there is one, the remedy, for the operator."""
    retry: bool = False
    """Trying again later may work."""


class Report(Request):
    """How a lease ended: one of `document`, `robots`, `redirect` and `failure` is set."""

    lease: LeaseId
    status: int | None = Field(default=None, ge=100, le=999)
    """The HTTP status, if the server answered."""
    headers: dict[str, Annotated[str, Field(max_length=8192)]] = Field(default={}, max_length=128)
    """The response headers, with names in lower case and without cookies."""
    document: Document | None = None
    robots: str | None = Field(default=None, max_length=MAX_ROBOTS_BYTES)
    """The text of robots.txt: empty where the server has none."""
    redirect: Url | None = None
    failure: Failure | None = None
    canonical: Url | None = None
    links: list[Url] = Field(default=[], max_length=MAX_LINKS)
    """Absolute, without fragments or repeats, and without those marked `nofollow`."""


class Receipt(Model):
    """The report is on disk, or was not needed."""

    accepted: bool
    """False if the lease had already been reported or given to another worker."""
