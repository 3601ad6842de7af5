"""Which originals only the operator may download: a container's bytes give away all that it holds.

These functions work inside the caller's transaction.
"""

from urllib.parse import quote

from sqlalchemy import ColumnElement, Connection, exists, select

from hushfind.hub.documents.containers import CONTAINER, is_within
from hushfind.sql.tables import DocumentRow, VersionRow, documents, urls
from hushfind.urls import is_folder_url

_KEPT_BACK = ("excluded", "secret", "hidden")
_NOT_LOOKED_AT = ("too-deep", "too-large", "too-many-files")
_UNLISTED = quote("/…")  # How the address of an archive's unlisted rest ends.


def is_kept_back(
    connection: Connection, row: DocumentRow, version: VersionRow | None = None
) -> bool:
    """Say whether a document's original, or a version's, may hold what visitors must not read."""
    inner_urls = is_within(urls, row.url, row.container_id)
    held = exists().where(is_within(documents, row.url, row.container_id))
    found: ColumnElement[bool]
    if not is_folder_url(row.url):  # All else in it is public on its site.
        excluded = exists().where(inner_urls, urls.c.reason == "excluded")
        found = excluded | held.where(documents.c.withdrawn.is_not(None))
    elif version and version.original != row.original:  # No list is kept of what that held.
        if CONTAINER in (version.recipe or "").split():
            return True
        found = held
    else:
        is_doubtful = urls.c.reason.in_(_KEPT_BACK + _NOT_LOOKED_AT)
        is_unlisted = urls.c.url.endswith(_UNLISTED, autoescape=True)
        found = exists().where(inner_urls, is_doubtful | is_unlisted)
    return bool(connection.scalar(select(found)))
