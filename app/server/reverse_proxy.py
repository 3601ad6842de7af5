"""Requests that one server passes on to a hub: a public site's, and a follower's to its leader."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from typing import NamedTuple

import aiohttp
from yarl import URL

from hushfind.errors import TooLargeError, UnavailableError
from hushfind.hub.api.spools import PIECE_BYTES

CONNECT_SECONDS = 5


class Call(NamedTuple):
    """A request. Its path is already percent-encoded, and has the query."""

    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes | AsyncIterator[bytes] | None = None


class Upstream:
    """The connections to one hub. `silence` is what visitors are told if it does not answer."""

    def __init__(self, url: str, silence: str) -> None:
        self.url, self._silence = url, silence
        # A slow download or an idle worker holds a connection, so a pool with a limit would make
        # everyone wait for them. The server's limit on its own connections bounds these.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            read_bufsize=PIECE_BYTES // 2,
        )

    async def close(self) -> None:
        """Close every connection."""
        await self._session.close()

    async def send(self, call: Call, patience_seconds: float | None) -> aiohttp.ClientResponse:
        """Return the answer once its head has come, or raise `UnavailableError`."""
        timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=patience_seconds)
        try:
            return await self._session.request(
                call.method,
                URL(self.url.rstrip("/") + call.path, encoded=True),
                data=call.body,
                headers=call.headers,
                allow_redirects=False,
                timeout=timeout,
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(error.__cause__, TooLargeError):
                raise error.__cause__ from None
            raise UnavailableError(self._silence) from None

    async def body(self, answer: aiohttp.ClientResponse) -> AsyncGenerator[bytes]:
        """Yield an answer's body as it comes."""
        try:
            async with answer:
                async for chunk in answer.content.iter_chunked(PIECE_BYTES):
                    yield chunk
        except (aiohttp.ClientError, TimeoutError):
            raise UnavailableError(self._silence) from None
