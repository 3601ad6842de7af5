"""Serves the files of `web/`."""

import hashlib
import mimetypes
from collections.abc import Awaitable, Callable, Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

Refusal = Callable[[Request], Awaitable[Response | None]]

_ALIASES = {"/": "/index.html", "/admin": "/admin.html"}
_CONSOLE = ("/admin", "/style/admin")
_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's may call a script plain text.


def page_routes(refusal: Refusal, console: bool) -> list[Route]:
    """Return a route for each file. `refusal` answers, or raises, for those who may not read."""
    pages = dict(_walk(files("hushfind.web"), "/"))
    pages |= {alias: pages[path] for alias, path in _ALIASES.items()}
    shown = (path for path in pages if console or not path.startswith(_CONSOLE))
    return [file_route(path, pages[path], refusal) for path in shown]


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.name.startswith(("_", ".")):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def file_route(path: str, file: Traversable, refusal: Refusal) -> Route:
    """Return the route of one file."""
    content, kind = file.read_bytes(), _TYPES.guess_type(file.name)[0]
    headers = {"etag": f'"{hashlib.sha256(content).hexdigest()[:20]}"', "cache-control": "no-cache"}

    async def serve(request: Request) -> Response:
        if refused := await refusal(request):
            return refused
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=kind)

    return Route(path, serve)
