"""What a blind client asks. Every answer but that to a read is the same for everyone."""

import asyncio
from pathlib import Path

import numpy as np
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from hushfind.blind.pir import DEGREE, MAX_PAGES, READS_PER_ROUND
from hushfind.errors import InputError, UnavailableError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.files import BINARY
from hushfind.hub.hub import Hub
from hushfind.hub.snapshots import kernel
from hushfind.wire.snapshot import BlindTable, Manifest

UPLOAD_SECONDS = 120

endpoints = Endpoints()


@endpoints.add("GET /snapshot", "public")
async def snapshot(hub: Hub) -> Manifest:
    """Return the manifest of the current snapshot."""
    return await hub.publisher.manifest()


@endpoints.add("GET /snapshot/files/{name}", "public")
async def snapshot_file(hub: Hub, name: str) -> Response:
    """Download a file that a manifest names."""
    # Clients keep these themselves. A shared cache would go on serving a removed site.
    return FileResponse(hub.shelf.file(name), media_type=BINARY)


@endpoints.add(
    "POST /snapshot/tables/{name}/reads",
    "public",
    READS_PER_ROUND * MAX_PAGES * 4,
    requestBody={
        "required": True,
        "content": {BINARY: {"schema": {"type": "string", "format": "binary"}}},
    },
)
async def read_blindly(hub: Hub, name: str, request: Request) -> Response:
    """Answer a round of twelve blind reads, each four bytes for every page of the table."""
    table, path = hub.shelf.table(name)
    size = READS_PER_ROUND * table.pages * 4
    if request.headers.get("content-length") != str(size):
        raise InputError(f"A round of this table has exactly {size:,} bytes. State that length.")
    with hub.rounds.place(size):
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                queries = await request.body()
        except TimeoutError:
            raise UnavailableError("The round took too long to arrive. Try again.") from None
        run = asyncio.get_running_loop().run_in_executor
        return Response(
            await run(hub.rounds.threads, _answer, table, path, queries), media_type=BINARY
        )


def _answer(table: BlindTable, path: Path, queries: bytes) -> bytes:
    shape = (table.pages // DEGREE, table.page_bytes, DEGREE)
    try:
        pages = np.memmap(path, np.int8, "r", shape=shape)
    except (FileNotFoundError, ValueError):
        raise UnavailableError(f"The table {table.name} is being replaced. Try again.") from None
    return kernel.answer(pages, queries)
