"""Takes a downloaded page through the browser, if it needs one or is a sample of its template.

The hub keeps the verdict on each template, and `page_reports` finds the evidence for it.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from http.cookies import Morsel

from aiohttp import CookieJar

from hushfind.fetcher.browser.permissions import Permissions, RobotsCache
from hushfind.fetcher.browser.rendered import Paging, Visit
from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.encoded_report import Download, EncodedReport, pack
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import Downloader, ssl_context
from hushfind.fetcher.page_reports import report_plain, report_rendered
from hushfind.urls import origin
from hushfind.wire.work import REDIRECT_LOOP, SAMPLES, Lease, Report

BROWSER_RETRY_SECONDS = 600
TRIAL_SECONDS = 600
MAX_TRIALS = 1000

InChild = Callable[..., Awaitable[EncodedReport]]
"""Given a size in bytes, a function and its arguments, runs that in a converting process."""

logger = logging.getLogger(__name__)


class ScriptGateError(FetchError):
    """A page only asks for itself again, now that it has these cookies."""

    def __init__(self, cookies: Sequence[str]) -> None:
        super().__init__(
            REDIRECT_LOOP.reason, "Its script keeps reloading it. Check it in a browser."
        )
        self.cookies = cookies


@dataclass
class _Trial:
    """This worker's samples of a template. Leases that it already holds know nothing of them."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    samples: int = 0
    scripts_add: bool = False


class Rendering:
    """Owns the browser."""

    def __init__(self, renderer: Renderer, downloader: Downloader, in_child: InChild) -> None:
        self._renderer, self._in_child = renderer, in_child
        self._robots = RobotsCache(downloader)
        self._trial = lru_cache(MAX_TRIALS)(lambda _origin, _template, _period: _Trial())
        self._began_at = time.monotonic()
        self._browser_retry_at = 0.0

    @property
    def can_render(self) -> bool:
        """There is a browser, and it has not lately failed to start."""
        return time.monotonic() >= self._browser_retry_at and self._renderer.available

    async def read(
        self, lease: Lease, report: Report, download: Download, cookies: CookieJar
    ) -> EncodedReport:
        """Convert a page, as it came or as a browser shows it. Its download set the `cookies`."""
        plain = await self._in_child(download.source.size, report_plain, report, download, lease)
        if not plain.is_page or lease.render == "never":
            return plain

        async def render(is_read: bool = True) -> EncodedReport:
            if not self.can_render:
                return plain
            return await self._render(lease, report, download, cookies, plain, is_read)

        template = plain.template
        if plain.needs_browser:
            return await render()
        if not template or template.name in lease.templates:
            return await render(is_read=False) if lease.screenshot else plain
        if template.has_pager or template.is_unfilled or lease.screenshot:
            return await render()
        period = (time.monotonic() - self._began_at) // TRIAL_SECONDS
        trial = self._trial(origin(lease.url), template.name, period)
        async with trial.turn:
            if not trial.scripts_add and trial.samples < SAMPLES:
                sample = await render()
                trial.samples += self.can_render
                trial.scripts_add = sample.scripts_add
                return sample
        return await render() if trial.scripts_add else plain

    async def close(self) -> None:
        await self._renderer.close()

    async def _render(
        self,
        lease: Lease,
        report: Report,
        download: Download,
        cookies: CookieJar,
        plain: EncodedReport,
        is_read: bool,
    ) -> EncodedReport:
        """Unless the page `is_read` in the browser, that only takes its screenshot."""
        permissions = Permissions(self._robots, lease)
        visit = Visit(
            lease.private_origin,
            permissions.allows,
            ssl_context(lease.ca_certificate) if lease.ca_certificate else None,
            list(map(_cookie_line, cookies)),
            Paging(lease.pause_seconds, lease.max_pages) if is_read else None,
        )
        try:
            rendered = await self._renderer.render(download.source, visit)
            if permissions.failure:  # The page went without its own scripts.
                raise permissions.failure
        except FetchError as error:
            if error.failure.reason == "needs-browser":
                logger.warning("%s", error.failure.detail)
                self._browser_retry_at = time.monotonic() + BROWSER_RETRY_SECONDS
            elif plain.needs_browser:
                raise
            return plain
        if rendered.gate_cookies and plain.needs_browser:
            raise ScriptGateError(rendered.gate_cookies)
        if not is_read:
            return replace(plain, screenshot=rendered.screenshot)
        if rendered.redirect and plain.needs_browser:
            return pack(report.model_copy(update={"redirect": rendered.redirect}))
        size = download.source.size + len(rendered.html)
        given = report, download, lease, rendered, permissions.forbidden
        return await self._in_child(size, report_rendered, *given)


def _cookie_line(cookie: Morsel[str]) -> str:
    """A browser refuses a `__Host-` cookie that is not `Secure`, or that names its domain."""
    return cookie.OutputString(["path", "secure", "httponly"])
