"""How much a worker takes on, given its machine."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

OWN_BYTES = 250_000_000  # The worker itself, and the system beside it.
DOWNLOAD_BYTES = 40_000_000
CONVERTER_BYTES = 350_000_000
USUAL_DOWNLOADS = 16
DOWNLOADS_PER_CORE = 8


class Capacity(NamedTuple):
    """How many downloads and conversions run at once."""

    downloads: int
    converters: int


def capacity(memory_bytes: int, cores: int) -> Capacity:
    """Return what fits in this much memory."""
    room = memory_bytes - OWN_BYTES
    downloads = min(room // DOWNLOAD_BYTES, max(USUAL_DOWNLOADS, DOWNLOADS_PER_CORE * cores))
    return Capacity(max(2, downloads), max(1, min(room // CONVERTER_BYTES, cores)))


def own_capacity() -> Capacity:
    """Return what fits this machine, or the container or service that this runs in."""
    return capacity(min([psutil.virtual_memory().total, *_group_limits()]), os.cpu_count() or 1)


def _group_limits() -> list[int]:
    """Return the memory limits of this process's control group (v2) and of those above it."""
    limits, root = [], Path("/sys/fs/cgroup")
    with suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip())
        for group in (own, *own.parents):
            with suppress(OSError, ValueError):  # Without a limit it says `max`.
                limits.append(int((root / group / "memory.max").read_text()))
    return limits
