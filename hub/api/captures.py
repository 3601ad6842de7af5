"""Takes a web archive's captures, which the `import` command has converted."""

import asyncio
from typing import BinaryIO

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from hushfind.errors import InputError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.work import FILE_SCHEMA
from hushfind.hub.hub import Hub
from hushfind.hub.storage.blobs import unpack
from hushfind.wire import checked
from hushfind.wire.captures import Captures, Outcomes
from hushfind.wire.work import MAX_DOWNLOAD_BYTES, MAX_INNER_BYTES, MAX_REPORT_BYTES

_FORM = {
    "type": "object",
    "required": ["captures", "files"],
    "properties": {
        "captures": FILE_SCHEMA | {"description": "The list as JSON, compressed with zstd."},
        "files": FILE_SCHEMA | {"description": "Each file's Document and bytes, as zstd frames."},
    },
}

endpoints = Endpoints()


@endpoints.add(
    "POST /captures",
    "admin",
    MAX_DOWNLOAD_BYTES + MAX_REPORT_BYTES + MAX_INNER_BYTES,
    requestBody={"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
)
async def store_captures(hub: Hub, request: Request) -> Outcomes:
    """Store captures as versions of their own dates. Repeating them is harmless."""
    async with request.form(max_files=2, max_fields=0) as form:
        packed, files = _file_part(form, "captures"), _file_part(form, "files")
        if not (packed and files):
            raise InputError("Send two file parts, named `captures` and `files`.")
        listed = await asyncio.to_thread(
            lambda: checked(Captures, b"".join(unpack(packed, MAX_REPORT_BYTES)))
        )
        outcomes = await hub.captures.store(listed.captures, files)
    hub.indexer.wake()
    return Outcomes(outcomes=outcomes)


def _file_part(form: FormData, name: str) -> BinaryIO | None:
    part = form.get(name)
    return part.file if isinstance(part, UploadFile) else None
