"""Waits for a hub in the test's own process to do something by itself."""

import asyncio

from tests.support.hubs import take
from tests.support.simulation import DAY


async def until(condition, seconds=60):
    """Return once `await condition()` is true."""
    async with asyncio.timeout(seconds):
        while not await condition():
            await asyncio.sleep(0.03)


async def run_for_days(hub, clock, days):
    """Let time pass as a running hub sees it pass, and not in one leap, which it would doubt."""
    for _ in range(days):
        clock.now += DAY
        await take(hub, ocr=True)
