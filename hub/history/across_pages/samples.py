"""A sample of each site's documents, as they were and as they are.

It is the evidence for which lines are stamps, and for which edits were made across the site. Its
documents are those with the lowest hashes, so it is fair, and the same from one batch to the next.
"""

from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, select

from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.history import stamps
from hushfind.hub.history.across_pages.sample_reading import read_dates, read_edits
from hushfind.hub.history.findings import Case, Rules, stored
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.database import Database, fetch_all, get
from hushfind.sql.tables import VersionRow, documents, sites, versions
from hushfind.system.processes import ProcessPool

MAX_KEPT_ITEMS = 100_000  # Documents, dates and edits, of all sites: some 20 MB at most.
MAX_SAMPLED_BYTES = 1_000_000  # A longer document costs much to read, and shows no more.


class Sampled(NamedTuple):
    """A document of the sample, and its latest change."""

    url: str
    type: str
    changed_at: float
    last_seen_at: float
    signatures: frozenset[int]


class _Kept(NamedTuple):
    dates: dict[str, stamps.Dates]  # By content.
    edits: dict[int, tuple[str, frozenset[int]]]  # Type and signatures, by the version's id.

    def count_items(self) -> int:
        lists = [*self.dates.values(), *(signatures for _, signatures in self.edits.values())]
        return len(lists) + sum(map(len, lists))


class Samples:
    """Reads a document of a sample again only when it has changed."""

    def __init__(self, database: Database, folder: BlobStore, pool: ProcessPool) -> None:
        self._database, self._folder, self._pool = database, folder, pool
        self._kept: dict[int, _Kept] = {}

    async def rules(self, site_id: int) -> Rules:
        """Return the operator's rules for a site, with the evidence of its stamps."""
        site = await self._database.read(get, sites, site_id)
        cases, (dates, _) = await self._sample(site_id)
        if unread := [case for case in cases if not dates.keys() >= set(_contents(case))]:
            work = partial(self._pool.run, read_dates, self._folder)
            dates.update(await without_culprits(work, unread, "It is not sampled"))
        read = [[dates[name] for name in _contents(case) if name in dates] for case in cases]
        as_they_were = [each[0] for each in read if each]
        as_they_are = [dates[name] for c in cases if (name := c.version.content or "") in dates]
        evidence = stamps.evidence(as_they_were), stamps.evidence(as_they_are)
        return Rules(site.ignore if site else (), evidence)

    async def documents(self, site_id: int, rules: Rules) -> list[Sampled]:
        """Return a site's sample, with the edits that each document last had."""
        cases, kept = await self._sample(site_id)
        if unread := [case for case in cases if case.version.id not in kept.edits]:
            work = partial(self._pool.run, read_edits, self._folder, rules)
            kept.edits.update(await without_culprits(work, unread, "It is not sampled"))
        return [
            Sampled(url, edits[0], version.seen_at, version.last_seen_at, edits[1])
            for url, version, *_ in cases
            if (edits := kept.edits.get(version.id))
        ]

    async def _sample(self, site_id: int) -> tuple[list[Case], _Kept]:
        """Return a site's sample, and what has been read of it."""
        cases = await self._database.read(_cases, site_id)
        dates, edits = self._kept.pop(site_id, _Kept({}, {}))
        kept = _Kept(
            {name: dates[name] for case in cases for name in _contents(case) if name in dates},
            {c.version.id: edits[c.version.id] for c in cases if c.version.id in edits},
        )
        size = sum(each.count_items() for each in self._kept.values())
        while size > MAX_KEPT_ITEMS:
            size -= self._kept.pop(next(iter(self._kept))).count_items()
        self._kept[site_id] = kept
        return cases, kept


def _contents(case: Case) -> list[str]:
    """Return what a document said before, if anything, and what it says."""
    return [each.content for each in (case.previous, case.version) if each and each.content]


def _cases(connection: Connection, site_id: int) -> list[Case]:
    """Return the last two versions of each sampled document."""
    chosen = select(documents.c.id, documents.c.url).filter_by(site_id=site_id)
    chosen = chosen.where(IS_TEXT, documents.c.size <= MAX_SAMPLED_BYTES)
    chosen = chosen.order_by(documents.c.url_hash).limit(stamps.SAMPLE_DOCUMENTS)
    urls = {row.id: row.url for row in connection.execute(chosen)}
    latest = select(versions).where(
        documents.c.id.in_(urls),
        versions.c.document_id == documents.c.id,
        versions.c.number >= documents.c.version_count - 1,
    )
    cases: dict[int, Case] = {}
    for row in fetch_all(connection, latest.order_by(versions.c.number), VersionRow):
        before = cases.get(key := row.document_id)
        cases[key] = Case(urls[key], stored(row), before.version if before else None)
    return [cases[key] for key in urls if key in cases]
