"""A visitor's line to a site, as a proxy that counts its bytes and can be as slow as a real one.

All requests share the slow link's 10 Mbit/s up and 50 down, and each takes a round trip of 40 ms.
The first takes two more, for TCP and TLS. TCP's slow start is not modelled.
"""

import threading
import time
from collections.abc import Iterable
from typing import NamedTuple

from tests.support.proxy import Exchange, Proxy

ROUND_TRIP_SECONDS = 0.04
UP_BYTES_PER_SECOND = 10e6 / 8
DOWN_BYTES_PER_SECOND = 50e6 / 8
QUIET_SECONDS = 2

Headers = Iterable[tuple[str, str]]


class Crossing(NamedTuple):
    """A request and its answer."""

    path: str
    bytes: int


class Link:
    def __init__(self, target: str, is_slow: bool = False) -> None:
        self.is_slow = is_slow
        self.crossings: list[Crossing] = []
        self._up, self._down = _Direction(UP_BYTES_PER_SECOND), _Direction(DOWN_BYTES_PER_SECOND)
        self._handshake_seconds = 2 * ROUND_TRIP_SECONDS
        self.proxy = Proxy(target)
        self.proxy.instead = self._carry

    def megabytes(self) -> float:
        return sum(each.bytes for each in self.crossings) / 1e6

    def wait_until_quiet(self) -> None:
        seen = None
        while seen != (seen := len(self.crossings)) or seen < len(self.proxy.exchanges):
            time.sleep(QUIET_SECONDS)

    def close(self) -> None:
        self.proxy.close()

    def _carry(self, exchange: Exchange) -> tuple[int, Headers, bytes]:
        handshake, self._handshake_seconds = self._handshake_seconds, 0
        sent = _size(f"{exchange.method} {exchange.path}", exchange.headers.items(), exchange.body)
        if self.is_slow:
            time.sleep(handshake)
            self._up.carry(sent)
        status, headers, body = self.proxy.forward(exchange)
        received = _size(f"{status} OK", headers, body)
        if self.is_slow:
            self._down.carry(received)
        self.crossings.append(Crossing(exchange.path, sent + received))
        return status, headers, body


class _Direction:
    """Carries one message at a time."""

    def __init__(self, bytes_per_second: float) -> None:
        self._bytes_per_second, self._free_at = bytes_per_second, 0.0
        self._lock = threading.Lock()

    def carry(self, size: int) -> None:
        with self._lock:
            now = time.monotonic()
            sent_at = self._free_at = max(now, self._free_at) + size / self._bytes_per_second
        time.sleep(sent_at - now + ROUND_TRIP_SECONDS / 2)


def _size(first_line: str, headers: Headers, body: bytes) -> int:
    lines = [f"{first_line} HTTP/1.1", *(f"{name}: {value}" for name, value in headers), ""]
    return sum(len(line) + 2 for line in lines) + len(body)
