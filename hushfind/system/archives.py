"""Backup files: an earlier one is replaced only by a whole new one, and each names its damage."""

import json
import os
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hushfind.errors import InputError

FIRST_MEMBER = "hushfind-backup.json"
DAMAGE_MEMBER = "damage.json"  # The second: a sentence on each file that was damaged.


@contextmanager
def replacing(path: Path, prefix: str, suffix: str = "", text: bool = False) -> Iterator[IO[Any]]:
    """Yield a private file with a temporary name, and rename it to `path` if the block succeeds."""
    handle, partial = tempfile.mkstemp(suffix, prefix, path.parent)
    try:
        with os.fdopen(handle, "w" if text else "wb", encoding="utf-8" if text else None) as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


@contextmanager
def backup_file(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that only its owner can read. It takes the name if the block succeeds."""
    try:
        if path.exists() and not _may_replace(path):
            raise InputError(f"{path} exists and is no backup. Name another file.")
        with replacing(path, path.name, ".part") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place.") from error


def damage_in(path: Path) -> list[str]:
    """Return what the hub said of the damaged files that it put in a backup."""
    with tarfile.open(path, "r|") as archive:
        archive.next()
        second = archive.next()
        content = archive.extractfile(second) if second and second.name == DAMAGE_MEMBER else None
        return list(json.load(content)) if content else []


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:  # A tar file starts with its first member's name.
        return file.read(len(FIRST_MEMBER)) in (b"", FIRST_MEMBER.encode())
