"""One page in a profile of its own: loaded from the bytes already downloaded, left to settle, read.

The tab never leaves that page. Playwright dismisses dialogs, since nothing listens for them.
"""

import asyncio
import time
from io import BytesIO

from PIL import Image
from playwright.async_api import Browser, BrowserContext, Error, Page, Request, Route

from hushfind.fetcher.browser import dom
from hushfind.fetcher.browser.proxy import HOST, USER, Proxy
from hushfind.fetcher.browser.rendered import Allows, Limits, Rendered
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.screenshots import small_webp
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import USER_AGENT
from hushfind.urls import resolve

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.3
SCREENSHOT_SECONDS = 10
UNWANTED = frozenset({"media", "font", "texttrack", "manifest", "ping"})
AWAITED = frozenset({"document", "script", "stylesheet", "xhr", "fetch"})


async def new_profile(browser: Browser, proxy: Proxy) -> BrowserContext:
    """Return a context with no cookies or storage, whose every request goes to the proxy."""
    return await browser.new_context(
        proxy={
            "server": f"http://{HOST}:{proxy.port}",
            "bypass": "<-loopback>",  # Takes away the exception that Chromium makes for it.
            "username": USER,
            "password": proxy.password,
        },
        user_agent=USER_AGENT,
        viewport={"width": 1024, "height": 768},
        accept_downloads=False,
        service_workers="block",
        reduced_motion="reduce",
    )


class Tab:
    """Follows what a page asks for, to tell when it has settled."""

    def __init__(self, page: Page, source: SourceFile, allows: Allows | None, limits: Limits):
        self._page, self._source = page, source
        self._allows, self._limits = allows, limits
        self._is_served = False
        self._redirect: str | None = None
        self._awaited: set[Request] = set()
        self._active_at = time.monotonic()
        page.on("request", self._note_start)
        page.on("requestfinished", self._note_end)
        page.on("requestfailed", self._note_end)

    async def read(self) -> Rendered:
        """Return the page once it is quiet, or as it stands after `settle_seconds`."""
        await self._page.add_init_script(dom.PREPARE)
        await self._page.context.route("**/*", lambda route: route.abort())  # Any other window.
        await self._page.route("**/*", self._route)
        await self._page.goto(self._source.url, wait_until="commit", timeout=0)
        await self._settle(time.monotonic() + self._limits.settle_seconds)
        if self._redirect:
            return Rendered(redirect=self._redirect)
        return Rendered(await self._html(), await self._screenshot())

    async def _route(self, route: Route) -> None:
        request = route.request
        if request.resource_type in UNWANTED:
            await route.abort()
        elif not (request.is_navigation_request() and request.frame == self._page.main_frame):
            is_needed = request.resource_type in AWAITED - {"stylesheet"}
            if self._allows and not await self._allows(request.url, is_needed):
                await route.abort()
            else:
                await route.continue_()
        elif not self._is_served:
            self._is_served = True
            kind = "application/xhtml+xml" if "xhtml" in self._source.content_type else "text/html"
            markup = await asyncio.to_thread(self._source.decode)
            await route.fulfill(body=markup, content_type=f"{kind}; charset=utf-8")
        else:
            if request.method == "GET" and (target := resolve(request.url)) != self._source.url:
                self._redirect = target
            await route.abort("aborted")  # The one error that leaves the page in place.

    async def _settle(self, deadline: float) -> None:
        size = None
        while not self._redirect and time.monotonic() < deadline:
            asked = time.monotonic()
            previous, size = size, await self._page.evaluate(dom.PROGRESS)
            if size is None or size != previous or self._awaited:
                self._active_at = time.monotonic()
            elif asked - self._active_at >= QUIET_SECONDS:
                return
            await asyncio.sleep(POLL_SECONDS)

    def _note_start(self, request: Request) -> None:
        if request.resource_type in AWAITED:
            self._awaited.add(request)

    def _note_end(self, request: Request) -> None:
        if request in self._awaited:
            self._awaited.remove(request)
            self._active_at = time.monotonic()

    async def _html(self) -> bytes:
        most = self._limits.max_dom_characters
        html = await self._page.evaluate(dom.SERIALISE, most)
        if not isinstance(html, str):
            detail = (
                f"Its scripts build a page of over {most:,} characters. "
                "Set the site's rendering to never, or import it in parts."
            )
            raise FetchError("too-large", detail)
        return html.encode(errors="replace")

    async def _screenshot(self) -> bytes | None:
        try:
            png = await self._page.screenshot(timeout=SCREENSHOT_SECONDS * 1000)
        except Error:
            return None  # The text is worth having without it.
        return await asyncio.to_thread(small_webp, Image.open(BytesIO(png)))
