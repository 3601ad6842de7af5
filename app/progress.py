"""Shows how a running hub is getting on: redrawn in a terminal, a line now and then in a log."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from rich.console import Group
from rich.live import Live

from hushfind.app import output, reports
from hushfind.errors import HushfindError
from hushfind.wire.sites import Status

LOG_EVERY_SECONDS = 5
SHOWN_SITES = 12


async def show_progress(ask: Callable[[], Awaitable[Status]]) -> None:
    """Run until cancelled. Each problem is printed once."""
    told: set[str] = set()
    logged, logged_at = "", 0.0
    with Live(console=output.console, auto_refresh=False, transient=True) as live:
        while True:
            started = time.monotonic()
            try:
                status = await ask()
            except HushfindError:  # The indexer says why.
                await asyncio.sleep(LOG_EVERY_SECONDS)
                continue
            problems = {reports.gist(each): each for each in reports.problems(status)}
            for gist in sorted(problems.keys() - told):
                output.say(problems[gist], "red")
            told, line = set(problems), reports.summary(status)
            if output.console.is_terminal:
                busiest = sorted(status.sites, key=lambda site: not site.urls.queued)[:SHOWN_SITES]
                tables = [reports.sites_table(busiest), ""] if busiest else []
                live.update(Group("", *tables, output.text(line)), refresh=True)
            elif line != logged and started - logged_at >= LOG_EVERY_SECONDS:
                output.say(line)
                logged, logged_at = line, started
            # Counting a large queue takes a while, and must stay a small part of the hub's work.
            await asyncio.sleep(0.5 + 20 * (time.monotonic() - started))
