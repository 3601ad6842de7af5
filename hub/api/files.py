"""Stored files and screenshots. Their addresses name a document, so pages ask only on a click.

A file is never served in a way that lets it run script in this site's origin.
"""

from pathlib import PurePosixPath
from urllib.parse import unquote

from starlette.concurrency import iterate_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from hushfind.errors import NotFoundError
from hushfind.hub.api.bodies import shared_answer
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.spools import Spool
from hushfind.hub.documents import originals
from hushfind.hub.node import Node
from hushfind.sql.tables import DocumentRow, VersionRow
from hushfind.urls import is_folder_url
from hushfind.wire.documents import DocumentQuery

BINARY = "application/octet-stream"
_SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
# What browsers show. The rest is downloaded.
_SHOWN = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
    **dict.fromkeys((".html", ".htm"), "text/html"),
    **dict.fromkeys((".txt", ".md", ".markdown"), "text/plain"),
}

endpoints = Endpoints()


@endpoints.add("GET /file", "public")
async def file(hub: Node, query: DocumentQuery, request: Request) -> Response:
    """Open a file of a folder, as it was when it was indexed."""
    row = await hub.doc_store.row(query.url)
    if not (is_folder_url(row.url) and row.original):
        raise NotFoundError("Only a folder's files are served here. Open this one at its URL.")
    await require_downloadable(hub, request, row)
    name = row.url.rpartition("/")[2]
    kind = _SHOWN.get(PurePosixPath(unquote(name)).suffix.lower(), BINARY)
    response = await stored_file(hub, row.site_id, row.original, kind)
    how = "attachment" if kind == BINARY else "inline"
    response.headers["content-disposition"] = f"{how}; filename*=UTF-8''{name}"
    return response


@endpoints.add("GET /preview", "public")
async def preview(hub: Node, query: DocumentQuery) -> Response:
    """Return a document's screenshot."""
    row = await hub.doc_store.row(query.url)
    if not row.screenshot:
        raise NotFoundError("That document has no screenshot. Open it at its URL.")
    return await stored_file(hub, row.site_id, row.screenshot, "image/webp")


async def require_downloadable(
    hub: Node, request: Request, row: DocumentRow, version: VersionRow | None = None
) -> None:
    """Refuse a visitor an original that may hold what is kept from visitors."""
    is_operator = hub.auth.is_operator(request.headers)
    if not is_operator and await hub.database.read(originals.is_kept_back, row, version):
        raise NotFoundError(
            "This file may hold others that are not public, so it is not given whole. Open the "
            "files within it from their own results, or ask the operator."
        )


async def stored_file(hub: Node, site_id: int, name: str, kind: str = BINARY) -> Response:
    """Answer with stored content, having read it through once to be sure that it is sound."""

    async def unpack(spool: Spool) -> None:
        async for chunk in iterate_in_threadpool(hub.blobs.chunks(site_id, name)):
            await spool.write(chunk)

    # Browsers' PDF viewers refuse a sandbox, and give a PDF's scripts no origin anyway.
    policy = "frame-ancestors 'none'" if kind == "application/pdf" else _SANDBOX
    headers = {"content-security-policy": policy}
    if kind == "text/html":
        headers["content-type"] = kind  # With no charset, so that the file's own holds.
    return await shared_answer((site_id, name), unpack, kind, headers)
