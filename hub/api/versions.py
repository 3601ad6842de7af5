"""What a page said, and when. These addresses name a document, so pages ask only on a click."""

import asyncio
import json
import re
from collections.abc import Callable
from datetime import date
from itertools import accumulate
from urllib.parse import quote, unquote

from pydantic import Field
from sqlalchemy import ColumnElement, select
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from hushfind.errors import InputError, NotFoundError, TooLargeError
from hushfind.hub.api.bodies import shared_answer
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.fair_queue import FairQueue
from hushfind.hub.api.files import require_downloadable, stored_file
from hushfind.hub.api.spools import Spool
from hushfind.hub.crawl.sites.progress import moment
from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.documents import visibility
from hushfind.hub.documents.lookup import stored_url
from hushfind.hub.history.rendering import DiffCase, Stored, diff_json, version_json, version_type
from hushfind.hub.node import Node
from hushfind.hub.storage.database import one
from hushfind.sql.tables import VersionRow, changes, documents, sites, versions
from hushfind.system.processes import ProcessPool
from hushfind.urls import url_hash
from hushfind.wire import Request
from hushfind.wire.changes import Change, History, Version
from hushfind.wire.documents import MAX_URL_LENGTH, Document, DocumentQuery
from hushfind.wire.versions import DatedVersion, Diff

LARGE_BYTES = 2_000_000  # Work on more goes to a child, where it holds up no other request.
MAX_NAME_LENGTH = 60
CHILD_SECONDS = 120
CHILD_MEMORY_BYTES = 2_000_000_000

_Argument = Stored | DiffCase | None

endpoints = Endpoints()
_small, _large = FairQueue(2), FairQueue(1)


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
async def history(hub: Node, query: DocumentQuery, request: HttpRequest) -> History:
    """List a URL's versions, also if it has been removed."""
    typed = stored_url(query.url)
    page, mark, inner = typed.partition("#")
    kept = mark + inner if inner.startswith("file=") else ""  # Not its container's history.
    for url in dict.fromkeys([typed, page + kept, duplicate_key(page) + kept]):
        if rows := await _readable(hub, request, documents.c.url_hash == url_hash(url)):
            return History(url=url, versions=list(map(_version, rows)))
    raise NotFoundError(
        f"{query.url[:200]!r} has never been stored, or has been withdrawn. "
        "The operator can try `hushfind why` on it."
    )


@endpoints.add("GET /version", "history", queued=False, returns=Document)
async def version(hub: Node, query: TextQuery, request: HttpRequest) -> Response:
    """Return what a version said."""
    row = await _row(hub, request, query.id)
    if query.url and query.url != (await hub.database.read(one, documents, row.document_id)).url:
        raise NotFoundError("That version is of another document. Open this one's history.")
    if not (stored := _stored(row)):
        raise NotFoundError("That version is the document's removal. Ask for the one before it.")
    return await _json(hub, version_json, stored)


@endpoints.add("GET /version/original", "history")
async def original(hub: Node, query: VersionQuery, request: HttpRequest) -> Response:
    """Download the bytes that a version was made from."""
    row = await _row(hub, request, query.id)
    if not row.original:
        raise NotFoundError("That version has no original: it was imported, or is a removal.")
    document = await hub.database.read(one, documents, row.document_id)
    await require_downloadable(hub, request, document, row)
    stored = _stored(row)
    kind = (await _rendered(hub, version_type, stored)).decode() if stored else "bin"
    ending = {"text": "txt"}.get(kind, kind)
    response = await stored_file(hub, row.site_id, row.original)
    name = f"{_page_name(document.url)}-{moment(row.seen_at):%Y-%m-%d}.{ending}"
    parameter = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    response.headers["content-disposition"] = f"attachment; {parameter}"
    return response


@endpoints.add("GET /diff", "history", queued=False, returns=Diff)
async def compare(hub: Node, query: DiffQuery, request: HttpRequest) -> Response:
    """Compare two versions of a document, word by word."""
    new_row = await _row(hub, request, query.new)
    old_row = await _row(hub, request, query.old) if query.old else None
    if old_row and old_row.document_id != new_row.document_id:
        raise InputError("Those are versions of two documents. See /api/v1/history.")
    url = (await hub.database.read(one, documents, new_row.document_id)).url
    site = await hub.database.read(one, sites, new_row.site_id)
    head = Diff(url=url, title="", pieces=[], old=_dated(old_row), new=_dated(new_row))
    case = DiffCase(head.model_dump_json(), query.whole, new_row.seen_at, tuple(site.ignore))
    if old_row and (entry := await _logged(hub, url, old_row, new_row)):
        case = case._replace(is_minor=bool(entry.minor), news_sections=_news_sections(entry))
    return await _json(hub, diff_json, _stored(old_row), _stored(new_row), case)


