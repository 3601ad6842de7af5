"""Decides what may be deleted: history past the retention setting, and files without a row."""

import re

from sqlalchemy import Connection, Table, delete, func, select

from hushfind.hub.jobs.clock import trusted_time
from hushfind.hub.storage.database import KEYS_PER_STATEMENT
from hushfind.sql.tables import changes, documents, edits, log_files, urls, versions

DAY_SECONDS = 86_400
EDIT_MEMORY_SECONDS = 45 * DAY_SECONDS  # Longer than it takes to revisit a whole site.

_NAME = re.compile("[0-9a-f]{64}")


def forget(connection: Connection, keep_days: float | None, now: float) -> None:
    """Delete the versions that were replaced, and the changes that were logged, too long ago."""
    connection.execute(delete(edits).where(edits.c.seen_at < now - EDIT_MEMORY_SECONDS))
    if keep_days is None:
        return
    limit, later = trusted_time(connection, now) - keep_days * DAY_SECONDS, versions.alias()
    replaced = (
        select(versions.c.id)
        .distinct()
        .where(
            later.c.document_id == versions.c.document_id,
            later.c.number > versions.c.number,
            later.c.seen_at < limit,
            versions.c.last_seen_at < limit,  # The later one may be wrongly dated.
            later.c.stage == "examined",
        )
    )
    ids = connection.scalars(replaced).all()
    for start in range(0, len(ids), KEYS_PER_STATEMENT):
        connection.execute(
            delete(versions).where(versions.c.id.in_(ids[start : start + KEYS_PER_STATEMENT]))
        )
    old = log_files.c.day < limit // DAY_SECONDS
    recent = ~old & (log_files.c.day <= now // DAY_SECONDS)
    if first_kept := connection.scalar(select(func.min(log_files.c.first)).where(recent)):
        old &= log_files.c.last < first_kept
    if last := connection.scalar(select(func.max(log_files.c.last)).where(old)):
        connection.execute(delete(changes).where(changes.c.id <= last))
        connection.execute(delete(log_files).where(log_files.c.last <= last))


def referenced(connection: Connection, site_id: int) -> set[str]:
    """Return the names of a site's files that some row may refer to."""
    # Pages held for deduplication are read first, as they may become documents meanwhile.
    held = select(urls.c.held).filter_by(site_id=site_id).where(urls.c.held.is_not(None))
    names = set(_NAME.findall(str(connection.scalars(held).all())))
    return names | recorded(connection, site_id)


def recorded(connection: Connection, site_id: int) -> set[str]:
    """Return the names of the files of a site's documents and versions."""
    return current(connection, site_id) | _names(connection, versions, site_id)


def current(connection: Connection, site_id: int) -> set[str]:
    """Return the names of the files of a site's documents as they are now."""
    return _names(connection, documents, site_id)


def _names(connection: Connection, table: Table, site_id: int) -> set[str]:
    files = select(*table.c["content", "original", "screenshot"])
    rows = connection.execute(files.filter_by(site_id=site_id))
    return {name for row in rows for name in row if name}
