"""Limits the blind rounds that a hub holds at once, so that a crowd is refused, not queued."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from hushfind.errors import UnavailableError

MAX_ROUNDS = 64
MAX_BYTES = 256_000_000


class Rounds:
    """Counts rounds from their first byte to their answer, and has the threads that answer them."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(os.cpu_count(), "rounds")
        self._sizes: list[int] = []

    @contextmanager
    def place(self, size: int) -> Iterator[None]:
        """Hold a place for a round of so many bytes."""
        if len(self._sizes) >= MAX_ROUNDS or sum(self._sizes) + size > MAX_BYTES:
            raise UnavailableError("The site is busy with other searches. Try again in a moment.")
        self._sizes.append(size)
        try:
            yield
        finally:
            self._sizes.remove(size)
