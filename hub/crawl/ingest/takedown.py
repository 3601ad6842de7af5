"""Takes a document out of search, and with it the images that only its page showed.

Use these in place of the document store's own methods for any document that may have been crawled.
They work inside the caller's transaction.
"""

from sqlalchemy import Connection

from hushfind.hub.crawl.ingest import images
from hushfind.hub.documents.store import DocumentStore, Withdrawal
from hushfind.urls import url_hash


def remove(connection: Connection, doc_store: DocumentStore, url: str, news: bool = True) -> bool:
    """As `DocumentStore.remove`."""
    if removed := doc_store.remove(connection, url, news):
        images.hide(connection, doc_store, url_hash(url))
    return removed


def withdraw(connection: Connection, doc_store: DocumentStore, url: str, why: Withdrawal) -> bool:
    """As `DocumentStore.withdraw`."""
    if removed := doc_store.withdraw(connection, url, why):
        images.hide(connection, doc_store, url_hash(url))
    return removed
