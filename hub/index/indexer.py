"""Keeps the index in step with SQL, which is the truth.

A batch takes fresh passage numbers from SQL, goes into the index, and only then is marked as
indexed. So after a crash the index is equal to SQL or ahead of it, and the batch is redone. An
index that is behind has lost writes. They are replayed from the journal, or else the next
generation is built from the documents.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, select, update

from hushfind.errors import DamagedError, DamagedFileError, UnavailableError
from hushfind.hub.analysis.analyzer import Analyzer, jobs_of
from hushfind.hub.analysis.batch import Batch
from hushfind.hub.documents import visibility
from hushfind.hub.documents.lookup import site_languages
from hushfind.hub.index import compaction
from hushfind.hub.index.expansions import with_kept_bodies
from hushfind.hub.index.generation import INDEX_FORMAT, Generation, IndexReader
from hushfind.hub.index.memory_budget import MemoryBudget
from hushfind.hub.index.store import Checkpoint
from hushfind.hub.index.stores import Stores
from hushfind.hub.limits import Limits
from hushfind.hub.postings import codec
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import Database, read_state, take, write_state
from hushfind.sql.tables import DocumentRow, documents, sites

BATCH_BYTES = 16_000_000
# The indexer pauses after a small batch, to let changes gather. Each commit empties the term cache,
# which costs more to refill the larger the index is, so the pause grows with the index.
GATHER_SECONDS = 0.5
MAX_GATHER_SECONDS = 3  # It doubles up to this while changes keep coming.
PASSAGES_PER_GATHER_SECOND = 60_000

_IS_UNINDEXED = documents.c.unindexed > 0
_INDEXED = documents.c[
    *("id", "site_id", "url", "content", "size", "screenshot", "unindexed"),
    *("links", "anchors", "related", "search_hash", "seen_at"),
]

log = logging.getLogger(__name__)


@dataclass
class _Rebuild:
    generation: Generation
    done_id: int = 0
    copying: Iterator[bool] | None = None  # The steps left, if it is made from the current one.


class Indexer:
    """The one writer of the index."""

    view: IndexReader

    def __init__(
        self,
        database: Database,
        blobs: ContentStore,
        stores: Stores,
        budget: MemoryBudget,
        mend: Callable[[DamagedFileError], Awaitable[str]],
        limits: Limits,
    ) -> None:
        self._mend, self._limits = mend, limits
        self._database, self._stores, self._budget = database, stores, budget
        self.turn = asyncio.Lock()  # While it is held, the index does not change.
        self._refreshing = asyncio.Lock()
        self.woken = asyncio.Event()
        self._current: Generation | None = None
        self._rebuild: _Rebuild | None = None
        self._analyzer = Analyzer(blobs, budget)
        # Where the base ends that the next snapshot keeps if so many passages change, or 0.
        self.kept_base_end: Callable[[int], int] = lambda _passages: 0
        self._must_reload = True  # Memory may differ from the store, as after a failed commit.
        self._damaged: Generation | None = None
        self._is_behind = False  # Another full batch of changes is waiting.
        self._is_failing = self._is_replaying = False
        self.replays = 0  # Whoever read the store across one may have missed the loss.

    @property
    def rebuilding(self) -> bool:
        """The next generation is being built."""
        return self._rebuild is not None

    @property
    def incomplete(self) -> bool:
        """Searches are answered from a generation that is still being built."""
        return self.view.incomplete

    @property
    def is_saturated(self) -> bool:
        """A large index is taking in changes as fast as it can, as in an import."""
        return self._is_behind and self._budget.builds_exclusively

    async def index_changes(self) -> None:
        """Index what has arrived, pausing between batches so that they grow."""
        await self.catch_up(gathering=True)
        self._budget.rest()

    async def unindexed(self) -> int:
        """Count the documents whose changes the index has not seen."""
        return int((await self._database.rows(select(func.count()).where(_IS_UNINDEXED)))[0][0])

    async def warm_up(self) -> None:
        """Start the child and compile the codec, before a page or a search waits for them."""
        nothing = await self._analyse([])
        await asyncio.to_thread(codec.decode, b"")
        await asyncio.to_thread(codec.encode, nothing.lists, 0)

    def wake(self) -> None:
        """Say that documents have changed."""
        self.woken.set()

    async def pace(self, most_seconds: float) -> None:
        """Hold an import back while the index is far behind, for `most_seconds` at most."""
        beyond = select(documents.c.id).where(_IS_UNINDEXED)
        beyond = beyond.offset(self._limits.ahead_documents).limit(1)
        for _ in range(int(most_seconds / self._limits.pace_seconds)):
            if self._is_failing or not await self._database.rows(beyond):
                return
            await asyncio.sleep(self._limits.pace_seconds)

    async def open(self) -> None:
        """Make `view` usable."""
        async with self.turn:
            await self._load()
            if not self._rebuild and self.view.holds_removed_site():  # A removal was cut short.
                await self._start_rebuild()
        await self._budget.release()

    def close(self) -> None:
        """Let go of the stores."""
        self._analyzer.forget()
        for generation in (self._current, self._rebuild and self._rebuild.generation):
            if generation:
                generation.store.close()
        self._current = self._rebuild = None

    async def catch_up(self, gathering: bool = False) -> None:
        """Return once everything that is stored can be found."""
        least = GATHER_SECONDS
        while True:
            async with self.turn:
                try:
                    size = await self._step()
                except BaseException as error:
                    self._must_reload, self._is_behind = True, False
                    if not isinstance(error, DamagedError):
                        self._is_failing = True
                        raise
                    self._damaged, size = self._current, 0
            if size is None:
                self._is_failing = False
                return
            seconds = least + len(self.view.commit_log.passages) / PASSAGES_PER_GATHER_SECOND
            await asyncio.sleep(gathering * seconds * max(0, 1 - 2 * size / BATCH_BYTES))
            least = min(2 * least, MAX_GATHER_SECONDS)

    async def rebuild(self) -> None:
        """Start the next generation. Searches use this one until that is whole."""
        async with self.turn:
            await self._start_rebuild()
        self.wake()

    async def compact(self) -> None:
        """Start a generation that has only the live documents. Changes wait until it is whole."""
        async with self.turn:
            await self._start_compaction()
        self.wake()

    async def recover(self, generation: Generation) -> None:
        """Move on from a generation in which a search found damage."""
        if self._is_replaying:
            raise UnavailableError("Redis is being given back what it lost. Try again shortly.")
        async with self.turn:
            if generation is self.view.generation:
                self._damaged = generation
                await self._load()
        self.wake()

    async def sites_changed(self) -> None:
        """Make searches follow a site's new label, or its removal."""
        await self._refresh()

    async def hide_withdrawn(self) -> None:
        """Take withdrawn documents out of searches while a build keeps batches from doing so."""
        if not (self._budget.holds_up_indexing or (self._rebuild and self._rebuild.copying)):
            return
        await self._hide_withdrawn(self.view.generation)
        if not self.view.is_hiding_all():
            await self._refresh()

    async def _hide_withdrawn(self, generation: Generation) -> None:
        known = generation.contents
        if ids := await self._database.read(visibility.unindexed_withdrawn):
            await asyncio.to_thread(generation.hide, ids, known)

    async def _step(self) -> int | None:
        """Index one batch. Return its size, or None if there was nothing to do."""
        if self._must_reload:
            await self._load()
        await asyncio.to_thread(self.view.generation.lists, [])
        if self._rebuild and self._rebuild.copying:
            if not await asyncio.to_thread(next, self._rebuild.copying, False):
                await self._hide_withdrawn(self._rebuild.generation)
                await self._switch_to(self._rebuild.generation)
            return BATCH_BYTES
        changed, *following = await self._select(_IS_UNINDEXED, documents.c.unindexed)
        self._is_behind = bool(following)
        if changed:
            await self._index_batch(changed, [] if self._rebuild else following)
        elif self._current and not self._rebuild and self._current.is_wasteful():
            await self._start_compaction()
            return BATCH_BYTES
        if self._rebuild:
            await self._continue_rebuild(self._rebuild)
            return BATCH_BYTES
        return sum(row.size for row in changed) if changed else None

    async def _load(self) -> None:
        self._must_reload = True
        state = await self._database.read(read_state)
        wanted_rebuild = state.get("newest_generation") != state.get("generation")
        abandoned = self._rebuild
        self.close()
        self._rebuild = abandoned if wanted_rebuild else None  # The next start deletes it.
        if state.get("index_format") == INDEX_FORMAT:
            self._current = None if self._damaged else await self._open_level(state)
            if not self._current and await self._replay(state):
                self._current = await self._open_level(state)
        if not self._current:
            if state.get("index_format"):
                log.warning("The index is lost, damaged or outdated. Rebuilding it.")
            await self._database.write(write_state, index_format=0)
        if wanted_rebuild or not self._current:
            await self._start_rebuild()
        if self._current:
            await self._refresh(self._current)
        if self._current and not self._rebuild:  # A crash may have come just after a switch.
            await asyncio.to_thread(self._stores.keep_only, self._current.number)
        self._must_reload, self._damaged = False, None

    async def _open_level(self, state: dict[str, int]) -> Generation | None:
        """Return the generation that SQL names, unless it is damaged or behind."""
        with suppress(DamagedError):
            if (generation := await self._open(state["generation"])).commits >= state["commits"]:
                return generation
            generation.store.close()
        return None

    async def _replay(self, state: dict[str, int]) -> bool:
        checkpoint = Checkpoint(*(state.get(name, 0) for name in Checkpoint._fields))
        self._is_replaying, self.replays = True, self.replays + 1
        try:
            is_done = await asyncio.to_thread(self._stores.replay, state["generation"], checkpoint)
        finally:
            self._is_replaying = False
        if is_done:
            log.warning("Redis had lost some of the index. It has been written again.")
        return is_done

    async def _open(self, number: int) -> Generation:
        return await asyncio.to_thread(Generation, self._stores, number)

    async def _start_rebuild(self) -> None:
        number = await self._database.write(take, "newest_generation", 1) + 1
        abandoned, self._rebuild = self._rebuild, _Rebuild(await self._open(number))
        self._rebuild.generation.incomplete = True
        if not self._current:
            await self._refresh(self._rebuild.generation)
        if abandoned:
            abandoned.generation.store.close()
            kept = [number, *([self._current.number] if self._current else [])]
            await asyncio.to_thread(self._stores.keep_only, *kept)

    async def _start_compaction(self) -> None:
        """An index that has to be rebuilt from the documents still is."""
        is_sound = not (self._must_reload or (self._rebuild and not self._rebuild.copying))
        await self._start_rebuild()
        if is_sound and self._current and self._rebuild:
            await self._budget.make_room()
            self._rebuild.copying = compaction.copy(self.view, self._rebuild.generation)

    async def _continue_rebuild(self, rebuild: _Rebuild) -> None:
        generation = rebuild.generation
        rows, *following = await self._select(documents.c.id > rebuild.done_id, documents.c.id)
        if rows:
            await self._budget.make_room()
            await self._add(generation, await self._analyse(rows, *following), rows)
            rebuild.done_id = rows[-1].id
        else:
            await self._switch_to(generation)

    async def _switch_to(self, generation: Generation) -> None:
        await self._database.write(
            write_state,
            generation=generation.number,
            **generation.checkpoint._asdict(),
            next_passage=generation.passage_count,
            index_format=INDEX_FORMAT,
        )
        generation.incomplete = False
        await self._refresh(generation)
        retired, self._current, self._rebuild = self._current, generation, None
        self._budget.fit_cache(small=False)
        if retired:
            retired.store.close()
        await asyncio.to_thread(self._stores.keep_only, generation.number)

    async def _index_batch(
        self, rows: list[DocumentRow], following: list[list[DocumentRow]]
    ) -> None:
        await self._budget.make_room()  # The batch will empty the cache anyway.
        batch = await self._analyse(rows, *following)
        if self._rebuild:
            await self._add(self._rebuild.generation, batch, rows)
        if self._current:
            first = await self._database.write(take, "next_passage", len(batch.cards))
            await self._add(self._current, batch, rows, first)
        await self._database.write(self._mark_indexed, rows)

    def _mark_indexed(self, connection: Connection, rows: Sequence[DocumentRow]) -> None:
        # A document that changed again meanwhile keeps a count above 0.
        for seen in {row.unindexed for row in rows}:
            same = documents.c.id.in_([row.id for row in rows if row.unindexed == seen])
            left = documents.c.unindexed - seen
            connection.execute(update(documents).where(same).values(unindexed=left))
        if self._current:
            write_state(connection, **self._current.checkpoint._asdict())

    async def _select(
        self, which: ColumnElement[bool], order: ColumnElement[int]
    ) -> list[list[DocumentRow]]:
        """Return a batch, and for each child process one after it, as far as those are full."""
        most, count = self._limits.batch_documents, 2 + self._budget.helper_count
        query = select(*_INDEXED).where(which).order_by(order).limit(count * most + 1)
        batches: list[list[DocumentRow]] = [[]]
        size = 0
        for row in await self._database.rows(query, DocumentRow):
            if size >= BATCH_BYTES or len(batches[-1]) == most:
                batches.append([])
                size = 0
            batches[-1].append(row)
            size += row.size
        return batches[: max(1, min(count, len(batches) - 1))]

    async def _analyse(self, *batches: list[DocumentRow]) -> Batch:
        """Return the first batch, and start on the others."""
        languages = await self._database.read(site_languages)
        jobs = [jobs_of(rows, languages) for rows in batches]
        if not self._rebuild:
            jobs = [with_kept_bodies(own, self.view.catalogue, self.kept_base_end) for own in jobs]
        batch = await self._analyzer.analyse(*jobs)
        for url, damage in batch.damage.items():
            log.error("%s was not indexed. %s", url, await self._mend(damage))
        return batch

    async def _add(
        self, generation: Generation, batch: Batch, rows: Sequence[DocumentRow], first: int = 0
    ) -> None:
        # A crash discards a generation that is being built, so that needs no numbers from SQL.
        first = first or generation.passage_count
        await asyncio.to_thread(generation.add, batch, [row.id for row in rows], first)
        if generation is self.view.generation:
            await self._refresh(generation)

    async def _refresh(self, generation: Generation | None = None) -> None:
        """Give searches a new reader, of this generation or else of the current one."""
        async with self._refreshing:
            rows = await self._database.rows(select(sites.c.id, sites.c.label))
            labels = {row.id: row.label for row in rows}
            self.view = await asyncio.to_thread(
                IndexReader, generation or self.view.generation, labels, self._limits
            )
        self._budget.fit_cache(small=self.rebuilding)
