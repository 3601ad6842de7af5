"""A public site's proxy policy: it forwards a hub's public routes, and no others.

The hub learns nothing of a visitor but the request's body, any reader key, and whether they are on
this machine. What is the same for everyone is cached for a moment, and so are hashed answers.

The hub cannot tell visitors apart, so their requests take turns here, once they have arrived.
"""

from base64 import b64encode
from contextlib import closing, suppress
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hushfind.app.server.cache import FRESH_SECONDS, Cache
from hushfind.app.server.problem_page import page_for_browser
from hushfind.app.server.reverse_proxy import Call, ReverseProxy, call_for
from hushfind.errors import UnavailableError
from hushfind.hub.api.bodies import Streamed, capped, received
from hushfind.hub.api.endpoints import SMALL_BODY_BYTES
from hushfind.hub.api.fair_queue import FairQueue
from hushfind.hub.api.routes import ENDPOINTS
from hushfind.hub.api.spools import SEARCHES, UPLOADS
from hushfind.hub.auth import offered_key

TIMEOUT_SECONDS = 60
PAGE_TIMEOUT_SECONDS = 5
CALLS_AT_ONCE = 32  # Of each route, until the head of the answer. One address may have half.
FILE_SECONDS = 3600

# How long the cache keeps the answers of each route.
_KEEP_SECONDS = {
    **dict.fromkeys(
        ("search", "collection", "snapshot", "changes", "changes/log", "changes.atom"),
        FRESH_SECONDS,
    ),
    **dict.fromkeys(("snapshot/files/{name}", "changes/files/{name}"), FILE_SECONDS),
}
_LISTED_FILES = ("/api/v1/snapshot/", "/api/v1/changes/")
_RETURNED = (
    *("content-type", "content-length", "content-disposition", "content-security-policy"),
    *("www-authenticate", "retry-after"),
)


class SiteProxy:
    """The public site's routes to one hub. Its name is empty unless it is one of several."""

    def __init__(self, hub_url: str, cache: Cache, name: str) -> None:
        outage = "The search hub is not answering. Try again soon."
        self._proxy = ReverseProxy(hub_url, lambda header: header in _RETURNED, outage)
        self._cache, self._name = cache, name

    async def close(self) -> None:
        await self._proxy.close()

    def routes(self) -> list[Route]:
        """Return a route for each public endpoint."""
        public = (each for each in ENDPOINTS if not each.is_for_staff)
        routes = [self._route(each.method, each.path, each.most_bytes) for each in public]
        return [*routes, self._route("GET", "/api/v1/openapi.json", SMALL_BODY_BYTES)]

    async def refusal(self, request: Request) -> Response | None:
        """Return the hub's refusal, if it would refuse this visitor."""
        with suppress(UnavailableError):  # The page reports an outage itself, and holds only code.
            call = _call(request, "GET", "")._replace(path="/api/v1/collection")
            answer = await self._answer(call, FRESH_SECONDS, PAGE_TIMEOUT_SECONDS)
            if answer.status_code in (401, 403):
                return await _readable(answer, request)
            async for _ in answer.body_iterator:
                pass
        return None

    def _route(self, method: str, path: str, most_bytes: int) -> Route:
        keep_seconds = _KEEP_SECONDS.get(path.removeprefix("/api/v1/"), 0)
        queue = FairQueue(CALLS_AT_ONCE, share=CALLS_AT_ONCE // 2)

        async def forward(request: Request) -> Response:
            names = {key: quote(value, safe="") for key, value in request.path_params.items()}
            call = _call(request, method, path.format(**names))
            quota = SEARCHES if keep_seconds else UPLOADS
            with closing(await received(capped(request, most_bytes), quota)) as body:
                async with queue.turn():
                    if method == "POST" and keep_seconds:
                        call = call._replace(body=body.read())
                    elif method == "POST":
                        headers = {**call.headers, "content-length": str(body.size)}
                        call = call._replace(headers=headers, body=body.pieces())
                    answer = await self._answer(call, keep_seconds, TIMEOUT_SECONDS)
            return await _readable(answer, request)

        return Route(path, forward, methods=[method])

    async def _answer(self, call: Call, keep_seconds: float, timeout_seconds: float) -> Streamed:
        answer = await self._cache.send(self._proxy, call, keep_seconds, timeout_seconds)
        if answer.status_code == 404 and call.path.startswith(_LISTED_FILES):
            self._cache.mark_stale()  # The client asks for the listing next, and needs the new one.
        if self._name and "www-authenticate" in answer.headers:
            # A browser offers one password to every address that has the same realm.
            realm = f"The reader key of {self._name} is the password"
            answer.headers["www-authenticate"] = f'Basic realm="{realm}"'
        return answer


async def _readable(answer: Streamed, request: Request) -> Response:
    """Return an answer, with the hub's errors as a page if a person will read them."""
    if answer.status_code < 400 or answer.headers.get("content-type") != "application/json":
        return answer
    body = b"".join([piece async for piece in answer.body_iterator])
    return page_for_browser(Response(body, answer.status_code, answer.headers), request.headers)


def _call(request: Request, method: str, path: str) -> Call:
    """Any credential is forwarded as a reader key, so no token has power through this site."""
    key = offered_key(request.headers)
    headers = {"authorization": f"Basic {b64encode(f':{key}'.encode()).decode()}"} if key else {}
    return call_for(request, method, path, headers)
