"""Decides when a snapshot is cut: soon after the index changes, but a tenth of the time at most.

A snapshot that holds a removed site is withdrawn at once, and the next is cut without waiting.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from hushfind.errors import DamagedError, HushfindError, UnavailableError
from hushfind.hub.holdups import Holdup
from hushfind.hub.indexer import Indexer
from hushfind.hub.snapshots.cutting import Order, cut
from hushfind.hub.snapshots.shelf import Edition, Shelf, Source
from hushfind.hub.stores import Stores
from hushfind.processes import ProcessPool
from hushfind.wire.snapshot import Manifest

REST_FACTOR = 9
WATCH_SECONDS = 1
RETRY_SECONDS = 5
PATIENCE_SECONDS = 20


class Publisher:
    """Cuts in a child process, so searches and the crawl go on."""

    def __init__(
        self,
        indexer: Indexer,
        stores: Stores,
        shelf: Shelf,
        whole_cards_bytes: int | None,
        clock: Callable[[], float],
    ) -> None:
        self._indexer, self._stores, self._shelf = indexer, stores, shelf
        self._whole_cards_bytes, self._clock = whole_cards_bytes, clock
        self._pool = ProcessPool(1, background=True)
        self._turn = asyncio.Lock()
        self._rested_at = 0.0
        self._flushes = self._withdrawals = 0
        self.holdup = Holdup("Publishing")

    async def open(self) -> None:
        """Serve the last run's snapshot, if it may still be served."""
        await asyncio.to_thread(self._shelf.open)
        self.withdraw_removed()

    async def close(self) -> None:
        """End the child."""
        await self._pool.close()

    async def run(self) -> None:
        """Publish whenever that is due, for ever."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if self._shelf.is_intact() and (self._flushes or self._clock() < self._rested_at):
                continue
            with self.holdup.noted():
                await self.publish()
            if self.holdup.problem:
                await asyncio.sleep(RETRY_SECONDS)

    async def flush(self) -> None:
        """Index all that is stored, and publish. A cut begun meanwhile would be wasted."""
        self._flushes += 1
        try:
            await self._indexer.catch_up()
            await self.publish()
        finally:
            self._flushes -= 1

    async def publish(self) -> None:
        """Return once the snapshot holds all that the index did when this was called."""
        async with self._turn:
            while not self.is_level() and not await self._cut():
                pass
            self._shelf.sweep(self._clock())

    async def manifest(self) -> Manifest:
        """Return the current manifest, waiting a while if there is none yet."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not self._shelf.current:
                    await asyncio.sleep(0.1)
                return self._shelf.current.manifest
        raise UnavailableError("The site is preparing its snapshot. Try again in a minute.")

    def withdraw_removed(self) -> None:
        """Stop serving what holds a site that the index no longer has."""
        self._shelf.retire(set(self._indexer.view.labels))

    def withdraw(self) -> None:
        """Stop serving every snapshot so far, and one that is being cut."""
        self._withdrawals += 1
        self._shelf.clear()

    async def is_sound(self) -> bool:
        """Say whether the files of the current snapshot, if there is one, match their names."""
        async with self._turn:
            edition = self._shelf.current
            return not edition or await asyncio.to_thread(self._shelf.is_sound, edition)

    def _source(self) -> Source:
        view = self._indexer.view
        return Source(
            generation=view.generation.number,
            progress=view.progress,
            labels=view.labels,
            incomplete=view.incomplete,
            whole_cards_bytes=self._whole_cards_bytes,
        )

    def is_level(self) -> bool:
        """Say whether the snapshot holds all that the index does."""
        current = self._shelf.current
        return bool(current and current.source == self._source() and self._shelf.is_intact())

    async def _cut(self) -> bool:
        """Cut a snapshot. Return False if the index changed so that it cannot be served."""
        view, source, withdrawals = self._indexer.view, self._source(), self._withdrawals
        folder, most = self._shelf.folder, self._whole_cards_bytes
        try:
            made = await self._pool.run(
                cut, Order(self._stores, source.generation, view.labels, folder, most)
            )
        except DamagedError:
            await self._indexer.recover(view)
            return False
        except HushfindError:
            if self._indexer.view.generation is view.generation:
                raise
            return False  # It was deleted under the child.
        if made.progress[0] < view.commits:
            await self._indexer.recover(view)
            return False
        if withdrawals != self._withdrawals:
            return False
        source.progress = made.progress
        manifest = Manifest(
            format=1,
            published=datetime.fromtimestamp(self._clock(), UTC),
            documents=made.documents,
            incomplete=source.incomplete,
            segments=[made.segment],
        )
        self._shelf.put(Edition(manifest=manifest, source=source), self._clock())
        self._rested_at = self._clock() + REST_FACTOR * made.seconds
        self.withdraw_removed()
        return self._shelf.current is not None
