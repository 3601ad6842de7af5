"""From a lease to its report: download, then convert in a process that can be killed.

Whatever the server or the page does, the result is a report.
"""

import logging
from collections.abc import Callable
from contextlib import closing
from itertools import islice

import aiohttp

from hushfind.fetcher.download import Body, Downloader, redirect_target
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.fetcher.formats import format_of
from hushfind.fetcher.parcel import Download, Parcel, convert_and_pack, pack
from hushfind.fetcher.robots import fetch_robots
from hushfind.processes import ProcessDiedError, ProcessPool
from hushfind.wire.work import Lease, Report

CONVERSION_SECONDS = 60
MAX_REPORTED_HEADERS = 128
MAX_REPORTED_HEADER_LENGTH = 8192

logger = logging.getLogger(__name__)


class Fetcher:
    """Owns the connections to sites and the converting processes."""

    def __init__(
        self,
        downloader: Downloader,
        converters: ProcessPool,
        conversion_seconds: float = CONVERSION_SECONDS,
    ) -> None:
        self._downloader = downloader
        self._converters = converters
        self._conversion_seconds = conversion_seconds

    async def fetch(self, lease: Lease, on_downloaded: Callable[[Lease], None]) -> Parcel:
        """Return the lease's report. `on_downloaded` is called if conversion follows a download."""
        report = Report(lease=lease.id)
        try:
            if lease.kind == "robots":
                return pack(await fetch_robots(self._downloader, lease))
            with closing(Body()) as body:
                if download := await self._download(lease, report, body):
                    on_downloaded(lease)
                    return await self._convert(report, download)
        except FetchError as error:
            report.failure = error.failure
        except Exception as error:
            logger.exception("A fault in Hushfind cost it %s", lease.url)
            detail = f"Hushfind failed on it ({type(error).__name__}). See the worker's log."
            report.failure = FetchError("worker-error", detail).failure
        return pack(report)

    async def close(self) -> None:
        await self._downloader.close()
        await self._converters.close()

    async def _download(self, lease: Lease, report: Report, body: Body) -> Download | None:
        """Note the server's answer in the report, and return what there is to convert."""
        async with self._downloader.get(lease.url, lease.private_origin) as response:
            report.status = response.status
            report.headers = _reported_headers(response)
            report.redirect = redirect_target(response, lease.url)
            if report.redirect:
                return None
            if response.status >= 300:
                raise status_error(response.status)
            content_type = response.headers.get("Content-Type", "")
            file_format = format_of(content_type, lease.url)
            await body.receive(response, file_format.max_bytes)
            directives = response.headers.getall("X-Robots-Tag", [])
            return Download(lease.url, content_type, directives, file_format, body)

    async def _convert(self, report: Report, download: Download) -> Parcel:
        try:
            return await self._converters.run(
                convert_and_pack, report, download, timeout_seconds=self._conversion_seconds
            )
        except TimeoutError as error:
            detail = (
                f"Converting it took over {self._conversion_seconds:g} seconds. "
                "Check whether it is damaged."
            )
            raise FetchError("too-complex", detail) from error
        except ProcessDiedError as error:
            detail = "The converter crashed. Check the page, and that the worker has free memory."
            raise FetchError("crash", detail, retry=True) from error


def _reported_headers(response: aiohttp.ClientResponse) -> dict[str, str]:
    values: dict[str, list[bytes]] = {}
    for name, value in response.raw_headers:
        values.setdefault(name.lower().decode(errors="replace"), []).append(value)
    return {
        name: b", ".join(parts).decode(errors="replace")[:MAX_REPORTED_HEADER_LENGTH]
        for name, parts in islice(values.items(), MAX_REPORTED_HEADERS)
        if not name.startswith("set-cookie")
    }
