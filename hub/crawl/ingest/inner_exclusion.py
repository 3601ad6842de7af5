"""Applies exclude patterns to the files within files. Include patterns only choose containers."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import folders
from hushfind.hub.documents.store import DocumentStore
from hushfind.sql.tables import SiteRow, UrlRow, leases
from hushfind.wire.work import Failure


def among(site: SiteRow, addresses: Iterable[str]) -> dict[str, Failure]:
    """Return the inner files that are excluded, or lie within one that is, each with why."""
    excluded: dict[str, Failure] = {}
    for url in sorted(addresses) if site.exclude else ():
        around = (url[:at] for at, character in enumerate(url) if character == "/")
        why = next(filter(None, map(excluded.get, around)), None) or folders.exclusion(site, url)
        if why:
            excluded[url] = why
    return excluded


def leave_out(
    connection: Connection,
    doc_store: DocumentStore,
    file: UrlRow,
    why: Failure,
    version: Sequence[Any] | None,
) -> None:
    """Withdraw an inner file. Its row holds its unrecorded version, so that a purge finds that."""
    connection.execute(leases.delete().filter_by(url_id=file.id))
    held = url_queue.NOT_HELD | {"held": version}
    url_queue.settle(connection, file, State.SKIPPED, why, **held)
    doc_store.withdraw(connection, file.url, "excluded")
