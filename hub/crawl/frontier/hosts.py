"""Politeness: a host's robots.txt, its health, and the back-off when it fails.

Trouble slows a host down, and trouble that goes on marks it as down: it is then only probed, less
and less often. Trouble that is the host's, and not a page's, costs no URL an attempt.
"""

from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, delete, exists, select, update

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.storage.database import change, one
from hushfind.robots import Rules
from hushfind.sql.tables import HostRow, LeaseRow, SiteRow, hosts, urls
from hushfind.wire.work import Failure, Report

ROBOTS_LIFE_SECONDS = 86_400
ROBOTS_RETRY_SECONDS = 900
SLOW_ANSWER_SECONDS = 2
FIRST_SLOWDOWN_SECONDS = 0.25
MAX_SLOWDOWN_SECONDS = 60
RECOVERY = 0.7
FAILURES_WHEN_DOWN = 6
FAILURES_WHEN_UNREACHABLE = 2
FIRST_PROBE_SECONDS = 10

UNREACHABLE = frozenset({"dns", "refused", "unreachable", "tls", "proxy"})
# Answers by which a host keeps the crawler out.
WALLS = frozenset({"blocked", "http-401", "http-403", "http-429", "http-451"})
_OVERLOADED = ("timeout", "bad-response", "http-5", "http-429", "http-408", "blocked")
_HEALTHY: dict[str, Any] = {"failures": 0, "is_down": False, "reason": None, "problem": None}

rules = lru_cache(maxsize=256)(Rules)  # So that each robots.txt is parsed once.


def note_answer(
    connection: Connection, site: SiteRow, lease: LeaseRow, report: Report, known: bool, now: float
) -> bool:
    """Record how a page's fetch went. Return True if it failed through no fault of its own.

    A page is `known` if it has given a document before.
    """
    host, failure = one(connection, hosts, lease.host_id), report.failure
    reason = failure.reason if failure else ""
    is_trouble = reason in UNREACHABLE or reason.startswith(_OVERLOADED)
    if not (failure and (is_trouble or (known and reason in WALLS))):
        if lease.opened_at >= host.failed_at:
            _recover(connection, host, report, now)
        return False
    values: dict[str, Any] = {"free_at": max(host.free_at, now + (report.retry_after_seconds or 0))}
    if lease.opened_at >= host.failed_at:  # Requests that were under way together count once.
        down_at = FAILURES_WHEN_UNREACHABLE if reason in UNREACHABLE else FAILURES_WHEN_DOWN
        values |= _worsen(host, failure, down_at, values["free_at"], now)
        if values["is_down"]:  # The start page shows best whether it is the host or a few pages.
            url_queue.make_due(connection, urls.c.id == url_id(site.start))
    change(connection, hosts, host.id, **values)
    return reason in UNREACHABLE or bool(host.problem)


def take_robots(
    connection: Connection, lease: LeaseRow, report: Report, failure: Failure, now: float
) -> None:
    """Keep a host's rules. While they cannot be had the last ones hold, or nothing is fetched."""
    host = one(connection, hosts, lease.host_id)
    free_at = max(host.free_at, now + (report.retry_after_seconds or 0))
    values: dict[str, Any]
    if report.robots is not None:
        parsed = rules(report.robots)
        values = {"robots": report.robots, "robots_due_at": now + ROBOTS_LIFE_SECONDS}
        # A host that was down is worth trying a page on. Only that will clear its problem.
        values |= {"crawl_delay_seconds": parsed.crawl_delay_seconds, "is_down": False}
        values |= {"free_at": max(free_at, now + parsed.crawl_delay_seconds)}
        if host.robots is None:
            values |= _HEALTHY
        elif report.robots != host.robots:
            url_queue.make_due(connection, urls.c.host_id == host.id, urls.c.reason == "robots")
    elif host.robots is not None:
        values = {"robots_due_at": now + ROBOTS_RETRY_SECONDS, "free_at": free_at}
    else:
        values = _worsen(host, failure, FAILURES_WHEN_UNREACHABLE, free_at, now)
        values["problem"] = failure.detail
    change(connection, hosts, host.id, **values)


def wake(connection: Connection, site_id: int) -> None:
    """Have a site's hosts asked for robots.txt again, and at once if they were down."""
    of_site = hosts.c.id.in_(select(urls.c.host_id).where(urls.c.site_id == site_id))
    connection.execute(update(hosts).where(of_site).values(robots_due_at=0))
    # One that asked to be left alone is left alone.
    down = update(hosts).where(of_site, hosts.c.is_down, hosts.c.reason != "http-429")
    connection.execute(down.values(free_at=0))


def forget_unused(connection: Connection) -> None:
    """Delete the hosts that no URL is on."""
    connection.execute(delete(hosts).where(~exists().where(urls.c.host_id == hosts.c.id)))


def _recover(connection: Connection, host: HostRow, report: Report, now: float) -> None:
    eased = 0 if host.problem else host.slowdown_seconds * RECOVERY
    slowdown = eased if eased >= FIRST_SLOWDOWN_SECONDS / 2 else 0
    if report.answer_seconds > SLOW_ANSWER_SECONDS:
        slowdown = min(max(slowdown, report.answer_seconds), MAX_SLOWDOWN_SECONDS)
    if host.failures or slowdown != host.slowdown_seconds:
        free_at = max(host.free_at, now + slowdown)
        change(connection, hosts, host.id, slowdown_seconds=slowdown, free_at=free_at, **_HEALTHY)


def _worsen(
    host: HostRow, failure: Failure, down_at: int, free_at: float, now: float
) -> dict[str, Any]:
    failures = host.failures + 1
    slowdown = min(max(FIRST_SLOWDOWN_SECONDS, 2 * host.slowdown_seconds), MAX_SLOWDOWN_SECONDS)
    is_down = failures >= down_at
    probe = min(
        FIRST_PROBE_SECONDS * 2 ** min(failures - down_at, 12), url_queue.LONGEST_RETRY_SECONDS
    )
    return {
        "failures": failures,
        "failed_at": now,
        "slowdown_seconds": host.slowdown_seconds if is_down else slowdown,
        "free_at": max(free_at, host.free_at + slowdown, now + (probe if is_down else slowdown)),
        "is_down": is_down,
        "reason": failure.reason,
        "problem": failure.detail if is_down else None,
    }
