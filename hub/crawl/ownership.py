"""Which of a host's sites a page belongs to: the one with the narrowest directory that holds it.

These functions work inside the caller's transaction.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from hushfind.hub.storage import memo
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import SiteRow, sites
from hushfind.urls import origin

_NEAR = select(sites).filter_by(kind="crawl").where(sites.c.scope.like(bindparam("start")))


@memo.once_per_batch
def sites_on(connection: Connection, name: str) -> list[SiteRow]:
    """Return the crawled sites of an origin, the narrowest first."""
    crawled = fetch_all(connection, _NEAR, SiteRow, start=f"{name}/%")
    return sorted((s for s in crawled if origin(s.scope) == name), key=lambda s: -len(s.scope))


def owner(neighbours: Sequence[SiteRow], finder: SiteRow, url: str) -> SiteRow:
    """Return the site that decides about a URL which `finder` came upon.

    A site keeps what it finds in a directory around its own, such as the files that it links to.
    """
    holders = (s for s in neighbours if url.startswith(s.scope))
    return next((s for s in holders if not finder.scope.startswith(s.scope)), finder)
