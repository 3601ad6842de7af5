"""The link texts that a page lent to files as titles, which a purge of the page must account for.

The frontier does not say which page a text came from, so those of all that it links to are meant.
"""

import asyncio
from contextlib import suppress

from sqlalchemy import Connection

from hushfind.errors import DamagedError
from hushfind.hub.crawl.keys import duplicate_key
from hushfind.hub.crawl.outlinks import unpack
from hushfind.hub.database import Record, change, get
from hushfind.hub.hub import Hub
from hushfind.hub.library import current
from hushfind.sql.tables import links, urls
from hushfind.urls import url_hash


async def forget(hub: Hub, url: str) -> list[str]:
    """Erase the texts from the frontier. Return the documents that have one as their title."""
    titled = []
    for row, text in await hub.database.write(_erase, url_hash(url)):
        with suppress(DamagedError):
            document = await asyncio.to_thread(hub.library.load, row.site_id, row.content)
            if document.title == text.strip():
                titled.append(row.url)
    return sorted(titled)


def _erase(connection: Connection, page_id: int) -> list[tuple[Record, str]]:
    """Return the documents that were fetched with one of the texts, each with its text."""
    page = get(connection, links, page_id)
    pending, fetched = unpack(page.targets) if page else [], []
    while pending:
        if not ((target := get(connection, urls, pending.pop())) and target.link_text):
            continue
        change(connection, urls, target.id, link_text=None)
        if document := current(connection, duplicate_key(target.url)):
            fetched.append((document, target.link_text))
        if target.reason == "redirect":  # It has passed its text on.
            pending.append(target.alias_of)
    return fetched
