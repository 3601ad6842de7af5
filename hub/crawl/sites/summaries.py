"""What any visitor may know of each site: its size, and what its front page says of itself."""

import asyncio
from contextlib import suppress
from functools import lru_cache

import numpy as np
from sqlalchemy import select

from hushfind.errors import HushfindError
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.storage.database import Database
from hushfind.index.catalogue import Catalogue
from hushfind.sql.tables import LiveDocumentRow, documents, sites
from hushfind.wire.results import SiteSummary

DESCRIPTION_LENGTH = 400


class Summaries:
    """Every open page asks for these, so a front page is read once."""

    def __init__(self, database: Database, doc_store: DocumentStore) -> None:
        self._database, self._doc_store = database, doc_store
        self._words = lru_cache(maxsize=10_000)(self._read)

    async def sites(self, catalogue: Catalogue) -> list[SiteSummary]:
        """Return one for each label. Sites that share a label have the first one's front page."""
        labels = catalogue.values["site"]
        counts = np.bincount(catalogue["site"][catalogue.texts], minlength=len(labels)).tolist()
        found = {
            s: SiteSummary(label=s, documents=n) for s, n in zip(labels, counts, strict=True) if s
        }
        with suppress(HushfindError):  # A follower answers without its database too.
            await self._describe(found)
        return list(found.values())

    async def _describe(self, found: dict[str, SiteSummary]) -> None:
        query = select(sites.c.label, sites.c.start).where(sites.c.kind != "folder")
        starts = dict(await self._database.rows(query.order_by(-sites.c.id)))
        fronts = select(documents.c.url_hash, documents.c.site_id, documents.c.content).where(
            documents.c.url_hash.in_(map(url_id, starts.values())), documents.c.content.is_not(None)
        )
        rows = await self._database.rows(fronts, LiveDocumentRow)
        words = await asyncio.to_thread(
            lambda: {row.url_hash: self._words(row.site_id, row.content) for row in rows}
        )
        for label in found.keys() & starts.keys():
            summary = found[label]
            summary.url = starts[label]
            summary.title, summary.description = words.get(url_id(starts[label]), (None, None))

    def _read(self, site_id: int, content: str) -> tuple[str | None, str | None]:
        front = self._doc_store.load(site_id, content)
        paragraphs = (line for line in front.text[:5000].split("\n") if len(line) > 60)
        description = front.description or next(paragraphs, "")
        if len(description) > DESCRIPTION_LENGTH:
            description = f"{description[:DESCRIPTION_LENGTH].rpartition(' ')[0]} …"
        return front.title or None, description or None
