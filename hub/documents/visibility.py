"""Which text visitors may no longer be given.

A withdrawn document's versions are the operator's alone. So are the earlier versions of a folder's
files on a hub that was started with --public, unless the site has `public_history`.

The `withdrawals` counter tells the change log and the snapshot when to look again. It is raised in
the transaction that withdraws a document, gives it back or replaces one with private history. A
change of settings raises it a moment later, in `follow_settings`. Removing a site or purging a
document need not raise it: the log and the snapshot are told of those in other ways.

These functions work inside the caller's transaction.
"""

from sqlalchemy import ColumnElement, Connection, exists, false, select
from xxhash import xxh32_intdigest

from hushfind.hub.storage import memo
from hushfind.hub.storage.database import read_state, take, write_state
from hushfind.sql.tables import documents, sites


def has_private_history(is_public: bool) -> ColumnElement[bool]:
    """Return the condition on `sites` under which only current versions are given to visitors."""
    return (sites.c.kind == "folder") & ~sites.c.public_history if is_public else false()


@memo.once_per_batch
def private_sites(connection: Connection, is_public: bool) -> set[int]:
    """Return the ids of the sites of which visitors are given only current versions."""
    return set(connection.scalars(select(sites.c.id).where(has_private_history(is_public))))


def note_withdrawal(connection: Connection) -> None:
    """Say that some text has been taken from visitors, or given back."""
    take(connection, "withdrawals", 1)


def withdrawals(connection: Connection) -> int:
    """Return the counter that `note_withdrawal` raises."""
    return read_state(connection).get("withdrawals", 0)


def indexed_withdrawals(connection: Connection, known: int) -> int:
    """Return the counter, or the `known` one while the index may hold text that it stands for."""
    count = withdrawals(connection)  # First, so that it stands for nothing later than the check.
    if count == known:
        return count
    in_folder = documents.c.site_id.in_(select(sites.c.id).filter_by(kind="folder"))
    replaced = documents.c.withdrawn.is_not(None) | (in_folder & (documents.c.version_count > 1))
    is_behind = connection.scalar(select(exists().where(documents.c.unindexed > 0, replaced)))
    return known if is_behind else count


def unindexed_withdrawn(connection: Connection) -> list[int]:
    """Return the ids of the withdrawn documents that the index has yet to take out."""
    is_gone = documents.c.withdrawn.is_not(None) & documents.c.content.is_(None)
    query = select(documents.c.id).where(documents.c.unindexed > 0, is_gone)
    return list(connection.scalars(query))


def follow_settings(connection: Connection, is_public: bool) -> None:
    """Note a withdrawal if other sites have private history than at the last call."""
    site_ids = sorted(private_sites(connection, is_public))
    digest = xxh32_intdigest(str(site_ids).encode()) if site_ids else 0
    if digest != read_state(connection).get("private_sites", 0):
        write_state(connection, private_sites=digest)
        note_withdrawal(connection)
