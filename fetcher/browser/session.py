"""One browser's lifetime: it renders pages until its age, memory or a failure ends it."""

import asyncio
from contextlib import suppress

from aiohttp import ThreadedResolver
from aiohttp.abc import AbstractResolver
from playwright.async_api import Browser, Error

from hushfind.fetcher.browser.certificate import ProxyCertificate
from hushfind.fetcher.browser.chromium import STOP_SECONDS, Chromium, first_line
from hushfind.fetcher.browser.pager import Pager
from hushfind.fetcher.browser.proxy import Proxy, Tls
from hushfind.fetcher.browser.rendered import Limits, Rendered, Visit
from hushfind.fetcher.browser.tab import Tab, new_profile
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.proxy import OutboundProxy

REMEDY = "Check it in a browser, or set the site's rendering to never."


class Session:
    """Starts a browser when it is made, and leaves closing `chromium` to its owner."""

    def __init__(
        self,
        program: str,
        limits: Limits,
        resolver: AbstractResolver | None,
        outbound: OutboundProxy | None,
    ) -> None:
        self._certificate = ProxyCertificate()
        self.chromium = Chromium(program, self._certificate.key_hash)
        self._limits = limits
        self._resolver = resolver or ThreadedResolver()
        self._outbound = outbound
        self._pages = 0
        self._is_unhealthy = False

    @property
    def needs_restart(self) -> bool:
        is_old = self._pages >= self._limits.pages_per_browser
        return is_old or self._is_unhealthy or self.chromium.has_failed

    async def check_memory(self) -> None:
        used = await asyncio.to_thread(self.chromium.memory_bytes)
        self._is_unhealthy |= used > self._limits.recycle_memory_bytes
        if used > self._limits.max_memory_bytes:
            self.chromium.kill_browser()

    async def render(self, source: SourceFile, visit: Visit) -> Rendered:
        self._pages += 1
        browser = await self.chromium.browser()
        limits = self._limits
        tls = Tls(visit.trust, self._certificate.context) if visit.trust else None
        try:
            async with Proxy(
                visit.private_origin, limits.max_traffic_bytes, self._resolver, self._outbound, tls
            ) as proxy:
                rendered = await self._read(browser, proxy, source, visit)
        except TimeoutError as error:
            detail = f"Its scripts did not finish in {limits.page_seconds:g} seconds. {REMEDY}"
            raise FetchError("timeout", detail, retry=True) from error
        except Error as error:
            detail = f"The browser failed on it ({first_line(error)}). {REMEDY}"
            raise FetchError("crash", detail, retry=True) from error
        return rendered

    async def _read(
        self, browser: Browser, proxy: Proxy, source: SourceFile, visit: Visit
    ) -> Rendered:
        try:
            async with asyncio.timeout(self._limits.page_seconds):
                profile = await new_profile(browser, proxy)
                tab = Tab(await profile.new_page(), source, visit, self._limits)
                rendered = await tab.read()
            if proxy.is_over_limit:
                most = self._limits.max_traffic_bytes / 1e6
                raise FetchError("too-large", f"It loads over {most:g} MB in a browser. {REMEDY}")
            if visit.paging and not rendered.redirect and rendered.gate_cookies is None:
                pager = Pager(tab, rendered, visit.paging, self._limits, proxy.renew_allowance)
                rendered = await pager.read()
                self._is_unhealthy |= pager.has_hung
        except BaseException:
            # The page may be past answering. It has lost its proxy, and goes with the browser.
            self._is_unhealthy = True
            raise
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(profile.close(), STOP_SECONDS)
        self._is_unhealthy |= profile in browser.contexts
        return rendered
