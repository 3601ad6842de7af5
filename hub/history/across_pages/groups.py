"""Gives the entries that have the same edit on several pages one group: the id of the first."""

from sqlalchemy import Connection, exists, select

from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.history.findings import telling
from hushfind.hub.history.retention import EDIT_MEMORY_SECONDS
from hushfind.hub.history.summary import signature
from hushfind.hub.storage.database import change, one
from hushfind.sql.tables import changes
from hushfind.urls import url_hash
from hushfind.wire.changes import Change, LoggedChange


def sign(entry: LoggedChange) -> int | None:
    """Return a hash that is the same for the same edit on any page of a site."""
    if entry.kind != "changed" or not entry.hunks:
        return None
    edits = sorted(set(map(signature, telling(entry.hunks))))
    return fingerprint(f"{entry.site} {entry.minor} {edits}")


def assign(connection: Connection, entries: list[LoggedChange]) -> list[int]:
    """Set the groups of entries that are about to be logged.

    Return the ids of the entries in the log that were alone, and are the first of a group now.
    """
    firsts: dict[int, int | None] = {}  # The first entry of each sign's latest group.
    batch, members, joined = {entry.id: entry for entry in entries}, set[tuple[int, str]](), set()
    for entry in entries:
        if (key := sign(entry)) is None:
            continue
        first = firsts[key] if key in firsts else _latest_group(connection, key, entry)
        # A page that has the same edit again starts a new round of it.
        if not first or (first, entry.url) in members or _is_in(connection, first, entry):
            first = entry.id
        elif first in batch:
            entry.group = batch[first].group = first
        else:
            entry.group = first
            joined.add(first)
        firsts[key] = first
        members.add((first, entry.url))
    alone = select(changes.c.id).where(changes.c.id.in_(joined), changes.c.group_id.is_(None))
    return list(connection.scalars(alone))


def found_by(connection: Connection, first: int) -> None:
    """Put a logged entry into the group that has its id."""
    summary = Change.model_validate_json(one(connection, changes, first).summary)
    summary.group = first
    stored = summary.model_dump_json(exclude_defaults=True)
    change(connection, changes, first, group_id=first, summary=stored)


def _latest_group(connection: Connection, key: int, entry: Change) -> int | None:
    recent = changes.c.seen_at > entry.seen.timestamp() - EDIT_MEMORY_SECONDS
    latest = select(changes.c.id, changes.c.group_id).filter_by(sign=key).where(recent)
    row = connection.execute(latest.order_by(changes.c.id.desc()).limit(1)).first()
    return (row.group_id or row.id) if row else None


def _is_in(connection: Connection, first: int, entry: Change) -> bool:
    of_page = changes.c.url_hash == url_hash(entry.url)
    of_group = (changes.c.group_id == first) | (changes.c.id == first)
    return bool(connection.scalar(select(exists().where(of_page, of_group))))
