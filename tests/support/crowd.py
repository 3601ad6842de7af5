"""Slow visitors of a server on loopback, each with a socket of its own."""

import json
import socket
import sys
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil

from hushfind.blind.pir import read_bytes
from hushfind.wire.snapshot import READS_PER_ROUND

TICK_SECONDS = 0.25


def address(number):
    """Return a loopback address for a visitor. Only Linux has more than one."""
    return f"127.1.{number // 250}.{number % 250 + 1}" if sys.platform == "linux" else "127.0.0.1"


def connect(url, source="127.0.0.1"):
    """Return a connection that takes in little unless it is read, as one over a slow link does."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32_768)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
    connection.settimeout(120)
    connection.bind((source, 0))
    connection.connect(("127.0.0.1", urlsplit(url).port))
    return connection


def head(path, body_bytes=None):
    """Return the head of a GET, or of a POST with a body of that size."""
    method = "GET" if body_bytes is None else "POST"
    length = "" if body_bytes is None else f"content-length: {body_bytes}\r\n"
    return f"{method} {path} HTTP/1.1\r\nhost: localhost\r\n{length}\r\n".encode()


def snapshot_routes(url):
    """Return the path and size of the snapshot's largest file, and those of a round."""
    with urlopen(f"{url}/api/v1/snapshot?format=2") as answer:
        parts = [p for p in json.load(answer)["segments"][0].values() if isinstance(p, dict)]
    table = next(part for part in parts if "hint" in part)
    file = max((part.get("hint", part) for part in parts), key=lambda part: part["bytes"])
    round_bytes = READS_PER_ROUND * read_bytes([table["pages"]])
    return (
        (f"/api/v1/snapshot/files/{file['name']}", file["bytes"]),
        (f"/api/v1/snapshot/tables/{table['name']}/reads", round_bytes),
    )


def resident_bytes(*pids):
    """Return the memory of some processes and their children."""
    total = 0
    for parent in map(psutil.Process, pids):
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


class Visitor:
    """Makes one request again and again. The first `hurried_bytes` go at full speed."""

    def __init__(self, url, source, request, hurried_bytes=0):
        self.connection, self._request = connect(url, source), memoryview(request)
        self.connection.setblocking(False)
        self._unsent, self._head, self._unread_bytes = self._request, b"", None
        self._hurried_bytes = hurried_bytes
        self.statuses, self.moved_bytes = [], 0

    def step(self, most_bytes):
        """Send or read up to so many bytes."""
        most_bytes = max(most_bytes, self._hurried_bytes - self.moved_bytes)
        with suppress(BlockingIOError):
            if self._unsent:
                sent = self.connection.send(self._unsent[:most_bytes])
                self._unsent, self.moved_bytes = self._unsent[sent:], self.moved_bytes + sent
            else:
                self._take(self.connection.recv(most_bytes))

    def _take(self, data):
        if not data:
            raise ConnectionError("the server closed the connection")
        self.moved_bytes += len(data)
        if self._unread_bytes is None:
            self._head, ended, data = (self._head + data).partition(b"\r\n\r\n")
            if not ended:
                return
            self.statuses.append(int(self._head.split()[1]))
            self._unread_bytes = int(self._head.partition(b"content-length:")[2].split()[0])
        self._unread_bytes -= len(data)
        if not self._unread_bytes:
            self._unsent, self._head, self._unread_bytes = self._request, b"", None


class Crowd:
    """Visitors who download a snapshot file or upload rounds for the length of a block.

    Uploads start at different points, so that rounds are completed at an even rate.
    """

    def __init__(self, url, downloading, uploading, bytes_per_second=32_000, one_address=False):
        (file, _), (reads, size) = snapshot_routes(url)
        upload = head(reads, size) + bytes(size)
        plans = [(head(file), 0)] * downloading
        plans += [(upload, size * number // uploading) for number in range(uploading)]
        self.visitors = [
            Visitor(url, "127.0.0.1" if one_address else address(number), *plan)
            for number, plan in enumerate(plans)
        ]
        self.cut_off = set()
        self._step_bytes = int(bytes_per_second * TICK_SECONDS)
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stop.set()
        self._thread.join()
        for visitor in self.visitors:
            visitor.connection.close()

    @property
    def failures(self):
        """Count the requests that were refused or cut off."""
        statuses = (status for visitor in self.visitors for status in visitor.statuses)
        return len(self.cut_off) + sum(status != 200 for status in statuses)

    def _run(self):
        due = time.monotonic()
        while not self._stop.is_set():
            for visitor in self.visitors:
                due += TICK_SECONDS / len(self.visitors)
                if (early_seconds := due - time.monotonic()) > 0.005:
                    time.sleep(early_seconds)
                try:
                    visitor.step(self._step_bytes)
                except OSError:
                    self.cut_off.add(visitor)
