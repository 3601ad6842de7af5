"""The cores and memory of this machine, or of the container or service that a process runs in."""

import os
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil

# By controller, which version 2 of control groups does not name.
_LIMIT_FILES = {"": ("memory.max", "memory.high"), "memory": ("memory.limit_in_bytes",)}


def cores() -> int:
    return (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) or 1


def memory_bytes(root: Path = Path("/")) -> int:
    return min([psutil.virtual_memory().total, *_group_limits(root)])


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
