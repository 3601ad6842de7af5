"""From a lease to its report: download or read, and convert in a process that can be killed.

Whatever the server or the file does, the result is a report. Web pages go on to `rendering`.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.file_names import download_name
from hushfind.fetcher.convert.formats import check_type
from hushfind.fetcher.convert.robots_directives import rules_for_us
from hushfind.fetcher.convert.sitemaps import may_be_list
from hushfind.fetcher.encoded_report import (
    NOINDEX,
    Download,
    EncodedReport,
    complete,
    convert_and_pack,
    convert_and_pack_image,
    pack,
)
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.folder import list_folder, read_file
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.download import Downloader
from hushfind.fetcher.http.gates import Content, open_content
from hushfind.fetcher.http.robots import fetch_robots
from hushfind.fetcher.rendering import Rendering, ScriptGateError
from hushfind.system.processes import ProcessDiedError, ProcessPool
from hushfind.wire.work import MAX_DOWNLOAD_BYTES, Hop, HopVerdict, Lease, Report, Showing

if TYPE_CHECKING:
    from hushfind.fetcher.convert.ocr.reader import OcrReader

MAX_PAGE_BYTES = 64_000_000
MAX_IMAGE_BYTES = 30_000_000
SHORT_TEXT_BYTES = 32_000
CONVERSION_SECONDS = 60
CONVERSION_SECONDS_PER_BYTE = 3e-6  # Added to that: ten more minutes for 200 MB.
CONVERSION_BYTES = 2_000_000_000

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Hub(Protocol):
    """What a fetcher says to the hub, and asks of it, before it has a report."""

    def note_download(self, lease: Lease) -> None:
        """The download has ended, so the host is free for its next request."""

    def note_pages(self, lease: Lease, pages: int) -> None:
        """So many pages have been read by OCR."""

    async def hop(self, hop: Hop) -> HopVerdict:
        """Ask whether to follow a redirect."""

    async def offer(self, report: Report) -> bool:
        """Return True if the hub has converted the same bytes before, which ends the lease."""

    async def original(self, lease: Lease, body: Body) -> None:
        """Download the stored original that a lease is for."""


class Fetcher:
    """Owns the connections to sites, the converting processes and the browser."""

    def __init__(
        self,
        hub: Hub,
        downloader: Downloader,
        converters: ProcessPool,
        renderer: Renderer,
        conversion_seconds: float = CONVERSION_SECONDS,
    ) -> None:
        self._hub, self._downloader, self._converters = hub, downloader, converters
        self._rendering = Rendering(renderer, downloader, self._in_child)
        self._conversion_seconds = conversion_seconds

    @property
    def can_render(self) -> bool:
        """There is a browser, and it has not lately failed to start."""
        return self._rendering.can_render

    async def fetch(self, lease: Lease, body: Body) -> EncodedReport | None:
        """Return the lease's report, which may use `body`, or None if the hub needs none."""
        report = Report(lease=lease.id)
        try:
            match lease.kind:
                case "robots":
                    report.robots = await fetch_robots(self._downloader, lease, report)
                case "page":
                    return await self._page(lease, report, body)
                case "image" if lease.showing:
                    return await self._image(lease, lease.showing, report, body)
                case "ocr":
                    return await self._ocr(lease, report, body)
                case "convert":
                    return await self._convert(lease, report, body)
                case "file":
                    await asyncio.to_thread(read_file, Path(str(lease.folder)), lease.url, body)
                    download = Download(_source(lease, "", body), [])
                    if _is_short_text(download.source):
                        return await self._in_child(body.size, convert_and_pack, report, download)
                    return await self._file(report, body, download)
                case "folder":
                    report.listing = await asyncio.to_thread(list_folder, Path(str(lease.folder)))
        except FetchError as error:
            report.failure = error.failure
        except Exception as error:
            logger.exception("A fault in Hushfind cost it %s", lease.url)
            detail = f"Hushfind failed on it ({type(error).__name__}). See the worker's log."
            report.failure = FetchError("worker-error", detail).failure
        return pack(report)

    async def close(self) -> None:
        await self._downloader.close()
        await self._rendering.close()
        await self._converters.close()

    async def _page(self, lease: Lease, report: Report, body: Body) -> EncodedReport | None:
        try:
            return await self._download(lease, report, body)
        except ScriptGateError as gate:
            body.clear()
            await asyncio.sleep(lease.pause_seconds)
            return await self._download(lease, report, body, gate.cookies)

    async def _download(
        self, lease: Lease, report: Report, body: Body, cookies: Sequence[str] = ()
    ) -> EncodedReport | None:
        ask = self._hub.hop
        async with open_content(self._downloader, ask, lease, report, body, cookies) as content:
            if not content:
                return pack(report)
            response = content.response
            content_type = response.headers.get("Content-Type", "")
            file_name = download_name(report.headers.get("content-disposition", ""))
            check_type(content_type, lease.url, file_name)
            says_html = "html" in content_type.lower()
            await _receive(content, body, MAX_PAGE_BYTES if says_html else MAX_DOWNLOAD_BYTES)
            directives = response.headers.getall("X-Robots-Tag", [])
        source = replace(_source(lease, content_type, body), file_name=file_name)
        download = Download(source, directives, lease.render, may_be_list=may_be_list(source))
        if not says_html:
            self._hub.note_download(lease)
            return await self._file(report, body, replace(download, render="never"))
        # The host is held until it is known whether a browser will ask it for more.
        return await self._rendering.read(lease, report, download, content.cookies)

    async def _image(
        self, lease: Lease, showing: Showing, report: Report, body: Body
    ) -> EncodedReport:
        async with open_content(self._downloader, self._hub.hop, lease, report, body) as content:
            if not content:
                return pack(report)
            response = content.response
            rules = rules_for_us(response.headers.getall("X-Robots-Tag", []))
            if rules & {"noindex", "noimageindex"}:
                raise FetchError(NOINDEX.reason, NOINDEX.detail)
            await _receive(content, body, MAX_IMAGE_BYTES)
        self._hub.note_download(lease)
        source = _source(lease, "", body)
        return await self._in_child(body.size, convert_and_pack_image, report, source, showing)

    async def _file(self, report: Report, body: Body, download: Download) -> EncodedReport | None:
        copy = report.model_copy(update={"copy_of": body.digest.hexdigest()})
        if not (download.directives or download.may_be_list) and await self._hub.offer(copy):
            return None
        return await self._in_child(body.size, convert_and_pack, report, download)

    @cached_property
    def _ocr_reader(self) -> "OcrReader":
        from hushfind.fetcher.convert.ocr.reader import OcrReader  # It loads PDFium and Pillow.

        return OcrReader(self._converters)

    async def _ocr(self, lease: Lease, report: Report, body: Body) -> EncodedReport:
        self._hub.note_pages(lease, 0)
        await self._hub.original(lease, body)
        source = _source(lease, "", body)
        conversion = await self._ocr_reader.read(
            source, lambda done: self._hub.note_pages(lease, done)
        )
        complete(report, conversion, set())
        return replace(await asyncio.to_thread(pack, report), screenshot=conversion.screenshot)

    async def _convert(self, lease: Lease, report: Report, body: Body) -> EncodedReport:
        await self._hub.original(lease, body)
        report.converted = body.digest.hexdigest()
        download = Download(_source(lease, lease.content_type, body), [], lease.render)
        encoded = await self._in_child(body.size, convert_and_pack, report, download)
        return EncodedReport(encoded.report, inner=encoded.inner)

    async def _in_child(
        self, size: int, convert: Callable[..., EncodedReport], *given: object
    ) -> EncodedReport:
        seconds = self._conversion_seconds
        return await in_child(self._converters, size, convert, *given, base_seconds=seconds)


