"""Shares a large hub's memory between the term cache, the child process and a snapshot build.

Each can take hundreds of MB, so they are never all at their largest at once.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Any, TypeVar

from hushfind.hub.index.generation import IndexReader
from hushfind.hub.limits import Limits
from hushfind.search.term_reader import CACHE_BYTES
from hushfind.system import machine, memory
from hushfind.system.processes import KEEP_SECONDS, ProcessPool

RELEASED_PASSAGES = 60_000  # From here on, an emptied cache is worth giving back to the system.
SMALL_CACHE_BYTES = CACHE_BYTES // 5
RESTING_CACHE_BYTES = 320_000_000  # While there is no child process.
HELPER_BYTES = 1_000_000_000  # Of the machine, for each helper, and as much for the rest.
MAX_HELPERS = 7

T = TypeVar("T")


class MemoryBudget:
    """`reader` returns the index reader in use. `pool` is the child process that jobs share.

    `helpers` use the other cores while the index is small enough to leave them room.
    """

    def __init__(self, reader: Callable[[], IndexReader], limits: Limits) -> None:
        self._reader, self._limits = reader, limits
        self._is_building = self._is_resting = False
        self.pool: ProcessPool = _BudgetedPool(self)
        fitting = machine.memory_bytes() // HELPER_BYTES
        self._most_helpers = max(0, min(machine.cores() - 1, fitting - 1, MAX_HELPERS))
        self.helpers = ProcessPool(max(1, self._most_helpers), keep_seconds=KEEP_SECONDS)

    @property
    def helper_count(self) -> int:
        """How many helpers may work now."""
        return self._most_helpers * (self._passages <= self._limits.helped_passages)

    @property
    def builds_exclusively(self) -> bool:
        """The index is so large that nothing is indexed during a snapshot build."""
        return self._passages > self._limits.exclusive_build_passages

    @property
    def holds_up_indexing(self) -> bool:
        """A snapshot of a large index is being built."""
        return self._is_building and self.builds_exclusively

    def retire_idle(self, pool: ProcessPool) -> None:
        """End a pool's idle children, if the index is large."""
        if self._passages > self._limits.large_passages:
            pool.retire_idle()

    def rest(self) -> None:
        """With nothing left to index, give a large index's cache the memory of the child."""
        self.retire_idle(self.pool)
        is_alone = self.pool.is_vacant and not self._is_building
        if self._passages > self._limits.large_passages and is_alone:
            self._is_resting = True
            self._reader().term_reader.keep(RESTING_CACHE_BYTES)

    async def end_rest(self) -> None:
        """Take back what `rest` gave to the cache, as a child is about to start."""
        while self._is_resting:
            self.fit_cache(small=False)
            await self.release()

    @asynccontextmanager
    async def building_snapshot(self) -> AsyncIterator[None]:
        """Unless the index is small, shrink the cache and keep the pool empty during the block.

        If a small index grows large meanwhile, the cache shrinks then.
        """
        is_exclusive = self.builds_exclusively
        async with self.pool.lent() if is_exclusive else nullcontext():
            self._is_building = True
            try:
                await (self.make_room() if is_exclusive else self.release())
                yield
            finally:
                self._is_building = False
                if self.builds_exclusively:
                    self.fit_cache(small=False)
        self.rest()

    async def make_room(self) -> None:
        """Before a batch or a snapshot build, shrink the cache and give its memory back."""
        if not self.helper_count:
            self.helpers.retire_idle()
        self.fit_cache(small=True)
        await self.release()

    def fit_cache(self, small: bool) -> None:
        """Set the size of the current reader's cache."""
        self._is_resting = False
        size = SMALL_CACHE_BYTES if small or self.holds_up_indexing else CACHE_BYTES
        self._reader().term_reader.keep(size)

    async def release(self) -> None:
        """Give free memory back to the system, unless the index is small."""
        if self._passages > RELEASED_PASSAGES:
            await asyncio.to_thread(memory.release)

    @property
    def _passages(self) -> int:
        return len(self._reader().commit_log.passages)


class _BudgetedPool(ProcessPool):
    def __init__(self, budget: MemoryBudget) -> None:
        super().__init__(1, keep_seconds=KEEP_SECONDS)
        self._budget = budget

    async def run(self, function: Callable[..., T], *args: object, **options: Any) -> T:
        await self._budget.end_rest()
        return await super().run(function, *args, **options)
