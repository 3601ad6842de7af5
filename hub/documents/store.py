"""The documents: which content each URL has now, and its versions.

Content goes to disk before the row that names it, so a row never points at nothing. Every change
raises a document's `unindexed` count, which is how the indexer learns of it. The files within a
file are documents too, and are removed, withdrawn and given back with their container.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from hushfind.errors import DamagedError
from hushfind.hub.documents import visibility
from hushfind.hub.documents.containers import container_url, forget_inner_urls, inner_documents
from hushfind.hub.documents.lookup import IS_TEXT, current, find, not_found, stored_url
from hushfind.hub.documents.versions import (
    GONE,
    UNRELATED,
    Version,
    as_current,
    describe,
    forget_history,
    is_dated_later,
    is_searched_otherwise,
    latest_version,
    renew,
    replace_content,
    stored_form,
)
from hushfind.hub.storage import memo
from hushfind.hub.storage.blobs import ContentStore, content_name
from hushfind.hub.storage.database import (
    KEYS_PER_STATEMENT,
    Database,
    Values,
    add,
    change,
    get,
    one,
)
from hushfind.hub.storage.write_behind import add_later
from hushfind.sql.tables import (
    DocumentRow,
    LiveDocumentRow,
    VersionRow,
    documents,
    purged,
    sites,
    versions,
)
from hushfind.structure.plain import with_structure
from hushfind.urls import is_folder_url, url_hash
from hushfind.wire.documents import Document, DocumentEntry, DocumentList, StoredDocument

Withdrawal = Literal["deleted", "unreadable", "excluded", "limit", "noindex", "robots", "purged"]

# What a document copies of its version.
_LINKS_CHANGED = update(sites).where(sites.c.id == bindparam("site"), sites.c.kind == "crawl")
_LINKS_CHANGED = _LINKS_CHANGED.values(unweighed=sites.c.unweighed + 1)


class Content(NamedTuple):
    """What is to become a version."""

    site_id: int
    document: Document
    original: BinaryIO | None = None  # Compressed.
    screenshot: bytes | None = None


class DocumentStore:
    """Stores, lists, reads and removes documents."""

    def __init__(
        self, database: Database, blobs: ContentStore, is_public: bool, clock: Callable[[], float]
    ) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock
        self._is_public = is_public

    def at(self, seen_at: float) -> "DocumentStore":
        """Return a store that dates all that it records at that time."""
        return DocumentStore(self._database, self._blobs, self._is_public, lambda: seen_at)

    def write_all(self, contents: Iterable[Content]) -> list[Version]:
        """Put documents and their files on disk, syncing them together. This blocks."""
        written = []
        with self._blobs.batch() as batch:
            for site_id, document, original, screenshot in contents:
                stored = stored_form(document)
                version = describe(document, batch.add(site_id, stored), len(stored))._replace(
                    original=batch.add_packed(site_id, original) if original else None,
                    screenshot=batch.add(site_id, screenshot) if screenshot else None,
                )
                written.append(version)
        return written

    def write(self, site_id: int, document: Document) -> Version:
        """Put one document on disk. This blocks."""
        return self.write_all([Content(site_id, document)])[0]

    def load(self, site_id: int, content: str) -> Document:
        """Read a document from disk. This blocks."""
        return Document.model_validate_json(self._blobs.read(site_id, content))

    def record(
        self,
        connection: Connection,
        site_id: int,
        url: str,
        version: Version,
        baseline: bool = False,
        partial: bool = False,
        container_id: int | None = None,
    ) -> str:
        """Make a version the current one of its URL. Return a field of `PushResult`.

        It is kept as a version of its own only if its text or structure differs. A document that
        arrives with the `baseline` is not news, and a `partial` one is not until it is completed.
        """
        row, now = find(connection, url), self._clock()
        if not (row and row.content) and get(connection, purged, url_hash(url)):
            return "purged"
        values = as_current(version, site_id)
        values["container_id"] = container_id
        is_stale = True
        if row and row.content and row.site_id == site_id:
            if not (row.search_hash or row.original or row.shown_on or version.original):
                row = self._give_structure(connection, row, version)
            is_stale = row.damaged or is_searched_otherwise(row, version)
            is_stale |= bool(version.screenshot and not row.screenshot)
            if self._says_the_same(row, latest := latest_version(connection, row), version):
                renew(connection, latest, version, partial, now)
                values["screenshot"] = version.screenshot or row.screenshot
                values["edition"] = 0 if row.damaged else row.edition
                change(connection, documents, row.id, unindexed=row.unindexed + is_stale, **values)
                return "unchanged" if row.content == version.content else "changed"
        number = row.version_count + 1 if row else 1
        values.update(
            seen_at=now, version_count=number, unindexed=row.unindexed + is_stale if row else 1
        )
        if row:
            values |= (
                UNRELATED if is_stale else {"screenshot": version.screenshot or row.screenshot}
            )
            change(connection, documents, key := row.id, withdrawn=None, **values)
            if row.withdrawn or site_id in visibility.private_sites(connection, self._is_public):
                visibility.note_withdrawal(connection)
        else:
            key = add(connection, documents, url_hash=url_hash(url), url=url, **values)
        news = not baseline or bool(
            version.published
            and not is_folder_url(url)  # Its listings show what is new.
            and is_dated_later(version, one(connection, sites, site_id))
        )
        stage = "partial" if partial else "fresh" if news or row else "examined"
        history = version._asdict()
        history.update(document_id=key, site_id=site_id, number=number, news=news, stage=stage)
        add_later(connection, versions, seen_at=now, last_seen_at=now, **history)
        if (row and row.shown_on) or version.shown_on:
            forget_history(connection, key, number)
        if not version.shown_on and not (row and row.content and row.site_id == site_id):
            note_link_change(connection, site_id)
        return "changed" if row and row.content else "new"

    def confirm(self, connection: Connection, row: DocumentRow) -> None:
        """Note that a document was seen again as it is."""
        change(connection, versions, latest_version(connection, row).id, last_seen_at=self._clock())

    def remove(self, connection: Connection, url: str, news: bool = True) -> bool:
        """Take a URL's document out of search. Return False if it has none.

        Its images stay: the crawl removes a page together with them, in `ingest/takedown.py`.
        """
        if not (row := current(connection, url)):
            return False
        now, number = self._clock(), row.version_count + 1
        removal: Values = {**GONE, "seen_at": now, "version_count": number}
        change(connection, documents, row.id, unindexed=row.unindexed + 1, **removal)
        history: Values = {"document_id": row.id, "site_id": row.site_id, "number": number}
        add(
            connection, versions, seen_at=now, last_seen_at=now, stage="fresh", news=news, **history
        )
        if row.shown_on:
            forget_history(connection, row.id, number)
        else:
            note_link_change(connection, row.site_id)
            for inner in inner_documents(connection, row):
                self.remove(connection, inner.url, news)
            forget_inner_urls(connection, row)
        return True

    def withdraw(self, connection: Connection, url: str, reason: Withdrawal) -> bool:
        """Remove a URL's document, and keep its versions from visitors until it is recorded again.

        Return False if it had none to remove. The versions of one that had gone are kept back too.
        """
        if not (row := find(connection, url)):
            return False
        if row.withdrawn not in (reason, "purged"):
            change(connection, documents, row.id, withdrawn=reason)
            visibility.note_withdrawal(connection)
            shown = documents.c.withdrawn.is_(None) | (documents.c.withdrawn == row.withdrawn)
            inner = update(documents).filter_by(container_id=row.url_hash).where(shown)
            connection.execute(inner.values(withdrawn=reason))
        return self.remove(connection, url)

    def keep_back_history(self, connection: Connection, ids: list[int], reason: Withdrawal) -> None:
        """Withdraw many documents, which counts as one withdrawal. The caller removes them."""
        shown = update(documents).where(documents.c.withdrawn.is_(None)).values(withdrawn=reason)
        for at in range(0, len(ids), KEYS_PER_STATEMENT):
            some = documents.c.id.in_(ids[at : at + KEYS_PER_STATEMENT])
            keys = connection.scalars(select(documents.c.url_hash).where(some)).all()
            for which in (some, documents.c.container_id.in_(keys)):
                connection.execute(shown.where(which))
        if ids:
            visibility.note_withdrawal(connection)

    def give_back_history(self, connection: Connection, url: str, *reasons: Withdrawal) -> None:
        """Let visitors read the versions of a document that was withdrawn for such a reason."""
        if (row := find(connection, url)) and row.withdrawn in reasons:
            change(connection, documents, row.id, withdrawn=None)
            inner = update(documents).filter_by(container_id=row.url_hash, withdrawn=row.withdrawn)
            connection.execute(inner.values(withdrawn=None))
            visibility.note_withdrawal(connection)

    def _give_structure(
        self, connection: Connection, row: DocumentRow, new: Version
    ) -> DocumentRow:
        """Read what format 1 imported as an import is read, before another is compared with it."""
        with suppress(DamagedError):
            old = with_structure(self.load(row.site_id, str(row.content)))
            differs = content_name(stored_form(old)) != new.content
            replace_content(connection, row, self.write(row.site_id, old) if differs else new, None)
        return one(connection, documents, row.id)

    def _says_the_same(self, row: DocumentRow, latest: VersionRow, version: Version) -> bool:
        """Say whether a version has a document's digest or, if it has no text, its bytes."""
        if version.fingerprint is None:
            if version.original or row.original:
                return row.fingerprint is None and row.original == version.original
            return row.content == version.content
        if latest.digest and version.digest:
            return latest.digest == version.digest
        if row.fingerprint == version.fingerprint:
            return True
        try:  # Format 1 has no structure and parts cells in another way, so only words count.
            old, new = (self.load(row.site_id, str(each.content)) for each in (row, version))
        except DamagedError:
            return False
        return (old.title, old.text.split()) == (new.title, new.text.split())

    async def read(self, url: str) -> StoredDocument:
        """Return a URL's current document."""
        row = await self.row(url)
        document = await asyncio.to_thread(self.load, row.site_id, row.content)
        container = await self._database.read(container_url, row.container_id)
        return StoredDocument(**dict(_entry(row)), container=container, document=document)

    async def row(self, url: str) -> LiveDocumentRow:
        """Return a URL's row of `documents`."""
        if not (row := await self._database.read(current, stored_url(url))):
            raise not_found(url)
        return row

    async def page(self, site_id: int | None, after: int, limit: int) -> DocumentList:
        """List current documents, without images."""
        query = select(documents).where(documents.c.id > after, IS_TEXT)
        if site_id is not None:
            query = query.where(documents.c.site_id == site_id)
        query = query.order_by(documents.c.id).limit(limit + 1)
        rows = await self._database.rows(query, LiveDocumentRow)
        following = rows[limit - 1].id if len(rows) > limit else None
        return DocumentList(documents=[_entry(row) for row in rows[:limit]], next=following)


@memo.once_per_batch
def note_link_change(connection: Connection, site_id: int) -> None:
    """Have a site's PageRank computed again, as its pages, links or aliases have changed."""
    connection.execute(_LINKS_CHANGED, {"site": site_id})


def _entry(row: LiveDocumentRow) -> DocumentEntry:
    seen = datetime.fromtimestamp(row.seen_at, UTC)
    return DocumentEntry(url=row.url, site=row.site_id, content=row.content, seen=seen)
