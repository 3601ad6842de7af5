"""Passes a hub's public routes, and no others, through a public site on another machine.

The hub learns nothing of a visitor but the request's body, any reader key, and whether they are on
this machine. What is the same for everyone is kept for a moment, and so are hashed answers.
"""

import hashlib
import time
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

import aiohttp
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from yarl import URL

from hushfind.app.cache import MAX_ANSWER_BYTES, Answer, Cache
from hushfind.errors import TooLargeError, UnavailableError
from hushfind.hub.api import ENDPOINTS
from hushfind.hub.api.endpoints import SMALL_BODY_BYTES, capped
from hushfind.hub.gate import is_from_outside, offered_key

FRESH_SECONDS = 1
FILE_SECONDS = 3600

# How long an answer is kept. Past its fresh second, a file is given only if the hub still has it.
_KEEP_SECONDS = {
    **dict.fromkeys(
        ("search", "collection", "snapshot", "changes", "changes/log", "changes.atom"),
        FRESH_SECONDS,
    ),
    **dict.fromkeys(("snapshot/files/{name}", "changes/files/{name}"), FILE_SECONDS),
}
_PASSED_ON = (
    *("content-type", "content-length", "content-disposition", "content-security-policy"),
    *("www-authenticate", "retry-after"),
)


class _Call(NamedTuple):
    method: str
    path: str
    headers: dict[str, str]
    body: bytes | AsyncIterator[bytes] | None = None


class Relay:
    """The public site's way to one hub. Its name is empty unless it is one of several."""

    def __init__(
        self, hub_url: str, session: aiohttp.ClientSession, cache: Cache, name: str
    ) -> None:
        self._hub_url, self._session = hub_url.rstrip("/"), session
        self._cache, self._name = cache, name
        self._filling: set[bytes] = set()

    def routes(self) -> list[Route]:
        """Return a route for each public endpoint."""
        public = (each for each in ENDPOINTS if each.access not in ("worker", "admin"))
        routes = [self._route(each.method, each.path, each.most_bytes) for each in public]
        return [*routes, self._route("GET", "/api/v1/openapi.json", SMALL_BODY_BYTES)]

    async def refusal(self, request: Request) -> Response | None:
        """Return the hub's refusal, if it would refuse this visitor."""
        with suppress(UnavailableError):  # The page says that itself, and holds only code.
            call = _Call("GET", "/api/v1/collection", _credentials(request))
            answer = await self._answer(call, FRESH_SECONDS)
            if answer.status_code in (401, 403):
                return answer
            if isinstance(answer, StreamingResponse):
                async for _ in answer.body_iterator:
                    pass
        return None

    def _route(self, method: str, path: str, most_bytes: int) -> Route:
        keep_seconds = _KEEP_SECONDS.get(path.removeprefix("/api/v1/"), 0)

        async def forward(request: Request) -> Response:
            request = capped(request, most_bytes)
            names = {key: quote(value, safe="") for key, value in request.path_params.items()}
            query = f"?{request.url.query}" if request.url.query else ""
            call = _Call(method, path.format(**names) + query, _credentials(request))
            if method == "POST" and keep_seconds:
                call = call._replace(body=await request.body())
            elif method == "POST":
                if length := request.headers.get("content-length"):
                    call.headers["content-length"] = length
                call = call._replace(body=request.stream())
            return await self._answer(call, keep_seconds)

        return Route(path, forward, methods=[method])

    async def _answer(self, call: _Call, keep_seconds: float) -> Response:
        key = hashlib.sha256(repr((self._name, call)).encode()).digest()
        kept = self._cache.get(key) if keep_seconds else None
        if kept and not kept.is_fresh and keep_seconds > FRESH_SECONDS:
            async with await self._send(call._replace(method="HEAD")) as asked:
                kept.fresh_until = time.monotonic() + FRESH_SECONDS if asked.status == 200 else 0
        if kept and kept.is_fresh:
            return StreamingResponse(_pieces(kept.body), headers=kept.headers)
        self._cache.drop(key)
        answer = await self._send(call)
        if answer.status == 404 and call.path.startswith(("/api/v1/snapshot/", "/api/v1/changes/")):
            self._cache.doubt_all()  # The client asks for the listing next, and needs the new one.
        headers = {name: answer.headers[name] for name in _PASSED_ON if name in answer.headers}
        if self._name and "www-authenticate" in headers:
            # A browser offers a password to all that has the same realm.
            realm = f"The reader key of {self._name} is the password"
            headers["www-authenticate"] = f'Basic realm="{realm}"'
        fits = answer.status == 200 and 0 < (answer.content_length or 0) <= MAX_ANSWER_BYTES
        pieces = self._relayed(answer, headers, key, keep_seconds if fits else 0)
        return StreamingResponse(pieces, answer.status, headers)

    async def _relayed(
        self, answer: aiohttp.ClientResponse, headers: dict[str, str], key: bytes, seconds: float
    ) -> AsyncIterator[bytes]:
        """Yield an answer as it comes. Of those who ask for the same at once, one keeps it."""
        keeping, chunks = seconds and key not in self._filling, []
        fresh_until = time.monotonic() + FRESH_SECONDS
        self._filling |= {key} if keeping else set()
        try:
            async with answer:
                async for chunk in answer.content.iter_any():
                    chunks += [chunk] if keeping else []
                    yield chunk
            if keeping:
                self._cache.put(key, Answer(headers, b"".join(chunks), fresh_until), seconds)
        finally:
            self._filling -= {key} if keeping else set()

    async def _send(self, call: _Call) -> aiohttp.ClientResponse:
        url = URL(self._hub_url + call.path, encoded=True)
        try:
            return await self._session.request(
                call.method, url, data=call.body, headers=call.headers, allow_redirects=False
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(error.__cause__, TooLargeError):
                raise error.__cause__ from None
            raise UnavailableError("The search hub is not answering. Try again soon.") from None


def _credentials(request: Request) -> dict[str, str]:
    """Whatever is offered goes on as a reader key, so no token has any power through this site."""
    headers = {"via": "1.1 hushfind"} if is_from_outside(request) else {}
    if key := offered_key(request.headers):
        headers["authorization"] = f"Basic {b64encode(f':{key}'.encode()).decode()}"
    return headers


async def _pieces(body: bytes) -> AsyncIterator[bytes]:
    """Send a little at a time, so that a slow visitor holds no copy of the whole."""
    for start in range(0, len(body), 1 << 18):
        yield body[start : start + (1 << 18)]
