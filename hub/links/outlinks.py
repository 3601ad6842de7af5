"""What each page links to, and in what words. Its functions work in the caller's transaction."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import Connection, bindparam, update

from hushfind.hub.links.pagerank import pack_texts
from hushfind.hub.storage.database import Record, add, drop, get
from hushfind.sql.tables import links, sites

_NOTE = update(sites).where(sites.c.id == bindparam("site"), sites.c.kind == "crawl")
_NOTE = _NOTE.values(unweighed=sites.c.unweighed + 1)


def store(connection: Connection, page: Record, targets: dict[int, list[str]]) -> None:
    """Keep the ids of the URLs that a page links to, with the texts of those links."""
    values = {
        "id": page.id,
        "site_id": page.site_id,
        "targets": _pack(targets),
        "texts": pack_texts(list(targets.values())),
    }
    before = get(connection, links, page.id)
    if (before and before._asdict()) == (values if targets else None):
        return
    if before:
        drop(connection, links, page.id)
    if targets:
        add(connection, links, **values)
    note_change(connection, page.site_id)


def note_change(connection: Connection, site_id: int) -> None:
    """Have a site weighed again: its links, its aliases or which pages it has, have changed."""
    connection.execute(_NOTE, {"site": site_id})


def unpack(targets: bytes) -> list[int]:
    """Return the ids in the `targets` of a row of `links`."""
    return list(np.frombuffer(targets, "<i8").tolist())


def _pack(ids: Iterable[int]) -> bytes:
    return np.fromiter(ids, "<i8").tobytes()
