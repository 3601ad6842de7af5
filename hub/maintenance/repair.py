"""What is done about a damaged file: its document is fetched again, if it can be."""

from sqlalchemy import Connection, or_, select, update

from hushfind.errors import DamagedFileError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.storage.database import change, one
from hushfind.hub.storage.packs import PACK
from hushfind.sql.tables import documents, sites, urls, versions

FROM_BACKUP = "Take that file from a backup, as docs/backup.md shows."
# An older pack lacks what has been packed since.
_WHOLE_BACKUP = "Restore a backup to a new folder. Do not put back that file alone."


def mend(connection: Connection, damage: DamagedFileError) -> str:
    """Do what can be done, and return the file's name with the remedy."""
    site_id, name = damage.site, damage.name
    own_versions = update(versions).filter_by(site_id=site_id)
    # Or the same download would be taken for a copy of what is stored, and not be stored again.
    using = or_(*(column == name for column in versions.c["content", "original", "screenshot"]))
    connection.execute(own_versions.where(using).values(recipe=None))
    was_preview = connection.execute(
        own_versions.filter_by(screenshot=name).values(screenshot=None)
    ).rowcount
    named = or_(*(column == name for column in documents.c["content", "original", "screenshot"]))
    current = connection.execute(select(documents).filter_by(site_id=site_id).where(named)).all()
    for row in current:
        if row.screenshot == name:
            change(connection, documents, row.id, screenshot=None, unindexed=row.unindexed + 1)
        else:
            change(connection, documents, row.id, damaged=True)
        at_rest = urls.c.state.in_([State.DONE, State.SKIPPED, State.FAILED])
        again = update(urls).where(urls.c.id == row.url_hash, at_rest)
        if not row.damaged:
            connection.execute(again.values(url_queue.REQUEUED | url_queue.UNCONDITIONAL))
    remedy = _WHOLE_BACKUP if PACK in str(damage) else FROM_BACKUP
    if was_preview or any(row.screenshot == name for row in current):
        return f"{damage} It was a preview, and has been dropped."
    if not current:
        return f"{damage} It is an older version, which cannot be fetched again. {remedy}"
    if one(connection, sites, site_id).kind == "import":
        return f"{damage} It was imported, so import it again. Or: {remedy}"
    return f"{damage} It is being fetched again. If its source has changed since: {remedy}"
