"""Finds the URL that a page is only another name for, so that the two give one document.

A canonical link is believed only if the page that it names is much like this one: many sites name
their front page on every page.
"""

from sqlalchemy import Connection, bindparam, select

from hushfind.errors import DamagedError
from hushfind.hub.crawl.ingest.similarity import share_kept
from hushfind.hub.documents.store import DocumentStore, Version
from hushfind.hub.storage.database import Record
from hushfind.sql.tables import documents

ALIKE = 0.5
ALIKE_TO_FRONT_PAGE = 0.9

_TWIN = select(documents).filter_by(site_id=bindparam("site"), fingerprint=bindparam("print"))
_TWIN = _TWIN.where(documents.c.url_hash != bindparam("url")).limit(1)


def twin(connection: Connection, url: Record, version: Version) -> Record | None:
    """Return another document of the site that has the same title and text."""
    values = {"site": url.site_id, "print": version.fingerprint, "url": url.id}
    return connection.execute(_TWIN, values).first() if version.fingerprint else None


def canonical(
    connection: Connection, doc_store: DocumentStore, url: Record, version: Version, named: int
) -> Record | None:
    """Return the document of the URL that a page names as canonical, if that is to be believed."""
    other = connection.execute(select(documents).filter_by(url_hash=named)).first()
    if not (other and other.content):
        return None
    try:
        theirs = doc_store.load(other.site_id, other.content)
    except DamagedError:
        return None
    needed = ALIKE_TO_FRONT_PAGE if other.depth == 0 else ALIKE
    return (
        other
        if share_kept(doc_store.load(url.site_id, version.content), theirs) >= needed
        else None
    )
