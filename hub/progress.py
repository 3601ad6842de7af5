"""How the crawl is getting on, counted from the tables."""

from collections import Counter, defaultdict
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from hushfind.hub.database import Record
from hushfind.hub.frontier import State
from hushfind.sql.tables import documents, hosts, leases, sites, urls
from hushfind.urls import url_hash
from hushfind.wire.sites import Progress, Site, Trouble

TROUBLES_SHOWN = 100

_COUNTED_AS = {State.PAUSED: State.QUEUED, State.RESTING: State.DONE}


def describe(connection: Connection, rows: list[Record]) -> list[Site]:
    """Return rows of `sites` with their counts and problems."""
    ids = [row.id for row in rows]
    states = defaultdict[int, Counter[str]](Counter)
    by_state = select(urls.c.site_id, urls.c.state, func.count()).where(urls.c.site_id.in_(ids))
    for site_id, state, count in connection.execute(by_state.group_by("site_id", "state")):
        states[site_id][_COUNTED_AS.get(state, state)] += count
    current = select(documents.c.site_id, func.count()).where(
        documents.c.site_id.in_(ids), documents.c.content.is_not(None)
    )
    counts = {row[0]: row[1] for row in connection.execute(current.group_by("site_id"))}
    starts = select(urls.c.id, urls.c.detail, hosts.c.problem).where(
        urls.c.host_id == hosts.c.id, urls.c.id.in_([url_hash(row.start) for row in rows])
    )
    problems = {row.id: row.problem or row.detail for row in connection.execute(starts)}
    return [
        Site(
            **{name: row._mapping[name] for name in Site.model_fields if name in sites.c},
            added=datetime.fromtimestamp(row.added_at, UTC),
            documents=counts.get(row.id, 0),
            urls=Progress(**states[row.id]),
            problem=problems.get(url_hash(row.start)) if row.kind != "import" else None,
        )
        for row in rows
    ]


def troubles(connection: Connection) -> list[Trouble]:
    """Return the first URLs that failed, wait for something, or were read only in part."""
    found: list[Record] = []
    for state in (State.FAILED, State.BROWSER, State.OCR, State.WAITING, State.DONE):
        query = select(urls).where(urls.c.state == state, urls.c.reason.is_not(None))
        found += connection.execute(query.limit(TROUBLES_SHOWN - len(found)))
    return [
        Trouble(url=r.url, site=r.site_id, state=r.state, reason=r.reason, detail=r.detail)
        for r in found
    ]


def scans_left(connection: Connection) -> tuple[int, int]:
    """Return how many documents, and how many of their pages, OCR has not finished."""
    reading = urls.c.id.in_(select(leases.c.url_id).where(leases.c.kind == "ocr"))
    counts = select(func.count(), func.coalesce(func.sum(urls.c.ocr_pages), 0))
    parts = [
        connection.execute(counts.where(w)).one() for w in (urls.c.state == State.OCR, reading)
    ]
    return sum(part[0] for part in parts), int(sum(part[1] for part in parts))
