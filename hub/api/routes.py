"""Gathers the endpoints of all the handler modules, and makes Starlette routes of them."""

from collections.abc import Awaitable, Callable
from functools import cache

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from hushfind.hub.api import admin, blind, changes, files, maintenance, public, versions, work
from hushfind.hub.api.endpoints import Endpoint
from hushfind.hub.api.openapi import describe
from hushfind.hub.node import Node

Answer = Callable[[Endpoint, Request], Awaitable[Response]]

_MODULES = (public, blind, files, changes, versions, work, admin, maintenance)
ENDPOINTS: list[Endpoint] = [endpoint for module in _MODULES for endpoint in module.endpoints]


def routes(hub: Node, answer: Answer | None = None) -> list[Route]:
    """Return a route for each path of the API."""
    by_path: dict[str, dict[str, Endpoint]] = {}
    for endpoint in ENDPOINTS:
        by_path.setdefault(endpoint.path, {})[endpoint.method] = endpoint
    answer = answer or (lambda endpoint, request: endpoint.answer(hub, request))
    answered = [_route(answer, path, by_method) for path, by_method in by_path.items()]

    async def description(request: Request) -> Response:
        hub.auth.admit(request, "public")
        return Response(_description(), media_type="application/json")

    return [*answered, Route("/api/v1/openapi.json", description)]


def _route(answer: Answer, path: str, by_method: dict[str, Endpoint]) -> Route:
    async def respond(request: Request) -> Response:
        return await answer(by_method[request.method.replace("HEAD", "GET")], request)

    return Route(path, respond, methods=list(by_method))


@cache
def _description() -> bytes:
    return bytes(JSONResponse(describe(ENDPOINTS)).body)
