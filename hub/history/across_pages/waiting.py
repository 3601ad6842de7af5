"""Says which versions should wait a little, so that their entries are right the first time.

Every wait is bounded, and a flush waits for nothing.
"""

from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, Connection, exists, func, select, update

from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.limits import Limits
from hushfind.hub.storage.database import Database
from hushfind.sql.tables import State, VersionRow, sites, urls, versions

_CRAWLED = select(sites.c.id).where(sites.c.kind == "crawl", ~sites.c.paused)
_FIRST_OF_ALL = -1  # A recrawl makes its pages due at 0.


class Waiting:
    """Holds a changed page back while its site is being fetched: the others are its evidence."""

    def __init__(
        self,
        database: Database,
        wake_crawl: Callable[[], None],
        clock: Callable[[], float],
        limits: Limits,
    ) -> None:
        self._database, self._wake_crawl = database, wake_crawl
        self._clock, self._limits = clock, limits
        self._looked_for: set[int] = set()  # The documents for which other pages were asked for.

    async def held(self) -> ColumnElement[bool]:
        """Return the condition on `versions` under which one waits now."""
        now, seconds = self._clock(), self._limits.settle_seconds
        age = func.abs(versions.c.seen_at - now)
        is_young = (age < seconds) | (
            versions.c.document_id.in_(self._looked_for) & (age < 2 * seconds)
        )
        is_busy = versions.c.site_id.in_(await self._database.read(_being_fetched, now))
        return (versions.c.number > 1) & is_busy & is_young

    async def look_first(self, wanted: Sequence[tuple[VersionRow, list[str]]]) -> set[int]:
        """Have other pages fetched, once for each version. Return the documents that now wait."""
        crawled = {row.id for row in await self._database.rows(_CRAWLED)} if wanted else set()
        asking = [
            (row.document_id, pages)
            for row, pages in wanted
            if row.site_id in crawled
            and row.document_id not in self._looked_for
            and abs(self._clock() - row.seen_at) < 2 * self._limits.settle_seconds
        ]
        if asking:
            await self._database.write(_fetch_first, {url for _, pages in asking for url in pages})
            self._wake_crawl()
        waiting = {document_id for document_id, _ in asking}
        self._looked_for |= waiting
        return waiting

    def release(self, rows: Sequence[VersionRow]) -> None:
        """Forget versions that have been examined."""
        self._looked_for -= {row.document_id for row in rows}


def _being_fetched(connection: Connection, now: float) -> list[int]:
    """Return the crawled sites that have versions to examine, and pages due or on their way."""
    fresh = select(versions.c.site_id).filter_by(stage="fresh")
    busy = []
    for site_id in connection.scalars(_CRAWLED.where(sites.c.id.in_(fresh))).all():
        of_site = exists().where(urls.c.site_id == site_id)
        under_way = of_site.where(urls.c.state.in_([State.QUEUED, State.LEASED]))
        if connection.scalar(select(under_way | of_site.where(urls.c.revisit_order <= now))):
            busy.append(site_id)
    return busy


def _fetch_first(connection: Connection, pages: set[str]) -> None:
    resting = urls.c.id.in_(map(url_id, pages)) & urls.c.revisit_at.is_not(None)
    connection.execute(update(urls).where(resting).values(revisit_at=_FIRST_OF_ALL))
