"""The public site: the pages of `web/`, and the hub's public routes passed through.

It keeps nothing, and tells the hub nothing of a visitor but the request's body.
"""

import hashlib
import mimetypes
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

import aiohttp
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hushfind.errors import UnavailableError
from hushfind.hub.api import ENDPOINTS
from hushfind.hub.api.endpoints import SMALL_BODY_BYTES, capped

_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's may call a script plain text.


def page_routes() -> list[Route]:
    """Return a route for each file of `web/`."""
    pages = dict(_walk(files("hushfind.web"), "/"))
    return [_file_route(path, file) for path, file in (pages | {"/": pages["/index.html"]}).items()]


def forwarding_routes(hub_url: str, session: aiohttp.ClientSession) -> list[Route]:
    """Return routes that pass public requests, and no others, on to a hub."""

    def route(method: str, path: str, most_bytes: int) -> Route:
        async def forward(request: Request) -> Response:
            body = await capped(request, most_bytes).body()
            url = hub_url.rstrip("/") + path
            try:
                async with session.request(method, url, data=body, allow_redirects=False) as answer:
                    return Response(await answer.read(), answer.status, None, answer.content_type)
            except (aiohttp.ClientError, TimeoutError):
                raise UnavailableError("The search hub is not answering. Try again soon.") from None

        return Route(path, forward, methods=[method])

    public = [route(e.method, e.path, e.most_bytes) for e in ENDPOINTS if e.access == "public"]
    return [*public, route("GET", "/api/v1/openapi.json", SMALL_BODY_BYTES)]


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.name.startswith(("_", ".")):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def _file_route(path: str, file: Traversable) -> Route:
    content, kind = file.read_bytes(), _TYPES.guess_type(file.name)[0]
    headers = {"etag": f'"{hashlib.sha256(content).hexdigest()[:20]}"', "cache-control": "no-cache"}

    async def serve(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=kind)

    return Route(path, serve)
