"""Turns the pages of a listing in a tab: presses its pager's buttons, or scrolls to its end.

A button may submit a form only where it is clearly a pager's. `Tab` holds every request to that.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from playwright.async_api import Error

from hushfind.fetcher.browser import controls
from hushfind.fetcher.browser.listing import Listing
from hushfind.fetcher.browser.rendered import Limits, Paging, Rendered
from hushfind.fetcher.browser.tab import Tab
from hushfind.fetcher.convert.html.scripting import listings
from hushfind.fetcher.failures import FetchError

MAX_SPENT = 8  # Buttons that gave nothing, before the rest are left alone.
PATTERNS = {
    "next": listings.NEXT_LABEL.pattern,
    "notLabel": listings.NOT_LABEL.pattern,
    "pager": listings.PAGER_NAME.pattern,
    "widget": listings.OTHER_WIDGET.pattern,
    "postback": listings.POSTBACK.pattern,
}


class Pager:
    """Reads on from a page that has settled. Whatever goes wrong, the rows so far are kept."""

    def __init__(
        self, tab: Tab, first: Rendered, paging: Paging, limits: Limits, on_turn: Callable[[], None]
    ) -> None:
        self._on_turn = on_turn
        self._tab, self._first, self._paging, self._limits = tab, first, paging, limits
        self._shown = first.html.decode()
        self._listing: Listing | None = None
        self._pages, self._size = 1, len(self._shown)
        self._spent: list[str] = []
        self._links: list[str] = []
        self._unread: str | None = None
        self.has_hung = self._may_mend = False

    async def read(self) -> Rendered:
        """Return the first page with the rows of all, and why some are missing if they are."""
        deadline = time.monotonic() + self._limits.listing_seconds
        try:
            while len(self._spent) < MAX_SPENT:
                async with asyncio.timeout(self._limits.page_seconds + self._paging.pause_seconds):
                    if not await self._step(time.monotonic() > deadline):
                        break
        except (TimeoutError, Error, FetchError):
            self.has_hung = self._may_mend = True
            self._unread = f"the browser failed after page {self._pages}"
        html = self._listing.html.encode() if self._listing else self._first.html
        return replace(
            self._first,
            html=html,
            pages=self._pages,
            links=self._links,
            unread=self._unread,
            may_mend=self._may_mend,
        )

    async def _step(self, is_late: bool) -> bool:
        """Try the likeliest way to more rows. Return False once there is none."""
        asked = {"patterns": PATTERNS, "arrows": listings.ARROWS, "spent": self._spent}
        way = await self._tab.page.evaluate(controls.FIND, asked | {"page": self._pages})
        if not way:
            return False
        name, is_button, is_sure = str(way["name"]), bool(way["isButton"]), bool(way["isSure"])
        if way["isInForm"] and not is_sure:
            self._spent.append(name)
            if self._pages == 1:  # Or else its pager is another.
                self._unread = "its button to go on would submit a form"
            return True
        if limit := self._limit_reached(is_late):
            self._unread = limit if is_button or self._pages > 1 else self._unread
            return False
        self._on_turn()
        turn = await self._tab.turn(self._paging.pause_seconds, may_submit=is_sure)
        if turn.link:  # It has an address of its own, which the crawl follows like any other.
            self._links.append(turn.link)
            return False
        before, self._shown = self._shown, await self._tab.html()
        if not turn.failure and self._shown != before and await self._gains():
            self._pages += 1
            self._unread = None if is_button else self._unread
            return True
        if trouble := turn.failure or turn.refusal:
            self._unread = f"after page {self._pages}, {trouble}"
            self._may_mend = bool(turn.failure)
        elif is_sure and self._pages == 1 and self._shown == before and not turn.got_data:
            self._unread = self._unread or "its pager did nothing when it was pressed"
        self._spent.append(name)
        return not trouble

    async def _gains(self) -> bool:
        listing = self._listing or await asyncio.to_thread(Listing, self._first.html.decode())
        if gained := await asyncio.to_thread(listing.add, self._shown):
            self._listing, self._size = listing, self._size + gained
        return gained > 0

    def _limit_reached(self, is_late: bool) -> str | None:
        if self._pages >= min(self._paging.max_pages, self._limits.listing_pages):
            return f"it goes on after page {self._pages:,}, which is the limit"
        if is_late or self._size > self._limits.max_dom_characters:
            return f"it goes on after {self._pages:,} pages, at the limit of time or size"
        return None
