"""Sends small reports together, so that the hub stores them with one sync and one transaction.

A report waits only while others are about to follow it, and never for long.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from hushfind.errors import InputError, UnavailableError
from hushfind.fetcher.encoded_report import EncodedReport
from hushfind.fetcher.hub_link import HubLink
from hushfind.wire.work import MAX_REPORTS

GATHER_SECONDS = 0.25


class _Waiting(NamedTuple):
    report: EncodedReport
    is_urgent: bool
    accepted: asyncio.Future[bool]


class Outbox:
    """`expected` says how many reports there will be once the work in hand is done."""

    def __init__(self, hub: HubLink, expected: Callable[[], int]) -> None:
        self._hub, self._expected = hub, expected
        self._waiting: list[_Waiting] = []
        self._changed = asyncio.Event()

    async def send(self, report: EncodedReport, is_urgent: bool) -> bool:
        """Return whether the hub took a report, or raise its refusal."""
        if not report.is_small:
            return (await self._hub.report([report]))[0]
        accepted = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(report, is_urgent, accepted))
        self._changed.set()
        return bool(await asyncio.shield(accepted))

    async def run(self) -> None:
        """Send one batch after another, until cancelled."""
        while True:
            await self._until(lambda: bool(self._waiting))
            with suppress(TimeoutError):
                async with asyncio.timeout(GATHER_SECONDS):
                    await self._until(self._is_due)
            batch, self._waiting = self._waiting[:MAX_REPORTS], self._waiting[MAX_REPORTS:]
            await self._deliver(batch)

    def _is_due(self) -> bool:
        is_full = len(self._waiting) >= min(MAX_REPORTS, self._expected())
        return is_full or any(each.is_urgent for each in self._waiting)

    async def _until(self, holds: Callable[[], bool]) -> None:
        await asyncio.sleep(0)  # The senders of the last batch are still counted as expected.
        while not holds():
            self._changed.clear()
            await self._changed.wait()

    async def _deliver(self, batch: list[_Waiting]) -> None:
        try:
            verdicts = await self._hub.report([each.report for each in batch])
        except (InputError, UnavailableError) as error:
            if len(batch) == 1:
                batch[0].accepted.set_exception(error)
                return
            for each in batch:  # The hub takes all or none, and one must not cost the others.
                await self._deliver([each])
        else:
            for each, is_accepted in zip(batch, verdicts, strict=True):
                each.accepted.set_result(is_accepted)
