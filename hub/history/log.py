"""The files of the change log: one or more a day, named by content. This runs in a child."""

import zlib
from typing import NamedTuple

from hushfind.errors import DamagedError
from hushfind.hub.history.findings import Rules, StoredVersion, hunks_again
from hushfind.hub.history.forms import Listed, joined, listed_families, with_hashes
from hushfind.hub.history.redaction import redact
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore, content_name
from hushfind.wire.changes import FORMAT, Change, LoggedChange, LogPart

# Every client downloads the open file again when it grows, so it is closed while still small.
FULL_BYTES = 200_000

_EMPTY = LogPart(format=FORMAT, changes=[], families=[])


class WrittenFile(NamedTuple):
    """The columns of `log_files` that a file's content decides."""

    name: str
    bytes: int
    first: int
    last: int
    site_ids: list[int]


class PlannedEntry(NamedTuple):
    """A change for a file that is being rewritten."""

    summary: Change
    redaction: str | None
    is_outdated: bool  # If so, its hunks are made again from these versions, where given:
    version: StoredVersion | None = None
    previous: StoredVersion | None = None


def append(
    folder: BlobStore, name: str | None, changes: list[LoggedChange], families: Listed
) -> WrittenFile:
    """Write a file with what the named one holds, if any, and these changes and families."""
    before = read(folder, name) if name else _EMPTY
    listed = joined(before.families + families)
    part = LogPart(format=FORMAT, changes=before.changes + changes, families=listed)
    packed = zlib.compress(part.model_dump_json(exclude_defaults=True).encode(), wbits=-15)
    folder.write(content_name(packed), packed)
    ids, sites = [c.id for c in part.changes], sorted({c.site for c in part.changes})
    return WrittenFile(content_name(packed), len(packed), ids[0], ids[-1], sites)


def rewrite(
    folder: BlobStore,
    name: str | None,
    entries: list[PlannedEntry],
    documents: BlobStore,
    rules: dict[int, Rules],
) -> WrittenFile | None:
    """Write a file with these entries, unless there are none. Hunks come from the named file."""
    part = read(folder, name) if name else _EMPTY
    before = {change.id: change.hunks for change in part.changes}
    blobs, changes = ContentStore(documents), []
    for summary, redaction, is_outdated, version, previous in entries:
        hunks = None if is_outdated else before.get(summary.id)
        if hunks is None and version:
            hunks = hunks_again(blobs, summary, previous, version, rules[summary.site])
        changes.append(redact(LoggedChange(**dict(summary), hunks=hunks or []), redaction))
    families = with_hashes(listed_families(changes), part.families)
    return append(folder, None, changes, families) if changes else None


def is_sound(folder: BlobStore, name: str) -> bool:
    """Say whether a file is there, and matches its name."""
    try:
        return bool(content(folder, name))
    except DamagedError:
        return False


def content(folder: BlobStore, name: str) -> bytes:
    """Return a file as it is stored, having checked it against its name."""
    if not folder.exists(name) or content_name(stored := folder.read(name)) != name:
        raise DamagedError(f"changes/{name} is missing or damaged. The hub is rebuilding it.")
    return stored


def read(folder: BlobStore, name: str) -> LogPart:
    """Return what a file holds."""
    return LogPart.model_validate_json(zlib.decompress(content(folder, name), wbits=-15))
