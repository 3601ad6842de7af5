"""Fair queuing: a few requests run at once, and the addresses of the rest take turns.

Many people may share an address, so one address may use whatever the others leave unused. The order
depends only on addresses and times of arrival, never on what a request holds.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from hushfind.errors import BusyError

# The address that the request being answered comes from.
visitor: ContextVar[str] = ContextVar("visitor", default="")


class FairQueue:
    """A queue for one kind of work. One address may have `share` of the places, or else all."""

    def __init__(
        self, at_once: int, share: int = 0, most_waiting: int = 512, wait_seconds: float = 30
    ) -> None:
        self._at_once, self._share = at_once, share or at_once
        self._most_waiting, self._wait_seconds = most_waiting, wait_seconds
        self._running: Counter[str] = Counter()
        # Each ticket is told whether it may run. The address that was served last is at the end.
        self._waiting: dict[str, list[asyncio.Future[bool]]] = {}

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for a place, and hold it for the length of the block. Raises `BusyError`."""
        who, ticket = visitor.get(), asyncio.get_running_loop().create_future()
        self._waiting.setdefault(who, []).append(ticket)
        self._admit()
        if sum(map(len, self._waiting.values())) > self._most_waiting:
            greediest = max(reversed(self._waiting), key=lambda each: len(self._waiting[each]))
            self._decide(greediest, self._waiting[greediest][-1], False)
        try:
            if not ticket.done():
                await asyncio.wait([ticket], timeout=self._wait_seconds)
            if not (ticket.done() and ticket.result()):
                raise BusyError
            yield
        finally:
            if not ticket.done():
                self._decide(who, ticket, False)
            elif ticket.result():
                self._running -= Counter([who])
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self._running.total() < self._at_once:
            who = min(self._waiting, key=self._running.__getitem__)
            if self._running[who] >= self._share:
                return
            self._running[who] += 1
            self._waiting[who] = self._waiting.pop(who)
            self._decide(who, self._waiting[who][0], True)

    def _decide(self, who: str, ticket: asyncio.Future[bool], may_run: bool) -> None:
        ticket.set_result(may_run)
        self._waiting[who].remove(ticket)
        if not self._waiting[who]:
            del self._waiting[who]
