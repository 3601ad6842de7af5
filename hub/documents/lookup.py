"""Finds a document's row by its URL, and its site's language."""

from sqlalchemy import Connection, select

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.storage import row_cache
from hushfind.sql.tables import DocumentRow, LiveDocumentRow, documents, sites
from hushfind.urls import has_credentials, is_folder_url, resolve, url_hash

IS_TEXT = documents.c.content.is_not(None) & documents.c.shown_on.is_(None)  # Live, and no image.


def find(connection: Connection, url: str) -> DocumentRow | None:
    """Return a URL's row of `documents`, also if that was removed."""
    row: DocumentRow | None = row_cache.look_up(connection, documents.c.url_hash, url_hash(url))
    return row


def current(connection: Connection, url: str) -> LiveDocumentRow | None:
    """Return a URL's row of `documents`, unless it has none or that was removed."""
    row: LiveDocumentRow | None = row_cache.look_up(connection, documents.c.url_hash, url_hash(url))
    return row if row and row.content else None


def stored_url(text: str) -> str:
    """Return a URL as documents have it, with its fragment: records often differ only there."""
    if is_folder_url(text):
        return text
    if not (url := resolve(text)):
        raise InputError(f"{text[:200]!r} is not an http or https URL. Correct it and send again.")
    if has_credentials(url):
        raise InputError(
            "A URL holds a user name or password, which results would show. Take it out."
        )
    fragment = text.partition("#")[2]
    return f"{url}#{fragment}" if fragment else url


def not_found(url: str) -> NotFoundError:
    return NotFoundError(f"No document has the URL {url[:200]!r}. List them to see their URLs.")


def site_languages(connection: Connection) -> dict[int, str]:
    """Return the first language of each site that lists any, by its id.

    A site's documents are taken to be in that language when they name none.
    """
    named = connection.execute(select(sites.c.id, sites.c.languages))
    return {site.id: site.languages[0] for site in named if site.languages}
