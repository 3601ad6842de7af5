"""A real HTTP proxy on loopback that stands before one server and records all that passes."""

import http.client
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

HOP_HEADERS = {"connection", "content-length", "transfer-encoding"}


@dataclass
class Exchange:
    method: str
    path: str
    headers: dict
    body: bytes
    time: float
    answer_bytes: int | None = None  # None until the server has answered.

    @property
    def text(self):
        """Everything that the request said."""
        return f"{self.method} {self.path} {self.headers} {self.body.decode(errors='replace')}"


class Proxy:
    """Serves `target` at `url`, which ends in `prefix`. Answers 502 while the target is down."""

    def __init__(self, target, prefix="/"):
        self.target = urlsplit(target).netloc
        self.prefix = prefix
        self.exchanges = []
        self.before_answer = lambda exchange: None  # May block, to hold an answer back.
        # May give a status, headers and body to answer with.
        self.instead: Callable[[Exchange], tuple | None] = lambda exchange: None
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.proxy = self
        self.url = f"http://127.0.0.1:{self.server.server_port}{prefix}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def posts(self):
        return [exchange for exchange in self.exchanges if exchange.method == "POST"]

    def forward(self, exchange):
        """Return the status, headers and body of the target's answer."""
        if not exchange.path.startswith(self.prefix):
            return 404, [], b"Outside the prefix"
        path = "/" + exchange.path.removeprefix(self.prefix)
        try:
            with closing(http.client.HTTPConnection(self.target, timeout=60)) as connection:
                connection.request(exchange.method, path, exchange.body or None, exchange.headers)
                response = connection.getresponse()
                return response.status, response.getheaders(), response.read()
        except ConnectionError:
            return 502, [], b"Bad gateway"

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def relay(self):
        proxy, arrived = self.server.proxy, time.monotonic()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        exchange = Exchange(self.command, self.path, dict(self.headers), body, arrived)
        proxy.exchanges.append(exchange)
        status, headers, answer = proxy.instead(exchange) or proxy.forward(exchange)
        exchange.answer_bytes = len(answer)
        proxy.before_answer(exchange)
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in HOP_HEADERS:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer)))
        with suppress(ConnectionError):  # A browser hangs up on a search that it has replaced.
            self.end_headers()
            self.wfile.write(answer)

    do_GET = do_POST = do_PATCH = do_DELETE = do_OPTIONS = relay
