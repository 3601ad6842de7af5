"""Answers hashed searches from an index reader. It writes nothing, so followers use it too."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hushfind.errors import DamagedError, NotFoundError
from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.search import compiled_reader
from hushfind.hub.search.compiled_highlighter import CompiledHighlighter
from hushfind.index.card_sections import outline, outline_passages
from hushfind.index.catalogue import TIE_BITS
from hushfind.results.execution import Search
from hushfind.results.reading import DocumentReader
from hushfind.urls import url_hash
from hushfind.wire.reading import Excerpt, ReadRequest
from hushfind.wire.results import Outline, SearchResult
from hushfind.wire.search import SearchRequest

SEARCH_THREADS = 4 if (os.cpu_count() or 1) > 2 else 2  # More would only fight for Python's lock.


class Searcher:
    """`reader` returns the current reader. `recover`, if given, replaces a damaged generation."""

    def __init__(
        self,
        reader: Callable[[], IndexReader],
        recover: Callable[[Generation], Awaitable[None]] | None = None,
    ) -> None:
        self.reader, self._recover = reader, recover
        self._threads = ThreadPoolExecutor(SEARCH_THREADS, "search")
        self._highlighter = CompiledHighlighter()

    async def search(self, request: SearchRequest) -> SearchResult:
        """Answer a query from the current reader, in a thread."""
        reader, run = self.reader(), asyncio.get_running_loop().run_in_executor
        try:
            return await run(self._threads, self.search_in, reader, request)
        except DamagedError:
            if not self._recover:
                raise
            await self._recover(reader.generation)
            return await run(self._threads, self.search_in, self.reader(), request)

    def search_in(self, reader: IndexReader, request: SearchRequest) -> SearchResult:
        """Answer a query from one reader. This blocks."""
        search = Search(reader.term_reader, request, self._highlighter.find)
        result = search.run(reader.card, request.offset, request.limit)
        result.incomplete = reader.incomplete
        return result

    async def outline(self, url: str) -> Outline:
        """Return the outline of a document that can be found."""
        run = asyncio.get_running_loop().run_in_executor
        return await run(self._threads, _outline, self.reader(), url)

    async def excerpt(self, request: ReadRequest) -> Excerpt:
        """Return some passages of a document that can be found."""
        run = asyncio.get_running_loop().run_in_executor
        return await run(self._threads, self._excerpt, self.reader(), request)

    def _excerpt(self, reader: IndexReader, request: ReadRequest) -> Excerpt:
        document, find = _document_at(reader, request.url), self._highlighter.find
        return DocumentReader(reader.term_reader, reader.card, document, request, find).excerpt()

    async def warm_up(self) -> None:
        """Load the compiled code that the first search would otherwise wait for."""
        await asyncio.to_thread(self._highlighter.find, "a", frozenset())
        await asyncio.to_thread(compiled_reader.warm_up)

    def close(self) -> None:
        """End the threads."""
        self._threads.shutdown()


def _outline(reader: IndexReader, url: str) -> Outline:
    own = reader.catalogue.bounds(_document_at(reader, url))
    count = own.stop - own.start
    return outline([reader.card(own.start + at) for at in outline_passages(count)], count)


def _document_at(reader: IndexReader, url: str) -> int:
    catalogue = reader.catalogue
    is_alike = catalogue["tie"] == url_hash(url) >> 63 - TIE_BITS
    for document in np.flatnonzero(is_alike & catalogue.live).tolist():
        if reader.card(catalogue.bounds(document).start).url == url:
            return int(document)
    raise NotFoundError("No document can be found at that URL. Give a hit's `url` as it is.")
