"""What holds the crawl back, and whether more workers would help."""

from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from hushfind.hub.crawl.capabilities import Capabilities
from hushfind.hub.crawl.frontier import next_urls
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.monitoring.backlog import Backlog
from hushfind.sql.tables import leases, sites, urls
from hushfind.wire.operating import Bottleneck

OVERDUE_SECONDS = 1


class Advice(NamedTuple):
    """A bottleneck, and the sentences for it."""

    bottleneck: Bottleneck
    text: str


IDLE = Advice("none", "Nothing is waiting for a worker, so more would not help.")
STUCK = Advice(
    "none", "What is left is on sites that do not answer, so more workers would not help."
)
PACE = Advice("pace", "The sites' pauses set the pace, so more workers would not help.")
HUB = Advice("hub", "The hub indexes more slowly than the workers fetch, so more would not help.")
FULL = Advice("workers", "URLs are due while every worker is full. Another worker would help.")
SCANS = Advice("workers", "Scans are waiting for OCR. Another worker with Tesseract would help.")
BROWSER = Advice("workers", "Pages are waiting for a browser. A worker with Chromium would help.")
NO_WORKER = Advice(
    "no-worker", "No worker is running, so nothing is fetched. Start one: hushfind worker"
)
NO_LOCAL_WORKER = Advice(
    "no-worker", "Only a worker on the hub's machine reads folders. Start one: hushfind worker"
)


def advise(
    connection: Connection, left: Backlog, capabilities: Capabilities, has_worker: bool, now: float
) -> Advice:
    """Return the advice. `FULL` stands until the caller finds that the index lags behind."""
    running = select(sites.c.id).where(~sites.c.paused, sites.c.kind != "import")
    if not has_worker:
        return NO_WORKER if connection.scalar(select(running.exists())) else IDLE

    def waits(state: State) -> bool:
        found = exists().where(urls.c.state == state, urls.c.site_id.in_(running))
        return bool(connection.scalar(select(found)))

    open_hosts = next_urls.open_hosts(connection, [State.QUEUED], True, now)
    waiting = [host for host in open_hosts if host.id in left.pauses_seconds]
    if not capabilities.can("folder") and any(host.is_folder for host in waiting):
        return NO_LOCAL_WORKER
    if any(host.free_at < now - OVERDUE_SECONDS for host in waiting):
        return FULL
    if waits(State.OCR):
        return SCANS
    if waits(State.BROWSER):
        return BROWSER
    if left.stuck and not left.fetchable:
        return STUCK
    is_pausing = connection.scalar(select(exists().where(leases.c.pause_seconds > 0)))
    return PACE if left.fetchable or is_pausing else IDLE
