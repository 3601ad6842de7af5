"""Chooses the next URL to fetch: `open_hosts` orders the hosts, and `next_urls` each one's URLs.

Hosts take turns. Within a host, first visits go shallowest first and then by fewest attempts,
revisits go longest overdue first, and the two kinds take turns so that neither starves.
"""

from functools import partial
from itertools import chain, zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select
from sqlalchemy.sql import and_, bindparam, exists, literal, or_, select
from sqlalchemy.types import Boolean, Integer

from hushfind.hub.crawl.frontier.url_queue import IS_RELEASED, State
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import HostRow, UrlRow, hosts, leases, sites, urls

NEAR_SECONDS = 10  # A retry that is this close is as good as due.

Query = Select[*tuple[Any, ...]]

_NOW = bindparam("now", type_=urls.c.due_at.type)
_STATES = bindparam("states", type_=urls.c.state.type, expanding=True)
_DUE = urls.c.revisit_order <= _NOW


def _by_index(name: str) -> Query:
    """MariaDB picks other indexes while its statistics lag behind a crawl."""
    return select(urls).with_hint(urls, f"FORCE INDEX ({name})", "mysql")


_BY_DEPTH = _by_index("urls_next")
_BY_REVISIT = _by_index("urls_revisit").order_by(urls.c.revisit_order, urls.c.depth)


def _has_work(*fit: ColumnElement[bool]) -> ColumnElement[bool]:
    """Test a host by one entry of each index. MariaDB would run EXISTS over all of its URLs."""

    def first(query: Query, value: ColumnElement[Any]) -> ColumnElement[Any]:
        on_host = query.with_only_columns(value).where(urls.c.host_id == hosts.c.id)
        return on_host.correlate(hosts).limit(1).scalar_subquery()

    queued = (
        literal(state.value).in_(_STATES)
        & first(_BY_DEPTH.where(urls.c.state == state, *fit), urls.c.id).is_not(None)
        for state in (State.QUEUED, State.BROWSER, State.OCR)
    )
    return or_(*queued, first(_BY_REVISIT, and_(_DUE, *fit)))


_LOCAL = bindparam("local", type_=Boolean)
_REACHABLE = ~hosts.c.is_folder | _LOCAL
_HELD = exists().where(leases.c.host_id == hosts.c.id, leases.c.holds_host)
_OPEN_HOSTS = select(*(column for column in hosts.c if column.name != "robots"))
_OPEN_HOSTS = _OPEN_HOSTS.where(_REACHABLE, _has_work(), ~_HELD).order_by(hosts.c.leased_at)

_HOST, _COUNT = urls.c.host_id == bindparam("host"), bindparam("count", type_=Integer)
_FIRST_VISITS = _BY_DEPTH.where(_HOST, urls.c.state == bindparam("state"))
_FIRST_VISITS = _FIRST_VISITS.order_by(urls.c.depth, urls.c.attempts).limit(_COUNT)
_REVISITS = _BY_REVISIT.where(_HOST, _DUE).limit(_COUNT)

_OTHERS = urls.alias()
_HAS_TEXT = exists().where(_OTHERS.c.site_id == sites.c.id, _OTHERS.c.state == State.QUEUED)
_SCANNED = select(sites.c.id).where(
    ~sites.c.paused, (sites.c.kind != "folder") | (~_HAS_TEXT & _LOCAL)
)
_SCANS = select(urls).where(urls.c.state == State.OCR, urls.c.site_id.in_(_SCANNED))
_SCANS = _SCANS.order_by(urls.c.attempts, urls.c.ocr_pages).limit(_COUNT)

_UNPAUSED = select(~sites.c.paused).where(sites.c.id == urls.c.site_id).scalar_subquery()
_WORKING = ~hosts.c.is_down & ((hosts.c.failures == 0) | (hosts.c.free_at <= _NOW + NEAR_SECONDS))
_READY = select(hosts.c.id).where(_REACHABLE, _WORKING | (hosts.c.free_at <= _NOW))
_BUSY = select(
    exists(select(leases.c.id))
    | exists(_READY.where(_has_work(_UNPAUSED)))
    | exists().where(urls.c.state == State.WAITING, urls.c.due_at <= _NOW + NEAR_SECONDS / 4)
    | exists(select(urls.c.id).where(IS_RELEASED))
)


def open_hosts(
    connection: Connection, states: list[State], local: bool, now: float
) -> list[HostRow]:
    """Return the hosts that have work and no download that holds them, in turn."""
    return fetch_all(connection, _OPEN_HOSTS, HostRow, states=states, local=local, now=now)


def next_urls(
    connection: Connection, host: HostRow, states: list[State], count: int, now: float
) -> list[UrlRow]:
    """Return a host's next URLs. One that is down is probed with a page that is known to work."""
    fetch = partial(fetch_all, connection, host=host.id, count=count)
    first_visits = (fetch(_FIRST_VISITS, UrlRow, state=state) for state in states)
    kinds = [next(filter(None, first_visits), []), fetch(_REVISITS, UrlRow, now=now)]
    in_turn = zip_longest(*(reversed(kinds) if host.revisits_next or host.is_down else kinds))
    return list({row.id: row for row in chain.from_iterable(in_turn) if row}.values())[:count]


def next_scans(connection: Connection, count: int, local: bool) -> list[UrlRow]:
    """Return the shortest scans. A folder's wait until its text files have been read."""
    return fetch_all(connection, _SCANS, UrlRow, count=count, local=local)


def is_due(now: float) -> ColumnElement[bool]:
    """Test for a URL that is at rest and due for a revisit, by the index that starts with hosts."""
    return urls.c.host_id.in_(select(hosts.c.id)) & (urls.c.revisit_order <= now)


def is_busy(connection: Connection, states: list[State], local: bool, now: float) -> bool:
    """Say whether anything is leased or due. What is on a host that is down is not due."""
    return bool(connection.scalar(_BUSY, {"states": states, "local": local, "now": now}))
