"""Classifies a version as new, changed, removed or no change at all. It runs in a child process.

`comparison` finds the hunks, less what `classification` explains. A version with none is no change.
"""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from hushfind.errors import DamagedError
from hushfind.hub.history import classification
from hushfind.hub.history.comparison import compare
from hushfind.hub.history.summary import signature
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.sql.tables import VersionRow
from hushfind.urls import is_folder_url
from hushfind.wire.changes import ChangeKind, Hunk, LoggedChange
from hushfind.wire.documents import Document

EXCERPT_LENGTH = 240

Logged = TypeVar("Logged", bound=LoggedChange)


class StoredVersion(NamedTuple):
    """A row of `versions`."""

    id: int
    site_id: int
    content: str | None
    original: str | None
    seen_at: float
    last_seen_at: float


class Case(NamedTuple):
    """A version to classify."""

    url: str
    version: StoredVersion
    previous: StoredVersion | None
    news: bool  # It may be logged as a change.
    shrink: bool  # The previous one may become a delta.


class Found(NamedTuple):
    """A hunk, and its signatures."""

    hunk: Hunk
    signs: list[int]


class Finding(NamedTuple):
    """A change that has no id yet, and its hunks with their signs."""

    change: LoggedChange
    found: list[Found]
    since: float  # When the document was last seen without it.


def stored(row: VersionRow) -> StoredVersion:
    """Return what classifying needs of a row of `versions`."""
    return StoredVersion(*(getattr(row, name) for name in StoredVersion._fields))


def classify_all(folder: BlobStore, cases: list[Case]) -> dict[int, Finding]:
    """Return the changes by the ids of their versions, and store replaced versions as deltas."""
    blobs = ContentStore(folder)
    findings = {c.version.id: found for c in cases if c.news and (found := classify(blobs, c))}
    for case in cases:
        if case.shrink and case.previous and case.previous.site_id == case.version.site_id:
            for old, new in zip(case.previous[2:4], case.version[2:4], strict=True):
                if old and new:
                    blobs.shrink(case.version.site_id, old, new)
    return findings


def hunks_between(
    blobs: ContentStore, previous: StoredVersion | None, version: StoredVersion
) -> list[Hunk]:
    """Return what changed from one version to another."""
    found = _compared(previous, _load(blobs, previous), version, _load(blobs, version))
    return [each.hunk for each in found]


def summarised(change: Logged, hunks: list[Hunk]) -> Logged:
    """Return a change with these hunks, and its counts and excerpt to match."""
    added, removed = (
        [line for hunk in hunks for line in getattr(hunk, side)] for side in ("added", "removed")
    )
    text = " ".join(line for line in (added or removed)[:20] if line != change.title)
    excerpt = (
        text if len(text) <= EXCERPT_LENGTH else text[:EXCERPT_LENGTH].rsplit(" ", 1)[0] + " …"
    )
    counts = {"added_lines": len(added), "removed_lines": len(removed)}
    return change.model_copy(update={"hunks": hunks, "excerpt": excerpt} | counts)


def classify(blobs: ContentStore, case: Case) -> Finding | None:
    """Return the change that a version makes, or None if it differs only by noise."""
    version, previous = case.version, case.previous
    old, new = _load(blobs, previous), _load(blobs, version)
    kind: ChangeKind = (
        "removed" if not version.content else "changed" if previous and previous.content else "new"
    )
    if not (described := new or old):
        return None
    found = _compared(previous, old, version, new)
    *folders, name = map(unquote, case.url.split("/")[4:] or [""])
    change = LoggedChange(
        id=0,
        url=case.url,
        kind=kind,
        title=described.title or (name if is_folder_url(case.url) else ""),
        site=version.site_id,
        seen=datetime.fromtimestamp(version.seen_at, UTC),
        published=described.published,
        type=described.type,
        language=described.language,
        category=("/".join(folders) or None) if is_folder_url(case.url) else described.category,
        version=version.id,
        previous=previous.id if previous and previous.content else None,
        added_lines=0,
        removed_lines=0,
        excerpt="",
        hunks=[],
    )
    return Finding(change, found, previous.last_seen_at if previous else 0) if found else None


def _compared(
    previous: StoredVersion | None,
    old: Document | None,
    version: StoredVersion,
    new: Document | None,
) -> list[Found]:
    if old and new and previous:
        hunks = classification.classify(compare(old, new), version.seen_at)
        return [Found(hunk, [signature(hunk)]) for hunk in hunks if not hunk.minor]
    return [Found(hunk, []) for hunk in compare(old, new)]


def _load(blobs: ContentStore, version: StoredVersion | None) -> Document | None:
    with suppress(DamagedError):  # The indexer names the file. A change is better than silence.
        if version and version.content:
            return Document.model_validate_json(blobs.read(version.site_id, version.content))
    return None
