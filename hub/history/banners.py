"""Reports an edit that is made across a crawled site, such as a new banner, only once."""

from sqlalchemy import Connection, delete, insert, select

from hushfind.hub.history.findings import Found
from hushfind.sql.tables import VersionRow, edits

MEMORY_SECONDS = 45 * 86_400  # Longer than it takes to revisit a whole site.
MAX_LINES = 50  # A longer hunk is content.
MAX_HUNKS = 50


def unreported(
    connection: Connection, version: VersionRow, last_seen_at: float, found: list[Found]
) -> list[Found]:
    """Note a version's edits, and return the hunks that other documents have not reported.

    An edit is the same one only if it was first seen since this document was `last_seen_at`: a
    banner would have shown by then. Asking twice gives the same answer, so a crash costs nothing.
    """
    short = (each for each in found[:MAX_HUNKS] if len(each.signs) <= MAX_LINES)
    signs = {sign for each in short for sign in each.signs}
    same = (edits.c.site_id == version.site_id) & edits.c.sign.in_(signs)
    others = (edits.c.document_id != version.document_id) & (edits.c.seen_at >= last_seen_at)
    known = set(connection.scalars(select(edits.c.sign).where(same, others)))
    if fresh := signs - known:
        connection.execute(delete(edits).where(same, edits.c.sign.in_(fresh)))
        noted = {name: getattr(version, name) for name in ("site_id", "document_id", "seen_at")}
        connection.execute(insert(edits), [noted | {"sign": sign} for sign in fresh])
    return [each for each in found if not each.signs or not known.issuperset(each.signs)]
