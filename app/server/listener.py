"""Runs an application on a port until the process is told to stop. It logs no request."""

import asyncio
import errno
import os
import signal
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp

from hushfind.app.server.connections import Connection, Connections, Limits, limits_for_this_process
from hushfind.errors import InputError
from hushfind.settings import Settings
from hushfind.system import memory

LOOPBACK = ("127.0.0.1", "localhost", "::1")
UNSENT_BYTES = 1 << 17
# For `asyncio.to_thread`. Visitors' queues allow ten at once, and the default may be six.
BLOCKING_THREADS = 64


class Listener:
    """A bound port. Binding comes first, so that a busy port fails before anything starts."""

    def __init__(self, host: str, port: int, cert: Path | None = None, key: Path | None = None):
        self.cert, self.key = cert, key
        if cert or key:
            _check_certificate(cert, key)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self.socket = socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                message = f"Port {port} is in use. Stop what is using it, or pass another --port."
            else:
                code = error.errno or 0  # The resolver's codes are negative.
                cause = os.strerror(code) if code > 0 else "unknown name"
                message = f"Cannot listen on {host}:{port}: {cause}. Pass another --host or --port."
            raise InputError(message) from error
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if unsent_limit := getattr(socket, "TCP_NOTSENT_LOWAT", None):
            # Or the system would queue megabytes for each slow reader.
            self.socket.setsockopt(socket.IPPROTO_TCP, unsent_limit, UNSENT_BYTES)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        authority = f"[{name}]" if ":" in name else name
        self.url = f"http{'s' if cert else ''}://{authority}:{self.socket.getsockname()[1]}"
        self.is_plain_loopback = not cert and name in LOOPBACK


def run(service: Coroutine[Any, Any, None]) -> None:
    """Run a service on the fastest event loop that this system has."""

    async def main() -> None:
        threads = ThreadPoolExecutor(BLOCKING_THREADS, "blocking")
        asyncio.get_running_loop().set_default_executor(threads)
        await service

    if sys.platform == "win32":
        asyncio.run(main())
    else:
        import uvloop

        memory.tune()
        uvloop.run(main())


def listen(settings: Settings, default_port: int) -> Listener:
    """Bind the port that the settings name."""
    port = default_port if settings.port is None else settings.port
    return Listener(settings.host, port, settings.cert, settings.key)


@asynccontextmanager
async def serving(
    app: ASGIApp, listener: Listener, limits: Limits | None = None
) -> AsyncIterator[None]:
    """Answer requests for the length of the block."""
    connections = Connections(limits or limits_for_this_process())
    config = uvicorn.Config(
        app,
        http=cast(type[asyncio.Protocol], partial(Connection, connections)),
        lifespan="off",
        ws="none",
        access_log=False,
        log_config=None,
        log_level="error",
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=5,
        ssl_certfile=listener.cert,
        ssl_keyfile=listener.key,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener.socket]))
    watching = asyncio.create_task(connections.watch())
    try:
        yield
    finally:
        watching.cancel()
        server.should_exit = True
        await task


def stop_signal() -> asyncio.Event:
    """Return an event that Ctrl-C and SIGTERM set. A second Ctrl-C ends the process at once."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        loop.call_soon_threadsafe(event.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return event


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The worker must stop first, and it needs the server to give back its leases.


def _check_certificate(cert: Path | None, key: Path | None) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert or "", key)
    except OSError as error:
        raise InputError(
            f"Cannot use the certificate: {error.strerror}. Pass PEM files as --cert and --key."
        ) from error
