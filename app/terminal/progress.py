"""Shows how a running hub is getting on: redrawn in a terminal, a line now and then in a log."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from rich.console import Group
from rich.live import Live
from rich.status import Status as Spinner

from hushfind.app.terminal import output, reports
from hushfind.client import Client
from hushfind.errors import HushfindError
from hushfind.wire.sites import Status

BUSY_PAUSE_SECONDS, IDLE_PAUSE_SECONDS = 0.5, 3
LOG_EVERY_SECONDS = 5
NOTICE_EVERY_SECONDS = 3
SHOWN_SITES = 12
# Counting a large queue takes a while, and must stay a small part of the hub's work.
PAUSE_FACTOR = 20


async def show_progress(ask: Callable[[], Awaitable[Status]]) -> None:
    """Run until cancelled. Each problem is printed once."""
    told: set[str] = set()
    logged, logged_at, before = "", 0.0, None
    with Live(console=output.console, auto_refresh=False, transient=True) as live:
        while True:
            started = time.monotonic()
            try:
                status = await ask()
            except HushfindError:  # The indexer says why.
                await asyncio.sleep(LOG_EVERY_SECONDS)
                continue
            problems = {reports.problem_key(each): each for each in reports.problems(status)}
            for key in sorted(problems.keys() - told):
                output.say(problems[key], "red")
            told, line = set(problems), reports.summary(status)
            if output.console.is_terminal:
                busiest = sorted(status.sites, key=lambda site: not site.urls.queued)[:SHOWN_SITES]
                tables = [reports.sites_table(busiest), ""] if busiest else []
                live.update(Group("", *tables, output.text(line)), refresh=True)
            elif line != logged and started - logged_at >= LOG_EVERY_SECONDS:
                output.say(line)
                logged, logged_at = line, started
            pause, before = IDLE_PAUSE_SECONDS if status == before else BUSY_PAUSE_SECONDS, status
            await asyncio.sleep(pause + PAUSE_FACTOR * (time.monotonic() - started))


class WaitNotices:
    """Tells someone who waits for the crawl how far it is, and once what keeps it from ending."""

    def __init__(self, client: Client, spinner: Spinner) -> None:
        self._client, self._spinner = client, spinner
        self._due_at = time.monotonic() + NOTICE_EVERY_SECONDS
        self._told: set[str] = set()

    def update(self) -> None:
        """Ask the hub, unless it was asked a moment ago."""
        if (started := time.monotonic()) < self._due_at:
            return
        status, overview = self._client.status(), self._client.overview()
        self._spinner.update(output.text(reports.summary(status, overview.seconds_left)))
        obstacles = [overview.advice if overview.bottleneck == "no-worker" else "", status.problem]
        for obstacle in filter(None, obstacles):
            if obstacle not in self._told:
                self._told.add(obstacle)
                output.complain(obstacle)
        now = time.monotonic()
        self._due_at = now + NOTICE_EVERY_SECONDS + PAUSE_FACTOR * (now - started)
