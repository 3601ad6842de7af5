"""Shares a large hub's memory between its cache of words, its child and the one that cuts.

Each takes hundreds of MB, so they are not all full at once.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from hushfind.hub.index.generation import IndexReader
from hushfind.hub.limits import Limits
from hushfind.search.term_reader import CACHE_BYTES
from hushfind.system import memory
from hushfind.system.processes import ProcessPool

RELEASED_PASSAGES = 60_000  # From here on, an emptied cache is worth giving back to the system.
SMALL_CACHE_BYTES = CACHE_BYTES // 5
RESTING_CACHE_BYTES = 320_000_000  # While there is no child.


class MemoryBudget:
    """`view` gives the one that searches have now."""

    def __init__(self, pool: ProcessPool, view: Callable[[], IndexReader], limits: Limits) -> None:
        self._pool, self._view, self._limits = pool, view, limits
        self._is_cutting = self._is_resting = False
        pool.before_start = self._wake

    @property
    def takes_turns(self) -> bool:
        """The index is so large that nothing is indexed during a cut."""
        return self._passages > self._limits.exclusive_build_passages

    def spare(self, pool: ProcessPool) -> None:
        """End a pool's idle children, if the index is large."""
        if self._passages > self._limits.large_passages:
            pool.retire_idle()

    def rest(self) -> None:
        """With nothing left to index, let a large index's cache have the child's memory."""
        self.spare(self._pool)
        if self._passages > self._limits.large_passages and self._pool.is_vacant:
            self._is_resting = True
            self._view().term_reader.keep(RESTING_CACHE_BYTES)

    @asynccontextmanager
    async def cutting(self) -> AsyncIterator[None]:
        """Unless the index is small, keep few words and have the child wait for the block."""
        if not self.takes_turns:
            await self.release()
            yield
            return
        async with self._pool.lent():
            self._is_cutting = True
            try:
                await self.make_room()
                yield
            finally:
                self._is_cutting = False
                self.fit_cache(small=False)
        self.rest()

    async def make_room(self) -> None:
        """Before a batch or a cut, keep few words and give back the memory of the rest."""
        self.fit_cache(small=True)
        await self.release()

    def fit_cache(self, small: bool) -> None:
        """Set the size of this view's cache."""
        self._is_resting = False
        self._view().term_reader.keep(
            SMALL_CACHE_BYTES if small or self._is_cutting else CACHE_BYTES
        )

    async def release(self) -> None:
        """Give free memory back to the system, unless the index is small."""
        if self._passages > RELEASED_PASSAGES:
            await asyncio.to_thread(memory.release)

    async def _wake(self) -> None:
        if self._is_resting:
            self.fit_cache(small=False)
            await self.release()

    @property
    def _passages(self) -> int:
        return len(self._view().commit_log.passages)
