"""Finds the URL that a page is only another name for, so that the two give one document.

A canonical link is believed only if the page that it names says just what this one does. Sites name
their front page on every page, and an earlier edition on a later one.
"""

from sqlalchemy import Connection, bindparam, select

from hushfind.errors import DamagedError
from hushfind.hub.documents.containers import IS_OUTER
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage.database import fetch_first
from hushfind.hub.storage.row_cache import is_ruled_out
from hushfind.sql.tables import DocumentRow, UrlRow, documents

_COPY = select(documents).filter_by(site_id=bindparam("site"), fingerprint=bindparam("print"))
_COPY = _COPY.where(IS_OUTER, documents.c.url_hash != bindparam("url")).limit(1)


def exact_copy(connection: Connection, url: UrlRow, version: Version) -> DocumentRow | None:
    """Return another document of the site that has the same title and text."""
    if not version.fingerprint or is_ruled_out(
        connection, documents.c.fingerprint, version.fingerprint
    ):
        return None
    values = {"site": url.site_id, "print": version.fingerprint, "url": url.id}
    return fetch_first(connection, _COPY, DocumentRow, **values)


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
    ours = doc_store.load(url.site_id, version.content)
    is_same = ours.text.split() == theirs.text.split() and ours.struck == theirs.struck
    return other if is_same else None
