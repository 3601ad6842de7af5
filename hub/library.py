"""The documents: which content each URL has now, and its versions.

Content goes to disk before the row that names it, so a row never points at nothing. Every change
raises a document's `unindexed` count, which is how the indexer learns of it.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from typing import BinaryIO, NamedTuple

from sqlalchemy import Connection, bindparam, select, update
from xxhash import xxh3_64_intdigest

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.blobs import Blobs
from hushfind.hub.crawl.scope import default_label
from hushfind.hub.database import Database, Record, add, change
from hushfind.sql.tables import documents, sites, versions
from hushfind.urls import is_folder_url, origin, resolve, url_hash
from hushfind.wire.documents import (
    Document,
    DocumentEntry,
    DocumentList,
    PushedDocument,
    PushResult,
    StoredDocument,
)

_CURRENT = (
    "content",
    "size",
    "original",
    "screenshot",
    "fingerprint",
)  # What a document copies of its version.
_BY_URL = select(documents).where(documents.c.url_hash == bindparam("key"))


class Version(NamedTuple):
    """Content that is on disk."""

    content: str
    size: int
    original: str | None = None
    headers: str | None = None
    screenshot: str | None = None
    recipe: str | None = None
    fingerprint: int | None = None


class Library:
    """Stores, lists, reads and removes documents."""

    def __init__(self, database: Database, blobs: Blobs, clock: Callable[[], float]) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock

    def write(
        self,
        site_id: int,
        document: Document,
        original: BinaryIO | None = None,
        screenshot: bytes | None = None,
    ) -> Version:
        """Put a document, its compressed original and its screenshot on disk. This blocks."""
        content = document.model_dump_json(exclude={"url"}, exclude_defaults=True).encode()
        return Version(
            self._blobs.write(site_id, content),
            len(content),
            original=self._blobs.write_packed(site_id, original) if original else None,
            screenshot=self._blobs.write(site_id, screenshot) if screenshot else None,
            fingerprint=fingerprint(f"{document.title}\n{document.text}")
            if document.text
            else None,
        )

    def load(self, site_id: int, content: str) -> Document:
        """Read a document from disk. This blocks."""
        return Document.model_validate_json(self._blobs.read(site_id, content))

    def record(
        self, connection: Connection, site_id: int, url: str, version: Version, depth: int = 0
    ) -> str:
        """Make a version the current one of its URL. Return `new`, `changed` or `unchanged`."""
        row, now = _find(connection, url), self._clock()
        same = row is not None and (row.content, row.site_id) == (version.content, site_id)
        if row and same and bool(row.screenshot) >= bool(version.screenshot):
            if version.recipe and version.original == row.original:
                this = update(versions).filter_by(
                    document_id=row.id, content=row.content, original=row.original
                )
                connection.execute(this.values(recipe=version.recipe))
            return "unchanged"
        values: dict[str, object] = {name: getattr(version, name) for name in _CURRENT}
        values |= {"site_id": site_id, "depth": depth, "seen_at": now}
        if row:
            change(connection, documents, key := row.id, unindexed=row.unindexed + 1, **values)
        else:
            key = add(connection, documents, url_hash=url_hash(url), url=url, unindexed=1, **values)
        if not same:
            add(connection, versions, document_id=key, seen_at=now, **version._asdict())
        return "unchanged" if same else "changed" if row and row.content else "new"

    def remove(self, connection: Connection, url: str) -> bool:
        """Take a URL's document out of search. Return False if it has none."""
        if not (row := current(connection, url)):
            return False
        now = self._clock()
        removal = dict.fromkeys(_CURRENT) | {"size": 0, "seen_at": now}
        change(connection, documents, row.id, unindexed=row.unindexed + 1, **removal)
        add(connection, versions, document_id=row.id, seen_at=now)
        return True

    async def push(self, pushed: list[PushedDocument]) -> PushResult:
        """Store documents that a program supplies, under a site for each origin."""
        by_url = {_checked(document.url): document for document in pushed}
        site_ids = {
            name: await self._database.write(_import_site, name, self._clock())
            for name in dict.fromkeys(map(origin, by_url))
        }
        writes = (asyncio.to_thread(self.write, site_ids[origin(u)], d) for u, d in by_url.items())
        written = zip(by_url, await asyncio.gather(*writes), strict=True)

        def record_all(connection: Connection) -> Counter[str]:
            return Counter(self.record(connection, site_ids[origin(u)], u, v) for u, v in written)

        return PushResult(**await self._database.write(record_all))

    async def delete(self, url: str) -> None:
        """Remove a document at a program's request."""
        if not await self._database.write(self.remove, _checked(url)):
            raise _unknown(url)

    async def read(self, url: str) -> StoredDocument:
        """Return a URL's current document."""
        row = await self.row(url)
        document = await asyncio.to_thread(self.load, row.site_id, row.content)
        return StoredDocument(**dict(_entry(row)), document=document)

    async def row(self, url: str) -> Record:
        """Return a URL's row of `documents`."""
        if not (row := await self._database.read(current, _checked(url))):
            raise _unknown(url)
        return row

    async def page(self, site_id: int | None, after: int, limit: int) -> DocumentList:
        """List current documents."""
        query = select(documents).where(documents.c.id > after, documents.c.content.is_not(None))
        if site_id is not None:
            query = query.where(documents.c.site_id == site_id)
        rows = await self._database.rows(query.order_by(documents.c.id).limit(limit + 1))
        following = rows[limit - 1].id if len(rows) > limit else None
        return DocumentList(documents=[_entry(row) for row in rows[:limit]], next=following)


def fingerprint(text: str) -> int:
    """Return 63 bits that are the same for the same text."""
    return xxh3_64_intdigest(text.encode()) >> 1


def _find(connection: Connection, url: str) -> Record | None:
    return connection.execute(_BY_URL, {"key": url_hash(url)}).first()


def current(connection: Connection, url: str) -> Record | None:
    """Return a URL's row of `documents`, unless it has none or that was removed."""
    row = _find(connection, url)
    return row if row and row.content else None


def converted_before(
    connection: Connection, site_id: int, original: str, recipe: str
) -> Version | None:
    """Return what the same bytes gave when they were last converted in this way, at any URL."""
    query = (
        select(versions).filter_by(original=original, recipe=recipe).order_by(versions.c.id.desc())
    )
    query = query.where(versions.c.document_id == documents.c.id, documents.c.site_id == site_id)
    row = connection.execute(query.limit(1)).first()
    return Version(*(row._mapping[name] for name in Version._fields)) if row else None


def _import_site(connection: Connection, name: str, now: float) -> int:
    """Return the site that holds the documents pushed for an origin, making it if need be."""
    places = dict.fromkeys(("source", "start", "scope"), f"{name}/")
    found = connection.scalar(select(sites.c.id).filter_by(kind="import", source=places["source"]))
    return found or add(
        connection, sites, kind="import", label=default_label(name), added_at=now, **places
    )


def _entry(row: Record) -> DocumentEntry:
    seen = datetime.fromtimestamp(row.seen_at, UTC)
    return DocumentEntry(url=row.url, site=row.site_id, content=row.content, seen=seen)


def _checked(text: str) -> str:
    # Records of one page often differ only in their fragment, so it is kept.
    if is_folder_url(text):
        return text
    if not (url := resolve(text)):
        raise InputError(f"{text[:200]!r} is not an http or https URL. Correct it and send again.")
    fragment = text.partition("#")[2]
    return f"{url}#{fragment}" if fragment else url


def _unknown(url: str) -> NotFoundError:
    return NotFoundError(f"No document has the URL {url[:200]!r}. List them to see their URLs.")
