"""Lets one search at a time run Python, while the others wait for lists or run compiled loops.

Threads that all want the interpreter swap it at every call into numpy, which costs them a third of
their time. Nothing relies on the baton, so whoever has waited long for it goes on without.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 0.05

_baton = threading.Lock()
_thread = threading.local()


@contextmanager
def held() -> Iterator[None]:
    """Hold the baton for the length of the block."""
    _take()
    try:
        yield
    finally:
        _put_down()


@contextmanager
def put_down() -> Iterator[None]:
    """Leave the baton to others for the length of the block, if this thread has it."""
    had = _put_down()
    try:
        yield
    finally:
        if had:
            _take()


def _take() -> None:
    _thread.has_baton = _baton.acquire(timeout=PATIENCE_SECONDS)


def _put_down() -> bool:
    had, _thread.has_baton = getattr(_thread, "has_baton", False), False
    if had:
        _baton.release()
    return had
