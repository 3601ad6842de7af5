"""The interface to one generation of the index, which `sqlite_store` and `redis_store` implement.

A store maps numbers to byte strings. It is rebuildable, so all it must promise is that a loss can
be noticed: it counts its commits, and SQL knows what the count should be. Every method blocks, and
may be called from any thread.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hushfind.index.postings import Ints

COMMITS, LIVE, CATALOGUE = -1, -2, -3  # Reserved keys. Those from 0 up hold posting lists.


class Checkpoint(NamedTuple):
    """What SQL keeps of a generation's latest commit."""

    commits: int
    stamp: int
    catalogue_sum: int  # The CRC-32 of all that `CATALOGUE` then held.


class Store(Protocol):
    """One generation."""

    stamp: int = 0  # Tells its latest complete commit from a failed one that had the same count.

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
