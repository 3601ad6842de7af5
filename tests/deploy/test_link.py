"""A worker on a machine of its own, at the end of a link that fails."""

import signal
from contextlib import ExitStack, closing
from pathlib import Path

from tests.deploy.crawls import HeldSite
from tests.deploy.networks import Network
from tests.support.running import Process, Running, eventually

HUB, WORKER = "192.0.2.1", "192.0.2.2"


def is_retransmitting(process):
    """Say whether the process's network holds a connection whose packets get no answer."""
    _, *rows = map(str.split, Path(f"/proc/{process.pid}/net/tcp").read_text().splitlines())
    return any(int(row[6], 16) for row in rows)


def test_a_worker_crawls_through_a_cut_link_and_returns_its_lease_on_sigterm(tmp_path, make_site):
    with ExitStack() as stack:
        near, far = (stack.enter_context(closing(Network())) for _ in range(2))
        near.connect(HUB, far, WORKER)
        stack.enter_context(near.entered())
        beyond = {"host": HUB, "public": True, "forked": False}  # Forks stay in the first network.
        hub = stack.enter_context(Running(tmp_path / "data", command="hub", **beyond))
        settings = {"url": hub.url, "token": hub.token("worker"), "forked": False}
        with far.entered():  # The sites stay in the worker's reach, so it has news it cannot send.
            first, second = (HeldSite(make_site(host=WORKER)) for _ in range(2))
            worker = Process(tmp_path / "worker.log", "worker", "--concurrency", 1, **settings)
            stack.enter_context(worker)
        hub.client.add_site(first.start, delay_seconds=0)

        eventually(lambda: "is unavailable" in worker.output)  # It started with no link at all.
        near.ip("link set dev wire up")
        first.wait_for_the_middle()
        near.ip("link set dev wire down")
        first.go_on()
        eventually(lambda: is_retransmitting(worker.process))
        assert hub.client.sites()[0].documents == 3
        near.ip("link set dev wire up")
        hub.client.wait()

        assert set(hub.found("otter")) == first.urls

        hub.client.add_site(second.start, delay_seconds=0)
        second.wait_for_the_middle()
        assert [each.leases for each in hub.client.workers()] == [1]
        worker.process.send_signal(signal.SIGTERM)

        assert worker.process.wait(60) == 0
        assert [each.leases for each in hub.client.workers()] == [0]
        second.go_on()
