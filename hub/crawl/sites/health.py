"""Whether a site answers as it should: its health, its outages, and what is held back in doubt."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from hushfind.hub.crawl.frontier.hosts import UNREACHABLE, WALLS
from hushfind.hub.crawl.ingest.removals import UNSETTLED, pending
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.storage import memo
from hushfind.hub.storage.database import add, change, fetch_all, fetch_first, get, one
from hushfind.sql.tables import OutageRow, SiteRow, documents, doubts, hosts, outages, urls
from hushfind.wire.sites import Doubt, Health, Outage

DOUBTS_SHOWN = 20
OUTAGES_SHOWN = 20

_HARMLESS = ("duplicate", "redirect", "noindex", "needs-ocr", "language-pack")
_WHY = {
    "gone": "The site says that the page is not there.",
    "empty": "The page is empty.",
    "noindex": "The page asks not to be indexed.",
    "robots": "The site's robots.txt suddenly forbids most of its pages.",
    "redirect": "The page redirects to another.",
    "out-of-scope": "The page redirects out of the site.",
    "duplicate": "The page gives the text of another.",
}
_REPLACED = "Nearly all of the page's text is gone or replaced, as on an error page."
_LASTING = select(outages).filter_by(site_id=bindparam("site"), ended_at=None)
# A document that has been withdrawn meanwhile is not held back.
_HELD_BACK = UNSETTLED & (documents.c.url_hash == doubts.c.id) & IS_TEXT


def health(connection: Connection, site: SiteRow) -> tuple[Health, str | None]:
    """Return a site's health and, unless that is good, the problem in words."""
    if site.kind == "import" or not (start := get(connection, urls, url_id(site.start))):
        return "ok", None
    host = one(connection, hosts, start.host_id)
    reason, problem = (host.reason, host.problem) if host.problem else (start.reason, start.detail)
    if problem and reason not in _HARMLESS:
        outage = reason in UNREACHABLE or reason in ("timeout", "unplugged", "empty-folder")
        return "blocked" if reason in WALLS else "unreachable" if outage else "unhealthy", problem
    if (doubted := count_doubts(connection, site.id)) < 2:
        return "ok", None
    stored = select(func.count()).where(documents.c.site_id == site.id, IS_TEXT)
    if not (
        pending(connection, start.id) or doubted > connection.execute(stored).scalar_one() // 2
    ):
        return "ok", None
    how = (
        "are suddenly forbidden by its robots.txt"
        if 2 * count_doubts(connection, site.id, doubts.c.sign == "robots") > doubted
        else "give an error page or nothing"
    )
    return "unhealthy", f"{doubted:,} of its pages {how}. Their documents are kept."


def count_doubts(connection: Connection, site_id: int, *which: ColumnElement[bool]) -> int:
    """Return how many of a site's pages have an answer that is held back."""
    counted = select(func.count()).where(doubts.c.site_id == site_id, _HELD_BACK, *which)
    return connection.execute(counted).scalar_one()


def held_back(connection: Connection, site_id: int) -> list[Doubt]:
    """Return a site's oldest doubts. They name only documents that any visitor can find."""
    query = select(documents.c.url, doubts.c.first_at, doubts.c.sign, urls.c.reason)
    query = query.where(doubts.c.site_id == site_id, _HELD_BACK, urls.c.id == doubts.c.id)
    oldest = query.order_by(doubts.c.first_at, doubts.c.id).limit(DOUBTS_SHOWN)
    return [
        Doubt(url=url, since=_time(first_at), reason=_WHY.get(sign) or _WHY.get(reason, _REPLACED))
        for url, first_at, sign, reason in connection.execute(oldest)
    ]


def note_outage(connection: Connection, site: SiteRow, is_suspect: bool, now: float) -> None:
    """Begin or end a site's outage after an answer. Only a suspect answer can begin one."""
    lasting = _lasting_outage(connection, site.id)
    if not (lasting or is_suspect):
        return
    memo.forget(connection)
    state, _ = health(connection, site)
    if lasting and state == "ok":
        change(connection, outages, lasting.id, ended_at=now)
    elif not lasting and state != "ok":
        add(connection, outages, site_id=site.id, health=state, began_at=now)


def latest_outages(connection: Connection, site_id: int) -> list[Outage]:
    """Return a site's latest outages, oldest first."""
    query = select(outages).filter_by(site_id=site_id).order_by(outages.c.id.desc())
    return [
        Outage(
            health=row.health,
            since=_time(row.began_at),
            until=_time(row.ended_at) if row.ended_at else None,
        )
        for row in reversed(fetch_all(connection, query.limit(OUTAGES_SHOWN), OutageRow))
    ]


@memo.once_per_batch
def _lasting_outage(connection: Connection, site_id: int) -> OutageRow | None:
    return fetch_first(connection, _LASTING, OutageRow, site=site_id)


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
