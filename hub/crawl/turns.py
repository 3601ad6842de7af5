"""Chooses which URLs go out next.

Hosts take turns. Within a host, first visits go shallowest first and then by fewest attempts,
revisits go longest overdue first, and the two kinds take turns so that neither starves.
"""

from itertools import chain, zip_longest

from sqlalchemy import Boolean, Connection, bindparam, exists, or_, select

from hushfind.hub.crawl.frontier import State
from hushfind.hub.database import Record
from hushfind.sql.tables import hosts, leases, sites, urls

NEAR_SECONDS = 10  # A retry that is this close is as good as due.

_NOW = bindparam("now", type_=urls.c.due_at.type)
_OWN = urls.c.host_id == hosts.c.id
_QUEUED = exists().where(_OWN, urls.c.state.in_(bindparam("states", expanding=True)))
_OVERDUE = exists().where(_OWN, urls.c.revisit_at <= _NOW)
_REACHABLE = or_(~hosts.c.is_folder, bindparam("local", type_=Boolean))
_HELD = exists().where(leases.c.host_id == hosts.c.id, leases.c.holds_host)
_OPEN_HOSTS = select(*(column for column in hosts.c if column.name != "robots"))
_OPEN_HOSTS = _OPEN_HOSTS.where(_REACHABLE, _QUEUED | _OVERDUE, ~_HELD).order_by(hosts.c.leased_at)

_OF_HOST = select(urls).filter_by(host_id=bindparam("host")).limit(bindparam("count"))
_FIRST_VISITS = _OF_HOST.where(urls.c.state == bindparam("state")).order_by(
    urls.c.depth, urls.c.attempts
)
_REVISITS = _OF_HOST.where(urls.c.revisit_at <= _NOW).order_by(urls.c.revisit_at)

_UNPAUSED = urls.c.site_id.in_(select(sites.c.id).where(~sites.c.paused))
_WORKING = ~hosts.c.is_down & ((hosts.c.failures == 0) | (hosts.c.free_at <= _NOW + NEAR_SECONDS))
_BUSY = select(
    or_(
        exists(select(leases.c.id)),
        exists(
            select(hosts.c.id).where(
                _REACHABLE,
                _WORKING | (hosts.c.free_at <= _NOW),
                _QUEUED.where(_UNPAUSED) | _OVERDUE.where(_UNPAUSED),
            )
        ),
        exists().where(urls.c.state == State.WAITING, urls.c.due_at <= _NOW + NEAR_SECONDS / 4),
        exists().where(urls.c.state == State.HELD, _UNPAUSED),
    )
)


def open_hosts(
    connection: Connection, states: list[State], local: bool, now: float
) -> list[Record]:
    """Return the hosts that have work and no download that holds them, in turn."""
    return list(connection.execute(_OPEN_HOSTS, {"states": states, "local": local, "now": now}))


def next_urls(
    connection: Connection, host: Record, states: list[State], count: int, now: float
) -> list[Record]:
    """Return a host's next URLs. One that is down is probed with a page that is known to work."""
    values = {"host": host.id, "count": count}
    batches = (
        connection.execute(_FIRST_VISITS, values | {"state": state}).all() for state in states
    )
    kinds = [
        next(filter(None, batches), []),
        connection.execute(_REVISITS, values | {"now": now}).all(),
    ]
    in_turn = zip_longest(*(reversed(kinds) if host.revisits_next or host.is_down else kinds))
    return list({row.id: row for row in chain.from_iterable(in_turn) if row}.values())[:count]


def next_scans(connection: Connection, count: int, local: bool) -> list[Record]:
    """Return the shortest scans. A folder's wait until its text files have been read."""
    others = urls.alias()
    has_text = exists().where(others.c.site_id == sites.c.id, others.c.state == State.QUEUED)
    open_sites = select(sites.c.id).where(
        ~sites.c.paused, (sites.c.kind != "folder") | (~has_text & local)
    )
    query = select(urls).where(urls.c.state == State.OCR, urls.c.site_id.in_(open_sites))
    return list(connection.execute(query.order_by(urls.c.attempts, urls.c.ocr_pages).limit(count)))


def is_busy(connection: Connection, states: list[State], local: bool, now: float) -> bool:
    """Say whether anything is leased or due. What is on a host that is down is not due."""
    return bool(connection.scalar(_BUSY, {"states": states, "local": local, "now": now}))
