"""Checks each request of a page's scripts against the robots.txt of its origin."""

import asyncio
import time
from collections import OrderedDict

from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import Downloader
from hushfind.fetcher.http.robots import fetch_robots
from hushfind.robots import Rules
from hushfind.urls import origin, resolve
from hushfind.wire.work import Lease, Report

KEEP_SECONDS = 600
MAX_ORIGINS = 64

_Key = tuple[str, bool]  # An origin, and whether it may be at a private address.


class RobotsCache:
    """The robots.txt rules that this worker has lately read. Failures are not cached."""

    def __init__(self, downloader: Downloader) -> None:
        self._downloader = downloader
        self._kept: OrderedDict[_Key, tuple[float, Rules]] = OrderedDict()

    async def rules(self, site: str, page: Lease) -> Rules:
        """Return an origin's rules, fetched with the permissions of a page's lease."""
        key = site, site == page.private_origin
        if (kept := self._kept.get(key)) and time.monotonic() < kept[0]:
            return kept[1]
        changes = {"url": f"{site}/robots.txt", "etag": None, "last_modified": None}
        lease = page.model_copy(update=changes)
        text = await fetch_robots(self._downloader, lease, Report(lease=lease.id))
        rules = await asyncio.to_thread(Rules, text)
        self._kept[key] = time.monotonic() + KEEP_SECONDS, rules
        self._kept.move_to_end(key)
        if len(self._kept) > MAX_ORIGINS:
            self._kept.popitem(last=False)
        return rules


class Permissions:
    """What one page may request."""

    def __init__(self, cache: RobotsCache, lease: Lease) -> None:
        self._cache, self._lease = cache, lease
        self._rules: dict[str, Rules | None] = {}
        self._locks: dict[str, asyncio.Lock] = {}
        self.forbidden: str | None = None
        """A URL that the page needed and robots.txt forbids, of its own origin if there is one."""
        self.failure: FetchError | None = None
        """Why the rules of the page's own origin could not be had."""

    async def allows(self, address: str, is_needed: bool) -> bool:
        """Say whether a URL may be requested. Where robots.txt is unreachable, none may."""
        if not (url := resolve(address)):
            return False
        site = origin(url)
        async with self._locks.setdefault(site, asyncio.Lock()):
            if site not in self._rules:
                self._rules[site] = await self._fetch(site)
        if not (rules := self._rules[site]):
            return False
        is_allowed = rules.allows(url)
        if is_needed and not is_allowed and (not self.forbidden or site == origin(self._lease.url)):
            self.forbidden = url
        return is_allowed

    async def _fetch(self, site: str) -> Rules | None:
        try:
            return await self._cache.rules(site, self._lease)
        except FetchError as error:
            if site == origin(self._lease.url):
                self.failure = error
            return None
