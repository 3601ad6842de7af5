"""The API of a hub that follows: it answers what it can, and passes the rest to the leader."""

from collections.abc import AsyncIterator

import aiohttp
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Message
from yarl import URL

from hushfind.errors import AccessError, DamagedError, TooLargeError, UnavailableError
from hushfind.hub.api.endpoints import Endpoint, capped
from hushfind.hub.follower import Follower
from hushfind.hub.gate import bearer, is_from_outside
from hushfind.wire.work import RELEASE_HEADER

PASSED_HEADER = "hushfind-passed"
PATIENCE_SECONDS = 30  # For a visitor's answer. The operator's and the workers' may take any time.
SHORT_PATIENCE_SECONDS = 3  # For an answer that this hub could give too.

# The leader's answer to these is the better one, and keeps visitors from seeing two snapshots.
_LEADER_FIRST = ("/api/v1/snapshot", "/api/v1/collection")
_SENT = (
    *("authorization", "content-type", "content-length", "host", "range"),
    *(RELEASE_HEADER, PASSED_HEADER),
)
_NOT_RETURNED = ("connection", "date", "keep-alive", "transfer-encoding", "vary")
_NO_LEADER = "The hub that leads is not answering. Another will take over: try again shortly."


class Passing:
    """The leader learns of a visitor what a public site would tell it."""

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._leader, self._session = "", _session()

    async def close(self) -> None:
        """Close every connection."""
        await self._session.close()

    async def answer(self, endpoint: Endpoint, request: Request) -> Response:
        """Answer a request, here or by the leader."""
        follower, request = self._follower, capped(request, endpoint.most_bytes)
        if endpoint.access in ("worker", "admin"):
            return await self._pass_on(request, None)
        if not follower.is_current:
            return await self._pass_on(request)
        if endpoint.path in _LEADER_FIRST:
            return await self._leader_first(endpoint, request)
        if endpoint.path.startswith("/api/v1/snapshot/"):
            if not follower.has(request.path_params["name"]):
                return await self._pass_on(request)
        elif endpoint.method == "POST":
            request = _repeatable(request, await request.body())
        elif is_from_outside(request):
            await follower.look_at_sites()
        try:
            return await endpoint.answer(follower, request)
        except AccessError:
            if not bearer(request.headers):  # Else it may be the leader's sign-in token.
                raise
        except (DamagedError, UnavailableError):
            if endpoint.path.endswith("/reads"):  # Its body has been used up.
                raise
        return await self._pass_on(request)

    async def _leader_first(self, endpoint: Endpoint, request: Request) -> Response:
        seconds = SHORT_PATIENCE_SECONDS if self._follower.shelf.current else PATIENCE_SECONDS
        try:
            return await self._pass_on(request, seconds)
        except UnavailableError:
            return await endpoint.answer(self._follower, request)

    async def _pass_on(
        self, request: Request, patience_seconds: float | None = PATIENCE_SECONDS
    ) -> Response:
        leader, is_child = self._follower.leader, bool(self._follower.parent)
        if not leader or (PASSED_HEADER in request.headers and not is_child):
            raise UnavailableError(_NO_LEADER)
        if leader != self._leader:  # What waits for the last one would wait for ever.
            old, self._leader, self._session = self._session, leader, _session()
            await old.close()
        headers = {name: request.headers[name] for name in _SENT if name in request.headers}
        headers["x-forwarded-proto"] = request.url.scheme
        headers |= {} if is_child else {PASSED_HEADER: "1"}
        headers |= {"via": "1.1 hushfind"} if is_from_outside(request) else {}
        query = f"?{request.url.query}" if request.url.query else ""
        has_body = {"content-length", "transfer-encoding"} & set(request.headers)
        try:
            answer = await self._session.request(
                request.method,
                URL(leader + request.scope["raw_path"].decode() + query, encoded=True),
                data=request.stream() if has_body else None,
                headers=headers,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(sock_connect=5, sock_read=patience_seconds),
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(error.__cause__, TooLargeError):
                raise error.__cause__ from None
            raise UnavailableError(_NO_LEADER) from None
        returned = {k: v for k, v in answer.headers.items() if k.lower() not in _NOT_RETURNED}
        return StreamingResponse(_chunks(answer), answer.status, returned)


def _session() -> aiohttp.ClientSession:
    unlimited = aiohttp.TCPConnector(limit=0)  # Each idle worker holds a request open.
    return aiohttp.ClientSession(connector=unlimited, cookie_jar=aiohttp.DummyCookieJar())


def _repeatable(request: Request, body: bytes) -> Request:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return Request(request.scope, receive)


async def _chunks(answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    async with answer:
        async for chunk in answer.content.iter_any():
            yield chunk