def _news_sections(entry: Change) -> frozenset[str]:
    """Return where an entry may have news. Its `sections` leave out a title's dateline."""
    titles = [edit.headings[0] for edit in entry.edits if edit.headings and entry.more_edits]
    return frozenset([*entry.sections, *titles, *(e.section for e in entry.edits if e.section)])


async def _logged(hub: Node, url: str, old: VersionRow, new: VersionRow) -> Change | None:
    """Return the entry of the log for two versions."""
    query = select(changes.c.summary).filter_by(url_hash=url_hash(url), redaction=None)
    near = changes.c.seen_at.between(new.seen_at - 1, new.seen_at + 1)
    rows = await hub.database.rows(query.where(near))
    entries = (Change.model_validate_json(row.summary) for row in rows)
    return next((e for e in entries if (e.previous, e.version) == (old.id, new.id)), None)


def _page_name(url: str) -> str:
    """Return the end of an address, without its ending, as a name that any system can save."""
    page = re.sub(r"(/[^/]+/.*)\.\w{1,5}$", r"\1", url.partition("?")[0])
    words = re.findall(r"\w+(?:\.\w+)*", unquote(page.partition("://")[2]))
    return "-".join(words)[-MAX_NAME_LENGTH:].lstrip("-.") or "page"


def _dated(row: VersionRow | None) -> DatedVersion | None:
    return DatedVersion.model_validate(_version(row).model_dump()) if row else None


async def _readable(
    hub: Node, request: HttpRequest, which: ColumnElement[bool]
) -> list[VersionRow]:
    """Return those of some versions that the caller may read, oldest first."""
    query = select(versions).where(versions.c.document_id == documents.c.id, which)
    if not hub.auth.is_operator(request.headers):
        is_current = versions.c.number == documents.c.version_count
        private = await hub.database.read(visibility.private_sites, hub.settings.public)
        has_history = documents.c.site_id.not_in(private)
        query = query.where(documents.c.withdrawn.is_(None), is_current | has_history)
    return await hub.database.rows(query.order_by(versions.c.number), VersionRow)


async def _row(hub: Node, request: HttpRequest, version_id: int) -> VersionRow:
    if rows := await _readable(hub, request, versions.c.id == version_id):
        return rows[0]
    raise NotFoundError(
        f"There is no version {version_id}, or it is not public. See /api/v1/history."
    )


def _stored(row: VersionRow | None) -> Stored | None:
    return (row.site_id, row.content) if row and row.content else None


async def _json(hub: Node, render: Callable[..., bytes], *arguments: _Argument) -> Response:
    async def fill(spool: Spool) -> None:
        await spool.write(await _rendered(hub, render, *arguments))

    return await shared_answer((render, arguments), fill, "application/json")


async def _rendered(hub: Node, render: Callable[..., bytes], *arguments: _Argument) -> bytes:
    """Run a function of `rendering`: on small versions in a thread, on large ones one at a time."""
    read = [each for each in arguments if each and not isinstance(each, DiffCase)]
    async with _small.turn():
        if not await asyncio.to_thread(_are_large, hub, read):
            return await asyncio.to_thread(render, hub.blobs.store, *arguments)
    async with _large.turn():
        child = ProcessPool(1)
        try:
            return await child.run(
                render,
                hub.blobs.store,
                *arguments,
                timeout_seconds=CHILD_SECONDS,
                memory_bytes=CHILD_MEMORY_BYTES,
            )
        except (TimeoutError, MemoryError):
            raise TooLargeError(
                f"That takes over {CHILD_SECONDS} seconds or {CHILD_MEMORY_BYTES:,} bytes of "
                "memory, the limit. Ask for one version at a time."
            ) from None
        finally:
            await child.close()


def _are_large(hub: Node, read: list[Stored]) -> bool:
    sizes = (len(chunk) for stored in read for chunk in hub.blobs.chunks(*stored))
    return any(size > LARGE_BYTES for size in accumulate(sizes))


def _version(row: VersionRow) -> Version:
    return Version(
        id=row.id,
        removed=not row.content,
        first_seen=moment(row.seen_at),
        last_seen=moment(row.last_seen_at),
        content=row.content,
        original=row.original,
        headers=json.loads(row.headers or "{}"),
        published=date.fromordinal(row.published) if row.published else None,
    )
