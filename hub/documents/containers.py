"""The files within a file, such as a zip's members, each of which is a document too."""

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, select

from hushfind.hub.storage import row_cache
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import DocumentRow, documents, leases, urls
from hushfind.urls import url_hash

CONTAINER = "container"  # In a recipe: the original held other files, so its version is not all.
IS_OUTER = documents.c.container_id.is_(None)  # It is within no other file.
_INNER = select(documents).where(documents.c.container_id == bindparam("key"))
_INNER_URLS = select(urls.c.id).where(urls.c.container_id == bindparam("key"))


def container_url(connection: Connection, container_id: int | None) -> str | None:
    """Return the URL of the outermost file around an inner one."""
    row = row_cache.look_up(connection, documents.c.url_hash, container_id)
    return row.url if row else None


def is_within(table: Table, url: str, container_id: int | None) -> ColumnElement[bool]:
    """Return the condition on `urls` or `documents` for the files in a file, which may be inner."""
    if not container_id:
        return table.c.container_id == url_hash(url)
    is_below = table.c.url.startswith(f"{url}/", autoescape=True)
    return (table.c.container_id == container_id) & is_below


def inner_documents(connection: Connection, container: DocumentRow) -> list[DocumentRow]:
    """Return the documents of the files that a file holds, or once held."""
    return fetch_all(connection, _INNER, DocumentRow, key=container.url_hash)


def forget_inner_urls(connection: Connection, container: DocumentRow) -> None:
    """Delete the rows of `urls` for the files within a file, and end any OCR of them."""
    named = {"key": container.url_hash}
    if connection.scalar(_INNER_URLS.limit(1), named):
        connection.execute(delete(leases).where(leases.c.url_id.in_(_INNER_URLS)), named)
        connection.execute(delete(urls).filter_by(container_id=container.url_hash))
