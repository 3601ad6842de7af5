"""A follower's proxy policy: it answers what it can, and forwards the rest to the leader."""

from contextlib import closing

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message

from hushfind.app.server.reverse_proxy import ReverseProxy, call_for
from hushfind.errors import AccessError, DamagedError, UnavailableError
from hushfind.hub.api.bodies import capped, received
from hushfind.hub.api.endpoints import Endpoint
from hushfind.hub.api.spools import SEARCHES, Spool
from hushfind.hub.auth import bearer, is_from_outside
from hushfind.hub.cluster.follower import Follower
from hushfind.wire.work import RELEASE_HEADER

PASSED_HEADER = "hushfind-passed"  # Keeps two followers from forwarding to each other.
TIMEOUT_SECONDS = 30  # For a visitor's answer. The operator's and the workers' may take any time.
SHORT_TIMEOUT_SECONDS = 3  # For an answer that this hub could give too.

# The leader's answer to these is the better one, and keeps visitors from seeing two snapshots.
_LEADER_FIRST = ("/api/v1/snapshot", "/api/v1/collection")
_SENT = (
    *("authorization", "content-type", "content-length", "host", "range"),
    *(RELEASE_HEADER, PASSED_HEADER),
)
_NOT_RETURNED = ("connection", "date", "keep-alive", "transfer-encoding", "vary")
_NO_LEADER = "The hub that leads is not answering. Another will take over: try again shortly."


class LeaderProxy:
    """Tells the leader no more about a visitor than a public site would."""

    def __init__(self, follower: Follower) -> None:
        self._follower, self._proxy = follower, _proxy_to("")

    async def close(self) -> None:
        await self._proxy.close()

    async def answer(self, endpoint: Endpoint, request: Request) -> Response:
        """Answer a request, here or by the leader."""
        follower, request = self._follower, capped(request, endpoint.most_bytes)
        if endpoint.is_for_staff:
            return await self._forward(request, None)
        if not follower.is_current:
            return await self._forward(request)
        if endpoint.path in _LEADER_FIRST:
            return await self._leader_first(endpoint, request)
        if endpoint.path.startswith("/api/v1/snapshot/"):
            if not follower.has(request.path_params["name"]):
                return await self._forward(request)
        elif endpoint.method == "POST":
            with closing(await received(request, SEARCHES)) as body:
                return await self._local_first(endpoint, _repeatable(request, body))
        elif is_from_outside(request):
            await follower.look_at_sites()
        return await self._local_first(endpoint, request)

    async def _local_first(self, endpoint: Endpoint, request: Request) -> Response:
        try:
            return await endpoint.answer(self._follower, request)
        except AccessError:
            if not bearer(request.headers):  # Else it may be the leader's sign-in token.
                raise
        except (DamagedError, UnavailableError):
            if endpoint.path.endswith("/reads"):  # Its body has been used up.
                raise
        return await self._forward(request)

    async def _leader_first(self, endpoint: Endpoint, request: Request) -> Response:
        seconds = SHORT_TIMEOUT_SECONDS if self._follower.snapshots.current else TIMEOUT_SECONDS
        try:
            return await self._forward(request, seconds)
        except UnavailableError:
            return await endpoint.answer(self._follower, request)

    async def _forward(
        self, request: Request, timeout_seconds: float | None = TIMEOUT_SECONDS
    ) -> Response:
        leader, is_child = self._follower.leader, bool(self._follower.parent)
        if not leader or (PASSED_HEADER in request.headers and not is_child):
            raise UnavailableError(_NO_LEADER)
        if leader != self._proxy.url:  # Requests that wait for the old leader would wait for ever.
            old, self._proxy = self._proxy, _proxy_to(leader)
            await old.close()
        headers = {name: request.headers[name] for name in _SENT if name in request.headers}
        headers["x-forwarded-proto"] = request.url.scheme
        headers |= {} if is_child else {PASSED_HEADER: "1"}
        call = call_for(request, request.method, request.scope["raw_path"].decode(), headers)
        if {"content-length", "transfer-encoding"} & set(request.headers):
            call = call._replace(body=request.stream())
        return await self._proxy.send(call, timeout_seconds)


def _proxy_to(url: str) -> ReverseProxy:
    return ReverseProxy(url, lambda name: name not in _NOT_RETURNED, _NO_LEADER)


def _repeatable(request: Request, body: Spool) -> Request:
    async def receive() -> Message:
        return {"type": "http.request", "body": body.read()}

    return Request(request.scope, receive)
