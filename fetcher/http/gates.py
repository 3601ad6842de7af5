"""Passes cookie gates: redirects and refreshes that set a cookie and lead back to the page.

The hub is asked before every hop, so its rules and its pace hold. Cookies stay in memory, go only
to the lease's own origin, and end with the fetch. A chain that does not lead back is reported as
its first redirect, like any other.
"""

import asyncio
import html
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
from yarl import URL

from hushfind.fetcher.convert import error_pages
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.codings import decoded
from hushfind.fetcher.http.download import Downloader, conditional_headers, cookie_jar
from hushfind.fetcher.http.responses import (
    REDIRECT_STATUSES,
    check_success,
    error_body,
    joined_headers,
    record_response,
    redirect_target,
)
from hushfind.urls import origin, resolve
from hushfind.wire.work import REDIRECT_LOOP, Hop, HopVerdict, Lease, Report

MAX_HOPS = 8
MAX_INTERSTITIAL_BYTES = 32_000
MAX_REFRESH_SECONDS = 10

_META_REFRESH = re.compile(r"""<meta\b(?=[^<>]*http-equiv\s*=\s*["']?refresh)([^<>]*)>""", re.I)
_CONTENT = re.compile(r"""content\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*[\s;,]*(?:url\s*=\s*)?["']?([^"']*)""", re.IGNORECASE)
_INERT = re.compile(r"<noscript.*?(?:</noscript|\Z)|<!--.*?(?:-->|\Z)", re.IGNORECASE | re.DOTALL)
_UNCONDITIONAL = {"etag": None, "last_modified": None}

AskHub = Callable[[Hop], Awaitable[HopVerdict]]


@dataclass
class Content:
    """A successful answer, with its body still to be read."""

    response: aiohttp.ClientResponse
    chunks: AsyncIterator[bytes]
    cookies: aiohttp.CookieJar


@asynccontextmanager
async def open_content(
    downloader: Downloader,
    ask: AskHub,
    lease: Lease,
    report: Report,
    body: Body,
    given_cookies: Sequence[str] = (),
) -> AsyncIterator[Content | None]:
    """Yield a lease's content, or None if it redirects or is unchanged, as the report then says."""
    cookies, url, is_own = cookie_jar(), lease.url, True
    unconditional, refreshed = lease.model_copy(update=_UNCONDITIONAL), set[str]()
    cookies.update_cookies_from_headers(given_cookies, URL(url, encoded=True))
    may_return = has_returned = False
    for hops in range(MAX_HOPS + 1):
        asked_at = time.monotonic()
        async with downloader.get(url, lease if is_own else unconditional, body, cookies) as answer:
            sets_cookie = "Set-Cookie" in answer.headers
            if is_own or answer.status == 429 or answer.status >= 500:
                record_response(report, answer, asked_at)
            chunks, wait_seconds = decoded(answer), 0
            if not (target := redirect_target(answer, url)) and url not in refreshed:
                head = await _interstitial(answer, chunks, sets_cookie)
                chunks = _chained(head, chunks)
                wait_seconds, target = _refresh(answer, head, url)
                # A page that is there to be read may refresh too, in time or without a cookie.
                is_gate = sets_cookie if target == url else wait_seconds <= 1 or not is_own
                target = target if is_gate else None
                refreshed.add(url)
            is_page = answer.status not in REDIRECT_STATUSES
            verdict = HopVerdict()
            if may_return and sets_cookie and answer.status == 200 and not target:
                target = lease.url
            if target and origin(target) == origin(lease.url) and not has_returned:
                verdict = await ask(Hop(lease=lease.id, url=target, has_cookies=bool(cookies)))
            if not hops and target and (verdict.follow or not is_page):
                report.redirect, report.sets_cookie = target, sets_cookie
            if not (target and verdict.follow):
                if answer.status == 429 or answer.status >= 500 or (is_own and is_page):
                    yield await _content(lease, report, Content(answer, chunks, cookies))
                else:
                    report.redirect = target if is_own else report.redirect
                    yield None
                return
        has_returned = may_return and target == lease.url and is_page
        url, is_own, may_return = target, verdict.is_own, verdict.may_return
        await asyncio.sleep(max(verdict.pause_seconds, wait_seconds))
    report.redirect = None
    raise FetchError(REDIRECT_LOOP.reason, REDIRECT_LOOP.detail)


async def _content(lease: Lease, report: Report, content: Content) -> Content | None:
    """Raise for an error, and return the content unless it is unchanged."""
    response, report.redirect, report.sets_cookie = content.response, None, False
    report.unchanged = response.status == 304 and bool(conditional_headers(lease))
    if report.unchanged:
        return None
    await check_success(report, response)
    if response.status in (204, 205):  # No content, which is not the same as an empty page.
        raise status_error(response.status, retry=True)
    return content


async def _interstitial(
    response: aiohttp.ClientResponse, chunks: AsyncIterator[bytes], sets_cookie: bool
) -> bytes:
    """Read the start of what may be a page that only leads on. Raise if it is a bot wall."""
    head = bytearray()
    if response.status == 200 and "html" in response.content_type:
        while len(head) <= MAX_INTERSTITIAL_BYTES and (chunk := await anext(chunks, b"")):
            head += chunk
    elif response.status in error_pages.WALL_STATUSES and sets_cookie:
        error_pages.check_headers(response.status, joined_headers(response.raw_headers))
        head += await error_body(response)
        error_pages.check_error_body(bytes(head))
    return bytes(head)


async def _chained(head: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield head
    async for chunk in rest:
        yield chunk


def _refresh(response: aiohttp.ClientResponse, head: bytes, url: str) -> tuple[int, str | None]:
    """Return how soon a short page refreshes, and to where, if that is soon."""
    if not head or len(head) > MAX_INTERSTITIAL_BYTES:
        return 0, None
    refresh, markup = response.headers.get("Refresh", ""), head.decode(errors="replace")
    if _META_REFRESH.search(markup) and (meta := _META_REFRESH.search(_INERT.sub("", markup))):
        content = _CONTENT.search(meta[1])
        refresh = html.unescape("".join(content.groups(""))) if content else refresh
    if not (parts := _REFRESH.match(refresh)) or int(parts[1]) > MAX_REFRESH_SECONDS:
        return 0, None
    return int(parts[1]), resolve(parts[2].strip(), url)
