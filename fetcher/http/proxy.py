"""The operator's outbound proxy. Its credentials go to it alone, and into no message.

The proxy dials, so the address guard cannot judge the socket. A host is judged beforehand instead,
by what it resolves to here. One that only the proxy can resolve is left to the proxy's own rules.
"""

import asyncio
import socket
from base64 import b64encode
from contextlib import suppress

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from hushfind.errors import InputError
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.address_guard import PrivateAddressError, non_public_kind


class OutboundProxy:
    """An http(s) proxy, given as a URL with optional credentials."""

    def __init__(self, setting: str) -> None:
        try:
            self.url = URL(setting)
            is_usable = self.url.scheme in ("http", "https") and self.url.host and self.url.port
        except ValueError:
            is_usable = False
        if not is_usable:
            raise InputError(
                "The setting HUSHFIND_PROXY is wrong. Write it as http://USER:PASSWORD@HOST:PORT, "
                "with any signs in the password percent-encoded."
            )

    @property
    def headers(self) -> list[bytes]:
        """The lines that a request to it must carry."""
        if self.url.user is None:
            return []
        credentials = f"{self.url.user}:{self.url.password or ''}".encode()
        return [b"Proxy-Authorization: Basic " + b64encode(credentials)]

    async def connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """Open a connection to the proxy itself."""
        secure = self.url.scheme == "https"
        return await asyncio.open_connection(self.url.raw_host, self.url.port, ssl=secure or None)

    def explain(self, error: Exception) -> FetchError | None:
        """Explain an exception that aiohttp raised, if the proxy is at fault."""
        match error:
            case aiohttp.ClientHttpProxyError(status=407):
                return self.failure("wants other credentials")
            case aiohttp.ClientHttpProxyError(status=status):
                return self.failure(f"answered {status} when asked for the site")
            case aiohttp.ClientConnectorError(host=self.url.raw_host, port=self.url.port):
                secure = isinstance(error, aiohttp.ClientSSLError)
                return self.failure("is not trusted" if secure else "could not be reached")
            case aiohttp.ConnectionTimeoutError():
                return self.failure("made no connection in time")
        return None

    def failure(self, what: str) -> FetchError:
        """Explain that the proxy did `what` in place of its job."""
        detail = f"The proxy {self.url.origin()} {what}. Check it, and the worker's HUSHFIND_PROXY."
        return FetchError("proxy", detail, retry=True)


async def check_public(host: str, resolver: AbstractResolver) -> None:
    """Raise PrivateAddressError if the host is, or resolves here to, an address that is not."""
    try:
        kinds = [non_public_kind(host)]
    except ValueError:
        kinds = ["loopback"] if host.rstrip(".").rpartition(".")[2] == "localhost" else []
        with suppress(OSError):
            found = await resolver.resolve(host, family=socket.AF_UNSPEC)
            kinds += [non_public_kind(each["host"]) for each in found]
    if kind := next(filter(None, kinds), None):
        raise PrivateAddressError(kind)
