"""Reads a site from a start URL, once: its links and sitemaps, as far as robots.txt allows."""

import asyncio
from collections import deque
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

from hushfind.app.static.pages import DOCUMENT, Page, PageReader
from hushfind.errors import InputError, UnavailableError
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.sitemaps import read_list
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.codings import decoded
from hushfind.fetcher.http.download import Downloader
from hushfind.fetcher.http.proxy import OutboundProxy
from hushfind.fetcher.http.responses import redirect_target
from hushfind.fetcher.http.robots import fetch_robots
from hushfind.hub.crawl.scope import Scope, default_scope, is_document, moved_scope, start_url
from hushfind.robots import Rules
from hushfind.settings import load_settings
from hushfind.urls import origin
from hushfind.wire.work import MAX_DOWNLOAD_BYTES, Lease, Report

MAX_URLS = 20_000
MAX_REDIRECTS = 10
ATTEMPTS = 3
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


async def crawl(source: str, reader: PageReader, delay_seconds: float | None) -> list[Page]:
    """Return the pages under the start URL's folder, which becomes the reader's root."""
    start, proxy = start_url(source), load_settings().proxy
    if delay_seconds is None:
        delay_seconds = float(urlsplit(start).hostname not in _LOOPBACK)
    downloader = Downloader(proxy=OutboundProxy(proxy) if proxy else None)
    try:
        return await _Crawl(downloader, reader, start, delay_seconds).pages()
    except FetchError as error:
        raise InputError(f"{start} cannot be read. {error.failure.detail}") from None
    finally:
        await downloader.close()


class _Crawl:
    def __init__(
        self, downloader: Downloader, reader: PageReader, start: str, delay_seconds: float
    ) -> None:
        self._downloader, self._reader, self._start = downloader, reader, start
        self._delay_seconds = delay_seconds
        self._rules: dict[str, Rules] = {}
        self._waiting, self._seen = deque[tuple[str, str | None]](), set[str]()

    async def pages(self) -> list[Page]:
        start = await self._settle()
        self._add(start, None)
        await self._read_sitemaps()
        pages: dict[str, Page] = {}
        while self._waiting:
            page = await self._visit(*self._waiting.popleft())
            if page.path not in pages or page.document:  # With `index.html` and without.
                pages[page.path] = page
            for url, texts in page.links.items():
                self._add(url, next(iter(texts), None))
            if page.redirect:
                self._add(page.redirect, None)
        return list(pages.values())

    async def _settle(self) -> str:
        """Follow the start URL's redirects, which may move the site."""
        url, self._reader.root = self._start, default_scope(self._start)
        for _ in range(MAX_REDIRECTS):
            if not (await self._robots(url)).allows(url):
                raise FetchError("robots", "robots.txt forbids it. Build from the site's folder.")
            with closing(Body()) as body:
                target = await self._download(url, body)
            if not isinstance(target, str):
                return url
            url, self._reader.root = target, moved_scope(url, self._reader.root, target)
        raise FetchError("redirect-loop", "Its redirects never end. Check it in a browser.")

    async def _read_sitemaps(self) -> None:
        root = self._reader.root
        rules = await self._robots(root)
        sitemaps = list(dict.fromkeys([*rules.sitemaps, f"{root}sitemap.xml"]))
        for url in sitemaps:  # It grows by those that an index lists.
            if not (url.startswith(origin(root) + "/") and rules.allows(url)):
                continue
            with closing(Body()) as body:
                try:
                    got = await self._download(url, body)
                    listed = None if isinstance(got, str) else read_list(got[0])
                except FetchError:
                    continue  # Many sites have none.
            for entry in listed.entries if listed else ():
                if not entry.is_sitemap:
                    self._add(entry.url, None)
                elif entry.url not in sitemaps and len(sitemaps) < MAX_URLS:
                    sitemaps.append(entry.url)

    def _add(self, link: str, text: str | None) -> None:
        root = self._reader.root
        url = Scope(root).admit(link)
        if not url or url in self._seen or not url.startswith(root):
            return
        if len(self._seen) >= MAX_URLS:
            raise InputError(
                f"{root} has over {MAX_URLS:,} addresses, too many for visitors to download. "
                "Leave some out with --exclude, or run a hub with `hushfind up`."
            )
        self._seen.add(url)
        self._waiting.append((url, text))

    async def _visit(self, url: str, link_text: str | None) -> Page:
        reader = self._reader
        if reader.is_excluded(url):
            return reader.left_out(url, "--exclude names it.")
        if not (await self._robots(url)).allows(url):
            return reader.left_out(url, "robots.txt forbids it.")
        is_wanted = DOCUMENT.search(urlsplit(url).path)
        other = reader.left_out(url, "It is not a web page, a PDF or an office file.")
        if is_document(url) and not is_wanted:
            return other
        with closing(Body()) as body:
            try:
                got = await self._download(url, body)
            except FetchError as error:
                return reader.left_out(url, error.failure.detail)
            if isinstance(got, str):
                return reader.left_out(url, "It redirects.")._replace(redirect=got)
            source, directives = got
            if not (is_wanted or any(k in source.content_type.lower() for k in ("html", "pdf"))):
                return other
            return await reader.read(replace(source, link_text=link_text), directives)

    async def _robots(self, url: str) -> Rules:
        if (site := origin(url)) not in self._rules:
            lease = self._lease(f"{site}/robots.txt")
            text = await fetch_robots(self._downloader, lease, Report(lease=lease.id))
            self._rules[site] = Rules(text)
        return self._rules[site]

    async def _download(self, url: str, body: Body) -> str | tuple[SourceFile, list[str]]:
        """Return where a URL redirects, or else its file and what it asks of crawlers."""
        pause_seconds = max(self._delay_seconds, (await self._robots(url)).crawl_delay_seconds)
        for attempt in range(ATTEMPTS):
            await asyncio.sleep(pause_seconds + attempt)
            body.clear()
            try:
                async with self._downloader.get(url, self._lease(url), body) as response:
                    if target := redirect_target(response, url):
                        return target
                    if response.status != 200:
                        raise status_error(response.status)
                    async for chunk in decoded(response):
                        body.add(chunk, MAX_DOWNLOAD_BYTES)
                    source = SourceFile(url, response.headers.get("Content-Type", ""), body.data())
                    return source, response.headers.getall("X-Robots-Tag", [])
            except FetchError as error:
                if not (failure := error.failure).retry:
                    raise
        # An outage must not replace a whole index with a part of one.
        raise UnavailableError(
            f"Nothing was written, as {url} keeps failing. {failure.detail} "
            "To build without it, use --exclude."
        )

    def _lease(self, url: str) -> Lease:
        return Lease(id="build", url=url, kind="page", private_origin=origin(self._start))
