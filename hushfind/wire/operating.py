"""Running a hub: its workers, its pace, what it stores, and whether all that is sound."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from hushfind.wire import Model, Request, shaped
from hushfind.wire.documents import MAX_URL_LENGTH

Bottleneck = Literal["none", "pace", "hub", "workers", "no-worker"]


class NewWorker(Request):
    """A worker to issue a token for."""

    name: str = shaped(
        r"^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$",
        "Use up to 63 letters, digits, dots and dashes, starting with a letter or digit.",
    )
    address: str | None = shaped(
        r"^https?://[!-~]+$", "Write it like https://hub.example.org.", default=None, max_length=500
    )
    """Where the worker will reach the hub. By default, where this request did."""


class Worker(Model):
    """The holder of one token."""

    id: int
    """0 is the hub's own worker, which cannot be revoked."""
    name: str
    seen: datetime | None
    release: str | None
    """What it runs, if it has called since the hub started."""
    leases: int
    """How many it holds now."""
    reports: int
    """How many it has made since the hub started."""


class IssuedWorker(Worker):
    """A new worker. The hub keeps only a hash of the token, and cannot show it again."""

    token: str
    setup: str
    """Shell lines to paste on its machine."""


class Workers(Model):
    """All workers, oldest first."""

    workers: list[Worker]


class Sample(Model):
    """The hub at one moment."""

    time: datetime
    documents: int
    fetched: int
    """URLs since the hub started."""


class Depth(Model):
    """The queued URLs that are so many links from their start URL."""

    depth: int
    urls: int


class SnapshotCost(Model):
    """The current snapshot, as a visitor meets it."""

    published: datetime
    level: bool
    """It holds all that the index does."""
    first_visit_bytes: int
    search_bytes: int


class Overview(Workers):
    """How the crawl is getting on, and what would speed it up."""

    samples: list[Sample]
    """Since the hub started, oldest first. They are thinned as they grow old."""
    pages_per_second: float
    """Over the last minute or so."""
    seconds_left: float | None
    """Until the URLs that are known now have been fetched, if that can be told.

    Those on hosts that do not answer are left out.
    """
    queue: list[Depth]
    """With the revisits that are due."""
    bottleneck: Bottleneck
    advice: str
    """Whether more workers would help."""
    snapshot: SnapshotCost | None
    free_bytes: int
    """On the disk of the data folder."""


class Holdings(Model):
    """What is stored for one site."""

    documents: int
    older_versions: int
    changes: int
    bytes: int
    """Its documents, originals and history on disk. A large site's count may be a minute old."""


class Fault(Model):
    """Something that is not as it should be."""

    part: Literal["tables", "documents", "changes", "index", "snapshot"]
    detail: str
    """What it is, and what was or can be done."""
    repaired: bool


class Check(Model):
    """What a check looked at, and what it found."""

    documents: int
    files: int
    faults: list[Fault]


class PurgeQuery(Request):
    """Names a document by its URL, or a folder's file by its path."""

    url: str = Field(min_length=1, max_length=MAX_URL_LENGTH)


class Purged(Model):
    """What a purge erased."""

    url: str
    versions: int
    changes: int
    copies: list[str]
    """The other documents that say, or once said, the same. They were left."""
    titled: list[str]
    """The files whose title was the text of one of its links. That title was erased."""


class Health(Model):
    """The hub can reach its tables and its index, and none of its background jobs is stalled."""

    status: Literal["ok", "rebuilding"]
