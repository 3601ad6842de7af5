"""One page in a profile of its own: loaded from the bytes already downloaded, left to settle, read.

The tab never leaves that page, but to submit the form of its pager. Playwright dismisses dialogs,
since nothing listens for them.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from PIL import Image
from playwright.async_api import Browser, BrowserContext, Error, Page, Request, Response, Route

from hushfind.fetcher.browser import controls, dom
from hushfind.fetcher.browser.proxy import HOST, USER, Proxy
from hushfind.fetcher.browser.rendered import Limits, Rendered, Visit
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.screenshots import small_webp
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import USER_AGENT
from hushfind.urls import origin, resolve

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.3
SCREENSHOT_SECONDS = 10
MAX_GATE_BYTES = 4000  # A page that shows more as it reloads is there to be read.
UNWANTED = frozenset({"media", "font", "texttrack", "manifest", "ping"})
AWAITED = frozenset({"document", "script", "stylesheet", "xhr", "fetch"})
DATA = frozenset({"xhr", "fetch"})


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


def _origin(request: Request) -> str:
    return origin(url) if (url := resolve(request.url)) else ""


@dataclass
class Turn:
    """The requests for one page of a listing, or for any page as it loads."""

    begins_at: float = 0  # They are held until then.
    may_submit: bool = False
    link: str | None = None  # Where it wanted to take the tab.
    reloads: bool = False
    got_data: bool = False
    failure: str | None = None  # How a server of the page's data failed.
    miss: str | None = None  # A script or data that did not come, from any origin.
    refusal: str | None = None  # What such a server would not give, or was not to be asked for.


class Tab:
    """Follows what a page asks for, to tell when it has settled."""

    def __init__(self, page: Page, source: SourceFile, visit: Visit, limits: Limits):
        self.page, self._source = page, source
        self._visit, self._limits = visit, limits
        self._is_served = False
        self._turn = Turn()
        self._data_origins = {origin(source.url)}  # Its own, and any that has given it data.
        self._awaited: set[Request] = set()
        self._active_at = self._answered_at = time.monotonic()
        page.on("request", self._note_start)
        page.on("response", self._note_answer)
        page.on("requestfinished", self._note_end)
        page.on("requestfailed", self._note_failure)

    async def read(self) -> Rendered:
        """Return the page once it is quiet, or as it stands after `settle_seconds`."""
        await self.page.add_init_script(dom.PREPARE)
        await self.page.context.route("**/*", lambda route: route.abort())  # Any other window.
        await self.page.route("**/*", self._route)
        await self.page.goto(self._source.url, wait_until="commit", timeout=0)
        await self._settle()
        if (turn := self._turn).link:
            return Rendered(redirect=turn.link)
        html = (await self.html()).encode()
        if turn.reloads and not turn.got_data and len(html) <= MAX_GATE_BYTES:
            cookies = await self.page.context.cookies(self._source.url)
            lines = [f"{each['name']}={each['value']}; Path=/" for each in cookies]
            return Rendered(html, gate_cookies=lines)
        screenshot = await self._screenshot()
        return Rendered(
            html, screenshot, got_data=turn.got_data, failure=turn.failure, miss=turn.miss
        )

    async def turn(self, pause_seconds: float, may_submit: bool) -> Turn:
        """Take the way to more rows that was last found, and wait for them."""
        self._turn = Turn(self._answered_at + pause_seconds, may_submit)
        self._awaited.clear()  # What never ends need not be waited for again.
        with suppress(Error):  # It may have left for the next page already.
            await self.page.evaluate(controls.TAKE)
        await self._settle()
        self._turn.may_submit = False
        if any(map(self._is_own_data, self._awaited)):
            self._turn.failure = "the server did not answer in time"
        return self._turn

    async def html(self) -> str:
        """Return the page as it is shown now."""
        most = self._limits.max_dom_characters
        html = await self.page.evaluate(dom.SERIALISE, most)
        if not isinstance(html, str):
            detail = (
                f"Its scripts build a page of over {most:,} characters. "
                "Set the site's rendering to never, or import it in parts."
            )
            raise FetchError("too-large", detail)
        return html.encode(errors="replace").decode()

    async def _route(self, route: Route) -> None:
        request, turn = route.request, self._turn
        is_navigation = request.is_navigation_request()
        if request.resource_type in UNWANTED:
            await route.abort()
        elif not (is_navigation and request.frame == self.page.main_frame):
            if is_navigation and request.method != "GET":  # A form that is sent to a frame.
                await route.abort("aborted")
            else:
                await self._send(route)
        elif not self._is_served:
            self._is_served = True
            kind = "application/xhtml+xml" if "xhtml" in self._source.content_type else "text/html"
            markup = await asyncio.to_thread(self._source.decode)
            cookies = {"Set-Cookie": "\n".join(self._visit.cookies)} if self._visit.cookies else {}
            await route.fulfill(body=markup, headers=cookies, content_type=f"{kind}; charset=utf-8")
        elif (
            request.method != "GET"
            and turn.may_submit
            and _origin(request) == origin(self._source.url)
        ):
            turn.may_submit = False
            await self._send(route)
        else:
            if request.method != "GET":
                turn.refusal = turn.refusal or "its button to go on would submit a form"
            elif (target := resolve(request.url)) != self._source.url:
                turn.link = target
            else:
                turn.reloads = True
            await route.abort("aborted")  # The one error that leaves the page in place.

    async def _send(self, route: Route) -> None:
        request, allows = route.request, self._visit.allows
        is_needed = request.resource_type in AWAITED - {"stylesheet"}
        if allows and not await allows(request.url, is_needed):
            if self._is_own_data(request):
                self._turn.refusal = f"robots.txt forbids {request.url[:200]}"
            await route.abort("aborted")
        else:
            await asyncio.sleep(self._turn.begins_at - time.monotonic())
            await route.continue_()

    async def _settle(self) -> None:
        deadline = max(time.monotonic(), self._turn.begins_at) + self._limits.settle_seconds
        size = None
        while not self._turn.link and time.monotonic() < deadline:
            asked, previous = time.monotonic(), size
            try:
                size = await self.page.evaluate(dom.PROGRESS)
            except Error as error:
                if "navigat" not in error.message:
                    raise
                size = None
            if size is None or size != previous or self._awaited:
                self._active_at = time.monotonic()
            elif asked - self._active_at >= QUIET_SECONDS:
                return
            await asyncio.sleep(POLL_SECONDS)

    def _is_own_data(self, request: Request) -> bool:
        is_posted = request.is_navigation_request() and request.method != "GET"
        return (is_posted or request.resource_type in DATA) and _origin(
            request
        ) in self._data_origins

    def _note_start(self, request: Request) -> None:
        if request.resource_type in AWAITED:
            self._awaited.add(request)

    def _note_answer(self, response: Response) -> None:
        request, status = response.request, response.status
        if status >= 400:
            self._note_miss(request)
        elif request.resource_type in DATA and request.method == "GET":
            self._data_origins.add(_origin(request))
        if not self._is_own_data(request):
            return
        answer = f"the server answered {status} for {request.url[:200]}"
        if status >= 500 or status == 429 or (status >= 400 and request.is_navigation_request()):
            self._turn.failure = answer
        elif status < 400:
            self._turn.got_data = True
        elif status != 404:  # That is how many a listing ends.
            self._turn.refusal = answer

    def _note_failure(self, request: Request) -> None:
        if self._is_own_data(request) and request.failure != "net::ERR_ABORTED":
            self._turn.failure = f"the server did not answer for {request.url[:200]}"
        self._note_miss(request)
        self._note_end(request)

    def _note_miss(self, request: Request) -> None:
        if request.resource_type in DATA or (
            request.resource_type == "script" and not self._turn.miss
        ):
            self._turn.miss = request.url[:200]

    def _note_end(self, request: Request) -> None:
        if request in self._awaited:
            self._awaited.remove(request)
            self._active_at = self._answered_at = time.monotonic()

    async def _screenshot(self) -> bytes | None:
        try:
            png = await self.page.screenshot(timeout=SCREENSHOT_SECONDS * 1000)
        except Error:
            return None  # The text is worth having without it.
        return await asyncio.to_thread(small_webp, Image.open(BytesIO(png)))
