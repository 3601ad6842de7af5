"""Serves the files of `web/`, with the operator's brand and what browsers install from."""

import asyncio
import gzip
import hashlib
import mimetypes
import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import brotli
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hushfind.app.site import opensearch, web_app
from hushfind.app.site.brand import load_brand
from hushfind.app.site.bundles import bundled, is_joined
from hushfind.settings import Settings

Refusal = Callable[[Request], Awaitable[Response | None]]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "font-src data:; connect-src 'self'; worker-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ALIASES = {"/": "/index.html", "/admin": "/admin.html"}
_CONSOLE = ("/admin", "/style/admin")
_NOT_OFFLINE = (*_CONSOLE, "/box", "/style/box", "/style/list")
_POLICIES = {
    # An operator's logo runs no script, even if it is opened as a page.
    "/icon.svg": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    # It holds an empty field and nothing else, so any site may frame it.
    "/box.html": POLICY.replace("frame-ancestors 'none'", "frame-ancestors *"),
}
_CODING = re.compile(r"\b(br|gzip)\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")  # `q=0` declines one.
_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's may call a script plain text.


def page_routes(
    refusal: Refusal, settings: Settings, console: bool, collection: str = ""
) -> list[Route]:
    """Return a route for each file. `refusal` answers, or raises, for those who may not read."""
    brand = load_brand(settings)
    names = (collection or brand.name, f"{collection} · {brand.name}" if collection else brand.name)
    pages = brand.apply(bundled(web_files()))
    pages["/manifest.webmanifest"] = web_app.manifest(*names, pages)
    head = [*web_app.HEAD, opensearch.link(names[0])]
    pages["/index.html"] = _with_head(pages["/index.html"], head)
    for path in ("/index.html", "/changes.html", "/box.html"):
        pages[path] = _with_head(pages[path], brand.head)
    # The console takes the name, but not the stylesheet.
    pages["/admin.html"] = _with_head(pages["/admin.html"], replace(brand, stylesheet=None).head)
    pages["/service-worker.js"], headers = web_app.service_worker(
        {p: each for p, each in pages.items() if not (p.startswith(_NOT_OFFLINE) or is_joined(p))}
    )
    routes = [
        file_route(path, pages[_ALIASES.get(path, path)], refusal, headers)
        for path in (*pages, *_ALIASES)
        if console or not path.startswith(_CONSOLE)
    ]

    async def describe(request: Request) -> Response:
        return await refusal(request) or opensearch.description(request, settings, *names)

    return [*routes, Route("/opensearch.xml", describe)]


def web_files() -> dict[str, bytes]:
    """Return the content of each file, by its path."""
    return dict(_walk(files("hushfind.web"), "/"))


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.name.startswith(("_", ".")):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()


def _with_head(page: bytes, elements: list[str]) -> bytes:
    added = "".join(f"  {element}\n  " for element in elements)
    return page.replace(b"</head>", f"{added}</head>".encode(), 1)


def file_route(
    path: str, content: bytes, refusal: Refusal, headers: dict[str, str] | None = None
) -> Route:
    """Return the route of one file."""
    kind = _TYPES.guess_type(_ALIASES.get(path, path))[0]
    own = {
        "etag": f'"{hashlib.sha256(content).hexdigest()[:20]}"',
        "cache-control": "no-cache",
        "vary": "Accept-Encoding",
        "content-security-policy": _POLICIES.get(path, POLICY),
        **(headers or {}),
    }

    async def serve(request: Request) -> Response:
        if refused := await refusal(request):
            return refused
        if request.headers.get("if-none-match") == own["etag"]:
            return Response(status_code=304, headers=own)
        accepted = _CODING.findall(request.headers.get("accept-encoding", ""))
        if not accepted or kind == "image/png":
            return Response(content, headers=own, media_type=kind)
        coding = "br" if "br" in accepted else "gzip"
        body = await asyncio.to_thread(_compressed, content, coding)
        return Response(body, headers=own | {"content-encoding": coding}, media_type=kind)

    return Route(path, serve)


@cache
def _compressed(content: bytes, coding: str) -> bytes:
    """Brotli's two higher qualities would keep the first visitor waiting."""
    return (
        brotli.compress(content, quality=9) if coding == "br" else gzip.compress(content, mtime=0)
    )
