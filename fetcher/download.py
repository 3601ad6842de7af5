"""One HTTP request, bounded in time and size, under the address guard.

The URL is sent as given, with an honest name and no cookies. Redirects are left to the caller.
Whatever goes wrong is raised as a FetchError.
"""

import string
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from hushfind import __version__
from hushfind.fetcher.failures import FetchError, network_error
from hushfind.fetcher.guard import public_socket
from hushfind.urls import origin, resolve
from hushfind.wire.work import PRODUCT_TOKEN

USER_AGENT = f"{PRODUCT_TOKEN}/{__version__} (self-hosted search crawler)"
DOWNLOAD_SECONDS = 60
CONNECT_SECONDS = 15
MAX_BYTES_IN_MEMORY = 4_000_000
MAX_HEADER_BYTES = 65_536
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class Downloader:
    """Holds the connections to the sites."""

    def __init__(
        self, timeout_seconds: float = DOWNLOAD_SECONDS, resolver: AbstractResolver | None = None
    ) -> None:
        timeout = aiohttp.ClientTimeout(total=timeout_seconds, sock_connect=CONNECT_SECONDS)
        # Two pools, so that a connection opened with one lease's permission is never reused
        # for a lease that lacks it.
        self._public = _session(
            aiohttp.TCPConnector(limit=0, resolver=resolver, socket_factory=public_socket), timeout
        )
        self._private = _session(aiohttp.TCPConnector(limit=0, resolver=resolver), timeout)

    @asynccontextmanager
    async def get(
        self, url: str, private_origin: str | None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yield the response with its body unread. The deadline covers reading it."""
        session = self._private if origin(url) == private_origin else self._public
        try:
            async with session.get(URL(url, encoded=True), allow_redirects=False) as response:
                yield response
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise network_error(error, origin(url).partition("//")[2]) from error

    async def close(self) -> None:
        await self._public.close()
        await self._private.close()


class Body:
    """A response body after content decoding: in memory while small, then in a temporary file.

    Either way it can be handed to a child process.
    """

    def __init__(self) -> None:
        self.size = 0
        self._path: Path | None = None
        self._tail = bytearray()

    async def receive(self, response: aiohttp.ClientResponse, max_bytes: int) -> None:
        """Read the whole body, or give up as soon as it proves longer than `max_bytes`."""
        _check_size(response.content_length or 0, max_bytes)
        async for chunk in response.content.iter_any():
            self.size += len(chunk)
            _check_size(self.size, max_bytes)
            self._tail += chunk
            if len(self._tail) > MAX_BYTES_IN_MEMORY:
                self._spill()

    def read(self) -> bytes:
        return (self._path.read_bytes() if self._path else b"") + self._tail

    def close(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)

    def _spill(self) -> None:
        try:
            if self._path is None:
                with tempfile.NamedTemporaryFile(prefix="hushfind-", delete=False) as created:
                    self._path = Path(created.name)
            with self._path.open("ab") as file:
                file.write(self._tail)
        except OSError as error:
            detail = f"The worker cannot write a temporary file ({error}). Free some disk space."
            raise FetchError("worker-disk", detail, retry=True) from error
        self._tail.clear()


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


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        detail = f"It is over the limit of {max_bytes / 1e6:g} MB for its type. Import it in parts."
        raise FetchError("too-large", detail)
