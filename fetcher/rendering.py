"""Takes a downloaded page through the browser, if it needs one, and gives the report to send."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from hushfind.fetcher.browser.permissions import Permissions, RobotsCache
from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.encoded_report import Download, EncodedReport, convert_and_pack, pack
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import Downloader
from hushfind.wire.work import Lease, Report

BROWSER_RETRY_SECONDS = 600

InChild = Callable[..., Awaitable[EncodedReport]]
"""Given a size in bytes, a function and its arguments, runs that in a converting process."""

logger = logging.getLogger(__name__)


class Rendering:
    """Owns the browser."""

    def __init__(self, renderer: Renderer, downloader: Downloader, in_child: InChild) -> None:
        self._renderer, self._in_child = renderer, in_child
        self._robots = RobotsCache(downloader)
        self._browser_retry_at = 0.0

    @property
    def can_render(self) -> bool:
        """There is a browser, and it has not lately failed to start."""
        return time.monotonic() >= self._browser_retry_at and self._renderer.available

    async def read(self, lease: Lease, report: Report, download: Download) -> EncodedReport:
        """Convert a page, as it came or as a browser shows it."""
        plain = await self._in_child(download.source.size, convert_and_pack, report, download)
        needs_screenshot = plain.is_page and lease.screenshot and lease.render != "never"
        if (plain.needs_browser or needs_screenshot) and self.can_render:
            return await self._render(lease, report, download, plain)
        return plain

    async def close(self) -> None:
        await self._renderer.close()

    async def _render(
        self, lease: Lease, report: Report, download: Download, plain: EncodedReport
    ) -> EncodedReport:
        permissions = Permissions(self._robots, lease)
        try:
            rendered = await self._renderer.render(
                download.source, lease.private_origin, permissions.allows
            )
            if permissions.failure:  # The page went without its own scripts.
                raise permissions.failure
        except FetchError as error:
            if error.failure.reason == "needs-browser":
                logger.warning("%s", error.failure.detail)
                self._browser_retry_at = time.monotonic() + BROWSER_RETRY_SECONDS
            elif plain.needs_browser:
                raise
            return plain
        if not plain.needs_browser:
            return replace(plain, screenshot=rendered.screenshot)
        if rendered.redirect:
            return pack(report.model_copy(update={"redirect": rendered.redirect}))
        download = replace(
            download, render="never", rendered=rendered.html, forbidden=permissions.forbidden
        )
        encoded = await self._in_child(len(rendered.html), convert_and_pack, report, download)
        return replace(encoded, screenshot=rendered.screenshot)
