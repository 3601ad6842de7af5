"""One HTTP request, bounded in time and size, under the address guard.

The URL is sent as given, with an honest name and no cookies. Redirects are left to the caller.
Whatever goes wrong is raised as a FetchError.
"""

import asyncio
import string
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import islice
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from hushfind import __version__
from hushfind.fetcher.body import Body
from hushfind.fetcher.failures import FetchError, network_error
from hushfind.fetcher.guard import public_socket
from hushfind.urls import origin, resolve
from hushfind.wire.work import PRODUCT_TOKEN

USER_AGENT = f"{PRODUCT_TOKEN}/{__version__} (self-hosted search crawler)"
DOWNLOAD_SECONDS = 60
CONNECT_SECONDS = 15
SLOWEST_BYTES_PER_SECOND = 100_000
MAX_REPORTED_HEADERS = 128
MAX_REPORTED_HEADER_LENGTH = 8192
MAX_HEADER_BYTES = 65_536
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class Downloader:
    """Holds the connections to the sites."""

    def __init__(
        self, timeout_seconds: float = DOWNLOAD_SECONDS, resolver: AbstractResolver | None = None
    ) -> None:
        self._timeout_seconds = timeout_seconds
        timeout = aiohttp.ClientTimeout(sock_read=timeout_seconds, sock_connect=CONNECT_SECONDS)
        # Two pools, so that a connection opened with one lease's permission is never reused
        # for a lease that lacks it.
        self._public = _session(
            aiohttp.TCPConnector(limit=0, resolver=resolver, socket_factory=public_socket), timeout
        )
        self._private = _session(aiohttp.TCPConnector(limit=0, resolver=resolver), timeout)

    @asynccontextmanager
    async def get(
        self, url: str, private_origin: str | None, body: Body | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yield the response with its body unread. The deadline covers reading it.

        What has arrived in `body` earns more time, so a large file passes and a trickle does not.
        """
        session = self._private if origin(url) == private_origin else self._public
        try:
            async with (
                self._deadline(body),
                session.get(URL(url, encoded=True), allow_redirects=False) as response,
            ):
                yield response
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise network_error(error, origin(url).partition("//")[2]) from error

    @asynccontextmanager
    async def _deadline(self, body: Body | None) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        least = loop.time() + self._timeout_seconds
        timer: asyncio.TimerHandle

        def review() -> None:
            nonlocal timer
            earned = least + (body.size if body else 0) / SLOWEST_BYTES_PER_SECOND
            if earned > loop.time():
                timer = loop.call_at(earned, review)
            else:
                timeout.reschedule(earned)

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_at(least, review)
            try:
                yield
            finally:
                timer.cancel()

    async def close(self) -> None:
        await self._public.close()
        await self._private.close()


def reported_headers(response: aiohttp.ClientResponse) -> dict[str, str]:
    """Return a response's headers as a report has them."""
    values: dict[str, list[bytes]] = {}
    for name, value in response.raw_headers:
        values.setdefault(name.lower().decode(errors="replace"), []).append(value)
    return {
        name: b", ".join(parts).decode(errors="replace")[:MAX_REPORTED_HEADER_LENGTH]
        for name, parts in islice(values.items(), MAX_REPORTED_HEADERS)
        if not name.startswith("set-cookie")
    }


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


def _session(
    connector: aiohttp.TCPConnector, timeout: aiohttp.ClientTimeout
) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        timeout=timeout,
        headers={"User-Agent": USER_AGENT},
        cookie_jar=aiohttp.DummyCookieJar(),
        max_field_size=MAX_HEADER_BYTES,  # Real Content-Security-Policy lines pass the default.
    )
