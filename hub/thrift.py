"""Shares a large hub's memory between its cache of words, its child and the one that cuts.

Each takes hundreds of MB, so they are not all full at once.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from hushfind import memory
from hushfind.hub.generation import View
from hushfind.lexicon import CACHE_BYTES
from hushfind.processes import ProcessPool

LARGE_PASSAGES = 500_000  # From here on, memory is worth the second that a new child takes.
LENT_PASSAGES = 200_000  # From here on, a cut and a batch together would come near 1 GB.
RELEASED_PASSAGES = 60_000  # From here on, an emptied cache is worth giving back to the system.
SMALL_CACHE_BYTES = CACHE_BYTES // 5


class Thrift:
    """`view` gives the one that searches have now."""

    def __init__(self, pool: ProcessPool, view: Callable[[], View]) -> None:
        self._pool, self._view = pool, view
        self._is_cutting = False

    @property
    def is_large(self) -> bool:
        """The index is so large that memory is wanted."""
        return len(self._view().ledger.passages) > LARGE_PASSAGES

    def spare(self, pool: ProcessPool) -> None:
        """End a pool's idle children, if the index is large."""
        if self.is_large:
            pool.retire_idle()

    @asynccontextmanager
    async def cutting(self) -> AsyncIterator[None]:
        """Unless the index is small, keep few words and have the child wait for the block."""
        if len(self._view().ledger.passages) <= LENT_PASSAGES:
            yield
            return
        async with self._pool.lent():
            self._is_cutting = True
            try:
                await self.fit_cache(small=True)
                yield
            finally:
                self._is_cutting = False
                self._view().lexicon.keep(CACHE_BYTES)

    async def fit_cache(self, small: bool) -> None:
        """Set the size of this view's cache, and give back the memory of words that have gone."""
        self._view().lexicon.keep(SMALL_CACHE_BYTES if small or self._is_cutting else CACHE_BYTES)
        if len(self._view().ledger.passages) > RELEASED_PASSAGES:
            await asyncio.to_thread(memory.release)
