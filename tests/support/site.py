"""A real HTTP server on loopback that serves what a test tells it to, and records requests."""

import mimetypes
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


@dataclass
class Visit:
    path: str
    headers: dict
    time: float
    method: str = "GET"


class Site:
    def __init__(self, host="127.0.0.1", folder=None, tls=None, port=0):
        self.routes = {}
        self.visits = []
        self.folder = folder and Path(folder)
        self.fallback = None  # A handler for every path that has none.
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                site.visits.append(
                    Visit(self.path, dict(self.headers), time.monotonic(), self.command)
                )
                (site.routes.get(self.path) or site.fallback or site._from_folder)(self)

            def do_POST(self):
                self.form = self.rfile.read(int(self.headers["Content-Length"])).decode()
                self.do_GET()

            def answer(self, body=b"", status=200, headers=None):
                self.send_response(status)
                for name, value in (headers or {}).items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, request, address):
                pass  # Clients that hang up are part of many tests.

        self.server = Server((host, port), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def serve(self, path, html=None, *, body=b"", status=200, headers=None):
        if html is not None:
            body, headers = (
                html.encode(),
                {"Content-Type": "text/html; charset=utf-8"} | (headers or {}),
            )
        self.routes[path] = lambda request: request.answer(body, status, headers)

    def redirect(self, path, target, status=301):
        self.serve(path, status=status, headers={"Location": target})

    @property
    def requested_paths(self):
        return [visit.path for visit in self.visits]

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def _from_folder(self, request):
        path = unquote(request.path.partition("?")[0])
        name = path.lstrip("/") + ("index.html" if path.endswith("/") else "")
        if self.folder and (file := self.folder / name).is_file():
            kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
            request.answer(file.read_bytes(), headers={"Content-Type": kind})
        else:
            request.answer(b"Not found", status=404)
