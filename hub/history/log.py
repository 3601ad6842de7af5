"""The files of the change log: one or more a day, named by content. These run in a child."""

import zlib
from typing import NamedTuple

from hushfind.errors import DamagedError
from hushfind.hub.blobs import content_name
from hushfind.hub.bucket import Place
from hushfind.hub.durable import write_durably
from hushfind.hub.history.forms import families
from hushfind.wire.changes import LoggedChange, LogPart

# Every client downloads the open file again when it grows, so it is closed while still small.
FULL_BYTES = 200_000


class Written(NamedTuple):
    """The columns of `log_files` that a file's content decides."""

    name: str
    bytes: int
    first: int
    last: int
    site_ids: list[int]


def append(folder: Place, name: str | None, changes: list[LoggedChange]) -> Written:
    """Write a file with what the named one holds, if any is named, and these changes."""
    before = _read(folder, name) if name else LogPart(format=1, changes=[], families=[])
    groups = {group[0]: set(group) for group in before.families}
    for change in changes:
        lines = [line for hunk in change.hunks for line in (*hunk.removed, *hunk.added)]
        for stem, forms in families(" ".join([change.title, *lines]), change.language).items():
            groups.setdefault(stem, set()).update(forms)
    listed = [[stem, *sorted(groups[stem] - {stem})] for stem in sorted(groups)]
    part = LogPart(format=1, changes=before.changes + changes, families=listed)
    packed = zlib.compress(part.model_dump_json().encode(), wbits=-15)
    write_durably(folder / content_name(packed), packed)
    ids, sites = [c.id for c in part.changes], sorted({c.site for c in part.changes})
    return Written(content_name(packed), len(packed), ids[0], ids[-1], sites)


def keep_sites(folder: Place, name: str, site_ids: set[int]) -> Written | None:
    """Write a file with only these sites' changes, unless none is left."""
    kept = [change for change in _read(folder, name).changes if change.site in site_ids]
    return append(folder, None, kept) if kept else None


def leave_out(folder: Place, name: str, url: str) -> Written | None:
    """Write a file without one document's changes, unless none is left."""
    kept = [change for change in _read(folder, name).changes if change.url != url]
    return append(folder, None, kept) if kept else None


def content(folder: Place, name: str) -> bytes:
    """Return a file as it is stored, having checked it against its name."""
    path = folder / name
    if not path.exists() or content_name(stored := path.read_bytes()) != name:
        raise DamagedError(f"changes/{name} is missing or damaged. Take it from a backup.")
    return stored


def _read(folder: Place, name: str) -> LogPart:
    return LogPart.model_validate_json(zlib.decompress(content(folder, name), wbits=-15))
