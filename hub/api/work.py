"""What a worker may do: lease URLs, and report on them."""

import asyncio
from typing import BinaryIO

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from hushfind.errors import InputError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.blobs import unpack
from hushfind.hub.hub import Hub
from hushfind.wire import checked
from hushfind.wire.work import (
    MAX_DOWNLOAD_BYTES,
    LeaseRequest,
    Leases,
    LeaseUpdate,
    Receipt,
    Report,
)

MAX_REPORT_BYTES = 128_000_000

_FILE = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "required": ["report"],
    "properties": {
        "report": _FILE | {"description": "A Report as JSON, compressed with zstd."},
        "original": _FILE | {"description": "The downloaded bytes, compressed with zstd."},
    },
}

endpoints = Endpoints()


@endpoints.add("POST /leases", "worker")
async def lease(hub: Hub, body: LeaseRequest, request: Request) -> Leases:
    """Take URLs to fetch."""
    leases = await hub.leasing.lease(body.count, body.wait_seconds)
    if leases and await request.is_disconnected():
        await hub.leasing.update(LeaseUpdate(release=[each.id for each in leases]))
    return Leases(leases=leases)


@endpoints.add("POST /leases/update", "worker")
async def update_leases(hub: Hub, body: LeaseUpdate) -> None:
    """Renew leases, say that their downloads have ended, or give them back."""
    await hub.leasing.update(body)


@endpoints.add(
    "POST /reports",
    "worker",
    MAX_DOWNLOAD_BYTES + MAX_REPORT_BYTES,
    requestBody={"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
)
async def report(hub: Hub, request: Request) -> Receipt:
    """Say how a lease ended. Repeating a report is harmless."""
    async with request.form(max_files=2, max_fields=0) as form:
        if not (packed := _file(form, "report")):
            raise InputError("Send the report as a file part named `report`.")
        parsed = await asyncio.to_thread(_read_report, packed)
        accepted = await hub.intake.take(parsed, _file(form, "original"))
    hub.indexer.wake()
    return Receipt(accepted=accepted)


def _file(form: FormData, name: str) -> BinaryIO | None:
    part = form.get(name)
    return part.file if isinstance(part, UploadFile) else None


def _read_report(packed: BinaryIO) -> Report:
    return checked(Report, b"".join(unpack(packed, MAX_REPORT_BYTES)))
