"""The public site: the pages of `web/`, and the hub's public routes passed through.

It keeps nothing, and tells the hub nothing of a visitor but the request's body.
"""

import hashlib
import mimetypes
from collections.abc import AsyncIterator, Iterator, Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from urllib.parse import quote

import aiohttp
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from yarl import URL

from hushfind.errors import TooLargeError, UnavailableError
from hushfind.hub.api import ENDPOINTS
from hushfind.hub.api.endpoints import SMALL_BODY_BYTES, capped

_PASSED_ON = ("content-type", "content-length", "content-disposition", "content-security-policy")
_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's may call a script plain text.


def page_routes() -> list[Route]:
    """Return a route for each file of `web/`."""
    pages = dict(_walk(files("hushfind.web"), "/"))
    return [_file_route(path, file) for path, file in (pages | {"/": pages["/index.html"]}).items()]


def forwarding_routes(hub_url: str, session: aiohttp.ClientSession) -> list[Route]:
    """Return routes that pass public requests, and no others, on to a hub."""

    def route(method: str, path: str, most_bytes: int) -> Route:
        async def forward(request: Request) -> Response:
            request = capped(request, most_bytes)
            names = {key: quote(value, safe="") for key, value in request.path_params.items()}
            query = f"?{request.url.query}" if request.url.query else ""
            try:
                answer = await session.request(
                    method,
                    URL(hub_url.rstrip("/") + path.format(**names) + query, encoded=True),
                    data=request.stream() if method == "POST" else None,
                    headers=_only(request.headers, "content-length") if method == "POST" else None,
                    allow_redirects=False,
                )
            except (aiohttp.ClientError, TimeoutError) as error:
                if isinstance(error.__cause__, TooLargeError):
                    raise error.__cause__ from None
                raise UnavailableError("The search hub is not answering. Try again soon.") from None
            headers = _only(answer.headers, *_PASSED_ON)
            return StreamingResponse(_relay(answer), answer.status, headers)

        return Route(path, forward, methods=[method])

    public = [route(e.method, e.path, e.most_bytes) for e in ENDPOINTS if e.access == "public"]
    return [*public, route("GET", "/api/v1/openapi.json", SMALL_BODY_BYTES)]


def _only(headers: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: headers[name] for name in names if name in headers}


async def _relay(answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    async with answer:
        async for chunk in answer.content.iter_any():
            yield chunk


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
