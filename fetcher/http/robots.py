"""Fetches robots.txt as RFC 9309 asks. `hushfind.robots` reads its rules."""

import codecs
import time

import aiohttp

from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.codings import decoded
from hushfind.fetcher.http.download import Downloader, cookie_jar
from hushfind.fetcher.http.responses import check_success, record_response, redirect_target
from hushfind.urls import origin
from hushfind.wire.work import MAX_ROBOTS_BYTES, Lease, Report

MAX_REDIRECTS = 5


async def fetch_robots(downloader: Downloader, lease: Lease, report: Report) -> str:
    """Return the file's text, which is empty if the server has none. Raise if it is unreachable."""
    url, cookies = lease.url, cookie_jar()
    for _ in range(MAX_REDIRECTS + 1):
        asked_at = time.monotonic()
        jar = cookies if origin(url) == origin(lease.url) else None
        async with downloader.get(url, lease, cookies=jar) as response:
            record_response(report, response, asked_at)
            # A 304 that was not asked for does not say that there is no file.
            if response.status in (304, 429) or not 300 <= response.status < 500:
                await check_success(report, response)
                return await _read_rules(response)
            if (target := _next_url(response, url)) is None:
                break
            url = target
    return ""


def _next_url(response: aiohttp.ClientResponse, url: str) -> str | None:
    try:
        return redirect_target(response, url)
    except FetchError:
        return None  # Like a loop, a redirect to nowhere means that there is no file.


async def _read_rules(response: aiohttp.ClientResponse) -> str:
    content = bytearray()
    async for chunk in decoded(response):
        content += chunk
        if len(content) > MAX_ROBOTS_BYTES:
            # Half a rule would allow or forbid more than its author meant.
            del content[max(content.rfind(end, 0, MAX_ROBOTS_BYTES) for end in b"\r\n") + 1 :]
            break
    return codecs.decode(content, "utf-8-sig", errors="replace")
