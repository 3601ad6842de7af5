"""What became of all that a site's crawl has found. Only its operator may see this."""

from typing import Literal

from hushfind.wire import Model

Outcome = Literal["read", "partial", "pending", "skipped", "failed", "unfollowed"]


class Coverage(Model):
    """How many of a site's URLs or files have each outcome."""

    found: int
    """The sum of the others."""
    read: int = 0
    """With sitemaps and feeds, which give no document."""
    partial: int = 0
    """Searchable, but some of it was not read."""
    pending: int = 0
    """To be fetched or tried again, or waiting for OCR or a browser."""
    skipped: int = 0
    """Left out for its type, by a rule or by a limit, or as it leads to or copies another."""
    failed: int = 0
    unfollowed: int = 0
    """Links that were not followed, for their type, their place or `nofollow`."""


class FoundUrl(Model):
    """A URL or a file, and what became of it."""

    url: str
    path: str | None = None
    """Where a folder's file is on the hub's machine."""
    site: int
    state: str
    outcome: Outcome
    reason: str
    """Empty if there is nothing to explain."""
    detail: str
    """The cause and the remedy."""
    linked_from: str | None = None
    """The first page that linked to it, if that is known."""


class FoundUrls(Model):
    """A page of a site's URLs."""

    urls: list[FoundUrl]
    next: str | None
    """The `after` of the next page, if there is one."""
