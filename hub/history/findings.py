"""Makes a version into an entry of the log, news or minor. It runs in a child process."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote

from hushfind.errors import DamagedError
from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.history.classification import classify, reason
from hushfind.hub.history.comparison import compare
from hushfind.hub.history.stamps import Evidence
from hushfind.hub.history.summary import summary, telling_first
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.urls import is_folder_url
from hushfind.watching.alerts import MAX_EDITS
from hushfind.wire.changes import Change, ChangeKind, Hunk, LoggedChange
from hushfind.wire.documents import Document

if TYPE_CHECKING:  # The child has no other use for SQLAlchemy, which is slow to load.
    from hushfind.sql.tables import VersionRow

EXCERPT_LENGTH = 240
BRIEFED_HUNKS = 500  # Each costs a comparison of words. The rest have their lines alone.

# Why an entry that is only Hushfind's doing is minor. It has no hunks.
CONVERTED_AGAIN = "The same file was converted again"
LET_IN_AGAIN = "The page was let in again"
FOUND_A_COPY = "The page is a copy or a part of another"
OWN_DOING = (CONVERTED_AGAIN, LET_IN_AGAIN, FOUND_A_COPY)

Logged = TypeVar("Logged", bound=LoggedChange)


class StoredVersion(NamedTuple):
    """A row of `versions`."""

    id: int
    site_id: int
    content: str | None
    original: str | None
    digest: str | None
    seen_at: float
    last_seen_at: float


class Rules(NamedTuple):
    """What makes a difference minor on one site."""

    ignore: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()  # Of its stamps: as they were, and as they are.


class Case(NamedTuple):
    """A version to examine."""

    url: str
    version: StoredVersion
    previous: StoredVersion | None
    own_doing: str | None = None  # One of `OWN_DOING`.
    shrink: bool = False  # The previous one may become a delta.


def stored(row: "VersionRow") -> StoredVersion:
    """Return what examining needs of a row of `versions`."""
    return StoredVersion(*(getattr(row, name) for name in StoredVersion._fields))


def examine_all(
    folder: BlobStore, rules: dict[int, Rules], cases: list[Case]
) -> dict[int, LoggedChange]:
    """Return entries, without ids, by their versions' ids. Store replaced versions as deltas."""
    blobs = ContentStore(folder)
    found = {c.version.id: _examine(blobs, rules.get(c.version.site_id, Rules()), c) for c in cases}
    blobs.shrink(
        (case.version.site_id, old, new)
        for case in cases
        if case.shrink and case.previous and case.previous.site_id == case.version.site_id
        for old, new in zip(case.previous[2:4], case.version[2:4], strict=True)
        if old and new
    )
    return {key: change for key, change in found.items() if change}


def hunks_between(
    old: Document | None, new: Document | None, seen_at: float, rules: Rules
) -> list[Hunk]:
    """Return every difference, each labelled as news or minor."""
    hunks = compare(old, new)
    if old and new:
        hunks = classify(hunks, seen_at, ignore=rules.ignore)
        for evidence in rules.evidence:
            hunks = classify(hunks, seen_at, evidence)
        hunks = telling_first(hunks, MAX_EDITS)  # An alert shows the first few.
        for hunk in sorted(hunks, key=lambda each: bool(each.minor))[:BRIEFED_HUNKS]:
            hunk.edits = summary([hunk]).edits
    return _trimmed(hunks)


def hunks_again(
    blobs: ContentStore,
    change: Change,
    previous: StoredVersion | None,
    version: StoredVersion,
    rules: Rules,
) -> list[Hunk]:
    """Make a logged change's hunks again. It stays news or minor, though the rules have changed."""
    if change.minor in OWN_DOING:
        return []
    hunks = hunks_between(load(blobs, previous), load(blobs, version), version.seen_at, rules)
    is_relabelled = bool(reason(hunks)) != bool(change.minor)
    for hunk in hunks:
        if is_relabelled:
            hunk.minor = change.minor and (hunk.minor or change.minor)
        hunk.sitewide = change.sitewide and not hunk.minor
    return _trimmed(hunks)


def telling(hunks: list[Hunk]) -> list[Hunk]:
    """Return the hunks that an entry is described by: its news, or all if it has none."""
    return [hunk for hunk in hunks if not hunk.minor] or hunks


def summarised(change: Logged, hunks: list[Hunk]) -> Logged:
    """Return a change with these hunks, and its counts and excerpt to match."""
    added, removed = (
        [line for hunk in telling(hunks) for line in getattr(hunk, side)]
        for side in ("added", "removed")
    )
    text = " ".join(line for line in (added or removed)[:20] if line != change.title)
    excerpt = (
        text if len(text) <= EXCERPT_LENGTH else text[:EXCERPT_LENGTH].rsplit(" ", 1)[0] + " …"
    )
    counts = {"added_lines": len(added), "removed_lines": len(removed)}
    return change.model_copy(update={"hunks": hunks, "excerpt": excerpt} | counts)


def load(blobs: ContentStore, version: StoredVersion | None) -> Document | None:
    """Return what a version said, unless it is a removal or its file is damaged."""
    with suppress(DamagedError):  # The indexer names the file. A change is better than silence.
        if version and version.content:
            return Document.model_validate_json(blobs.read(version.site_id, version.content))
    return None


def _trimmed(hunks: list[Hunk]) -> list[Hunk]:
    """Leave out the words around minor hunks: every reader downloads them, and few look."""
    return [h.model_copy(update={"before": "", "after": ""}) if h.minor else h for h in hunks]


def _examine(blobs: ContentStore, rules: Rules, case: Case) -> LoggedChange | None:
    old, new = load(blobs, case.previous), load(blobs, case.version)
    if not (described := new or old):
        return None
    change = _entry(case, described)
    if case.own_doing in (CONVERTED_AGAIN, FOUND_A_COPY):
        return change.model_copy(update={"minor": case.own_doing})
    hunks = hunks_between(old, new, case.version.seen_at, rules)
    # A page that was edited while it was kept out has changed like any other.
    if case.own_doing == LET_IN_AGAIN and not (old and hunks and not reason(hunks)):
        return change.model_copy(update={"minor": LET_IN_AGAIN, "kind": "new", "previous": None})
    if change.kind != "changed":
        return summarised(change, hunks)
    if not hunks:
        return None
    brief = summary(hunks)._asdict() | {"minor": reason(hunks)}
    return summarised(change, hunks).model_copy(update=brief)


def _entry(case: Case, described: Document) -> LoggedChange:
    """Return an entry that says nothing yet of what differs."""
    version, previous = case.version, case.previous
    live = previous if previous and previous.content else None
    kind: ChangeKind = "removed" if not version.content else "changed" if live else "new"
    *folders, name = map(unquote, case.url.split("/")[4:] or [""])
    step = (case.url, previous and (previous.id, previous.digest), kind, version.digest)
    return LoggedChange(
        id=0,
        key=f"{fingerprint(repr(step)):016x}",
        url=case.url,
        kind=kind,
        title=described.title or (name if is_folder_url(case.url) else ""),
        site=version.site_id,
        seen=datetime.fromtimestamp(version.seen_at, UTC),
        previous_seen=datetime.fromtimestamp(live.last_seen_at, UTC) if live else None,
        via=described.via,
        published=described.published,
        type=described.type,
        language=described.language,
        category=("/".join(folders) or None) if is_folder_url(case.url) else described.category,
        version=version.id,
        previous=live.id if live else None,
        added_lines=0,
        removed_lines=0,
        excerpt="",
        hunks=[],
    )
