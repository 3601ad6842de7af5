"""The browser's only way out: an HTTP proxy that resolves, checks and dials.

Each render has its own, with its own port and password, so permission for a private origin is
lent to no other page or program, and every connection ends when the render does. A connection
leads to one host for good, and a redirect comes back as a new request.
"""

import asyncio
import secrets
import socket
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from typing import NamedTuple, Self
from urllib.parse import urlsplit

import aiohappyeyeballs
from aiohttp.abc import AbstractResolver

from hushfind.fetcher.http.address_guard import public_socket
from hushfind.fetcher.http.download import CONNECT_SECONDS
from hushfind.fetcher.http.proxy import OutboundProxy, check_public

HOST = "127.0.0.1"
USER = "hushfind"
MAX_CONNECTIONS = 128
CHUNK_BYTES = 65_536
NEXT_ADDRESS_SECONDS = 0.25
END_OF_HEAD = b"\r\n\r\n"
HOP_HEADERS = (b"proxy-", b"connection:", b"keep-alive:")
CLOSE = b"Connection: close\r\n"
CONNECTED = b"HTTP/1.1 200 Connected\r\n\r\n"
PASSWORD_NEEDED = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="render"\r\nContent-Length: 0\r\n' + CLOSE + b"\r\n"
)
BROKEN = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)

Endpoint = tuple[str, int]


class Tls(NamedTuple):
    """The two sides of a connection to a site that has its own CA. See `certificate`."""

    to_site: ssl.SSLContext
    to_browser: ssl.SSLContext


class Proxy:
    """Listens while it is entered. It hangs up on a request that it cannot or may not pass on."""

    def __init__(
        self,
        private_origin: str | None,
        max_bytes: int,
        resolver: AbstractResolver,
        outbound: OutboundProxy | None = None,
        tls: Tls | None = None,
    ) -> None:
        self.password = secrets.token_urlsafe()
        self._private = _endpoint(private_origin) if private_origin else None
        self._bytes_left = self._max_bytes = max_bytes
        self._resolver, self._outbound, self._tls = resolver, outbound, tls
        self._connections: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, HOST, 0)
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    @property
    def is_over_limit(self) -> bool:
        """Say whether the page has moved more bytes than it may."""
        return self._bytes_left < 0

    def renew_allowance(self) -> None:
        """Let the next page of a listing move as many bytes as the first."""
        self._bytes_left = self._max_bytes

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= MAX_CONNECTIONS or not self._server.is_serving():
            writer.close()
            return
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        with suppress(*BROKEN):
            head = await browser.readuntil(END_OF_HEAD)
            request_line, *headers = head.removesuffix(END_OF_HEAD).split(b"\r\n")
            if not self._has_password(headers):
                to_browser.write(PASSWORD_NEEDED)
                return
            method, target, _ = request_line.decode("ascii").split(" ")
            is_tunnel = method == "CONNECT"
            endpoint = _endpoint(f"//{target}" if is_tunnel else target)
            outbound = None if endpoint == self._private else self._outbound
            site, to_site = await self._dial(endpoint, outbound)
            with closing(to_site):
                if outbound:
                    to_site.write(_head(request_line, headers, *outbound.headers))
                elif not is_tunnel:
                    path = target.partition("//")[2].partition("/")[2]
                    to_site.write(_head(f"{method} /{path} HTTP/1.1".encode(), headers))
                if is_tunnel and self._tls:
                    if outbound and (await site.readuntil(END_OF_HEAD))[8:10] != b" 2":
                        return
                    await to_site.start_tls(self._tls.to_site, server_hostname=endpoint[0])
                    to_browser.write(CONNECTED)
                    await to_browser.start_tls(self._tls.to_browser)
                elif is_tunnel and not outbound:
                    to_browser.write(CONNECTED)
                async with asyncio.TaskGroup() as tasks:
                    upload = tasks.create_task(self._copy(browser, to_site))
                    await self._copy(site, to_browser, announce_close=not is_tunnel)
                    upload.cancel()

    def _has_password(self, headers: list[bytes]) -> bool:
        expected = b"Proxy-Authorization: Basic " + b64encode(f"{USER}:{self.password}".encode())
        return any(secrets.compare_digest(header, expected) for header in headers)

    async def _dial(
        self, endpoint: Endpoint, outbound: OutboundProxy | None
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        async with asyncio.timeout(CONNECT_SECONDS):
            if outbound:
                await check_public(endpoint[0], self._resolver)
                return await outbound.connect()
            found = await self._resolver.resolve(*endpoint, family=socket.AF_UNSPEC)
            connected = await aiohappyeyeballs.start_connection(
                [(f["family"], socket.SOCK_STREAM, 0, "", (f["host"], f["port"])) for f in found],
                happy_eyeballs_delay=NEXT_ADDRESS_SECONDS,
                socket_factory=None if endpoint == self._private else public_socket,
            )
        return await asyncio.open_connection(sock=connected)

    async def _copy(
        self, reader: asyncio.StreamReader, to: asyncio.StreamWriter, announce_close: bool = False
    ) -> None:
        with suppress(*BROKEN), closing(to):
            # Or the browser would send its next request, for any host, down this connection.
            if announce_close and (status_line := await reader.readline()):
                to.write(status_line + CLOSE)
            while not self.is_over_limit and (chunk := await reader.read(CHUNK_BYTES)):
                self._bytes_left -= len(chunk)
                to.write(chunk)
                await to.drain()


def _endpoint(url: str) -> Endpoint:
    parts = urlsplit(url)
    if not parts.hostname:
        raise ValueError("A request to a proxy must name a host.")
    return parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _head(request_line: bytes, headers: list[bytes], *added: bytes) -> bytes:
    """Return the head of a request as the next hop is to see it."""
    kept = (header for header in headers if not header.lower().startswith(HOP_HEADERS))
    return b"\r\n".join([request_line, *kept, *added, CLOSE, b""])
