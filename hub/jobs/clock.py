"""Keeps the hub working when the machine's clock is set forward or back.

When it goes back, the times that the crawl is planned by go back with it, so every wait keeps its
length. When it leaps forward, nothing is deleted for its age until the new time has lasted. History
keeps the times that the clock showed, because the hub cannot know which reading was the wrong one.
"""

import logging
from collections.abc import Callable

from sqlalchemy import Connection, func, select, update

from hushfind.hub.storage.database import Database, read_state, write_state
from hushfind.sql.tables import doubts, edits, hosts, leases, sites, urls, workers

STEP_BACK_SECONDS = 10  # A smaller step is waited out.
MARK_SECONDS = 600  # How often the time is stored, for the next run to compare its clock with.
LEAP_SECONDS = 86_400
LEAP_DOUBTED_SECONDS = 7 * 86_400
LONG_LEAP_SECONDS = 90 * 86_400  # After this, a doubt about a document begins its wait again.

PLANNING_TIMES = (
    *hosts.c["robots_due_at", "free_at", "leased_at", "failed_at"],
    *urls.c["due_at", "fetched_at", "gained_at", "revisit_at"],
    *leases.c["opened_at", "expires_at"],
    *sites.c["checked_at", "baseline_until"],
    doubts.c.first_at,
    edits.c.seen_at,
    workers.c.seen_at,
)

log = logging.getLogger(__name__)


class SteadyClock:
    """Follows a clock forward but never back. It is for waits that are kept in memory."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._latest, self._offset = clock, clock(), 0.0

    def __call__(self) -> float:
        now = self._clock()
        self._offset += max(0, self._latest - now)
        self._latest = now
        return now + self._offset


class Timekeeper:
    """Makes the tables follow the clock, while the hub runs and from one run to the next."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock
        self._marked_at = self._latest = 0.0

    async def follow(self) -> None:
        """Return once the stored times fit the clock. It seldom has anything to write."""
        now = self._clock()
        if self._latest - STEP_BACK_SECONDS <= now < self._marked_at + MARK_SECONDS:
            self._latest = max(self._latest, now)
        else:
            self._marked_at = self._latest = await self._database.write(self._mark)

    def _mark(self, connection: Connection) -> float:
        now, state = self._clock(), read_state(connection)
        leased_at = connection.scalar(select(func.max(hosts.c.leased_at))) or 0
        stored = max(state.get("clock_mark", 0), leased_at)
        # Memory is more exact, unless another call has just marked a step back.
        before = max(stored, self._latest if self._latest < stored + MARK_SECONDS + 1 else 0) or now
        if before - now > STEP_BACK_SECONDS:
            log.warning("The clock went back by %.0f s. The crawl's plans follow it.", before - now)
            for column in PLANNING_TIMES:
                later = update(column.table).where(column > now)
                connection.execute(later.values({column: column - (before - now)}))
        elif now - before > LEAP_SECONDS and not _is_leap_doubted(state, now):
            write_state(connection, clock_leap_from=int(before), clock_leap_to=int(now))
        if now - before > LONG_LEAP_SECONDS:
            connection.execute(update(doubts).values(first_at=now))
        write_state(connection, clock_mark=int(now))
        return now


def trusted_time(connection: Connection, now: float) -> float:
    """Return the time to delete by: `now`, or the time before a leap that is still in doubt."""
    state = read_state(connection)
    if _is_leap_doubted(state, now):
        return state["clock_leap_from"]
    mark = state.get("clock_mark", now)
    return mark if now - mark > LEAP_SECONDS else now


def _is_leap_doubted(state: dict[str, int], now: float) -> bool:
    return "clock_leap_to" in state and 0 <= now - state["clock_leap_to"] < LEAP_DOUBTED_SECONDS
