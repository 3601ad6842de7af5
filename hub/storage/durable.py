"""Writes files that only their owner can read, so that a crash leaves all of a file or none."""

import ctypes
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import IO

MANY_FILES = 8  # From here on, syncing their whole file system costs less than syncing each.
THREADS = 16
QUEUED_CALLS = 4096  # So that memory does not grow with the number of files.

Source = bytes | IO[bytes]

_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
# Folders that this process made, and that a power cut would still take with all that is in them.
_new_folders: set[Path] = set()


def in_threads(call: Callable[..., object], *arguments: Iterable[object]) -> None:
    """Make calls as `map` would, but many at once. It suits calls that wait for disk or network."""
    rows = zip(*arguments, strict=True)
    with ThreadPoolExecutor(THREADS) as threads:
        while some := list(islice(rows, QUEUED_CALLS)):
            list(threads.map(lambda row: call(*row), some))


def write_durably(path: Path, source: Source) -> None:
    """Write one file."""
    handle, temporary = _file_beside(path)
    try:
        with os.fdopen(handle, "wb") as file:
            _copy(source, file)
            file.flush()
            os.fsync(handle)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    _sync_name(path)


def make_folder(path: Path, mode: int = 0o777) -> None:
    """Make a folder and its parents. They are durable once a file in them is."""
    _new_folders.update(takewhile(lambda each: not each.exists(), (path, *path.parents)))
    path.mkdir(mode, parents=True, exist_ok=True)


def move_durably(folder: Path, target: Path) -> None:
    """Move a folder of files that were written durably."""
    shutil.move(folder, target)
    _sync_name(target)


def write_all_durably(files: Mapping[Path, Source]) -> None:
    """Write many files. A failure may leave some of them."""
    if len(files) < MANY_FILES:
        for path, source in files.items():
            write_durably(path, source)
    elif _LIBC:
        _write_together(files)
    else:
        in_threads(write_durably, files, files.values())


def _write_together(files: Mapping[Path, Source]) -> None:
    written: dict[Path, Path] = {}
    disks: dict[int, int] = {}  # A handle on each, as a folder may be a link to another disk.
    try:
        for path, source in files.items():
            handle, written[path] = _file_beside(path)
            with os.fdopen(handle, "wb") as file:
                if (disk := os.fstat(handle).st_dev) not in disks:
                    disks[disk] = os.dup(handle)
                _copy(source, file)
        _sync_disks(disks)
        for path, temporary in written.items():
            temporary.replace(path)
        _sync_disks(disks)
        if _new_folders:
            _new_folders.difference_update(*(path.parents for path in written))
    except BaseException:
        for temporary in written.values():
            temporary.unlink(missing_ok=True)
        raise
    finally:
        for handle in disks.values():
            os.close(handle)


def _copy(source: Source, file: IO[bytes]) -> None:
    if isinstance(source, bytes):
        file.write(source)
    else:
        shutil.copyfileobj(source, file)


def _sync_name(path: Path) -> None:
    """Sync the folder that lists a file, and each one that lists a new folder on the way to it."""
    if os.name != "posix":  # Windows cannot open a folder, and journals the rename itself.
        return
    for entry in (path, *filter(_new_folders.__contains__, path.parents)):
        handle = os.open(entry.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
        _new_folders.discard(entry)


def _sync_disks(disks: dict[int, int]) -> None:
    """Sync whole file systems. Since Linux 5.8 this reports a write that failed."""
    assert _LIBC
    for handle in disks.values():
        if _LIBC.syncfs(handle):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _file_beside(path: Path) -> tuple[int, Path]:
    temporary = path.with_name(f"tmp{secrets.token_hex(8)}.part")
    while True:  # Packing may remove the folder again.
        with suppress(FileNotFoundError):
            return os.open(temporary, _CREATE, 0o600), temporary
        make_folder(path.parent)
