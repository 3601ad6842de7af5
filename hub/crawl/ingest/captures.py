"""Stores a web archive's captures: files first, then one transaction for the batch.

A capture joins the site that has its document, or else the imported site of its origin. It puts
nothing in the frontier, so none of its links or images is ever fetched.
"""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import BinaryIO

from sqlalchemy import Connection

from hushfind.hub.crawl.ingest import inner_files
from hushfind.hub.crawl.ingest.backdating import Moment
from hushfind.hub.crawl.url_keys import duplicate_key, strip_links
from hushfind.hub.documents.containers import inner_documents
from hushfind.hub.documents.importer import extend_first_import, import_site
from hushfind.hub.documents.lookup import current, find, stored_url
from hushfind.hub.documents.store import Content, DocumentStore
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage.database import Database, get, one
from hushfind.sql.tables import purged, sites
from hushfind.urls import origin, url_hash
from hushfind.wire.captures import Capture, Outcome

CLOCK_ERROR_SECONDS = 3600  # How far ahead the archiving machine's clock may be.


@dataclass
class CaptureImporter:
    """Storing the same captures again changes nothing."""

    _database: Database
    _doc_store: DocumentStore
    _clock: Callable[[], float]

    async def store(self, captures: list[Capture], part: BinaryIO) -> list[Outcome]:
        """Store captures, whose files are in `part`. Return what became of each."""
        for capture in captures:
            capture.url = duplicate_key(stored_url(capture.url.partition("#")[0]))
        owners = await self._database.write(self._owners, captures)
        written = await asyncio.to_thread(self._write, captures, owners, part)
        return await self._database.write(self._record, captures, owners, written)

    def _owners(self, connection: Connection, captures: list[Capture]) -> list[int | Outcome]:
        """Return the id of each capture's site, or why it is left out."""
        now, owners = self._clock(), list[int | Outcome]()
        imported: dict[str, int] = {}
        for capture in captures:
            name = origin(capture.url)
            if capture.captured.timestamp() > now + CLOCK_ERROR_SECONDS:
                owners.append("future")
            elif get(connection, purged, url_hash(capture.url)):
                owners.append("purged")
            elif row := find(connection, capture.url):
                owners.append(row.site_id)
            else:
                if capture.files and name not in imported:
                    imported[name] = import_site(connection, name, now)
                owners.append(imported.get(name, "not-held"))
        return owners

    def _write(
        self, captures: list[Capture], owners: list[int | Outcome], part: BinaryIO
    ) -> list[list[Version]]:
        written: list[list[Version]] = []
        for owner, run in groupby(zip(owners, captures, strict=True), lambda pair: pair[0]):
            files = [capture.files for _, capture in run]
            stored: list[Version] = []
            for batch in inner_files.batches([each for own in files for each in own], part):
                for document, _ in batch:
                    document.picture = None
                    strip_links(document)
                if isinstance(owner, int):
                    stored += self._doc_store.write_all(Content(owner, *each) for each in batch)
            in_turn = iter(stored)
            written += [[next(in_turn) for _ in own] if stored else [] for own in files]
        return written

    def _record(
        self,
        connection: Connection,
        captures: list[Capture],
        owners: list[int | Outcome],
        written: list[list[Version]],
    ) -> list[Outcome]:
        now, news_after = self._clock(), dict[int, float]()
        for key in sorted({owner for owner in owners if isinstance(owner, int)}):
            site = one(connection, sites, key)
            is_first = site.kind == "import" and extend_first_import(connection, key, now)
            news_after[key] = float("inf") if is_first else site.added_at
        outcomes: list[Outcome] = []
        for capture, owner, versions in zip(captures, owners, written, strict=True):
            if isinstance(owner, int):
                at = capture.captured.timestamp()
                moment = Moment(connection, self._doc_store, owner, at, at < news_after[owner])
                outcomes.append(_place(moment, capture, versions))
            else:
                outcomes.append(owner)
        return outcomes


def _place(moment: Moment, capture: Capture, versions: list[Version]) -> Outcome:
    """Record a capture, and make the files within it those of its time."""
    connection, url = moment.connection, capture.url
    if capture.redirect and duplicate_key(capture.redirect) == url:
        return "not-held"  # It only drops a tracking code or gives a session.
    row = find(connection, url)
    held = inner_documents(connection, row) if row else []
    if not versions:
        if row and not row.withdrawn:  # First, or they would go with it as news.
            for inner in held:
                moment.place(inner.url, None)
        return moment.place(url, None, noindex=capture.noindex)
    headers = json.dumps(capture.headers) if capture.headers else None
    outcome = moment.place(url, versions[0]._replace(headers=headers))
    if outcome not in ("new", "changed", "unchanged"):
        return outcome
    paths = (inner_files.address(url, each.path) for each in capture.files[1:])
    listed = dict(zip(paths, versions[1:], strict=True))
    for inner in held:
        if inner.url not in listed:
            moment.place(inner.url, None)
    later = moment.neighbours(row)[1] if row and listed else None
    for address, version in listed.items():
        if later and not find(connection, address):
            _place_past_file(moment, address, version, url, later.seen_at)
        else:
            moment.place(address, version, url_hash(url))
    return outcome


def _place_past_file(
    moment: Moment, url: str, version: Version, container: str, gone_at: float
) -> None:
    """Record a file that its container's next version no longer held."""
    replace(moment, is_backdated=True).place(url, version, url_hash(container))
    if current(moment.connection, url):
        replace(moment, at=gone_at, is_backdated=True).append(url, None)
