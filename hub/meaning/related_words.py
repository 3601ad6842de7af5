"""Keeps each document's related words in step with its text, the model and the synonyms.

Without a model, a collection of short documents gets hints from their neighbours instead.

`editions` knows what is left to do, and a child process does it in `embedding_worker`.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from xxhash import xxh3_64_intdigest

from hushfind.errors import InputError, UnavailableError
from hushfind.hub.documents.lookup import site_languages
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.limits import Limits
from hushfind.hub.meaning import editions, embedding_worker, synonyms
from hushfind.hub.meaning.editions import NEIGHBOURS
from hushfind.hub.meaning.embedding_worker import Job
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import Database
from hushfind.settings import Settings
from hushfind.sql.tables import DocumentRow
from hushfind.system.processes import ProcessPool

RETRY_SECONDS = 60  # For a model that could not be loaded.
QUIET_SECONDS = 60  # Hints wait until the collection stops growing, as it may outgrow them.
EMBEDDED_AT_ONCE = 100
RELATED_AT_ONCE = 1000
SAMPLE_DOCUMENTS = 20_000
UNLOADED = 1  # Stands for the digest of a model that is named, but is not loaded.


class Meaning:
    """The model and the synonyms fail separately: each is applied even if the other cannot be."""

    def __init__(
        self,
        database: Database,
        blobs: ContentStore,
        wake_indexer: Callable[[], None],
        settings: Settings,
        clock: Callable[[], float],
        limits: Limits,
    ) -> None:
        self._database, self._folder, self._wake_indexer = database, blobs.store, wake_indexer
        self._name, self._file, self._clock = settings.model, settings.synonyms, clock
        self._limits = limits
        self._pool = ProcessPool(1, True, None if self._name else QUIET_SECONDS)
        self._model = UNLOADED if self._name else 0  # Its digest.
        self._groups: synonyms.Groups = ()
        self._synonyms = 0  # Their digest.
        self._faults: dict[str, str] = {}  # By setting.
        self._retry_at = 0.0
        self._size, self._quiet_at = 0, 0.0  # How many documents there were at the last look.
        self._is_clear = False  # Nothing gives words, and what was once given has been cleared.
        self.turn = asyncio.Lock()  # While it is held, nothing is done.

    async def catch_up(self) -> None:
        """Give every document its words. Then raise if the model or the synonyms are unusable."""
        while await self._step():
            self._wake_indexer()
        if self._faults:
            raise InputError(" ".join(self._faults.values()))

    async def stop_waiting(self) -> None:
        """Have the next `catch_up` try a model that failed, and take the collection as settled."""
        self._retry_at = 0
        if not self._name:
            async with self.turn:
                await self._suits_hints()
                self._quiet_at = 0

    async def close(self) -> None:
        """End the child."""
        await self._pool.close()

    async def _step(self) -> bool:
        """Do one batch. Return False if there was nothing to do."""
        async with self.turn:
            now = await self._database.read(editions.read)
            has_drifted = now.has_drifted
            if not self._name:
                has_drifted = await self._choose_hints(now)
            if not (self._model or self._file):
                return await self._clear(now)
            self._is_clear = False
            await self._load_model()
            await asyncio.to_thread(self._load_synonyms)
            name = self._name if self._model != UNLOADED else None
            is_current = (now.model, now.synonyms) == (self._model, self._synonyms)
            if is_current and name and await self._embed(name, now.vectors):
                return True
            if not is_current or has_drifted:
                await self._database.write(editions.begin, self._model, self._synonyms)
                return True
            return await self._relate(name, now)

    async def _choose_hints(self, now: editions.Editions) -> bool:
        """Turn hints on or off. Say whether the collection has outgrown the edition's sample."""
        is_on = now.model == NEIGHBOURS
        suits = (is_on or self._clock() >= self._quiet_at) and await self._suits_hints()
        is_quiet = self._clock() >= self._quiet_at
        self._model = NEIGHBOURS if suits and (is_on or is_quiet) else 0
        return suits and is_quiet and abs(self._size - now.size) > editions.MAX_DRIFT * now.size

    async def _suits_hints(self) -> bool:
        """Say whether the documents are short, and neither too few nor too many."""
        sizes = self._limits.hinted_documents
        count, size = await self._database.read(editions.measure, sizes.stop)
        suits = count in sizes and size <= count * self._limits.hinted_mean_bytes
        if count != self._size or not suits:
            self._size, self._quiet_at = count, self._clock() + QUIET_SECONDS
        return suits

    async def _clear(self, now: editions.Editions) -> bool:
        if self._is_clear:
            return False
        if keys := await self._database.read(editions.reached, RELATED_AT_ONCE):
            await self._database.write(editions.clear, keys)
        elif now.model == NEIGHBOURS:
            await self._database.write(editions.begin, 0, 0)
        self._is_clear = not keys
        return bool(keys)

    async def _load_model(self) -> None:
        if self._name and self._model == UNLOADED and self._clock() >= self._retry_at:
            try:
                self._model = await self._pool.run(embedding_worker.load_model, self._name)
                self._faults.pop("model", None)
            except (InputError, UnavailableError) as error:
                self._faults["model"], self._retry_at = str(error), self._clock() + RETRY_SECONDS

    def _load_synonyms(self) -> None:
        """Read the file of synonyms. If it is faulty, its last good version stays in use."""
        try:
            if self._file:
                groups = synonyms.parse(synonyms.read_file(self._file), self._file)
                self._faults.pop("synonyms", None)
                if groups is not self._groups:
                    digest = xxh3_64_intdigest(repr(groups).encode()) >> 1
                    self._groups, self._synonyms = groups, digest
        except InputError as error:
            self._faults["synonyms"] = str(error)

    async def _embed(self, name: str, edition: int) -> bool:
        if rows := await self._database.read(editions.behind, edition, EMBEDDED_AT_ONCE):
            work = partial(self._pool.run, embedding_worker.embed, self._folder, name)
            made = await without_culprits(work, await self._jobs(rows), "It has no related words")
            await self._database.write(editions.put_vectors, rows, made)
        return bool(rows)

    async def _relate(self, name: str | None, now: editions.Editions) -> bool:
        least = now.vectors if name else 0  # A document that has just come must be embedded first.
        rows = await self._database.read(editions.behind, now.words, RELATED_AT_ONCE, least)
        if not rows:
            return False
        run, edition = self._pool.run, now.words if name or now.model == NEIGHBOURS else None
        if edition and not await run(embedding_worker.has_sample, edition):
            sample = await self._jobs(await self._database.read(editions.sample, SAMPLE_DOCUMENTS))
            await run(embedding_worker.read_sample, self._folder, name, edition, sample)
        jobs = await self._jobs(rows)
        made = await run(embedding_worker.relate, self._folder, edition, self._groups, jobs)
        await self._database.write(editions.put_words, rows, made, now.words, bool(self._name))
        return True

    async def _jobs(self, rows: list[DocumentRow]) -> list[Job]:
        languages = await self._database.read(site_languages)
        return [
            Job(r.id, r.site_id, r.url, r.content, r.meaning, languages.get(r.site_id, ""))
            for r in rows
            if r.content
        ]
