"""The worker: takes leases from a hub, keeps them alive, and reports each one.

It holds no state. When it stops it gives its unfinished leases back, and if it is killed they
expire. Start reading here; `fetch` handles a single URL.
"""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hushfind.errors import AccessError, HushfindError, InputError, UnavailableError
from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.capacity import BROWSER_BYTES, machine_capacity
from hushfind.fetcher.convert.ocr.program import has_tesseract
from hushfind.fetcher.encoded_report import pack, warm_up
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.fetch import Fetcher
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.download import Downloader
from hushfind.fetcher.http.proxy import OutboundProxy
from hushfind.fetcher.hub_link import HubLink
from hushfind.fetcher.outbox import Outbox
from hushfind.system.processes import ProcessPool, when_parent_dies
from hushfind.wire.work import (
    LEASE_SECONDS,
    MAX_LEASES,
    MAX_REPORTS,
    Hop,
    HopVerdict,
    Lease,
    LeaseUpdate,
    Report,
)

RENEW_SECONDS = LEASE_SECONDS / 4
RELEASE_SECONDS = 2
MAX_CONCURRENCY = MAX_LEASES // 2
# One request for several leases costs the hub much less than one for each. So a worker asks once
# half of its slots are free, or this long after the first was.
REFILL_SECONDS = 0.1
NO_ROOM_FOR_BROWSER = (
    f"With under {BROWSER_BYTES // 10**6} MB of memory, this worker starts no browser, and pages "
    "that need one wait for another worker. To start it anyway, name it in HUSHFIND_CHROMIUM."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """How a worker works."""

    concurrency: int | None = None  # By default, what the machine's memory allows.
    local: bool = False  # It is on the hub's machine, and may read the folders that the hub names.
    chromium: str | None = None
    proxy: str | None = field(default=None, repr=False)
    data: Path | None = None  # The hub's data folder, if that is how the hub was found.


class _Slots:
    """The leases that are being downloaded or converted."""

    def __init__(self, count: int) -> None:
        self._count, self._leases, self._freed = count, set[str](), asyncio.Event()

    @property
    def free_count(self) -> int:
        return self._count - len(self._leases)

    def fill(self, lease: Lease) -> None:
        self._leases.add(lease.id)

    def free(self, lease: Lease) -> None:
        self._leases.discard(lease.id)
        self._freed.set()

    async def until_worth_filling(self) -> None:
        await self._until_free(1)
        with suppress(TimeoutError):
            async with asyncio.timeout(REFILL_SECONDS):
                await self._until_free(self._count // 2)

    async def _until_free(self, count: int) -> None:
        while self.free_count < count:
            self._freed.clear()
            await self._freed.wait()


class Worker:
    """Works on up to `concurrency` URLs at once, and on a few scans besides."""

    _hub: HubLink
    _outbox: Outbox
    _fetcher: Fetcher

    def __init__(self, hub_url: str, token: str, options: Options) -> None:
        fitting = machine_capacity()
        self._concurrency = options.concurrency or min(fitting.downloads, MAX_CONCURRENCY)
        self._converters = min(self._concurrency, fitting.converters)
        self._may_render = fitting.has_room_for_browser or bool(options.chromium)
        if not 1 <= self._concurrency <= MAX_CONCURRENCY:
            raise InputError(f"Choose a concurrency from 1 to {MAX_CONCURRENCY}.")
        self._hub_url, self._token, self._options = hub_url, token, options
        self._proxy = OutboundProxy(options.proxy) if options.proxy else None
        self._held: set[str] = set()
        self._unsent = asyncio.Semaphore(2 * MAX_REPORTS)  # Reports that have left their slots.
        self._downloaded: set[str] = set()
        self._pages_read: dict[str, int] = {}
        self._has_update = asyncio.Event()

    async def run(self) -> None:
        """Work until cancelled. Raises `HushfindError` if the hub refuses this worker."""
        async with AsyncExitStack() as cleanup:
            self._hub = HubLink(self._hub_url, self._token, self._options.data)
            cleanup.push_async_callback(self._hub.close)
            self._outbox = Outbox(self._hub, lambda: len(self._held))
            converters = ProcessPool(self._converters, background=True)
            renderer = Renderer(self._options.chromium, outbound=self._proxy)
            if renderer.available and not self._may_render:
                logger.warning(NO_ROOM_FOR_BROWSER)
            renderer.is_allowed = self._may_render
            self._fetcher = Fetcher(self, Downloader(proxy=self._proxy), converters, renderer)
            cleanup.push_async_callback(self._fetcher.close)
            cleanup.push_async_callback(self._release)
            try:
                async with asyncio.TaskGroup() as tasks:
                    for _ in range(self._converters):  # So that the first pages need not wait.
                        tasks.create_task(converters.run(warm_up))
                    tasks.create_task(self._send_updates())
                    tasks.create_task(self._outbox.run())
                    tasks.create_task(self._take_leases(tasks, self._concurrency, ocr=False))
                    tasks.create_task(self._take_leases(tasks, self._converters, ocr=True))
            except* HushfindError as errors:
                refusal = errors.exceptions[0]
        raise refusal

    def note_download(self, lease: Lease) -> None:
        """Tell the hub that the download has ended, so that the host's crawl delay can start."""
        if lease.paced:
            self._downloaded.add(lease.id)
            self._has_update.set()

    def note_pages(self, lease: Lease, pages: int) -> None:
        """Let the hub say how long OCR will take."""
        self._pages_read[lease.id] = pages
        self._has_update.set()

    async def hop(self, hop: Hop) -> HopVerdict:
        """Ask whether to follow a redirect."""
        return await self._hub.hop(hop)

    async def offer(self, report: Report) -> bool:
        """Return True if the hub has converted the same bytes before."""
        return await self._outbox.send(pack(report), is_urgent=True)

    async def original(self, lease: Lease, body: Body) -> None:
        """Download the stored original that a lease is for."""
        await self._hub.original(lease, body)

    async def _take_leases(self, tasks: asyncio.TaskGroup, most: int, ocr: bool) -> None:
        slots = _Slots(most)
        while True:
            await slots.until_worth_filling()
            while ocr and not has_tesseract():  # It may be installed at any time.
                await asyncio.sleep(RENEW_SECONDS)
            for lease in await self._hub.lease(slots.free_count, ocr, self._fetcher.can_render):
                if lease.kind in ("folder", "file") and not self._options.local:
                    raise AccessError("The hub asked for a local file. Use a worker token here.")
                self._held.add(lease.id)
                slots.fill(lease)
                tasks.create_task(self._work(lease, partial(slots.free, lease)))

    async def _work(self, lease: Lease, free_slot: Callable[[], None]) -> None:
        with closing(Body()) as body:
            try:
                if encoded := await self._fetcher.fetch(lease, body):
                    async with self._unsent:
                        if encoded.is_small:
                            body.clear()
                            free_slot()
                        await self._outbox.send(encoded, lease.paced or lease.kind == "robots")
            except (InputError, UnavailableError) as error:
                await self._report_refusal(lease, error)
        self._held.discard(lease.id)
        free_slot()

    async def _report_refusal(self, lease: Lease, refusal: HushfindError) -> None:
        retry = isinstance(refusal, UnavailableError)
        failure = FetchError("rejected", f"The hub did not take the page: {refusal}", retry).failure
        try:
            await self._hub.report([pack(Report(lease=lease.id, failure=failure))])
        except (InputError, UnavailableError) as error:
            logger.warning("The hub takes no report on %s: %s", lease.url, error)

    async def _send_updates(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RENEW_SECONDS):
                    await self._has_update.wait()
            update = LeaseUpdate(
                renew=list(self._held),
                downloaded=list(self._downloaded & self._held),
                pages_read=self._pages_read,
            )
            self._downloaded, self._pages_read = set(), {}
            self._has_update.clear()
            if self._held:
                await self._hub.update(update)

    async def _release(self) -> None:
        if not self._held:
            return
        try:
            async with asyncio.timeout(RELEASE_SECONDS):
                await self._hub.update(LeaseUpdate(release=list(self._held)))
        except (TimeoutError, HushfindError):
            logger.info("The hub did not take back %d leases, which will expire.", len(self._held))


def run(hub_url: str, token: str, options: Options) -> None:
    """Work until Ctrl-C, SIGTERM, or the death of the process that spawned this one."""
    asyncio.run(_run_until_stopped(Worker(hub_url, token, options)))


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
