"""Writes a backup file so that an earlier one is replaced only by a whole new one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hushfind.errors import InputError

FIRST_MEMBER = "hushfind-backup.json"


@contextmanager
def backup_file(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that only its owner can read. It takes the name if the block succeeds."""
    try:
        if path.exists() and not _may_replace(path):
            raise InputError(f"{path} exists and is no backup. Name another file.")
        handle, partial = tempfile.mkstemp(".part", path.name, path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place.") from error


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:  # A tar file starts with its first member's name.
        return file.read(len(FIRST_MEMBER)) in (b"", FIRST_MEMBER.encode())
