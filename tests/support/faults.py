"""Crawls a changing site with a hub and two workers, while things are killed, filled and emptied.

A seed chooses the faults, and after how many requests each comes. One strikes only while work is
under way: a live worker holds a lease, or the hub is indexing and publishing the end of a round.
Nothing waits for recovery, so a fault often falls into that from the one before.
"""

import errno
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

import pytest
from redis import Redis

from hushfind import Client
from hushfind.errors import UnavailableError
from hushfind.hub.limits import Limits
from hushfind.wire.sites import Activity
from tests.support.editions import EDITIONS, LASTING, differences
from tests.support.running import Command, eventually
from tests.support.services import HOST, free_port

FULL_DISK, EMPTY_REDIS = "full disk", "emptied Redis"
PATIENCE_SECONDS = 300
DISK_MEGABYTES = 32
# A tenth of the real times, or a run would mostly wait for dead workers' leases.
LEASE_SECONDS = 3
QUICKER = {
    "hushfind.app.services.LIMITS": Limits(
        lease_seconds=LEASE_SECONDS, restart_grace_seconds=1.2, detect_changes_seconds=0.2
    ),
    "hushfind.fetcher.worker.RENEW_SECONDS": LEASE_SECONDS / 4,
    "hushfind.fetcher.hub_link.MAX_RETRY_SECONDS": 0.5,
}


@contextmanager
def small_disk(folder):
    """Mount a file system of its own on an empty folder, or skip if that is not allowed."""
    folder.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", folder]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        pytest.skip(f"needs to mount a tmpfs, to fill it: {' '.join(done.stderr.split())}")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)  # Orphans may not have left yet.


class Cluster:
    """A hub and two workers. With `servers`, a MariaDB and a Redis, the hub uses those."""

    def __init__(self, folder, servers=(), disk=None):
        folder.mkdir(exist_ok=True)
        self.folder, self.disk = folder, disk
        self.data = disk / folder.name if disk else folder / "data"
        self.servers = dict(zip(("MariaDB", "Redis"), servers, strict=False))
        settings = {"data": self.data, "port": free_port(), "requests_per_minute": 0}
        if servers:
            settings |= {"database_url": servers[0].new_database(), "redis_url": servers[1].url}
        self.url = f"http://{HOST}:{settings['port']}"
        self.hub = Command(folder / "hub.log", "hub", constants=QUICKER, **settings)
        self.workers, self._numbers = {}, count()

    def __enter__(self):
        with ExitStack() as stack:
            stack.callback(self._kill_all)
            self.start_hub()
            token = (self.data / "admin.token").read_text().strip()
            self.client = stack.enter_context(Client(self.url, token, self.folder / "cache"))
            self.start_worker()
            self.start_worker()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def start_hub(self):
        (address := self.data / "hub.url").unlink(missing_ok=True)
        self.hub.start()
        self.until(address.exists)

    def start_worker(self):
        """Each has a token of its own, so that a dead one's leases are not taken for work."""
        issued = self.patiently(lambda: self.client.add_worker(f"w{next(self._numbers)}"))
        settings = {"url": self.url, "token": issued.token, "constants": QUICKER}
        log = self.folder / "workers.log"
        self.workers[issued.id] = Command(log, "worker", "--concurrency", 3, **settings)
        self.workers[issued.id].start()

    def is_crawling(self):
        return self.client._admin.call(Activity, "GET activity").crawling

    def busy_workers(self):
        listed = self.patiently(self.client.workers)
        return [each.id for each in listed if each.leases and each.id in self.workers]

    def until(self, condition):
        def checked():
            for command in (self.hub, *self.workers.values()):
                assert not command.has_ended_by_itself, command.output
            return condition()

        return eventually(checked, PATIENCE_SECONDS)

    def patiently(self, call):
        """Return what a call gives once the hub can answer it."""

        def attempt():
            with suppress(UnavailableError):
                return [call()]

        return self.until(attempt)[0]

    @property
    def output(self):
        return "".join(log.read_text() for log in sorted(self.folder.glob("*.log")))

    def _kill_all(self):
        for command in (*self.workers.values(), self.hub):
            command.kill()


