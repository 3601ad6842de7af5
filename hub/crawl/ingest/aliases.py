"""Finds the URL that a page is only another name for, so that the two give one document.

A canonical link is believed only if the page that it names is much like this one: many sites name
their front page on every page.
"""

from sqlalchemy import Connection, bindparam, select

from hushfind.errors import DamagedError
from hushfind.hub.crawl.ingest.similarity import share_kept
from hushfind.hub.documents.store import DocumentStore, Version
from hushfind.hub.storage.database import fetch_first, get
from hushfind.sql.tables import DocumentRow, UrlRow, documents, urls

ALIKE = 0.5  # The share of a page's words that its canonical page must have.
ALIKE_TO_FRONT_PAGE = 0.9

_COPY = select(documents).filter_by(site_id=bindparam("site"), fingerprint=bindparam("print"))
_COPY = _COPY.where(documents.c.url_hash != bindparam("url")).limit(1)


def exact_copy(connection: Connection, url: UrlRow, version: Version) -> DocumentRow | None:
    """Return another document of the site that has the same title and text."""
    values = {"site": url.site_id, "print": version.fingerprint, "url": url.id}
    return fetch_first(connection, _COPY, DocumentRow, **values) if version.fingerprint else None


def canonical(
    connection: Connection, doc_store: DocumentStore, url: UrlRow, version: Version, named: int
) -> DocumentRow | None:
    """Return the document of the URL that a page names as canonical, if that is to be believed."""
    other = fetch_first(connection, select(documents).filter_by(url_hash=named), DocumentRow)
    if not (other and other.content):
        return None
    try:
        theirs = doc_store.load(other.site_id, other.content)
    except DamagedError:
        return None
    crawled = get(connection, urls, named)
    needed = ALIKE if crawled and crawled.depth else ALIKE_TO_FRONT_PAGE
    ours = doc_store.load(url.site_id, version.content)
    return other if share_kept(ours, theirs) >= needed else None