async def in_child(
    converters: ProcessPool,
    size: int,
    convert: Callable[..., Result],
    *given: object,
    base_seconds: float = CONVERSION_SECONDS,
) -> Result:
    """Convert a file of this size, within the limits on time and memory."""
    seconds = base_seconds + size * CONVERSION_SECONDS_PER_BYTE
    try:
        return await converters.run(
            convert, *given, timeout_seconds=seconds, memory_bytes=CONVERSION_BYTES
        )
    except TimeoutError as error:
        detail = f"Converting it took over {seconds:.0f} seconds. Check whether it is damaged."
        raise FetchError("too-complex", detail) from error
    except MemoryError as error:
        detail = f"Converting it took over {CONVERSION_BYTES / 1e9:g} GB of memory. Split it."
        raise FetchError("too-complex", detail) from error
    except ProcessDiedError as error:
        detail = "The converter crashed. Check the file, and that the worker has free memory."
        raise FetchError("crash", detail, retry=True) from error


async def _receive(content: Content, body: Body, max_bytes: int) -> None:
    body.expect(content.response.content_length or 0, max_bytes)
    async for chunk in content.chunks:
        body.add(chunk, max_bytes)


def _is_short_text(source: SourceFile) -> bool:
    """Converting such a file costs less than asking whether the hub has done so before."""
    is_short = source.size <= SHORT_TEXT_BYTES
    return is_short and b"\0" not in source.content and b"%PDF" not in source.content


def _source(lease: Lease, content_type: str, body: Body) -> SourceFile:
    return SourceFile(
        lease.url,
        content_type,
        body.data(),
        lease.link_text,
        tuple(lease.languages),
        ignore_selectors=tuple(lease.ignore_selectors),
        file_name=download_name(lease.content_disposition),
    )