@dataclass
class Crawl:
    """All editions of a site, crawled by one cluster. Faults leave the list as they strike."""

    cluster: Cluster
    editions: object
    faults: list = field(default_factory=list)
    rng: object = None
    most_requests: int = 0  # Between two faults.
    struck: list = field(default_factory=list)  # Each fault, and what it interrupted.
    outcomes: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    incomplete_answers: int = 0

    def run(self):
        cluster, client = self.cluster, self.cluster.client
        for edition in range(EDITIONS):
            self.editions.publish(edition)
            if edition:
                client.recrawl_site(1)
            else:
                client.add_site(self.editions.site.url(), delay_seconds=0, render="never")
            while self._fetches_more():
                if busy := cluster.busy_workers():
                    self._strike("fetching", self.rng.choice(busy))
            self._finish_round()
            self.outcomes.append(self.editions.outcome(client))
        self.problems += [f"check: {fault.detail}" for fault in client.check().faults]
        self.problems += re.findall(r"A request failed with \w+", cluster.output)
        return self

    def differences(self, undisturbed):
        """Return what went wrong on the way, and where a round ended unlike the undisturbed one."""
        return [*self.problems, *differences(undisturbed.outcomes, self.outcomes, "round")]

    def _fetches_more(self):
        """Wait for the moment of the next fault. Return False if the round ends first."""
        visits = self.editions.site.visits
        due = len(visits) + self.rng.randint(1, self.most_requests) if self.faults else None
        for turn in range(1, 100 * PATIENCE_SECONDS):
            if due and len(visits) >= due:
                time.sleep(self.rng.uniform(0, 0.03))
                return True
            if turn % 20 == 0 and not self.cluster.patiently(self.cluster.is_crawling):
                return False
            time.sleep(0.01)
        raise AssertionError(f"The crawl is stuck.\n{self.cluster.output}")

    def _finish_round(self):
        with ThreadPoolExecutor(1) as thread, self.cluster.client.visitor() as other:
            flush = thread.submit(other.flush)
            if self.faults and self.faults[0] in ("hub", *self.cluster.servers):
                time.sleep(self.rng.uniform(0, 0.1))
                if not flush.done():
                    self._strike("publishing")
            with suppress(UnavailableError):
                flush.result()
        self.cluster.patiently(self.cluster.client.wait)

    def _strike(self, during, worker=None):
        cluster, fault = self.cluster, self.faults[0]
        if fault == "worker":
            cluster.workers.pop(worker).kill()
            cluster.start_worker()
        elif fault == "hub":
            cluster.hub.kill()
            cluster.start_hub()
        elif fault == EMPTY_REDIS:
            self._tell_redis("FLUSHALL")
        elif fault in cluster.servers:
            cluster.servers[fault].kill()
            time.sleep(self.rng.uniform(0, 1))
            cluster.servers[fault].start()
        elif not self._fill_disk():
            return
        self.struck.append((self.faults.pop(0), during))
        self._search_meanwhile()
        if cluster.servers and self.rng.random() < 0.5:
            self._tell_redis("SAVE")  # What its next kill sends it back to.

    def _tell_redis(self, command):
        with Redis.from_url(self.cluster.servers["Redis"].url) as redis:
            redis.execute_command(command)

    def _fill_disk(self):
        """Keep the disk full for longer than a lease. Return whether a write failed meanwhile."""
        filler, deadline = self.cluster.disk / "filler", time.monotonic() + 1.5 * LEASE_SECONDS
        before = _complaints(self.cluster.output)
        with filler.open("wb", buffering=0) as file:
            while time.monotonic() < deadline:
                try:
                    os.write(file.fileno(), bytes(1 << 20))
                except OSError as error:
                    assert error.errno == errno.ENOSPC
                    time.sleep(0.01)
        filler.unlink()
        return _complaints(self.cluster.output) > before

    def _search_meanwhile(self):
        """After the first round a search finds all pages that last, or says that it may not."""
        if self.outcomes:
            result = self.cluster.patiently(lambda: self.cluster.client.search(LASTING, "hashed"))
            self.incomplete_answers += result.incomplete
            if not result.incomplete and result.total != self.editions.lasting:
                self.problems.append(f"After {self.struck[-1]}, a search lacked pages unawares.")


def _complaints(output):
    return len(re.findall("No space left|disk is full", output))
