"""The URL queue: what is known, and what became of it.

These functions work inside the caller's transaction. The next URL is chosen in `next_urls`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, insert, update

from hushfind.hub.storage import memo, row_cache
from hushfind.hub.storage.database import (
    KEYS_PER_STATEMENT,
    Values,
    add,
    change,
    drop,
    get,
)
from hushfind.sql.tables import State as State
from hushfind.sql.tables import UrlRow, hosts, leases, sites, urls
from hushfind.urls import is_folder_url, origin, url_hash
from hushfind.wire.work import Failure

MAX_ATTEMPTS = 5
FIRST_RETRY_SECONDS = 2
LONGEST_RETRY_SECONDS = 3600
FAILED_REVISIT_SECONDS = 3 * 86_400
SKIPPED_REVISIT_SECONDS = 30 * 86_400
# Left out on purpose, by the site or by us.
SKIPS = frozenset(
    {"robots", "noindex", "unsupported-type", "out-of-scope", "empty"}
    | {"redirect", "duplicate", "no-sitemap", "purged", "icon", "secret"}
)
NEEDS_OCR = Failure(
    reason="needs-ocr", detail="The words in its scans or figures are waiting for OCR (Tesseract)."
)
PURGED = Failure(reason="purged", detail="It was purged. To let it in: hushfind purge --undo URL")

_KNOWN = (
    *("id", "url", "site_id", "role", "state", "depth", "reason", "alias_of"),
    *("fetched_at", "lastmod", "lastmod_changes"),
)

PENDING = (State.QUEUED, State.LEASED)
_AWAITED = urls.alias()
IS_RELEASED = (urls.c.state == State.HELD) & ~exists().where(
    _AWAITED.c.id == urls.c.alias_of, _AWAITED.c.state.in_(PENDING)
)

REQUEUED: Values = {"state": State.QUEUED, "attempts": 0, "revisit_at": None}
UNCONDITIONAL: Values = {"etag": None, "last_modified": None}
NOT_HELD: Values = {"held": None, "held_canonical": None, "held_images": None, "ocr_pages": 0}
# What a URL must forget if its next fetch is to give a whole document.
UNFETCHED: Values = {**UNCONDITIONAL, **NOT_HELD, "attempts": 0}
AFRESH: Values = {**UNCONDITIONAL, "baseline": True}  # What turns up now was there all along.


def retry_seconds(failures: int) -> float:
    """Return how long to wait after so many failures in a row."""
    return float(min(FIRST_RETRY_SECONDS * 4 ** min(failures - 1, 8), LONGEST_RETRY_SECONDS))


def known(connection: Connection, ids: Iterable[int]) -> Iterator[UrlRow]:
    """Yield a few columns of those of the URLs that have rows."""
    keys = list(ids)
    for start in range(0, len(keys), KEYS_PER_STATEMENT):
        some = keys[start : start + KEYS_PER_STATEMENT]
        yield from row_cache.look_up_all(connection, urls.c.id, some, _KNOWN)


def insert_rows(
    connection: Connection, site_id: int, rows: dict[int, dict[str, Any]], **shared: Any
) -> None:
    """Add URLs, by id. They are queued unless their columns, which must be alike, say otherwise."""
    host_ids = {
        name: host_id(connection, name) for name in {origin(r["url"]) for r in rows.values()}
    }
    shared = {"site_id": site_id, "state": State.QUEUED} | shared
    whole = [
        shared | row | {"id": key, "host_id": host_ids[origin(row["url"])]}
        for key, row in rows.items()
    ]
    if whole:
        connection.execute(insert(urls), whole)


def insert_new(
    connection: Connection, site_id: int, rows: dict[int, dict[str, Any]], **shared: Any
) -> None:
    """Add those of the URLs that have no row yet."""
    have = {row.id for row in known(connection, rows)}
    insert_rows(connection, site_id, {k: row for k, row in rows.items() if k not in have}, **shared)


def make_due(connection: Connection, *which: ColumnElement[bool], **values: Any) -> None:
    """Have URLs that are at rest fetched again now, the shallowest first."""
    resting = update(urls).where(*which, urls.c.revisit_at.is_not(None))
    connection.execute(resting.values(revisit_at=0, **values))


def make_site_due(connection: Connection, site_id: int, **values: Any) -> None:
    """Have all that a site knows fetched again now, without waiting for retries."""
    make_due(connection, urls.c.site_id == site_id, **values)
    waiting = update(urls).filter_by(site_id=site_id, state=State.WAITING)
    connection.execute(waiting.values(due_at=0))


def fail(
    connection: Connection,
    url: UrlRow,
    failure: Failure,
    now: float,
    reading: bool = False,
    /,
    **values: Any,
) -> None:
    """Record a failure, and plan another attempt: at OCR, if it was `reading`."""
    attempts = url.attempts + 1
    if failure.retry and attempts < MAX_ATTEMPTS:
        state = State.OCR if reading else State.WAITING
        plan = {"attempts": attempts, "due_at": now + retry_seconds(attempts)}
    else:
        state = State.SKIPPED if failure.reason in SKIPS else State.FAILED
        least = SKIPPED_REVISIT_SECONDS if state == State.SKIPPED else FAILED_REVISIT_SECONDS
        # What keeps failing is tried less and less often. A file waits until it changes.
        wait = max(least, 2 * url.interval_seconds if url.reason else 0)
        wait, plan = min(wait, SKIPPED_REVISIT_SECONDS), {"attempts": 0}
        if not is_folder_url(url.url):
            plan |= {"revisit_at": now + wait, "interval_seconds": wait}
    settle(connection, url, state, failure, **plan | UNCONDITIONAL | values)


def settle(
    connection: Connection, url: UrlRow, state: State, why: Failure | None, /, **values: Any
) -> None:
    """Put a URL in a state, with the reason if there is one."""
    reason, detail = (why.reason, why.detail) if why else (None, None)
    values = {"state": state, "revisit_at": None, "reason": reason, "detail": detail, **values}
    change(connection, urls, url.id, **values)


def cap(connection: Connection, key: int, reason: str, /, **values: Any) -> None:
    """Keep a URL out of the queue, and forget what was fetched for it."""
    disown_leases(connection, key)
    values = {"detail": None, "revisit_at": None, **UNFETCHED, **values}
    change(connection, urls, key, state=State.CAPPED, reason=reason, **values)


def disown_leases(connection: Connection, key: int) -> None:
    """Have what is being fetched for a URL ignored. It holds its host until it ends."""
    connection.execute(update(leases).filter_by(url_id=key).values(url_id=None))


def forget_image(connection: Connection, url: UrlRow) -> None:
    """Delete an image's URL, which leaves room for another."""
    disown_leases(connection, url.id)
    drop(connection, urls, url.id)
    if url.state != State.CAPPED:
        site = update(sites).filter_by(id=url.site_id)
        connection.execute(site.values(image_count=sites.c.image_count - 1))


@memo.once_per_batch
def host_id(connection: Connection, name: str) -> int:
    """Return the id of an origin's row of `hosts`, adding that if need be."""
    key = url_hash(name)
    if not get(connection, hosts, key):
        add(connection, hosts, id=key, origin=name, is_folder=is_folder_url(name))
    return key
