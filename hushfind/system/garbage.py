"""Keeps Python's cycle collector out of work that builds many objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """Parsing and indexing make millions of small objects, and hardly a cycle."""
    gc.set_threshold(50_000)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the collector, which would walk a large job's objects again and again as they grow.

    Where threads overlap, the one that paused it resumes it, so it is never left off.
    """
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Hide from the collector what a process imports at its start, which stays to its end."""
    with collector_paused():
        yield
        gc.freeze()
    collect_seldom()
