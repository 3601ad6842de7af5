"""The tools. An assistant is shown their docstrings and the descriptions of their arguments."""

import asyncio
from collections.abc import Callable
from datetime import date
from itertools import count
from typing import Annotated

from pydantic import Field

from hushfind.app.assistant.changes import Page, recent_changes, watch_matches
from hushfind.app.assistant.results import reading_text, results_text
from hushfind.client.asynchronous import AsyncClient
from hushfind.errors import InputError
from hushfind.transport import Transport
from hushfind.watching.file import WatchFile
from hushfind.wire.results import Hit
from hushfind.wire.search import MAX_MORE, MAX_OFFSET

MAX_HITS_KEPT = 2000
PASSAGES_READ = 4  # Some 14,000 characters.

Hub = tuple[str, str | None]  # Its address, and the token to offer if it asks for one.
Limit = Annotated[int, Field(ge=1, le=20)]
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET, description="How many to skip.")]
Since = Annotated[date | None, Field(description="Only what was seen from this day on, in UTC.")]


class Tools:
    """It finds its hub at each call, so that one may start later or move to another port."""

    def __init__(self, find_hub: Callable[[], Hub], watches: WatchFile) -> None:
        self._find_hub, self._watches = find_hub, watches
        self._clients: dict[Hub, AsyncClient] = {}
        self._hits: dict[int, Hit] = {}
        self._numbers = count(1)

    async def search(
        self,
        query: str,
        limit: Limit = 10,
        offset: Offset = 0,
        more: Annotated[int, Field(ge=0, le=MAX_MORE, description="As an answer advises.")] = 0,
    ) -> str:
        """Search the user's own collection of sites and files, by keywords.

        Each result has a number for `read`, a citation and a snippet. Use the words that a
        document would. Syntax: "a phrase", +required, -excluded, prefix*, a OR b, a /5 b (near),
        title:word, site:example.org/path, type:pdf, lang:fr, after:2024-01-31, sort:date.
        `define X` gives definitions. A title with a number, as in `Competition Act s. 45`, gives
        that provision. To search within one document, add site: with its address.
        """
        if not query.strip():
            raise InputError("The query is empty. Give some words, or a filter such as site:.")
        result = await self._client().search(query, "blind", limit, offset, more=more)
        hits = {next(self._numbers): hit for hit in result.hits}
        self._hits = dict([*self._hits.items(), *hits.items()][-MAX_HITS_KEPT:])
        return results_text(result, list(hits), offset, more)

    async def read(
        self,
        result: Annotated[int | None, Field(description="A search result's number.")] = None,
        url: Annotated[str | None, Field(description="Or a document's address.")] = None,
        section: Annotated[str | None, Field(description="Such as 45(1) or Schedule 2.")] = None,
        passage: Annotated[int | None, Field(ge=0, description="About a page, from 0.")] = None,
    ) -> str:
        """Read the whole section that a search result is from, with its citation.

        Add `section` or `passage` to read elsewhere in the same document. A `url` alone gives the
        document's start. Only the collection's stored text is read: no address is fetched.
        """
        if (result is None) == (url is None):
            raise InputError("Give either `result`, a number from a search, or `url`.")
        source = url if result is None else self._hits.get(result)
        if source is None:
            raise InputError("No recent search gave a result of that number. Search again.")
        return reading_text(await self._client().read(source, section, passage, PASSAGES_READ))

    async def list_changes(
        self,
        query: Annotated[str, Field(description="Leave it out for all changes.")] = "",
        since: Since = None,
        limit: Limit = 10,
        offset: Offset = 0,
        megabytes: Annotated[
            int, Field(ge=1, le=500, description="How much of the log's end to download.")
        ] = 1,
    ) -> str:
        """List the documents that were added, changed or removed of late, the newest first.

        Each has its address, its dates and what changed in which section. A query is written as
        for `search`, but all its words must be in the title or in what changed. It may be only a
        filter: site:ADDRESS for a site or a page, section:9.6, or site:ADDRESS with:minor.
        """
        page = Page(since, limit, offset)
        return await asyncio.to_thread(recent_changes, self._connect, query, megabytes, page)

    async def check_watches(
        self, since: Since = None, limit: Limit = 10, offset: Offset = 0
    ) -> str:
        """List the user's watches, which are standing queries, and the changes that they match.

        New matches come first, and then those that a digest has reported. It marks nothing as read.
        """
        page = Page(since, limit, offset)
        return await asyncio.to_thread(watch_matches, self._connect, self._watches, page)

    async def close(self) -> None:
        """Close the connections."""
        for client in self._clients.values():
            await client.close()

    def _connect(self) -> Transport:
        return Transport(*self._find_hub(), shy=True)

    def _client(self) -> AsyncClient:
        hub = self._find_hub()
        if hub not in self._clients:
            self._clients[hub] = AsyncClient(*hub)
        return self._clients[hub]
