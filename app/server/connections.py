"""Limits on connections, so that slow or silent ones cannot use up a server's files or memory.

Only time spent waiting for the other side counts against a connection: the server's own work on a
request may take as long as it needs.
"""

import asyncio
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from hushfind.app.server.rate_limit import address_key

MAX_HEAD_BYTES = 65_536
MAX_HEADERS = 100
MAX_PIPELINED = 16
FILES_PER_CONNECTION = 3  # Its socket, and a spool, a stored file or a socket to the hub.
SPARE_FILES = 256


@dataclass(frozen=True)
class Limits:
    """How many connections a server keeps, and how long it waits for each."""

    connections: int = 4096
    request_seconds: float = 60  # For a request's head, and of silence within its body.
    body_bytes_per_second: int = 500
    reading_seconds: float = 300  # For the other side to read any more of an answer.


def limits_for_this_process() -> Limits:
    """Raise the limit on open files as far as is useful, and return limits that fit within it."""
    if sys.platform == "win32":
        return Limits()
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = Limits.connections * FILES_PER_CONNECTION + SPARE_FILES
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return Limits()
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        soft = allowed
    return Limits(max(16, (soft - SPARE_FILES) // FILES_PER_CONNECTION))


class Connections:
    """The open connections of one server."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._open: dict[Connection, None] = {}  # Oldest first.
        self._counts: Counter[str] = Counter()

    def add(self, new: "Connection") -> None:
        """Take a connection. If that is too many, the address with the most loses its idlest."""
        self._open[new] = None
        self._counts[new.address] += 1
        if len(self._open) > self.limits.connections:
            most = max(self._counts.values())
            own = (each for each in self._open if self._counts[each.address] == most)
            self._drop(min(own, key=lambda each: (not each.is_awaited, each.active_at)))

    def discard(self, connection: "Connection") -> None:
        """Forget a connection, and its address with the last one."""
        if connection in self._open:
            del self._open[connection]
            self._counts[connection.address] -= 1
            if not self._counts[connection.address]:
                del self._counts[connection.address]

    async def watch(self) -> None:
        """Close connections that have kept the server waiting too long. This runs for ever."""
        seconds = self.limits.request_seconds / 20
        while True:
            await asyncio.sleep(seconds)
            for connection in [each for each in self._open if each.is_overdue_after(seconds)]:
                self._drop(connection)

    def _drop(self, connection: "Connection") -> None:
        self.discard(connection)
        connection.transport.abort()


class Connection(HttpToolsProtocol):
    """Uvicorn's HTTP/1.1, which by itself limits neither a head's size nor any wait but one."""

    def __init__(self, connections: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._connections, self._limits = connections, connections.limits
        self.address, self.active_at = "", self.loop.time()
        self._head_bytes = 0
        self._request_waited_seconds = self._reading_waited_seconds = 0.0

    @property
    def is_awaited(self) -> bool:
        """The server is waiting for the client to send or to read."""
        return self._owes_reading() or self._owes_request()

    def is_overdue_after(self, seconds: float) -> bool:
        """Count time that has passed, and say whether the other side has had too much."""
        if self._owes_reading():
            self._reading_waited_seconds += seconds
        elif self._owes_request():
            self._request_waited_seconds += seconds
        return (
            self._reading_waited_seconds > self._limits.reading_seconds
            or self._request_waited_seconds > self._limits.request_seconds
        )

    def _owes_reading(self) -> bool:
        return self.transport.get_write_buffer_size() > 0

    def _owes_request(self) -> bool:
        if self.cycle is None or self.cycle.response_complete:
            return True
        held_back = self.flow.read_paused or self.cycle.waiting_for_100_continue
        return self.cycle.more_body and not held_back

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Join the server's connections."""
        super().connection_made(transport)
        self.address = address_key(self.client[0] if self.client else "")
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        """Leave the server's connections."""
        self._connections.discard(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Refuse a head, or a body's trailer, that goes on and on."""
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's head may have {MAX_HEAD_BYTES:,} bytes at most.")

    def on_header(self, name: bytes, value: bytes) -> None:
        """Refuse too many headers. Uvicorn answers 400 to whatever the parser's callbacks raise."""
        if len(self.headers) >= MAX_HEADERS:
            raise ValueError("too many headers")
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        """Start the wait for the body."""
        if len(self.pipeline) >= MAX_PIPELINED:
            raise ValueError("too many requests ahead of their answers")
        self._head_bytes, self._request_waited_seconds, self.active_at = 0, 0, self.loop.time()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        """Give time for the bytes that came, so that only a trickle runs out of it."""
        earned_seconds = len(body) / self._limits.body_bytes_per_second
        self._request_waited_seconds = max(0, self._request_waited_seconds - earned_seconds)
        self._head_bytes, self.active_at = 0, self.loop.time()
        super().on_body(body)

    def on_response_complete(self) -> None:
        """Start the wait for the next request."""
        self._request_waited_seconds = self._reading_waited_seconds = 0
        self.active_at = self.loop.time()
        super().on_response_complete()

    def resume_writing(self) -> None:
        """Note that the other side has read more."""
        self._reading_waited_seconds, self.active_at = 0, self.loop.time()
        super().resume_writing()
