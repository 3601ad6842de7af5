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

Fetched = list[tuple[Record, str]]  # Documents that were fetched with a link text, and that text.


async def titled(hub: Hub, fetched: Fetched) -> list[str]:
    """Return the addresses of the documents that have their text as their title."""
    found = []
    for row, text in fetched:
        with suppress(DamagedError):
            document = await asyncio.to_thread(hub.library.load, row.site_id, row.content)
            if document.title == text.strip():
                found.append(row.url)
    return sorted(found)


def erase(connection: Connection, page_id: int) -> Fetched:
    """Erase a page's texts from the frontier."""
    page = get(connection, links, page_id)
    pending, fetched = unpack(page.targets) if page else [], []
    while pending:
        if not ((target := get(connection, urls, pending.pop())) and target.link_text):
            continue
        change(connection, urls, target.id, link_text=None)
        if document := current(connection, duplicate_key(target.url)):
            fetched.append((document, target.link_text))
        other = get(connection, urls, target.alias_of) if target.alias_of else None
        if other and other.link_text == target.link_text:  # A redirect or canonical passed it on.
            pending.append(other.id)
    return fetched
