"""How much a worker takes on, given its machine."""

from pathlib import Path
from typing import NamedTuple

from hushfind.system import machine

RESERVED_BYTES = 250_000_000  # The worker itself, and the system beside it.
DOWNLOAD_BYTES = 40_000_000
CONVERTER_BYTES = 350_000_000
BROWSER_BYTES = 600_000_000  # In all. With less, a browser gets the converters killed.
USUAL_DOWNLOADS = 16
DOWNLOADS_PER_CORE = 8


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
    return capacity(machine.memory_bytes(root), machine.cores())
