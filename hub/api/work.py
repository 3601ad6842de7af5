"""What a worker may do: lease URLs, and report on them."""

import asyncio
from typing import BinaryIO

from sqlalchemy import Connection
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import Response

from hushfind.errors import ForbiddenError, InputError, NotFoundError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.files import stored_file
from hushfind.hub.crawl import reconversion
from hushfind.hub.crawl.frontier import hops
from hushfind.hub.crawl.ingester import Delivery
from hushfind.hub.crawl.workers import Member
from hushfind.hub.documents.versions import Version
from hushfind.hub.hub import Hub
from hushfind.hub.storage.blobs import unpack
from hushfind.hub.storage.database import get
from hushfind.sql.tables import leases, urls
from hushfind.wire import checked
from hushfind.wire.work import (
    MAX_DOWNLOAD_BYTES,
    MAX_INNER_BYTES,
    MAX_REPORT_BYTES,
    MAX_REPORTS,
    MAX_SCREENSHOT_BYTES,
    Hop,
    HopVerdict,
    LeaseName,
    LeaseRequest,
    Leases,
    LeaseUpdate,
    Receipt,
    Report,
)

FILE_SCHEMA = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "required": ["report"],
    "properties": {
        "report": FILE_SCHEMA | {"description": "A Report as JSON, compressed with zstd."},
        "original": FILE_SCHEMA | {"description": "The downloaded bytes, compressed with zstd."},
        "screenshot": FILE_SCHEMA | {"description": "A WebP picture."},
        "inner": FILE_SCHEMA
        | {"description": "Each inner file's Document and bytes, as zstd frames."},
    },
}

endpoints = Endpoints()


@endpoints.add("POST /leases", "worker")
async def lease(hub: Hub, body: LeaseRequest, request: Request, worker: Member) -> Leases:
    """Take URLs to fetch."""
    granted = await hub.leasing.lease(body, worker.id)
    if granted and await request.is_disconnected():
        await hub.leasing.update(LeaseUpdate(release=[each.id for each in granted]))
    return Leases(leases=granted)


@endpoints.add("POST /leases/update", "worker")
async def update_leases(hub: Hub, body: LeaseUpdate, worker: Member) -> None:
    """Renew leases, say that their downloads have ended, or give them back."""
    _require_held(worker, *body.renew, *body.downloaded, *body.release, *body.pages_read)
    await hub.leasing.update(body)


@endpoints.add("POST /leases/hop", "worker")
async def judge_hop(hub: Hub, body: Hop, worker: Member) -> HopVerdict:
    """Ask whether to follow a redirect within a lease, to pass a cookie gate."""
    _require_held(worker, body.lease)
    return await hub.database.read(hops.judge, body)


@endpoints.add(
    "POST /reports",
    "worker",
    MAX_DOWNLOAD_BYTES + MAX_REPORT_BYTES + MAX_INNER_BYTES,
    requestBody={"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
)
async def report(hub: Hub, request: Request, worker: Member) -> Receipt:
    """Say how some leases ended. All are recorded or none is, and repeating them is harmless.

    The form may hold up to 32 reports. Each is followed by its own other parts.
    """
    async with request.form(max_files=4 * MAX_REPORTS, max_fields=0) as form:
        deliveries = await asyncio.to_thread(_deliveries, form)
        _require_held(worker, *(each.report.lease for each in deliveries))
        accepted = await hub.ingester.take_all(deliveries)
    if any(accepted):
        hub.workers.count_reports(worker, sum(accepted))
        hub.indexer.wake()
    return Receipt(accepted=all(accepted), each=accepted)


@endpoints.add("POST /leases/original", "worker")
async def leased_original(hub: Hub, body: LeaseName, worker: Member) -> Response:
    """Download the stored original that a lease is for."""
    _require_held(worker, body.lease)
    if not (file := await hub.database.read(_original, body.lease)):
        raise NotFoundError("That is no open lease for OCR or conversion. Ask for another.")
    return await stored_file(hub, *file)


def _original(connection: Connection, lease_id: str) -> tuple[int, str] | None:
    """Return the site and the name of the one file that a lease lets its worker read."""
    if not (lease := get(connection, leases, lease_id)):
        return None
    if lease.kind == "ocr" and (url := get(connection, urls, lease.url_id)) and url.held:
        return url.site_id, str(Version(*url.held).original)
    if lease.kind == "convert" and (row := reconversion.outdated(connection, lease.url_id)):
        return (row.site_id, row.original) if row.original else None
    return None


def _require_held(worker: Member, *lease_ids: str) -> None:
    if not all(map(worker.holds, lease_ids)):
        raise ForbiddenError("That lease was not given to this worker. Ask for your own.")


def _deliveries(form: FormData) -> list[Delivery]:
    groups: list[dict[str, BinaryIO]] = [{}]
    for name, part in form.multi_items():
        if name == "report" and name in groups[-1]:
            groups.append({})
        if isinstance(part, UploadFile):
            groups[-1][name] = part.file
    if "report" not in groups[-1] or len(groups) > MAX_REPORTS:
        raise InputError(f"Send from 1 to {MAX_REPORTS} reports, as file parts named `report`.")
    deliveries, room = [], MAX_REPORT_BYTES
    for parts in groups:
        text = b"".join(unpack(parts["report"], room))
        room -= len(text)
        files = parts.get("original"), _screenshot(parts.get("screenshot")), parts.get("inner")
        deliveries.append(Delivery(checked(Report, text), *files))
    return deliveries


def _screenshot(file: BinaryIO | None) -> bytes | None:
    """Return the picture, unless it is too large or no WebP: the document matters more."""
    picture = file.read(MAX_SCREENSHOT_BYTES + 1) if file else b""
    return picture if picture[8:12] == b"WEBP" and len(picture) <= MAX_SCREENSHOT_BYTES else None
