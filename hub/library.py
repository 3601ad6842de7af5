"""The documents: which content each URL has now, and its versions.

Content goes to disk before the row that names it, so a row never points at nothing. Every change
raises a document's `unindexed` count, which is how the indexer learns of it.
"""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

from sqlalchemy import Row, bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.blobs import Blobs
from hushfind.hub.database import Database
from hushfind.hub.sites import import_site
from hushfind.sql.tables import documents, versions
from hushfind.urls import origin, resolve, url_hash
from hushfind.wire.documents import (
    Document,
    DocumentEntry,
    DocumentList,
    PushedDocument,
    PushResult,
    StoredDocument,
)


class Version(NamedTuple):
    """Content that is on disk."""

    content: str
    size: int
    original: str | None
    headers: str | None


class Library:
    """Stores, lists, reads and removes documents."""

    def __init__(self, database: Database, blobs: Blobs, clock: Callable[[], float]) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock

    def write(
        self,
        site_id: int,
        document: Document,
        original: BinaryIO | None = None,
        headers: dict[str, str] | None = None,
    ) -> Version:
        """Put a document and its compressed original on disk. This blocks."""
        content = document.model_dump_json(exclude={"url"}, exclude_defaults=True).encode()
        return Version(
            self._blobs.write(site_id, content),
            len(content),
            self._blobs.write_packed(site_id, original) if original else None,
            json.dumps(headers) if headers else None,
        )

    async def record(
        self, connection: AsyncConnection, site_id: int, news: dict[str, Version], depth: int = 0
    ) -> PushResult:
        """Make each version the current one of its URL, unless that has the same content."""
        now, by_hash = self._clock(), {url_hash(url): url for url in news}
        lookup = select(documents).where(documents.c.url_hash.in_(by_hash))
        known = {row.url: row for row in await connection.execute(lookup)}
        shared = {"site_id": site_id, "depth": depth, "seen_at": now}
        fresh, changed = [], []
        for key, url in by_hash.items():
            values = shared | {"content": news[url].content, "size": news[url].size}
            if url not in known:
                fresh.append(values | {"url_hash": key, "url": url, "unindexed": 1})
            elif (known[url].content, known[url].site_id) != (news[url].content, site_id):
                changed.append(values | {"key": key})
        if fresh:
            await connection.execute(insert(documents), fresh)
        if changed:
            change = update(documents).where(documents.c.url_hash == bindparam("key"))
            await connection.execute(change.values(unindexed=documents.c.unindexed + 1), changed)
        if keys := [row["url_hash"] for row in fresh] + [row["key"] for row in changed]:
            stored = await connection.execute(
                select(documents).where(documents.c.url_hash.in_(keys))
            )
            await connection.execute(insert(versions), [_history(r, news[r.url]) for r in stored])
        return PushResult(new=len(fresh), changed=len(changed), unchanged=len(news) - len(keys))

    async def remove(self, connection: AsyncConnection, url: str) -> bool:
        """Take a URL's document out of search. Return False if it has none."""
        if not (row := await _current(connection, url)):
            return False
        now = self._clock()
        removal = {"content": None, "size": 0, "seen_at": now, "unindexed": row.unindexed + 1}
        await connection.execute(update(documents).filter_by(id=row.id).values(removal))
        await connection.execute(insert(versions).values(document_id=row.id, seen_at=now))
        return True

    async def push(self, pushed: list[PushedDocument]) -> PushResult:
        """Store documents that a program supplies, under a site for each origin."""
        by_origin = defaultdict[str, dict[str, Document]](dict)
        for document in pushed:
            url = _checked(document.url)
            by_origin[origin(url)][url] = document
        async with self._database.write() as connection:
            site_ids = [await import_site(connection, name, self._clock()) for name in by_origin]
        written = []
        for site_id, group in zip(site_ids, by_origin.values(), strict=True):
            writes = (asyncio.to_thread(self.write, site_id, each) for each in group.values())
            written.append((site_id, dict(zip(group, await asyncio.gather(*writes), strict=True))))
        async with self._database.write() as connection:
            results = [await self.record(connection, *group) for group in written]
        return sum(results, PushResult())

    async def delete(self, url: str) -> None:
        """Remove a document at a program's request."""
        async with self._database.write() as connection:
            if not await self.remove(connection, _checked(url)):
                raise _unknown(url)

    async def read(self, url: str) -> StoredDocument:
        """Return a URL's current document."""
        async with self._database.read() as connection:
            if not (row := await _current(connection, _checked(url))):
                raise _unknown(url)
        content = await asyncio.to_thread(self._blobs.read, row.site_id, row.content)
        return StoredDocument(**dict(_entry(row)), document=Document.model_validate_json(content))

    async def page(self, site_id: int | None, after: int, limit: int) -> DocumentList:
        """List current documents."""
        query = select(documents).where(documents.c.id > after, documents.c.content.is_not(None))
        if site_id is not None:
            query = query.where(documents.c.site_id == site_id)
        async with self._database.read() as connection:
            rows = (await connection.execute(query.order_by(documents.c.id).limit(limit + 1))).all()
        following = rows[limit - 1].id if len(rows) > limit else None
        return DocumentList(documents=[_entry(row) for row in rows[:limit]], next=following)


async def _current(connection: AsyncConnection, url: str) -> Row[Any] | None:
    query = select(documents).filter_by(url_hash=url_hash(url))
    return (await connection.execute(query.where(documents.c.content.is_not(None)))).first()


def _history(row: Row[Any], version: Version) -> dict[str, object]:
    return {
        "document_id": row.id,
        "content": version.content,
        "original": version.original,
        "headers": version.headers,
        "seen_at": row.seen_at,
    }


def _entry(row: Row[Any]) -> DocumentEntry:
    seen = datetime.fromtimestamp(row.seen_at, UTC)
    return DocumentEntry(url=row.url, site=row.site_id, content=row.content, seen=seen)


def _checked(text: str) -> str:
    # Records of one page often differ only in their fragment, so it is kept.
    if not (url := resolve(text)):
        raise InputError(f"{text[:200]!r} is not an http or https URL. Correct it and send again.")
    fragment = text.partition("#")[2]
    return f"{url}#{fragment}" if fragment else url


def _unknown(url: str) -> NotFoundError:
    return NotFoundError(f"No document has the URL {url[:200]!r}. List them to see their URLs.")
