"""`AsyncClient`: the methods of `Client`, run in threads so that the event loop never waits.

Blind calls take turns in one thread. Side by side, the work for one query could delay the rounds
of another. A call that is cancelled is either never begun or makes all its rounds.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from hushfind.client.blocking import POLL_SECONDS, Client
from hushfind.client.searching import Mode
from hushfind.transport import OnRequest, site_address
from hushfind.wire.results import SearchResult

if TYPE_CHECKING:
    from hushfind.blind.listing import Listing

Given = ParamSpec("Given")
Value = TypeVar("Value")

MAX_THREADS = 16  # For the calls that are not blind.


def _awaited(
    method: Callable[Concatenate[Client, Given], Value], blind: bool = False
) -> Callable[Concatenate["AsyncClient", Given], Coroutine[Any, Any, Value]]:
    @wraps(method, assigned=("__name__", "__doc__"))
    async def call(self: "AsyncClient", /, *args: Given.args, **kwargs: Given.kwargs) -> Value:
        return await self._run(lambda client: method(client, *args, **kwargs), blind)

    return call


def _iterated(
    method: Callable[Concatenate[Client, Given], Iterator[Value]], blind: bool = False
) -> Callable[Concatenate["AsyncClient", Given], AsyncGenerator[Value, None]]:
    @wraps(method, assigned=("__name__", "__doc__"))
    def call(
        self: "AsyncClient", /, *args: Given.args, **kwargs: Given.kwargs
    ) -> AsyncGenerator[Value, None]:
        return self._each(lambda client: method(client, *args, **kwargs), blind)

    return call


class AsyncClient:
    """`Client` for asyncio, with the same arguments. Any number of tasks may share one."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        cache: Path | str | None = None,
        refresh_seconds: float = 2,
        on_request: OnRequest | None = None,
    ) -> None:
        self.url, self._token = site_address(url), token
        # Made in a thread, since that loads certificates.
        self._make = partial(Client, url, token, cache, refresh_seconds, on_request)
        self._client: Client | None = None
        self._making = Lock()
        self._threads = ThreadPoolExecutor(MAX_THREADS, "hushfind")
        self._blind_thread = ThreadPoolExecutor(1, "hushfind-blind")
        self._last_turn = (0.0, 0.0)  # When it began and ended.

    def visitor(self, **options: Any) -> "AsyncClient":
        """Return another client of the same site, with these options of the constructor."""
        return AsyncClient(self.url, self._token, **options)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Cancel the calls that wait, let a blind one end its rounds, and close the connections."""

        def close() -> None:
            self._blind_thread.shutdown()
            with self._making:
                if self._client:
                    self._client.close()

        for threads in (self._threads, self._blind_thread):
            threads.shutdown(wait=False, cancel_futures=True)
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, close))

    async def search(
        self,
        query: str,
        mode: Mode = "blind",
        limit: int = 10,
        offset: int = 0,
        rounds: int | None = None,
        more: int = 0,
    ) -> SearchResult:
        """Return a page of results, as `Client.search` does."""
        given = query, mode, limit, offset, rounds, more
        return await self._run(lambda client: client.search(*given), mode == "blind")

    async def listing(self, query: str, offset: int = 0) -> "AsyncListing":
        """Begin a blind read of a whole list of results, as `Client.listing` does."""
        return AsyncListing(self, await self._run(lambda own: own.listing(query, offset), True))

    async def wait(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Return once the crawl rests and all that is stored can be found."""
        while await self._run(Client._is_crawling):  # In a thread this could not be cancelled.
            if meanwhile:
                meanwhile()
            await asyncio.sleep(POLL_SECONDS)
        await self.flush()

    results = _iterated(Client.results, blind=True)
    read = _awaited(Client.read, blind=True)
    load = _awaited(Client.load, blind=True)
    complete = _awaited(Client.complete)
    collection = _awaited(Client.collection)

    changes = _iterated(Client.changes)
    history = _awaited(Client.history)
    version = _awaited(Client.version)
    original = _awaited(Client.original)
    diff = _awaited(Client.diff)

    push = _awaited(Client.push)
    documents = _iterated(Client.documents)
    document = _awaited(Client.document)
    delete = _awaited(Client.delete)

    add_site = _awaited(Client.add_site)
    preview_add = _awaited(Client.preview_add)
    sites = _awaited(Client.sites)
    site = _awaited(Client.site)
    change_site = _awaited(Client.change_site)
    preview_change = _awaited(Client.preview_change)
    recrawl_site = _awaited(Client.recrawl_site)
    remove_site = _awaited(Client.remove_site)

    status = _awaited(Client.status)
    overview = _awaited(Client.overview)
    holdings = _awaited(Client.holdings)
    report = _awaited(Client.report)
    urls = _iterated(Client.urls)
    coverage_csv = _iterated(Client.coverage_csv)
    why = _awaited(Client.why)
    flush = _awaited(Client.flush)
    reindex = _awaited(Client.reindex)

    add_worker = _awaited(Client.add_worker)
    workers = _awaited(Client.workers)
    revoke_worker = _awaited(Client.revoke_worker)

    check = _awaited(Client.check)
    backup = _awaited(Client.backup)
    purge = _awaited(Client.purge)
    unpurge = _awaited(Client.unpurge)

    async def _run(self, work: Callable[[Client], Value], blind: bool = False) -> Value:
        if blind:
            future = self._blind_thread.submit(self._in_turn, work, time.monotonic())
        else:
            future = self._threads.submit(lambda: work(self._made()))
        return await asyncio.wrap_future(future)

    async def _each(
        self, begin: Callable[[Client], Iterator[Value]], blind: bool
    ) -> AsyncGenerator[Value, None]:
        values = await self._run(begin, blind)
        while taken := await self._run(lambda _: list(islice(values, 1)), blind):
            yield taken[0]

    def _made(self) -> Client:
        with self._making:
            self._client = self._client or self._make()
            return self._client

    def _in_turn(self, work: Callable[[Client], Value], called_at: float) -> Value:
        """Begin on a tick after waiting, or the server could time the last call's own work."""
        from hushfind.blind import rounds

        client, (began, ended) = self._made(), self._last_turn
        if called_at < ended and began < (answered := client._public.ended_at):
            time.sleep(-(time.monotonic() - answered) % rounds.TICK_SECONDS)
        began = time.monotonic()
        try:
            return work(client)
        finally:
            self._last_turn = began, time.monotonic()


class AsyncListing:
    """What `Client.listing` returns, for asyncio."""

    def __init__(self, client: AsyncClient, listing: "Listing") -> None:
        self._client, self._listing = client, listing

    def read(self, size: int) -> AsyncGenerator[tuple[int, int], None]:
        """Make the rounds for so many more results. Yield how many are made, and of how many."""
        return self._client._each(lambda _: self._listing.read(size), True)

    async def take(self) -> SearchResult:
        """Return the rows that the step has made ready."""
        return await self._client._run(lambda _: self._listing.take(), True)
