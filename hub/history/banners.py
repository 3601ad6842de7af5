"""Reports an edit that is made across a crawled site, such as a new banner, only once."""

from sqlalchemy import Connection, delete, insert, select

from hushfind.hub.history.comparison import Found
from hushfind.sql.tables import edits

MEMORY_SECONDS = 45 * 86_400  # Longer than it takes to revisit a whole site.
MAX_LINES = 50  # A longer hunk is content.
MAX_HUNKS = 50


def unreported(
    connection: Connection, site_id: int, document_id: int, found: list[Found], now: float
) -> list[Found]:
    """Note a document's edits, and return the hunks that are not all known from other documents.

    Asking twice about one version gives the same answer, so a crash costs nothing.
    """
    signs = {
        sign for each in found[:MAX_HUNKS] if len(each.signs) <= MAX_LINES for sign in each.signs
    }
    own = (edits.c.site_id == site_id) & edits.c.sign.in_(signs)
    rows = connection.execute(
        select(edits).where(own, edits.c.seen_at > now - MEMORY_SECONDS)
    ).all()
    # A document that makes an edit for the second time starts a new wave of it.
    repeated = {row.sign for row in rows if row.document_id == document_id and row.seen_at < now}
    first = {row.sign for row in rows if row.document_id == document_id and row.is_first}
    known = {row.sign for row in rows} - repeated - first
    connection.execute(
        delete(edits).where(own, edits.c.sign.in_(repeated) | (edits.c.document_id == document_id))
    )
    noted = {"site_id": site_id, "document_id": document_id, "seen_at": now}
    if signs:
        connection.execute(
            insert(edits), [noted | {"sign": s, "is_first": s not in known} for s in signs]
        )
    return [each for each in found if not each.signs or not known.issuperset(each.signs)]
