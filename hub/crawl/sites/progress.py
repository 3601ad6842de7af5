"""Each site's progress and health, counted from the tables."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from hushfind.hub.crawl.frontier.admission import EXCLUDED
from hushfind.hub.crawl.frontier.next_urls import is_due
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.sites import health
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.storage.database import fetch_all, one
from hushfind.sql.tables import SiteRow, UrlRow, documents, leases, sites, urls
from hushfind.wire.changes import WatchedSite
from hushfind.wire.sites import Progress, Site, Trouble

TROUBLES_SHOWN = 100
MANY_PASSED_OVER = 5
NO_SITEMAP = "no-sitemap"  # To lack one is no failure, so it is neither counted nor reported.

_COUNTED_AS = {State.PAUSED: State.QUEUED, State.HELD: State.LEASED}
_CAPS = {
    "max-depth": "It is deeper than the site's limit. Raise --max-depth to fetch it.",
    "max-pages": "The site has reached its limit of pages. Raise --max-pages to fetch it.",
    "max-images": "The site has as many images as it may have pages. Raise --max-pages for more.",
    "trap": "It looks like an endless calendar, filter or path. Raise --trap-limit to fetch it.",
}


def describe(connection: Connection, rows: list[SiteRow], now: float) -> list[Site]:
    """Return rows of `sites` with their counts and health."""
    ids = [row.id for row in rows]
    showing = [row.id for row in rows if row.image_count]
    states = _states(connection, ids, showing, now)
    stored = _counts(connection, documents, ids, IS_TEXT)
    images = _counts(connection, documents, showing, documents.c.shown_on.is_not(None))
    described = []
    for row in rows:
        state, problem = health.health(connection, row)
        described.append(
            Site(
                **{name: row._mapping[name] for name in Site.model_fields if name in sites.c},
                added=moment(row.added_at),
                checked=moment(row.checked_at),
                documents=stored[row.id],
                images_found=images[row.id],
                urls=Progress(**states[row.id]),
                health=state,
                doubted=health.count_doubts(connection, row.id),
                doubts=health.held_back(connection, row.id),
                problem=problem,
                hints=_hints(connection, row, states[row.id][State.CAPPED]),
            )
        )
    return described


def _states(
    connection: Connection, ids: list[int], showing: list[int], now: float
) -> defaultdict[int, Counter[str]]:
    """Count each site's URLs by state. One that is due for a revisit counts as queued."""
    states = defaultdict[int, Counter[str]](Counter)
    groups = (urls.c.site_id, urls.c.state, urls.c.reason)
    counts = select(*groups, func.count()).group_by(*groups)

    def tally(sign: int, *which: ColumnElement[bool]) -> Counter[int]:
        totals = Counter[int]()
        for site_id, state, reason, count in connection.execute(counts.where(*which)):
            totals[site_id] += count
            if not (reason == NO_SITEMAP and state == State.SKIPPED):
                name = State.SKIPPED if reason == EXCLUDED else _COUNTED_AS.get(state, state)
                states[site_id][name] += sign * count
        return totals

    tally(+1, urls.c.site_id.in_(ids))
    resting = urls.c.state.in_([State.DONE, State.SKIPPED, State.FAILED])
    images = (urls.c.site_id.in_(showing), urls.c.role == "image", resting)
    tally(-1, *images, urls.c.revisit_order > now)
    for site_id, count in tally(-1, is_due(now)).items():
        states[site_id][State.QUEUED] += count
    return states


def moment(seconds: float) -> Any:
    """Return a time from the tables, where 0 is never."""
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def trouble(row: UrlRow) -> Trouble:
    """Describe a URL that has a reason."""
    reason = row.reason or ""
    return Trouble(
        url=row.url, site=row.site_id, state=row.state, reason=reason, detail=detail(row)
    )


def detail(row: UrlRow) -> str:
    """Return the cause and the remedy, if a URL has a reason."""
    return row.detail or _CAPS.get(row.reason or "", "")


def troubles(connection: Connection) -> list[Trouble]:
    """Return the first URLs that failed, wait for something, or were read only in part."""
    found: list[UrlRow] = []
    for state in (State.FAILED, State.BROWSER, State.OCR, State.WAITING, State.DONE):
        query = select(urls).where(
            urls.c.site_id == sites.c.id, urls.c.state == state, urls.c.reason > ""
        )
        query = query.where(urls.c.role != "image").limit(TROUBLES_SHOWN - len(found))
        found += fetch_all(connection, query, UrlRow)
    return list(map(trouble, found))


def scans_left(connection: Connection) -> tuple[int, int]:
    """Return how many documents, and how many of their pages, OCR has not finished."""
    reading = urls.c.id.in_(select(leases.c.url_id).where(leases.c.kind == "ocr"))
    counts = select(func.count(), func.coalesce(func.sum(urls.c.ocr_pages), 0))
    parts = [
        connection.execute(counts.where(w)).one() for w in (urls.c.state == State.OCR, reading)
    ]
    return sum(part[0] for part in parts), int(sum(part[1] for part in parts))


def _counts(
    connection: Connection, table: Table, ids: list[int], which: ColumnElement[bool]
) -> Counter[int]:
    query = select(table.c.site_id, func.count()).where(table.c.site_id.in_(ids), which)
    return Counter({row[0]: row[1] for row in connection.execute(query.group_by(table.c.site_id))})


def _hints(connection: Connection, site: SiteRow, capped: int) -> list[str]:
    groups = select(urls.c.reason, func.count(), func.min(urls.c.id)).group_by(urls.c.reason)
    groups = groups.filter_by(site_id=site.id, state=State.CAPPED).where(urls.c.reason != EXCLUDED)
    hints = [
        f"{count:,} capped, such as {one(connection, urls, example).url}: {_CAPS[reason]}"
        for reason, count, example in (connection.execute(groups).all() if capped else ())
    ]
    return hints + [
        f"{count:,} links to documents on {host} were passed over. To fetch them: "
        f"hushfind site set {site.id} --file-host {host}"
        for host, count in site.passed_over.items()
        if count >= MANY_PASSED_OVER and host not in site.file_hosts
    ]


def watched_sites(connection: Connection) -> list[WatchedSite]:
    """Return what any visitor may know of each site's health. It counts no URLs."""
    rows = fetch_all(connection, select(sites).order_by(sites.c.id), SiteRow)
    return [
        WatchedSite(
            id=row.id,
            label=row.label,
            crawled=row.kind != "import",
            paused=row.paused,
            checked=moment(row.checked_at),
            health=health.health(connection, row)[0],
            outages=health.latest_outages(connection, row.id),
            doubts=health.held_back(connection, row.id),
            doubted=health.count_doubts(connection, row.id),
            places=[row.scope, *row.file_hosts],
        )
        for row in rows
    ]
