"""The hub's HTTP API. Start reading at `public`, `blind`, `work`, `admin` or `care`."""

from functools import cache

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from hushfind.hub.api import admin, blind, care, changes, files, public, versions, work
from hushfind.hub.api.endpoints import Endpoint
from hushfind.hub.api.openapi import describe
from hushfind.hub.hub import Hub

ENDPOINTS = [
    *public.endpoints,
    *blind.endpoints,
    *files.endpoints,
    *changes.endpoints,
    *versions.endpoints,
    *work.endpoints,
    *admin.endpoints,
    *care.endpoints,
]


def routes(hub: Hub) -> list[Route]:
    """Return a route for each path of the API."""
    by_path: dict[str, dict[str, Endpoint]] = {}
    for endpoint in ENDPOINTS:
        by_path.setdefault(endpoint.path, {})[endpoint.method] = endpoint
    answered = [_route(hub, path, by_method) for path, by_method in by_path.items()]

    def description(request: Request) -> Response:
        hub.gate.admit(request, "public")
        return JSONResponse(_description())

    return [*answered, Route("/api/v1/openapi.json", description)]


def _route(hub: Hub, path: str, by_method: dict[str, Endpoint]) -> Route:
    async def answer(request: Request) -> Response:
        return await by_method[request.method.replace("HEAD", "GET")].answer(hub, request)

    return Route(path, answer, methods=list(by_method))


@cache
def _description() -> dict[str, object]:
    return describe(ENDPOINTS)
