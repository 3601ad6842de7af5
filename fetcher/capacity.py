"""How much a worker takes on, given its machine."""

import os
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

import psutil

RESERVED_BYTES = 250_000_000  # The worker itself, and the system beside it.
DOWNLOAD_BYTES = 40_000_000
CONVERTER_BYTES = 350_000_000
BROWSER_BYTES = 600_000_000  # In all. With less, a browser gets the converters killed.
USUAL_DOWNLOADS = 16
DOWNLOADS_PER_CORE = 8

# By controller, which version 2 of control groups does not name.
_LIMIT_FILES = {"": ("memory.max", "memory.high"), "memory": ("memory.limit_in_bytes",)}


class Capacity(NamedTuple):
    """How many downloads and conversions run at once, and whether a browser fits."""

    downloads: int
    converters: int
    has_room_for_browser: bool


def capacity(memory_bytes: int, cores: int) -> Capacity:
    """Return what fits in this much memory."""
    room = memory_bytes - RESERVED_BYTES
    downloads = min(room // DOWNLOAD_BYTES, max(USUAL_DOWNLOADS, DOWNLOADS_PER_CORE * cores))
    converters = min(room // CONVERTER_BYTES, cores)
    return Capacity(max(2, downloads), max(1, converters), memory_bytes >= BROWSER_BYTES)


def machine_capacity(root: Path = Path("/")) -> Capacity:
    """Return what fits this machine, or the container or service that this runs in."""
    memory_bytes = min([psutil.virtual_memory().total, *_group_limits(root)])
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return capacity(memory_bytes, cores or 1)


def _group_limits(root: Path) -> list[int]:
    """Return the memory limits of this process's control group and of those above it."""
    limits = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, own = line.split(":", 2)
            path = Path(own.lstrip("/"))
            for group, name in product((path, *path.parents), _LIMIT_FILES.get(controller, ())):
                file = root / "sys/fs/cgroup" / controller / group / name
                with suppress(OSError, ValueError):  # Without a limit it says `max`.
                    limits.append(int(file.read_text()))
    return limits
