"""Passes a hub's public routes, and no others, through a public site on another machine.

The hub learns nothing of a visitor but the request's body, any reader key, and whether they are on
this machine. What is the same for everyone is kept for a moment, and so are hashed answers.

The hub cannot tell visitors apart, so their requests take turns here, once they have arrived.
"""

import hashlib
import time
from base64 import b64encode
from contextlib import closing, suppress
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hushfind.app.server.cache import Answer, Cache
from hushfind.app.server.problem_page import for_reader
from hushfind.app.server.reverse_proxy import Call, Upstream
from hushfind.errors import UnavailableError
from hushfind.hub.api import ENDPOINTS
from hushfind.hub.api.bodies import Streamed, capped, received
from hushfind.hub.api.endpoints import SMALL_BODY_BYTES
from hushfind.hub.api.fair_queue import Turns
from hushfind.hub.api.spools import SEARCHES, UPLOADS
from hushfind.hub.auth import is_from_outside, offered_key

PATIENCE_SECONDS = 60
PAGE_PATIENCE_SECONDS = 5
CALLS_AT_ONCE = 32  # Of each route, until the head of the answer. One address may have half.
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


class Relay:
    """The public site's way to one hub. Its name is empty unless it is one of several."""

    def __init__(self, hub_url: str, cache: Cache, name: str) -> None:
        self._hub = Upstream(hub_url, "The search hub is not answering. Try again soon.")
        self._cache, self._name = cache, name

    async def close(self) -> None:
        """Close every connection to the hub."""
        await self._hub.close()

    def routes(self) -> list[Route]:
        """Return a route for each public endpoint."""
        public = (each for each in ENDPOINTS if not each.is_for_staff)
        routes = [self._route(each.method, each.path, each.most_bytes) for each in public]
        return [*routes, self._route("GET", "/api/v1/openapi.json", SMALL_BODY_BYTES)]

    async def refusal(self, request: Request) -> Response | None:
        """Return the hub's refusal, if it would refuse this visitor."""
        with suppress(UnavailableError):  # The page says that itself, and holds only code.
            call = Call("GET", "/api/v1/collection", _credentials(request))
            answer = await self._answer(call, FRESH_SECONDS, PAGE_PATIENCE_SECONDS)
            if answer.status_code in (401, 403):
                return await _readable(answer, request)
            async for _ in answer.body_iterator:
                pass
        return None

    def _route(self, method: str, path: str, most_bytes: int) -> Route:
        keep_seconds = _KEEP_SECONDS.get(path.removeprefix("/api/v1/"), 0)
        turns = Turns(CALLS_AT_ONCE, share=CALLS_AT_ONCE // 2)

        async def forward(request: Request) -> Response:
            names = {key: quote(value, safe="") for key, value in request.path_params.items()}
            query = f"?{request.url.query}" if request.url.query else ""
            call = Call(method, path.format(**names) + query, _credentials(request))
            room = SEARCHES if keep_seconds else UPLOADS
            with closing(await received(capped(request, most_bytes), room)) as body:
                async with turns.turn():
                    if method == "POST" and keep_seconds:
                        call = call._replace(body=body.read())
                    elif method == "POST":
                        headers = {**call.headers, "content-length": str(body.size)}
                        call = call._replace(headers=headers, body=body.pieces())
                    answer = await self._answer(call, keep_seconds, PATIENCE_SECONDS)
            return await _readable(answer, request)

        return Route(path, forward, methods=[method])

    async def _answer(self, call: Call, keep_seconds: float, patience_seconds: float) -> Streamed:
        key = hashlib.sha256(repr((self._name, call)).encode()).digest()
        kept = self._cache.get(key) if keep_seconds else None
        if kept and not kept.is_fresh and keep_seconds > FRESH_SECONDS:
            async with await self._hub.send(
                call._replace(method="HEAD"), patience_seconds
            ) as asked:
                kept.fresh_until = time.monotonic() + FRESH_SECONDS if asked.status == 200 else 0
        if kept and kept.is_fresh:
            return Streamed(kept.pieces(), headers=kept.headers)
        self._cache.drop(key)
        answer = await self._hub.send(call, patience_seconds)
        if answer.status == 404 and call.path.startswith(("/api/v1/snapshot/", "/api/v1/changes/")):
            self._cache.doubt_all()  # The client asks for the listing next, and needs the new one.
        headers = {name: answer.headers[name] for name in _PASSED_ON if name in answer.headers}
        if self._name and "www-authenticate" in headers:
            # A browser offers a password to all that has the same realm.
            realm = f"The reader key of {self._name} is the password"
            headers["www-authenticate"] = f'Basic realm="{realm}"'
        if not (keep_seconds and answer.status == 200):
            return Streamed(self._hub.body(answer), answer.status, headers)
        size = answer.content_length or 0
        if keep_seconds > FRESH_SECONDS and (kept := self._cache.get(key)):
            answer.close()  # Another visitor asked for this file at the same moment.
        elif self._cache.make_room(size):
            kept = Answer(headers, self._hub.body(answer), time.monotonic() + FRESH_SECONDS)
            self._cache.put(key, kept, size, keep_seconds)
        else:
            return Streamed(self._hub.body(answer), headers=headers)
        return Streamed(kept.pieces(), headers=kept.headers)


async def _readable(answer: Streamed, request: Request) -> Response:
    """Return an answer, with the hub's errors as a page if a person will read them."""
    if answer.status_code < 400 or answer.headers.get("content-type") != "application/json":
        return answer
    body = b"".join([piece async for piece in answer.body_iterator])
    return for_reader(Response(body, answer.status_code, answer.headers), request.headers)


def _credentials(request: Request) -> dict[str, str]:
    """Whatever is offered goes on as a reader key, so no token has any power through this site."""
    headers = {"via": "1.1 hushfind"} if is_from_outside(request) else {}
    if key := offered_key(request.headers):
        headers["authorization"] = f"Basic {b64encode(f':{key}'.encode()).decode()}"
    return headers
