"""The current snapshot's copy in the bucket, and the copies that other hubs make of that.

Files go before the record that names them, and each is checked against its name when it arrives.
Older snapshots are served only by the hub that cut them. Every function blocks.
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
from hushfind.hub.storage.bucket import BucketPath
from hushfind.hub.storage.durable import write_durably


def send(snapshot: PublishedSnapshot | None, folder: Path, copy: BucketPath) -> None:
    """Leave this edition in the bucket, and nothing else."""
    there = {path.name for path in copy.glob("*")}
    wanted = {RECORD, *snapshot.file_names()} if snapshot else set()
    for name in wanted - there - {RECORD}:
        with (folder / name).open("rb") as file:
            (copy / name).write(file)
    if snapshot:
        copy.check_term()
        (copy / RECORD).write(snapshot.model_dump_json().encode())
    for name in sorted(there - wanted, key=RECORD.__ne__):
        (copy / name).unlink()


def drop_damaged(snapshot: PublishedSnapshot, copy: BucketPath) -> bool:
    """Delete the files of an edition that do not match their names. Say whether any was amiss."""
    amiss = [name for name in snapshot.file_names() if not matches_name(copy / name, name)]
    for name in amiss:
        (copy / name).unlink()
    return bool(amiss)


def fetch_file(name: str, copy: BucketPath, folder: Path) -> None:
    """Download a file, unless it is here and sound."""
    if matches_name(folder / name, name):
        return
    (folder / name).unlink(missing_ok=True)
    folder.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".part", delete=False) as file:
        part = Path(file.name)
    try:
        with suppress(FileNotFoundError), (copy / name).open("rb") as source, part.open("wb") as to:
            shutil.copyfileobj(source, to, STEP_BYTES)
        if not matches_name(part, name):
            raise DamagedError(f"snapshots/{name} is missing or damaged in the bucket.")
        part.replace(folder / name)
    finally:
        part.unlink(missing_ok=True)


def keep_only(snapshot: PublishedSnapshot | None, folder: Path) -> None:
    """Make an edition a folder's current one, and delete the files of every other."""
    wanted = {RECORD, *snapshot.file_names()} if snapshot else set()
    for path in folder.glob("*"):
        if path.name not in wanted:
            with suppress(PermissionError):  # On Windows, while a request has it open.
                path.unlink(missing_ok=True)
    if snapshot:
        write_durably(folder / RECORD, snapshot.model_dump_json().encode())


def fetch(copy: BucketPath, folder: Path) -> None:
    """Make a folder hold what the bucket does. If that is damaged, another snapshot is cut."""
    keep_only(snapshot := read_record(copy), folder)
    with suppress(DamagedError):
        for name in snapshot.file_names() if snapshot else ():
            fetch_file(name, copy, folder)
