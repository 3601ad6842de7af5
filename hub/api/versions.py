"""What a page said, and when. These addresses name a document, so pages ask only on a click."""

import asyncio
import json

from pydantic import Field
from sqlalchemy import ColumnElement, select
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.files import stored_file
from hushfind.hub.crawl.keys import duplicate_key
from hushfind.hub.crawl.progress import moment
from hushfind.hub.database import Record, one
from hushfind.hub.history.diff import diff
from hushfind.hub.hub import Hub
from hushfind.hub.library import stored_url
from hushfind.sql.tables import documents, versions
from hushfind.urls import url_hash
from hushfind.wire import Request
from hushfind.wire.changes import Diff, History, Version
from hushfind.wire.documents import MAX_URL_LENGTH, Document, DocumentQuery

endpoints = Endpoints()


class VersionQuery(Request):
    """Names a version."""

    id: int = Field(ge=1, le=10**15)


class TextQuery(VersionQuery):
    """Names a version, and perhaps the document that it must be of."""

    url: str | None = Field(default=None, max_length=MAX_URL_LENGTH)


class DiffQuery(Request):
    """Names two versions of one document."""

    old: int = Field(ge=0, le=10**15)
    """0 is the empty document."""
    new: int = Field(ge=1, le=10**15)
    whole: bool = False
    """Fold nothing."""


@endpoints.add("GET /history", "history")
async def history(hub: Hub, query: DocumentQuery, request: HttpRequest) -> History:
    """List a URL's versions, also if it has been removed."""
    typed = stored_url(query.url)
    page = typed.partition("#")[0]
    for url in dict.fromkeys([typed, page, duplicate_key(page)]):
        if rows := await _readable(hub, request, documents.c.url_hash == url_hash(url)):
            return History(url=url, versions=list(map(_version, rows)))
    raise NotFoundError(
        f"{query.url[:200]!r} has never been stored, or has been withdrawn. "
        "The operator can try `hushfind why` on it."
    )


@endpoints.add("GET /version", "history")
async def version(hub: Hub, query: TextQuery, request: HttpRequest) -> Document:
    """Return what a version said."""
    row = await _row(hub, request, query.id)
    if query.url and query.url != (await hub.database.read(one, documents, row.document_id)).url:
        raise NotFoundError("That version is of another document. Open this one's history.")
    if not (document := await _load(hub, row)):
        raise NotFoundError("That version is the document's removal. Ask for the one before it.")
    return document


@endpoints.add("GET /version/original", "history")
async def original(hub: Hub, query: VersionQuery, request: HttpRequest) -> Response:
    """Download the bytes that a version was made from."""
    row = await _row(hub, request, query.id)
    if not row.original:
        raise NotFoundError("That version has no original: it was imported, or is a removal.")
    document = await _load(hub, row)
    ending = {"text": "txt"}.get(document.type, document.type) if document else "bin"
    response = await stored_file(hub, row.site_id, row.original)
    response.headers["content-disposition"] = f'attachment; filename="{row.original[:16]}.{ending}"'
    return response


@endpoints.add("GET /diff", "history")
async def compare(hub: Hub, query: DiffQuery, request: HttpRequest) -> Diff:
    """Compare two versions of a document, word by word."""
    new_row = await _row(hub, request, query.new)
    old_row = await _row(hub, request, query.old) if query.old else None
    if old_row and old_row.document_id != new_row.document_id:
        raise InputError("Those are versions of two documents. See /api/v1/history.")
    old, new = await _load(hub, old_row), await _load(hub, new_row)
    pieces = await asyncio.to_thread(diff, old, new, query.whole)
    url = (await hub.database.read(one, documents, new_row.document_id)).url
    return Diff(url=url, title=next((each.title for each in (new, old) if each), ""), pieces=pieces)


async def _readable(hub: Hub, request: HttpRequest, which: ColumnElement[bool]) -> list[Record]:
    """Return those of some versions that the caller may read, oldest first."""
    query = select(versions).where(versions.c.document_id == documents.c.id, which)
    if not hub.gate.is_operator(request.headers):
        is_current = versions.c.number == documents.c.version_count
        has_history = documents.c.site_id.not_in(await hub.private_sites())
        query = query.where(documents.c.withdrawn.is_(None), is_current | has_history)
    return await hub.database.rows(query.order_by(versions.c.id))


async def _row(hub: Hub, request: HttpRequest, version_id: int) -> Record:
    if rows := await _readable(hub, request, versions.c.id == version_id):
        return rows[0]
    raise NotFoundError(
        f"There is no version {version_id}, or it is not public. See /api/v1/history."
    )


async def _load(hub: Hub, row: Record | None) -> Document | None:
    return (
        await asyncio.to_thread(hub.library.load, row.site_id, row.content)
        if row and row.content
        else None
    )


def _version(row: Record) -> Version:
    return Version(
        id=row.id,
        removed=not row.content,
        first_seen=moment(row.seen_at),
        last_seen=moment(row.last_seen_at),
        content=row.content,
        original=row.original,
        headers=json.loads(row.headers or "{}"),
    )
