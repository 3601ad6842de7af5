"""A server gives up on connections that keep it waiting, and on no others."""

import asyncio
import sys
from contextlib import asynccontextmanager, suppress

import pytest
from starlette.responses import Response
from starlette.routing import Route

from hushfind.app.server.cache import OVERHEAD_BYTES, Answer, Cache
from hushfind.app.server.connections import Limits
from hushfind.app.server.listener import Listener, serving
from hushfind.app.server.middleware import guarded
from hushfind.settings import Settings
from tests.support.crowd import address, connect, head

IMPATIENT = Limits(request_seconds=0.4, reading_seconds=0.4)
LARGE_BYTES = 20_000_000


async def echo(request):
    body = await request.body()
    await asyncio.sleep(float(request.query_params.get("seconds", 0)))
    return Response(bytes(LARGE_BYTES) if "large" in request.query_params else body)


@asynccontextmanager
async def server(limits):
    """Yield what opens a connection and sends something on it."""
    listener, writers = Listener("127.0.0.1", 0), []

    async def visit(sent, source="127.0.0.1"):
        reader, writer = await asyncio.open_connection(sock=connect(listener.url, source))
        writers.append(writer)
        writer.write(sent)
        return reader, writer

    app = guarded([Route("/", echo, methods=["GET", "POST"])], Settings())
    async with serving(app, listener, limits), asyncio.timeout(30):
        try:
            yield visit
        finally:
            for writer in writers:
                writer.transport.abort()


async def until_closed(reader):
    content = bytearray()
    with suppress(ConnectionError):
        while chunk := await reader.read(1 << 20):
            content += chunk
    return content


@pytest.mark.parametrize(
    ("start", "drip"), [(b"", b""), (b"GET / HTTP/1.1\r\nx: ", b"x"), (head("/", 10**6), b"x")]
)
async def test_a_request_that_never_ends_is_cut_off(start, drip):
    async with server(IMPATIENT) as visit:
        reader, writer = await visit(start)
        closed = asyncio.create_task(until_closed(reader))
        while not closed.done():
            writer.write(drip)
            await asyncio.wait([closed], timeout=0.05)
        assert closed.result() == b""


async def test_a_slow_body_and_slow_work_are_waited_for():
    async with server(IMPATIENT) as visit:
        reader, writer = await visit(head("/?seconds=0.6", 12_000))
        for _ in range(12):
            await asyncio.sleep(0.05)
            writer.write(bytes(1000))
        assert (await until_closed(reader)).endswith(b"\r\n\r\n" + bytes(12_000))


async def test_a_reader_who_stops_is_cut_off():
    async with server(IMPATIENT) as visit:
        reader, _ = await visit(head("/?large"))
        await reader.readline()
        await asyncio.sleep(1.5)
        assert len(await until_closed(reader)) < LARGE_BYTES


@pytest.mark.parametrize(
    "sent",
    [b"GET /" + b"x" * 70_000, b"GET / HTTP/1.1\r\n" + b"x: x\r\n" * 200, head("/") * 40],
    ids=["long", "many headers", "many requests"],
)
async def test_a_head_past_the_limits_is_refused(sent):
    async with server(Limits()) as visit:
        reader, _ = await visit(sent)
        assert (await until_closed(reader)).startswith(b"HTTP/1.1 400")


@pytest.mark.skipif(sys.platform != "linux", reason="It needs several loopback addresses.")
async def test_too_many_connections_cost_the_address_with_the_most_its_oldest():
    async with server(Limits(connections=4)) as visit:
        early = await visit(b"", address(1))
        many = [await visit(b"", address(2)) for _ in range(4)]
        assert await until_closed(many[0][0]) == b""
        for reader, writer in (early, many[-1]):
            writer.write(head("/"))
            assert b"200" in await reader.readline()


async def test_a_dropped_answer_takes_room_in_the_cache_until_its_last_reader_leaves():
    async def body():
        yield bytes(100)

    cache = Cache(150 + OVERHEAD_BYTES)
    cache.put(b"key", Answer({}, body(), 0), 100, 60)
    reading = cache.get(b"key").pieces()
    assert await anext(reading) == bytes(100)
    assert not cache.make_room(100)
    await reading.aclose()
    assert cache.make_room(100)
