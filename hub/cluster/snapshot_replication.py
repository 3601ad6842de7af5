"""The current snapshot's copy in the bucket, and the copies that other hubs make of that.

Files go before the record that names them, and each is checked against its name when it arrives.
Older snapshots are served only by the hub that built them. Every function blocks.
"""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hushfind.errors import DamagedError
from hushfind.hub.snapshot.store import (
    RECORD,
    STEP_BYTES,
    PublishedSnapshot,
    matches_name,
    read_record,
)
from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.local_store import LocalStore


def send(snapshot: PublishedSnapshot | None, folder: Path, copy: S3Store) -> None:
    """Leave this snapshot in the bucket, and nothing else."""
    there = copy.children()
    wanted = {RECORD, *snapshot.file_names()} if snapshot else set()
    for name in wanted - there - {RECORD}:
        with (folder / name).open("rb") as file:
            copy.write(name, file)
    if snapshot:
        copy.check_term()
        copy.write(RECORD, snapshot.model_dump_json().encode())
    for name in sorted(there - wanted, key=RECORD.__ne__):  # The record goes first.
        copy.delete(name)


def drop_damaged(snapshot: PublishedSnapshot, copy: S3Store) -> bool:
    """Delete the files of a snapshot that do not match their names. Say whether any did not."""
    damaged = [name for name in snapshot.file_names() if not matches_name(copy, name)]
    for name in damaged:
        copy.delete(name)
    return bool(damaged)


def fetch_file(name: str, copy: S3Store, folder: Path) -> None:
    """Download a file, unless it is here and sound."""
    if matches_name(local := LocalStore(folder), name):
        return
    local.delete(name)
    folder.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".part", delete=False) as file:
        part = Path(file.name)
    try:
        with suppress(FileNotFoundError), copy.open(name)[0] as source, part.open("wb") as to:
            shutil.copyfileobj(source, to, STEP_BYTES)
        if not matches_name(local, name, stored_as=part.name):
            raise DamagedError(f"snapshots/{name} is missing or damaged in the bucket.")
        part.replace(folder / name)
    finally:
        part.unlink(missing_ok=True)


def keep_only(snapshot: PublishedSnapshot | None, folder: Path) -> None:
    """Make a snapshot a folder's current one, and delete the files of every other."""
    local = LocalStore(folder)
    local.keep_only({RECORD, *snapshot.file_names()} if snapshot else ())
    if snapshot:
        local.write(RECORD, snapshot.model_dump_json().encode())


def fetch(copy: S3Store, folder: Path) -> None:
    """Make a folder hold what the bucket does. If that is damaged, another snapshot is built."""
    keep_only(snapshot := read_record(copy), folder)
    with suppress(DamagedError):
        for name in snapshot.file_names() if snapshot else ():
            fetch_file(name, copy, folder)
