"""Renders pages, a few at a time, in a browser that runs only while it is needed.

There is never more than one browser. One that needs a restart finishes its pages and is closed
before the next starts. `session` renders, `tab` reads a page, `pager` goes on through a listing,
and `proxy` guards their requests.
"""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from aiohttp.abc import AbstractResolver

from hushfind.fetcher.browser.program import find_chromium
from hushfind.fetcher.browser.rendered import Limits, Rendered, Visit
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.proxy import OutboundProxy

if TYPE_CHECKING:
    from hushfind.fetcher.browser.session import Session

CHECK_SECONDS = 1
NO_BROWSER = (
    "It needs a browser, and the worker has none. Install Chromium (apt install chromium, or "
    "playwright install chromium), or name the program in HUSHFIND_CHROMIUM."
)


class Renderer:
    """`program` names the browser. Without it, the usual places are searched."""

    def __init__(
        self,
        program: str | None = None,
        limits: Limits | None = None,
        resolver: AbstractResolver | None = None,
        outbound: OutboundProxy | None = None,
    ) -> None:
        self.is_allowed = True
        self._program = program
        self._limits = limits or Limits()
        self._resolver, self._outbound = resolver, outbound
        self._tabs = asyncio.Semaphore(self._limits.tabs)
        self._session: Session | None = None
        self._supervisor: asyncio.Task[None] | None = None
        self._open_pages = 0
        self._last_used = 0.0
        self._changed = asyncio.Event()
        self._is_closed = False

    @property
    def available(self) -> bool:
        """Say whether a browser is allowed and installed, which may change at any time."""
        return self.is_allowed and find_chromium(self._program) is not None

    async def render(self, source: SourceFile, visit: Visit) -> Rendered:
        """Run the page's scripts, which may reach public addresses and the visit's own origin."""
        async with self._tabs:
            session = await self._healthy_session()
            self._open_pages += 1
            try:
                return await session.render(source, visit)
            finally:
                self._open_pages -= 1
                self._last_used = time.monotonic()
                self._changed.set()

    async def close(self) -> None:
        """End the browser and its driver. Pages that are still open fail."""
        self._is_closed = True
        self._changed.set()
        if self._supervisor:
            await asyncio.shield(self._supervisor)

    async def _healthy_session(self) -> "Session":
        while self._supervisor and not self._supervisor.done():
            if self._session and not self._session.needs_restart:
                return self._session
            await asyncio.shield(self._supervisor)
        if self._is_closed:
            raise FetchError("crash", "The worker stopped before rendering it.", retry=True)
        if not (program := find_chromium(self._program)):
            raise FetchError("needs-browser", NO_BROWSER)
        # Playwright costs memory and time to import, and most workers never need it.
        from hushfind.fetcher.browser.session import Session

        self._session = Session(program, self._limits, self._resolver, self._outbound)
        self._supervisor = asyncio.create_task(self._supervise(self._session))
        return self._session

    async def _supervise(self, session: "Session") -> None:
        """Check a session's memory, and close the session once it is idle or needs a restart."""
        try:
            while not self._is_closed and (self._open_pages or self._is_still_useful(session)):
                with suppress(TimeoutError):
                    async with asyncio.timeout(CHECK_SECONDS):
                        await self._changed.wait()
                self._changed.clear()
                await session.check_memory()
        finally:
            self._session = None
            await session.chromium.close()

    def _is_still_useful(self, session: "Session") -> bool:
        is_idle = time.monotonic() - self._last_used > self._limits.idle_seconds
        return not (is_idle or session.needs_restart)
