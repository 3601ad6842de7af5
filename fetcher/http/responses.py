"""What an HTTP answer says, short of its content: headers, redirect, pace and refusal."""

import asyncio
import re
import string
import time
from collections.abc import Iterable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from itertools import islice
from urllib.parse import quote

import aiohttp

from hushfind.fetcher.convert import error_pages
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.fetcher.http.codings import decoded
from hushfind.urls import resolve
from hushfind.wire.work import Report

MAX_REPORTED_HEADERS = 128
MAX_REPORTED_HEADER_LENGTH = 8192
MAX_RETRY_AFTER_SECONDS = 86_400
REFUSAL_SECONDS = 5
REDIRECT_STATUSES = (301, 302, 303, 307, 308)

_RANGE = re.compile(r"bytes (\d{1,20})-(\d{1,20})/(\d{1,20})")


def record_response(report: Report, response: aiohttp.ClientResponse, asked_at: float) -> None:
    """Put an answer's head in the report. `asked_at` is by the monotonic clock."""
    report.status, report.headers = response.status, joined_headers(response.raw_headers)
    report.answer_seconds = time.monotonic() - asked_at
    report.retry_after_seconds = _retry_after_seconds(report.headers)


def redirect_target(response: aiohttp.ClientResponse, url: str) -> str | None:
    """Return where the response to `url` redirects, or None if it is no redirect."""
    if response.status not in REDIRECT_STATUSES:
        return None
    location = response.headers.get("Location", "")
    # Servers send raw bytes in any encoding, and expect the same bytes back.
    escaped = quote(location, safe=string.punctuation, errors="surrogateescape")
    if location and (target := resolve(escaped, url)):
        return target
    detail = f"The server redirects to no http(s) address ({escaped!r}). Check it in a browser."
    raise FetchError("bad-redirect", detail)


async def check_success(report: Report, response: aiohttp.ClientResponse) -> None:
    """Raise if the answer, which the report has noted, is a bot wall, an error or only a part."""
    error_pages.check_headers(response.status, report.headers)
    if response.status in error_pages.WALL_STATUSES:
        error_pages.check_error_body(await error_body(response))
    if response.status >= 300:
        raise status_error(response.status)
    if response.status == 206 or is_part(response.headers.get("Content-Range", "")):
        detail = "The server sent only a part of it. If this goes on, check it in a browser."
        raise FetchError("bad-response", detail, retry=True)


def is_part(content_range: str) -> bool:
    """Say whether a `Content-Range` names less than the whole."""
    span = _RANGE.fullmatch(content_range)
    return bool(span and (int(span[1]), int(span[2]) + 1) != (0, int(span[3])))


async def error_body(response: aiohttp.ClientResponse) -> bytes:
    """Return what comes readily of an error's body. Its status stands even if none does."""
    body = bytearray()
    with suppress(aiohttp.ClientError, TimeoutError, FetchError):
        async with asyncio.timeout(REFUSAL_SECONDS):
            async for chunk in decoded(response):
                body += chunk
                if len(body) >= error_pages.MAX_WALL_BYTES:
                    break
    return bytes(body[: error_pages.MAX_WALL_BYTES])


def joined_headers(raw: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """Return the headers but for cookies, with their names in lower case."""
    values: dict[str, list[bytes]] = {}
    for name, value in raw:
        values.setdefault(name.lower().decode(errors="replace"), []).append(value)
    return {
        name: b", ".join(parts).decode(errors="replace")[:MAX_REPORTED_HEADER_LENGTH]
        for name, parts in islice(values.items(), MAX_REPORTED_HEADERS)
        if not name.startswith("set-cookie")
    }


def _retry_after_seconds(headers: dict[str, str]) -> float | None:
    value = headers.get("retry-after", "").strip()
    if value.isdecimal():
        seconds = float(value)
    elif (until := _timestamp(value)) is not None:
        # By the server's own clock, which may differ from ours.
        seconds = until - (_timestamp(headers.get("date", "")) or time.time())
    else:
        return None
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)


def _timestamp(http_date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(http_date):
            return float(mktime_tz(parts))
    return None
