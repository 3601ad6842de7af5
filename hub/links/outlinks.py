"""What each page links to, and in what words. Its functions work in the caller's transaction."""

import numpy as np
from sqlalchemy import Connection

from hushfind.hub.documents.store import note_link_change
from hushfind.hub.links.pagerank import pack_texts, unpack_texts
from hushfind.hub.storage.database import get
from hushfind.hub.storage.write_behind import add_later, drop_later
from hushfind.sql.tables import UrlRow, links


def store(connection: Connection, page: UrlRow, targets: dict[int, list[str]]) -> None:
    """Keep the ids of the URLs that a page links to, with the texts of those links."""
    ids, packed = np.fromiter(targets, "<i8").tobytes(), pack_texts(list(targets.values()))
    before = get(connection, links, page.id)
    stored = before and (before.site_id, before.targets, before.texts)
    if stored == ((page.site_id, ids, packed) if targets else None):
        return
    if before:
        drop_later(connection, links, page.id)
    if targets:
        add_later(connection, links, id=page.id, site_id=page.site_id, targets=ids, texts=packed)
    note_link_change(connection, page.site_id)


def texts(connection: Connection, page_id: int) -> dict[int, list[str]]:
    """Return what was last stored for a page."""
    row = get(connection, links, page_id)
    return dict(zip(unpack(row.targets), unpack_texts(row.texts), strict=True)) if row else {}


def unpack(targets: bytes) -> list[int]:
    """Return the ids in the `targets` of a row of `links`."""
    return list(np.frombuffer(targets, "<i8").tolist())
