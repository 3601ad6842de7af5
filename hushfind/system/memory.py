"""Keeps a process's memory near what it uses. It does nothing unless the C library is glibc."""

import ctypes
import sys

_ARENA_MAX, _MMAP_THRESHOLD, _TRIM_THRESHOLD = -8, -3, -1
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def tune() -> None:
    """Keep one heap, as each thread's own would grow to hold all the large arrays.

    Arrays of a few MB come from it, since fresh pages cost more than most work on them.
    """
    if set_option := getattr(_LIBC, "mallopt", None):
        set_option(_ARENA_MAX, 1)
        set_option(_MMAP_THRESHOLD, 16 << 20)
        set_option(_TRIM_THRESHOLD, 32 << 20)


def release() -> None:
    """Give the heap's free pages back to the system."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)
