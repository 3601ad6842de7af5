"""The worker: takes leases from a hub, keeps them alive, and reports each one.

It holds no state. When it stops it gives its unfinished leases back, and if it is killed they
expire. Start reading here; `fetch` has the way of a single URL.
"""

import asyncio
import logging
import os
import signal
from contextlib import AsyncExitStack, suppress

from hushfind.errors import HushfindError, InputError, UnavailableError
from hushfind.fetcher.download import Downloader
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.fetch import Fetcher
from hushfind.fetcher.hub_link import HubLink
from hushfind.fetcher.parcel import pack, warm_up
from hushfind.processes import ProcessPool, when_parent_dies
from hushfind.wire.work import LEASE_SECONDS, MAX_LEASES, Lease, LeaseUpdate, Report

RENEW_SECONDS = LEASE_SECONDS / 4
RELEASE_SECONDS = 2
GATHER_SECONDS = 0.1  # One request for several leases costs the hub much less than one for each.

logger = logging.getLogger(__name__)


class Worker:
    """Works on up to `concurrency` leases at once."""

    _hub: HubLink
    _fetcher: Fetcher

    def __init__(self, hub_url: str, token: str, concurrency: int = 16) -> None:
        if not 1 <= concurrency <= MAX_LEASES:
            raise InputError(f"Concurrency cannot be {concurrency}. Choose 1 to {MAX_LEASES}.")
        self._hub_url = hub_url
        self._token = token
        self._concurrency = concurrency
        self._held: set[str] = set()
        self._downloaded: set[str] = set()
        self._has_room = asyncio.Event()
        self._has_news = asyncio.Event()

    async def run(self) -> None:
        """Work until cancelled. Raises AccessError or InputError if the hub will not have us."""
        async with AsyncExitStack() as cleanup:
            self._hub = HubLink(self._hub_url, self._token)
            cleanup.push_async_callback(self._hub.close)
            converter_count = min(self._concurrency, os.cpu_count() or 1)
            converters = ProcessPool(converter_count, background=True)
            self._fetcher = Fetcher(Downloader(), converters)
            cleanup.push_async_callback(self._fetcher.close)
            cleanup.push_async_callback(self._release)
            try:
                async with asyncio.TaskGroup() as tasks:
                    for _ in range(converter_count):  # So that the first pages need not wait.
                        tasks.create_task(converters.run(warm_up))
                    tasks.create_task(self._send_updates())
                    tasks.create_task(self._take_leases(tasks))
            except* HushfindError as errors:
                refusal = errors.exceptions[0]
        raise refusal

    async def _take_leases(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            self._has_room.clear()
            if len(self._held) >= self._concurrency:
                await self._has_room.wait()
                await asyncio.sleep(GATHER_SECONDS)
            for lease in await self._hub.lease(self._concurrency - len(self._held)):
                self._held.add(lease.id)
                tasks.create_task(self._work(lease))

    async def _work(self, lease: Lease) -> None:
        parcel = await self._fetcher.fetch(lease, self._note_download)
        try:
            await self._hub.report(parcel)
        except (InputError, UnavailableError) as error:
            await self._report_refusal(lease, error)
        self._held.discard(lease.id)
        self._has_room.set()

    async def _report_refusal(self, lease: Lease, refusal: HushfindError) -> None:
        retry = isinstance(refusal, UnavailableError)
        failure = FetchError("rejected", f"The hub did not take the page: {refusal}", retry).failure
        try:
            await self._hub.report(pack(Report(lease=lease.id, failure=failure)))
        except (InputError, UnavailableError) as error:
            logger.warning("The hub takes no report on %s: %s", lease.url, error)

    def _note_download(self, lease: Lease) -> None:
        if lease.paced:
            self._downloaded.add(lease.id)
            self._has_news.set()

    async def _send_updates(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RENEW_SECONDS):
                    await self._has_news.wait()
            downloaded = list(self._downloaded & self._held)
            self._downloaded.clear()
            self._has_news.clear()
            if self._held:
                await self._hub.update(LeaseUpdate(renew=list(self._held), downloaded=downloaded))

    async def _release(self) -> None:
        if not self._held:
            return
        try:
            async with asyncio.timeout(RELEASE_SECONDS):
                await self._hub.update(LeaseUpdate(release=list(self._held)))
        except (TimeoutError, HushfindError):
            logger.info("The hub did not take back %d leases, which will expire.", len(self._held))


def run(hub_url: str, token: str, concurrency: int = 16) -> None:
    """Work until Ctrl-C, SIGTERM, or the death of the process that spawned this one."""
    asyncio.run(_run_until_stopped(Worker(hub_url, token, concurrency)))


async def _run_until_stopped(worker: Worker) -> None:
    loop = asyncio.get_running_loop()
    work = asyncio.create_task(worker.run())

    def cancel_once() -> None:
        # Ctrl-C and a supervisor's SIGTERM come together; the second must not cut the release.
        if not work.cancelling():
            work.cancel()

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(cancel_once)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    when_parent_dies(stop)
    with suppress(asyncio.CancelledError):
        await work
