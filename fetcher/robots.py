"""Fetches robots.txt as RFC 9309 asks. Reading and applying its rules is the hub's job."""

import codecs

import aiohttp

from hushfind.fetcher.download import Downloader, redirect_target
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.wire.work import MAX_ROBOTS_BYTES, Lease, Report

MAX_REDIRECTS = 5


async def fetch_robots(downloader: Downloader, lease: Lease) -> Report:
    """Report the file's text, which is empty if the server has none, or why it is unreachable."""
    url = lease.url
    for _ in range(MAX_REDIRECTS + 1):
        async with downloader.get(url, lease.private_origin) as response:
            report = Report(lease=lease.id, status=response.status)
            if response.status == 429 or response.status >= 500:
                report.failure = status_error(response.status).failure
                return report
            if response.status < 300:
                report.robots = await _read_rules(response)
                return report
            if (target := _next_url(response, url)) is None:
                break
            url = target
    report.robots = ""
    return report


def _next_url(response: aiohttp.ClientResponse, url: str) -> str | None:
    try:
        return redirect_target(response, url)
    except FetchError:
        return None  # Like a loop, a redirect to nowhere means that there is no file.


async def _read_rules(response: aiohttp.ClientResponse) -> str:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > MAX_ROBOTS_BYTES:
            # Half a rule would allow or forbid more than its author meant.
            del content[content.rfind(b"\n", 0, MAX_ROBOTS_BYTES) + 1 :]
            break
    return codecs.decode(content, "utf-8-sig", errors="replace")
