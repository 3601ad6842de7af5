"""The streaming reverse proxy in front of a hub.

Its two users decide what to forward, and with which headers: `site_proxy` for a public site, and
`leader_proxy` for a follower.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from typing import NamedTuple

import aiohttp
from starlette.requests import Request
from yarl import URL

from hushfind.app.server.rate_limit import OWN_VIA
from hushfind.errors import TooLargeError, UnavailableError
from hushfind.hub.api.bodies import Streamed
from hushfind.hub.api.spools import PIECE_BYTES
from hushfind.hub.auth import is_from_outside

CONNECT_SECONDS = 5


class Call(NamedTuple):
    """A request to the hub. Its path is already percent-encoded, and has the query."""

    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes | AsyncIterator[bytes] | None = None


def call_for(request: Request, method: str, path: str, headers: dict[str, str]) -> Call:
    """Return a call with the request's query. `Via` marks a visitor from another machine."""
    query = f"?{request.url.query}" if request.url.query else ""
    via = {"via": OWN_VIA} if is_from_outside(request) else {}
    return Call(method, path + query, headers | via)


class Proxied(Streamed):
    """The hub's response, whose body is still to be read from `upstream`."""

    upstream: aiohttp.ClientResponse


class ReverseProxy:
    """The connections to one hub.

    `returns` says which response headers, named in lower case, go back to the client. `outage` is
    the error message for a hub that does not answer.
    """

    def __init__(self, url: str, returns: Callable[[str], bool], outage: str) -> None:
        self.url, self._returns, self._outage = url, returns, outage
        # A slow download or an idle worker holds a connection, so a pool with a limit would make
        # everyone wait for them. The server's limit on its own connections bounds these.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            read_bufsize=PIECE_BYTES // 2,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(self, call: Call, timeout_seconds: float | None) -> Proxied:
        """Return the response once its headers have come, or raise `UnavailableError`."""
        timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=timeout_seconds)
        try:
            upstream = await self._session.request(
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
            raise UnavailableError(self._outage) from None
        headers = {k: v for k, v in upstream.headers.items() if self._returns(k.lower())}
        response = Proxied(self._body(upstream), upstream.status, headers)
        response.upstream = upstream
        return response

    async def _body(self, upstream: aiohttp.ClientResponse) -> AsyncGenerator[bytes]:
        try:
            async with upstream:
                async for chunk in upstream.content.iter_chunked(PIECE_BYTES):
                    yield chunk
        except (aiohttp.ClientError, TimeoutError):
            raise UnavailableError(self._outage) from None
