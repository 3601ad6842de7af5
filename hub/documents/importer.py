"""Documents that a program supplies, in batches. Each origin's are a site of their own."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Connection, insert, select, update

from hushfind.hub.documents.lookup import stored_url
from hushfind.hub.documents.store import Content, DocumentStore
from hushfind.hub.documents.versions import Version, as_current, is_dated_later
from hushfind.hub.storage.database import Database, add, change, fetch_all, one
from hushfind.sql.tables import PurgedRow, SiteRow, documents, purged, sites, versions
from hushfind.structure.plain import with_structure
from hushfind.urls import origin, url_hash
from hushfind.wire.documents import PushedDocument, PushResult

IMPORT_PAUSE_SECONDS = 600  # A first import has ended if it is not flushed, but rests this long.

Placed = tuple[int, str, Version]  # With its site and URL.


class Importer:
    """A site's first import may take many pushes, and none of it is news."""

    def __init__(
        self, database: Database, doc_store: DocumentStore, clock: Callable[[], float]
    ) -> None:
        self._database, self._doc_store, self._clock = database, doc_store, clock

    async def store(self, pushed: list[PushedDocument]) -> PushResult:
        """Store documents that a program supplies, under a site for each origin."""
        by_url = {stored_url(document.url): document for document in pushed}
        hashes = {url_hash(url): url for url in by_url}
        kept_out = await self._database.rows(
            select(purged).where(purged.c.id.in_(hashes)), PurgedRow
        )
        for row in kept_out:
            del by_url[hashes[row.id]]
        origins, now = dict.fromkeys(map(origin, by_url)), self._clock()
        site_ids = await self._database.write(
            lambda connection: {name: import_site(connection, name, now) for name in origins}
        )
        owners = [site_ids[origin(url)] for url in by_url]
        contents = map(Content, owners, map(with_structure, by_url.values()))
        written = await asyncio.to_thread(self._doc_store.write_all, contents)
        placed = {url_hash(each[1]): each for each in zip(owners, by_url, written, strict=True)}
        outcomes = await self._database.write(self._record_pushed, placed)
        return PushResult(**outcomes) + PushResult(purged=len(kept_out))

    async def end_imports(self) -> bool:
        """End any first imports, so that what is pushed from now on is news. Say if it did."""
        ended = update(sites).where(sites.c.baseline_until > 0).values(baseline_until=0)
        deferred = update(versions).filter_by(stage="deferred").values(stage="fresh")

        def end(connection: Connection) -> bool:
            connection.execute(deferred)
            return connection.execute(ended).rowcount > 0

        return await self._database.write(end)

    def _record_pushed(self, connection: Connection, placed: dict[int, Placed]) -> Counter[str]:
        """A large import is nearly all new URLs, and those take a few statements together."""
        now, site_ids = self._clock(), sorted({site_id for site_id, _, _ in placed.values()})
        first = {key: extend_first_import(connection, key, now) for key in site_ids}
        known = {
            key
            for column in (documents.c.url_hash, purged.c.id)
            for key in connection.scalars(select(column).where(column.in_(placed)))
        }
        outcomes = Counter(
            self._doc_store.record(connection, *each, baseline=first[each[0]])
            for key, each in placed.items()
            if key in known
        )
        if new := {key: each for key, each in placed.items() if key not in known}:
            _record_new(connection, new, first, now)
        return outcomes + Counter(new=len(new))


def default_label(scope: str) -> str:
    """Return a site's scope as people say it: `example.org/rules`."""
    bare = scope.partition("://")[2].removeprefix("www.")
    return unquote(bare).replace('"', "").rstrip("/")[:200]


def _record_new(
    connection: Connection, placed: dict[int, Placed], baseline: dict[int, bool], now: float
) -> None:
    """Do what `DocumentStore.record` would for each of these URLs, which have no row yet."""
    fresh = {"seen_at": now, "version_count": 1, "unindexed": 1}
    rows = [
        as_current(version, site_id) | fresh | {"url_hash": key, "url": url}
        for key, (site_id, url, version) in placed.items()
    ]
    connection.execute(insert(documents), rows)
    owners = {site.id: site for site in fetch_all(connection, select(sites), SiteRow)}
    added = select(documents.c.id, documents.c.url_hash).where(documents.c.url_hash.in_(placed))
    firsts = []
    for document_id, key in connection.execute(added.order_by(documents.c.id)).all():
        site_id, _, version = placed[key]
        news = not baseline[site_id] or is_dated_later(version, owners[site_id])
        news &= not version.shown_on
        history = {"document_id": document_id, "site_id": site_id, "number": 1, "news": news}
        times = {"seen_at": now, "last_seen_at": now, "stage": "fresh" if news else "examined"}
        firsts.append(version._asdict() | history | times)
    connection.execute(insert(versions), firsts)


def extend_first_import(connection: Connection, site_id: int, now: float) -> bool:
    """Say whether a push is part of a site's first import, and if so let that last."""
    first = one(connection, sites, site_id).baseline_until > now
    until = now + IMPORT_PAUSE_SECONDS if first else 0
    change(connection, sites, site_id, checked_at=now, baseline_until=until)
    return first


def import_site(connection: Connection, name: str, now: float) -> int:
    """Return the site that holds the documents pushed for an origin, making it if need be."""
    places: dict[str, Any] = dict.fromkeys(("source", "start", "scope"), f"{name}/")
    found = connection.scalar(select(sites.c.id).filter_by(kind="import", source=places["source"]))
    places.update(kind="import", label=default_label(name), added_at=now)
    return found or add(connection, sites, baseline_until=now + IMPORT_PAUSE_SECONDS, **places)
