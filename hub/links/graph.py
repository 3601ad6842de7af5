"""The link graph: fills in each document's `links` and `anchors`, a site at a time.

A site's `unweighed` count says that this is due, and falls only once all is written, so work that
a restart cuts short is done again. `outlinks` stores the links, and `pagerank` scores them.
"""

import asyncio
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import Connection, exists, select, update

from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.jobs.clock import SteadyClock
from hushfind.hub.links.pagerank import LinkSignals, append, batches, rank_site
from hushfind.hub.storage.database import Database, Values, change, fetch_all
from hushfind.index.postings import Ints
from hushfind.sql.tables import DocumentRow, SiteRow, State, documents, links, sites, urls
from hushfind.system.processes import ProcessPool

REST_SECONDS = 5  # Without a change, and with no page queued, a crawl has rested.
CRAWLING_SECONDS = 600  # Between updates while the crawl goes on.
IDLE_FACTOR = 20  # So a site that changes all the time takes a twentieth of the time at most.
PAGES_AT_ONCE = 250
SLACK_STEPS = 0.9  # A settled value stays while the true one is this close.

_MOVING = (State.QUEUED, State.LEASED, State.HELD)
_UNFINISHED = (*_MOVING, State.WAITING, State.PAUSED, State.BROWSER)
_UNWEIGHED = select(*sites.c["id", "unweighed", "links_settled"]).where(sites.c.unweighed > 0)


@dataclass
class _Wait:
    """Since when a site has had changes, and when their count last grew."""

    since: float
    changed_at: float = 0
    count: int = 0


class LinkGraph:
    """The one writer of `links` and `anchors`."""

    def __init__(
        self,
        database: Database,
        pool: ProcessPool,
        scratch: Path,
        wake_indexer: Callable[[], None],
        clock: Callable[[], float],
    ) -> None:
        self._database, self._pool, self._scratch = database, pool, scratch
        self._wake_indexer, self._clock = wake_indexer, SteadyClock(clock)
        self._turn = asyncio.Lock()
        self._waits: dict[int, _Wait] = {}
        self._idle_until: dict[int, float] = {}

    async def update_if_due(self) -> None:
        """Compute each site's PageRank when its crawl has rested, and now and then until it has."""
        await self.catch_up(patiently=True)

    async def catch_up(self, patiently: bool = False) -> None:
        """Update every site whose links have changed, or `patiently` only those that are due."""
        async with self._turn:
            for site in await self._database.rows(_UNWEIGHED, SiteRow):
                if not patiently or await self._is_due(site):
                    started = asyncio.get_running_loop().time()
                    await self._update(site)
                    seconds = asyncio.get_running_loop().time() - started
                    self._idle_until[site.id] = self._clock() + IDLE_FACTOR * seconds
                    self._waits.pop(site.id, None)

    async def _is_due(self, site: SiteRow) -> bool:
        now = self._clock()
        wait = self._waits.setdefault(site.id, _Wait(now))
        if wait.count != site.unweighed:
            wait.count, wait.changed_at = site.unweighed, now
        if now < self._idle_until.get(site.id, 0):
            return False
        return now - wait.since >= CRAWLING_SECONDS or (
            now - wait.changed_at >= REST_SECONDS
            and not await self._database.read(_has_pages, site.id, _MOVING)
        )

    async def _update(self, site: SiteRow) -> None:
        settled = not await self._database.read(_has_pages, site.id, _UNFINISHED)
        with TemporaryDirectory(dir=self._scratch) as folder:
            pages = Path(folder, "pages")
            await self._copy_links(site.id, pages)
            names = await self._database.read(_names, site.id)
            with closing(batches(await self._pool.run(rank_site, *names, pages))) as weights:
                for batch in weights:
                    # Scores from an unfinished crawl depend on its order, so none is kept as close.
                    await self._database.write(_store, batch, site.links_settled)
        done = update(sites).filter_by(id=site.id)
        done = done.values(unweighed=sites.c.unweighed - site.unweighed, links_settled=settled)
        await self._database.write(lambda sql: sql.execute(done))
        self._wake_indexer()

    async def _copy_links(self, site_id: int, file: Path) -> None:
        query = select(*links.c["id", "targets", "texts"]).filter_by(site_id=site_id)
        query, last = query.order_by(links.c.id).limit(PAGES_AT_ONCE), -1
        while rows := await self._database.rows(query.where(links.c.id > last)):
            await asyncio.to_thread(append, file, list(map(tuple, rows)))
            last = rows[-1].id


def _has_pages(connection: Connection, site_id: int, states: tuple[State, ...]) -> bool:
    pages = exists().where(urls.c.site_id == site_id, urls.c.role == "page")
    return bool(connection.scalar(select(pages.where(urls.c.state.in_(states)))))


def _names(connection: Connection, site_id: int) -> tuple[Ints, Ints]:
    """Return the URL hashes of a site's documents, and its aliases with where they lead."""
    live = select(documents.c.url_hash).filter_by(site_id=site_id).where(IS_TEXT)
    aliases = select(urls.c.id, urls.c.alias_of).filter_by(site_id=site_id)
    aliases = aliases.where(urls.c.alias_of.is_not(None), urls.c.state != State.FAILED)
    return (
        np.fromiter(connection.scalars(live), np.int64),
        np.array(list(map(tuple, connection.execute(aliases))), np.int64).reshape(-1, 2),
    )


def _store(connection: Connection, batch: list[LinkSignals], is_settled: bool) -> None:
    weights = {each.url_hash: each for each in batch}
    query = select(*documents.c["id", "url_hash", "links", "anchors", "unindexed"])
    query = query.where(documents.c.url_hash.in_(weights), documents.c.content.is_not(None))
    for row in fetch_all(connection, query, DocumentRow):
        weight, before = weights[row.url_hash], dict(row.anchors or ())
        steps, counts = round(weight.links), {t: round(n) for t, n in weight.anchors.items()}
        if (row.links, before) == (steps, counts) or (is_settled and _is_close(row, weight)):
            continue
        values: Values = {"links": steps, "anchors": list(counts.items()) or None}
        change(connection, documents, row.id, unindexed=row.unindexed + 1, **values)


def _is_close(row: DocumentRow, weight: LinkSignals) -> bool:
    """Say whether a document has the right texts, and values that are not worth reindexing."""
    before = dict(row.anchors or ())
    return (
        before.keys() == weight.anchors.keys()
        and abs(row.links - weight.links) < SLACK_STEPS
        and all(abs(before[text] - steps) < SLACK_STEPS for text, steps in weight.anchors.items())
    )
