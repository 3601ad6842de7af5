"""The URL queue: what is known, and what became of it.

These functions work inside the caller's transaction. Handing URLs out is in `leasing`.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from hushfind.hub.database import KEYS_PER_STATEMENT, Record, add, change, get
from hushfind.sql.tables import hosts, urls
from hushfind.urls import is_folder_url, origin, url_hash
from hushfind.wire.work import Failure

MAX_ATTEMPTS = 5
FIRST_RETRY_SECONDS = 5
LONGEST_RETRY_SECONDS = 900
# Left out on purpose, by the site or by us.
SKIPS = frozenset({"robots", "noindex", "unsupported-type", "out-of-scope", "empty"})

_KNOWN = select(urls.c.id, urls.c.depth).where(urls.c.id.in_(bindparam("ids", expanding=True)))


class State(StrEnum):
    """Where a URL stands."""

    QUEUED = "queued"
    PAUSED = "paused"  # Queued, in a site that is paused.
    LEASED = "leased"
    WAITING = "waiting"  # To be queued at `due_at`.
    BROWSER = "browser"  # Queued, for a worker that can render.
    OCR = "ocr"  # Downloaded, and waiting for a worker that can read scans.
    RESTING = "resting"  # Done, and to be queued again at `due_at`.
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"


def retry_seconds(failures: int) -> float:
    """Return how long to wait after so many failures in a row."""
    return float(min(FIRST_RETRY_SECONDS * 4 ** min(failures - 1, 8), LONGEST_RETRY_SECONDS))


def enqueue(
    connection: Connection,
    site_id: int,
    links: Iterable[str],
    depth: int,
    redirects: int = 0,
    texts: Mapping[str, str] = {},
) -> None:
    """Queue the URLs that are new. One that is known deeper down moves up to this depth."""
    fresh = {url_hash(link): link for link in links}
    keys = list(fresh)
    for start in range(0, len(keys), KEYS_PER_STATEMENT):
        known = connection.execute(_KNOWN, {"ids": keys[start : start + KEYS_PER_STATEMENT]}).all()
        if deeper := [row.id for row in known if row.depth > depth]:
            connection.execute(update(urls).where(urls.c.id.in_(deeper)).values(depth=depth))
        for row in known:
            del fresh[row.id]
    if not fresh:
        return
    host_ids = {name: _host_id(connection, name) for name in set(map(origin, fresh.values()))}
    shared = {"site_id": site_id, "state": State.QUEUED, "depth": depth, "redirects": redirects}
    rows = [
        {"id": key, "url": url, "host_id": host_ids[origin(url)], "link_text": texts.get(url)}
        | shared
        for key, url in fresh.items()
    ]
    connection.execute(insert(urls), rows)


def succeed(
    connection: Connection, url: Record, final_url: str | None, note: Failure | None = None
) -> None:
    """Record that a URL gave a document, or led to another."""
    settle(connection, url, State.DONE, note, attempts=0, final_url=final_url, ocr_pages=0)


def fail(
    connection: Connection, url: Record, failure: Failure, now: float, reading: bool = False
) -> State:
    """Record a failure, and plan another attempt if one may help: at OCR, if it was `reading`."""
    attempts = url.attempts + 1
    if failure.retry and attempts < MAX_ATTEMPTS:
        state = State.OCR if reading else State.WAITING
    else:
        state = State.SKIPPED if failure.reason in SKIPS else State.FAILED
    due_at = now + retry_seconds(attempts)
    settle(connection, url, state, failure, attempts=attempts, due_at=due_at)
    return state


def settle(
    connection: Connection, url: Record, state: State, why: Failure | None, **values: Any
) -> None:
    """Put a URL in a state, with the reason if there is one."""
    values |= {"state": state, "reason": why and why.reason, "detail": why and why.detail}
    change(connection, urls, url.id, **values)


def _host_id(connection: Connection, name: str) -> int:
    host_id = url_hash(name)
    if not get(connection, hosts, host_id):
        add(connection, hosts, id=host_id, origin=name, is_folder=is_folder_url(name))
    return host_id
