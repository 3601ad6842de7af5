"""Limits how fast one visitor may ask. Addresses stay in memory, for two minutes at most."""

import ipaddress
import logging
import math
import time
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.types import Scope

from hushfind.errors import RateError
from hushfind.hub.auth import PROXY_HEADERS, is_from_outside
from hushfind.settings import Settings

MINUTE = 60
PAGE_COST = 0.1  # The files of the pages come from memory.
OWN_VIA = "1.1 hushfind"  # From a public site or a follower, which has counted the visitor.

log = logging.getLogger(__name__)


class RateLimiter:
    """A token bucket: each address may make a minute's requests at once, then a steady rate."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = settings.requests_per_minute, clock
        self._proxies = settings.trusted_proxies
        self._full_at: dict[str, float] = {}  # When each visitor's bucket is full again.
        self._warnings: set[str] = set()

    def count(self, scope: Scope, headers: Headers) -> None:
        """Count a request, or raise `RateError`. Proxy headers must have been applied."""
        if not self._per_minute or not (visitor := self._visitor(scope, headers)):
            return
        now, cost = self._clock(), 1 if "/api/v1/" in scope["path"] else PAGE_COST
        full_at = max(now, self._full_at.get(visitor, 0)) + cost * MINUTE / self._per_minute
        if (early_seconds := full_at - now - MINUTE) > 1e-6:
            raise RateError(
                f"Your address has made over {self._per_minute:,} requests in a minute, which is "
                f"this site's limit. Try again in {math.ceil(early_seconds)} s."
            )
        self._full_at[visitor] = full_at

    def forget(self) -> None:
        """Drop the visitors whose buckets are full."""
        now = self._clock()
        self._full_at = {who: at for who, at in self._full_at.items() if at > now}

    def _visitor(self, scope: Scope, headers: Headers) -> str | None:
        """Return who is counted. A proxy that does not say whom it speaks for is one visitor."""
        if not (address := _address(host := scope["client"][0])):
            return address_key(host)
        is_named = host in headers.get("x-forwarded-for", "")
        if any(address in network for network in self._proxies):
            is_counted = headers.get("via") == OWN_VIA
            if is_named or is_counted or not is_from_outside(HTTPConnection(scope)):
                return None
            self._warn_once(
                "A request came from HUSHFIND_TRUSTED_PROXIES without X-Forwarded-For. If a "
                "proxy sent it, have it add that header: its visitors share one limit."
            )
        elif not is_named and any(name in headers for name in PROXY_HEADERS):
            self._warn_once(
                "A request came through a proxy or public site that is not in "
                "HUSHFIND_TRUSTED_PROXIES. If it is yours, add it: its visitors share one limit."
            )
        return address_key(host)

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)


def address_key(host: str) -> str:
    """Return what counts as one address. With IPv6, one customer gets a whole /64."""
    address = _address(host)
    return address.packed[:8].hex() if address else "unknown"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
