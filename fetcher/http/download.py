"""One HTTP request, bounded in time and size, under the address guard.

The URL is sent as given, with an honest name. Redirects are left to the caller, and cookies are
kept only in a jar that it brings. Certificates are always checked. Whatever goes wrong is raised as
a FetchError.
"""

import asyncio
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from hushfind import __version__
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.address_guard import PrivateAddressError, public_socket
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.codings import ACCEPTED
from hushfind.fetcher.http.network_failures import network_error
from hushfind.fetcher.http.proxy import OutboundProxy, check_public
from hushfind.urls import origin
from hushfind.wire.work import PRODUCT_TOKEN, Lease

USER_AGENT = f"{PRODUCT_TOKEN}/{__version__} (self-hosted search crawler)"
DOWNLOAD_SECONDS = 60
CONNECT_SECONDS = 15
SLOWEST_BYTES_PER_SECOND = 100_000
MAX_HEADER_BYTES = 65_536
HEADER_VALUE = re.compile(r"[!-~][ -~]*")


class Downloader:
    """Holds the connections to the sites."""

    def __init__(
        self,
        timeout_seconds: float = DOWNLOAD_SECONDS,
        resolver: AbstractResolver | None = None,
        proxy: OutboundProxy | None = None,
        connect_seconds: float = CONNECT_SECONDS,
    ) -> None:
        self._timeout_seconds = timeout_seconds
        self._resolver, self._proxy = resolver or aiohttp.ThreadedResolver(), proxy
        timeout = aiohttp.ClientTimeout(sock_read=timeout_seconds, sock_connect=connect_seconds)
        # Two pools, so that a connection opened with one lease's permission is never reused
        # for a lease that lacks it.
        self._public = _session(
            aiohttp.TCPConnector(limit=0, resolver=resolver, socket_factory=public_socket), timeout
        )
        self._unguarded = _session(aiohttp.TCPConnector(limit=0, resolver=resolver), timeout)

    @asynccontextmanager
    async def get(
        self,
        url: str,
        lease: Lease,
        body: Body | None = None,
        cookies: aiohttp.CookieJar | None = None,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yield the response with its body unread. The deadline covers reading it.

        What has arrived in `body` earns more time, so a large file passes and a trickle does not.
        """
        is_permitted = origin(url) == lease.private_origin
        proxy = None if is_permitted else self._proxy
        session = self._unguarded if is_permitted or proxy else self._public
        try:
            async with self._deadline(body):
                if proxy:
                    await check_public(URL(url, encoded=True).raw_host or "", self._resolver)
                async with await _request(session, url, lease, proxy, cookies) as response:
                    # Within a tunnel, it is the site that speaks.
                    if proxy and response.status == 407 and url.startswith("http:"):
                        raise proxy.failure("wants other credentials")
                    yield response
        except (aiohttp.ClientError, PrivateAddressError, TimeoutError, ValueError) as error:
            if proxy and (failure := proxy.explain(error)):
                raise failure from None  # aiohttp's error holds the credentials.
            raise network_error(error, origin(url).partition("//")[2]) from error

    @asynccontextmanager
    async def _deadline(self, body: Body | None) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        least = loop.time() + self._timeout_seconds
        timer: asyncio.TimerHandle

        def extend_or_expire() -> None:
            nonlocal timer
            earned = least + (body.size if body else 0) / SLOWEST_BYTES_PER_SECOND
            if earned > loop.time():
                timer = loop.call_at(earned, extend_or_expire)
            else:
                timeout.reschedule(earned)

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_at(least, extend_or_expire)
            try:
                yield
            finally:
                timer.cancel()

    async def close(self) -> None:
        await self._public.close()
        await self._unguarded.close()


def conditional_headers(lease: Lease) -> dict[str, str]:
    """Return the headers that ask for a page only if it has changed."""
    known = {"If-None-Match": lease.etag, "If-Modified-Since": lease.last_modified}
    return {name: value for name, value in known.items() if value and HEADER_VALUE.fullmatch(value)}


def cookie_jar() -> aiohttp.CookieJar:
    """Return a jar for one chain of redirects. Like a browser's, it serves IP addresses too."""
    return aiohttp.CookieJar(unsafe=True, quote_cookie=False)


async def _request(
    session: aiohttp.ClientSession,
    url: str,
    lease: Lease,
    proxy: OutboundProxy | None,
    cookies: aiohttp.CookieJar | None,
) -> aiohttp.ClientResponse:
    address, headers = URL(url, encoded=True), conditional_headers(lease)
    if cookies:
        pairs = (
            f"{name}={each.coded_value}" for name, each in cookies.filter_cookies(address).items()
        )
        if cookie := "; ".join(filter(HEADER_VALUE.fullmatch, pairs)):
            headers["Cookie"] = cookie
    response = await session.get(
        address,
        headers=headers,
        allow_redirects=False,
        proxy=proxy.url if proxy else None,
        # aiohttp pools connections by context, so no other site inherits this trust.
        ssl=ssl_context(lease.ca_certificate) if lease.ca_certificate else True,
    )
    if cookies is not None:
        cookies.update_cookies_from_headers(response.headers.getall("Set-Cookie", []), address)
    return response


@lru_cache(maxsize=32)
def ssl_context(certificates: str) -> ssl.SSLContext:
    """Return a context that trusts these PEM certificates, besides the system's."""
    context = ssl.create_default_context()
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # An intermediate alone will do.
    # Python 3.13 sets this, and then refuses a CA without a key usage, as `openssl req` makes it.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    try:
        context.load_verify_locations(cadata=certificates.encode("ascii", "ignore").decode())
    except (ssl.SSLError, ValueError) as error:
        detail = "The site's CA certificate is not valid PEM. Set it again with --ca-certificate."
        raise FetchError("tls", detail) from error
    return context


def _session(
    connector: aiohttp.TCPConnector, timeout: aiohttp.ClientTimeout
) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        timeout=timeout,
        headers={"User-Agent": USER_AGENT, "Accept-Encoding": ACCEPTED},
        auto_decompress=False,  # See `codings`.
        cookie_jar=aiohttp.DummyCookieJar(),
        max_field_size=MAX_HEADER_BYTES,  # Real Content-Security-Policy lines pass the default.
    )
