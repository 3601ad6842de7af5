"""The interface to one generation of the index, which `sqlite_store` and `redis_store` implement.

A store maps numbers to byte strings. It is rebuildable, so all it must promise is that a loss can
be noticed: it counts its commits, and SQL knows what the count should be. Every method blocks, and
may be called from any thread.
"""

from collections.abc import Sequence
from typing import Protocol

from hushfind.index.postings import Ints

COMMITS, LIVE, CATALOGUE = -1, -2, -3  # Reserved keys. Those from 0 up hold posting lists.


class Store(Protocol):
    """One generation."""

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return the values of those keys that exist."""

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        """Append to values, then replace the live bits, then count one commit and return the count.

        A failure may leave some additions in place, but never part of one.
        """

    def keys(self) -> Ints:
        """Return the keys of all lists, in order."""

    def close(self) -> None:
        """Let go of connections."""
