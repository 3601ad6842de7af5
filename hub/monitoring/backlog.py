"""What the crawl has to fetch now: the URLs that are queued, and the revisits that are due."""

from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import Connection, func, select

from hushfind.hub.crawl.frontier.hosts import UNREACHABLE
from hushfind.hub.crawl.frontier.next_urls import is_due
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import HostRow, SiteRow, hosts, sites, urls


@dataclass
class Backlog:
    """The URLs of the sites that are not paused."""

    by_depth: Counter[int] = field(default_factory=Counter)
    pauses_seconds: dict[int, float] = field(default_factory=dict)  # By host that answers.
    stuck: int = 0  # URLs on hosts that do not answer.

    @property
    def fetchable(self) -> int:
        """How many of the URLs are on hosts that answer."""
        return self.by_depth.total() - self.stuck


def backlog(connection: Connection, now: float) -> Backlog:
    """Count what is to be fetched, and how long each host's pauses will take over it."""
    running = select(sites.c.id, sites.c.delay_seconds).where(~sites.c.paused)
    delays = {row.id: row.delay_seconds for row in fetch_all(connection, running, SiteRow)}
    columns = hosts.c["id", "crawl_delay_seconds", "slowdown_seconds", "problem", "reason"]
    known = {row.id: row for row in fetch_all(connection, select(*columns), HostRow)}
    groups = (urls.c.depth, urls.c.site_id, urls.c.host_id)
    counts, found = select(*groups, func.count()).group_by(*groups), Backlog()
    for which in (urls.c.state == State.QUEUED, is_due(now)):
        for depth, site_id, host_id, count in connection.execute(counts.where(which)):
            if site_id not in delays or not (host := known.get(host_id)):
                continue
            found.by_depth[depth] += count
            if host.problem or host.reason in UNREACHABLE:
                found.stuck += count
                continue
            pause = max(delays[site_id], host.crawl_delay_seconds, host.slowdown_seconds)
            found.pauses_seconds[host_id] = found.pauses_seconds.get(host_id, 0) + count * pause
    return found
