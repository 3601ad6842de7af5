"""Takes in request bodies and sends out large answers, at whatever pace a visitor keeps."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Mapping
from contextlib import aclosing
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from hushfind.errors import TooLargeError
from hushfind.hub.api.spools import DOWNLOADS, PIECE_BYTES, Quota, Spool


class Streamed(StreamingResponse):
    """Lets go of its source as soon as the visitor leaves, not at the next garbage collection."""

    body_iterator: AsyncGenerator[bytes]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "HEAD":
            await self.body_iterator.aclose()
        async with aclosing(self.body_iterator):
            await super().__call__(scope, receive, send)


def capped(request: Request, most_bytes: int) -> Request:
    """Refuse a long body before reading it, or as soon as it proves long."""
    too_large = TooLargeError(f"The body may have {most_bytes:,} bytes at most. Send less at once.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        if size > most_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)


async def received(request: Request, quota: Quota) -> Spool:
    """Return a request's whole body. The caller closes it."""
    spool = Spool(quota)
    try:
        async for chunk in request.stream():
            await spool.write(chunk)
    except BaseException:
        spool.close()
        raise
    return spool


async def spooled(response: Response, quota: Quota) -> Response:
    """Return the same answer in a form whose bytes count against the quota until they are read."""
    if len(getattr(response, "body", b"")) <= PIECE_BYTES:
        return response
    spool = Spool(quota)
    await spool.write(bytes(response.body))
    return Streamed(spool.pieces(), response.status_code, response.headers)


class _Shared(Spool):
    filling: asyncio.Future[None]


_shared: WeakValueDictionary[Hashable, _Shared] = WeakValueDictionary()


async def shared_answer(
    key: Hashable,
    fill: Callable[[Spool], Awaitable[None]],
    media_type: str,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Answer with what `fill` writes. All who ask for one key at a time share the work and bytes.

    The key must decide the content, and the caller must have checked that the visitor may read it.
    """
    spool = _shared.get(key)
    if spool is None or spool.is_closed:
        spool = _shared[key] = _Shared(DOWNLOADS)
        spool.filling = asyncio.ensure_future(fill(spool))
    try:
        await asyncio.shield(spool.filling)
    except Exception:
        spool.close()
        raise
    headers = {"content-length": str(spool.size), **(headers or {})}
    return Streamed(spool.pieces(), headers=headers, media_type=media_type)
