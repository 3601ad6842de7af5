"""The files of the change log: one or more a day, named by content. This runs in a child."""

import zlib
from typing import NamedTuple

from hushfind.errors import DamagedError
from hushfind.hub.history.findings import StoredVersion, hunks_between
from hushfind.hub.history.forms import families
from hushfind.hub.history.redaction import redact
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore, content_name
from hushfind.wire.changes import Change, LoggedChange, LogPart

# Every client downloads the open file again when it grows, so it is closed while still small.
FULL_BYTES = 200_000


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


def append(folder: BlobStore, name: str | None, changes: list[LoggedChange]) -> WrittenFile:
    """Write a file with what the named one holds, if any is named, and these changes."""
    before = read(folder, name) if name else LogPart(format=1, changes=[], families=[])
    groups = {group[0]: set(group) for group in before.families}
    for change in changes:
        lines = [line for hunk in change.hunks for line in (*hunk.removed, *hunk.added)]
        for stem, forms in families(" ".join([change.title, *lines]), change.language).items():
            groups.setdefault(stem, set()).update(forms)
    listed = [[stem, *sorted(groups[stem] - {stem})] for stem in sorted(groups)]
    part = LogPart(format=1, changes=before.changes + changes, families=listed)
    packed = zlib.compress(part.model_dump_json().encode(), wbits=-15)
    folder.write(content_name(packed), packed)
    ids, sites = [c.id for c in part.changes], sorted({c.site for c in part.changes})
    return WrittenFile(content_name(packed), len(packed), ids[0], ids[-1], sites)


def rewrite(
    folder: BlobStore, name: str | None, entries: list[PlannedEntry], documents: BlobStore
) -> WrittenFile | None:
    """Write a file with these entries, unless there are none. Hunks come from the named file."""
    before = {change.id: change for change in read(folder, name).changes} if name else {}
    blobs, changes = ContentStore(documents), []
    for entry in entries:
        if entry.is_outdated or not (change := before.get(entry.summary.id)):
            hunks = hunks_between(blobs, entry.previous, entry.version) if entry.version else []
            change = LoggedChange(**dict(entry.summary), hunks=hunks)
        changes.append(redact(change, entry.redaction))
    return append(folder, None, changes) if changes else None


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
