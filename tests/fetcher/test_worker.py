import asyncio
import multiprocessing
import os
import signal
import sys
import threading

import pytest
import zstandard
from aiohttp import web
from aiohttp.test_utils import TestServer

from hushfind.errors import AccessError, InputError
from hushfind.fetcher import outbox, worker
from hushfind.fetcher.browser import renderer
from hushfind.fetcher.capacity import capacity, machine_capacity
from hushfind.fetcher.hub_link import HubLink
from hushfind.fetcher.worker import Options, Worker
from hushfind.wire.work import Lease, LeaseRequest, Leases, LeaseUpdate, Report
from tests.support.services import free_port

TOKEN = "worker-token"


class FaultyHub:
    """Hands out the leases it is given, and answers reports with the faults it is given."""

    def __init__(self):
        self.due, self.faults, self.reports, self.updates = [], [], [], []
        self.part_bytes, self.browsers, self.batches = {}, set(), []
        self.app = web.Application()
        self.app.router.add_post("/api/v1/leases", self.lease)
        self.app.router.add_post("/api/v1/leases/update", self.update)
        self.app.router.add_post("/api/v1/reports", self.report)

    def offer(self, site, path, paced=False):
        url = site.url(path)
        self.due.append(
            Lease(id=path, url=url, kind="page", paced=paced, private_origin=site.origin)
        )

    def told(self, field):
        return {lease for update in self.updates for lease in getattr(update, field)}

    async def lease(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return web.json_response({"error": "Wrong token."}, status=401)
        asked = LeaseRequest.model_validate_json(await request.read())
        self.browsers.add(asked.browser)
        count = 0 if asked.ocr else asked.count
        await asyncio.sleep(1 if asked.ocr else 0.01)
        given, self.due = self.due[:count], self.due[count:]
        return web.json_response(Leases(leases=given).model_dump())

    async def update(self, request):
        self.updates.append(LeaseUpdate.model_validate_json(await request.read()))
        return web.Response(status=204)

    async def report(self, request):
        given = []
        async for part in await request.multipart():
            packed = await part.read()
            self.part_bytes[part.name] = len(packed)
            if part.name == "report":
                given.append(Report.model_validate_json(zstandard.decompress(packed)))
        if any(each.lease == "/refused" and each.document for each in given):
            return web.json_response({"error": "Not that one."}, status=400)
        if not self.faults or all(each.copy_of for each in given):
            self.reports += [each for each in given if not each.copy_of]
            self.batches.append(len(given))
            verdicts = [not each.copy_of for each in given]
            return web.json_response({"accepted": all(verdicts), "each": verdicts})
        if (fault := self.faults.pop(0)) == "hang up":
            request.transport.close()
            return web.Response()
        return web.json_response({"error": "No room."}, status=fault)


@pytest.fixture
async def hub():
    hub = FaultyHub()
    async with TestServer(hub.app) as server:
        hub.url = str(server.make_url("/"))
        yield hub


@pytest.fixture
def stalled(site):
    """A site that answers nothing until the test is over."""
    over = threading.Event()
    site.fallback = lambda request: over.wait()
    yield site
    over.set()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def work_until(hub, condition, concurrency=2):
    work = asyncio.create_task(Worker(hub.url, TOKEN, Options(concurrency)).run())
    try:
        await until(lambda: condition() or work.done())
    finally:
        work.cancel()
        with pytest.raises(asyncio.CancelledError):
            await work


async def test_every_lease_is_reported_and_a_paced_host_is_freed_first(hub, site):
    site.fallback = lambda request: request.answer(
        b"Otters", headers={"Content-Type": "text/plain"}
    )
    for number in range(10):
        hub.offer(site, f"/{number}", paced=number == 0)

    await work_until(hub, lambda: len(hub.reports) == 10)

    assert {report.lease: report.document.text for report in hub.reports} == {
        f"/{number}": "Otters" for number in range(10)
    }
    assert hub.told("downloaded") == {"/0"}


@pytest.mark.parametrize("count", [1, 8])
async def test_reports_wait_for_each_other_and_for_nothing_else(hub, site, monkeypatch, count):
    monkeypatch.setattr(outbox, "GATHER_SECONDS", 3600)
    for number in range(count):
        site.serve(f"/{number}", "<p>Otters")
        hub.offer(site, f"/{number}")

    await work_until(hub, lambda: hub.reports, concurrency=8)

    assert hub.batches == [count]


async def test_a_refused_report_costs_no_other_of_its_batch(hub, site, monkeypatch):
    monkeypatch.setattr(outbox, "GATHER_SECONDS", 3600)
    for path in ("/a", "/refused", "/b"):
        site.serve(path, "<p>Otters")
        hub.offer(site, path)

    await work_until(hub, lambda: len(hub.reports) == 3, concurrency=4)

    reasons = {each.lease: each.failure and each.failure.reason for each in hub.reports}
    assert reasons == {"/a": None, "/refused": "rejected", "/b": None}


async def test_a_report_and_its_original_travel_compressed(hub, site):
    site.serve("/", html := "".join(f"<p>Otter number {n} eats urchins." for n in range(2000)))
    hub.offer(site, "/")

    await work_until(hub, lambda: hub.reports, concurrency=1)

    assert hub.reports[0].document.text.count("urchins") == 2000
    assert max(hub.part_bytes["report"], hub.part_bytes["original"]) < len(html) / 5


async def test_held_leases_are_renewed_and_then_released(hub, stalled, monkeypatch):
    monkeypatch.setattr(worker, "RENEW_SECONDS", 0.05)
    for path in ("/a", "/b", "/beyond-concurrency"):
        hub.offer(stalled, path)

    await work_until(hub, lambda: len(hub.updates) > 2)

    assert hub.told("renew") == hub.told("release") == {"/a", "/b"}


async def test_a_report_outlasts_an_outage_that_is_logged_once(hub, site, caplog):
    site.serve("/", "<p>Otters")
    hub.offer(site, "/")
    hub.faults = [503, "hang up", 503]

    await work_until(hub, lambda: hub.reports, concurrency=1)

    assert hub.reports[0].document.text == "Otters"
    assert site.requested_paths == ["/"]
    assert caplog.text.count("is unavailable (No room.)") == 1


@pytest.mark.parametrize(("faults", "retry"), [([413], False), ([500] * 5, True)])
async def test_a_report_that_the_hub_will_not_take_becomes_a_failure(hub, site, faults, retry):
    hub.offer(site, "/")
    hub.faults = list(faults)

    await work_until(hub, lambda: hub.reports)

    assert (hub.reports[0].failure.reason, hub.reports[0].failure.retry) == ("rejected", retry)


async def test_a_hub_that_was_found_by_its_folder_is_followed_to_a_new_port(hub, site, tmp_path):
    (tmp_path / "hub.url").write_text(hub.url.rstrip("/"))
    hub.offer(site, "/")
    link = HubLink(f"http://127.0.0.1:{free_port()}", TOKEN, tmp_path)
    try:
        leases = await asyncio.wait_for(link.lease(1, ocr=False, browser=False), 60)
    finally:
        await link.close()

    assert [lease.url for lease in leases] == [site.url()]


async def test_a_hub_cannot_make_a_remote_worker_read_a_file(hub, tmp_path):
    (tmp_path / "a.txt").write_text("private")
    hub.due.append(Lease(id="1", url="folder://1/x/a.txt", kind="file", folder=str(tmp_path)))
    with pytest.raises(AccessError, match="local file"):
        await Worker(hub.url, TOKEN, Options()).run()
    assert hub.reports == []


async def test_a_wrong_token_or_address_ends_the_worker_with_the_remedy(hub):
    with pytest.raises(AccessError, match="worker token"):
        await Worker(hub.url, "wrong", Options()).run()
    with pytest.raises(InputError, match="Check its address"):
        await Worker(hub.url + "elsewhere", TOKEN, Options()).run()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_makes_the_worker_release_its_leases_and_leave(hub, stalled, stop):
    hub.offer(stalled, "/a")
    process = multiprocessing.get_context("spawn").Process(
        target=worker.run, args=(hub.url, TOKEN, Options())
    )
    process.start()
    try:
        await until(lambda: stalled.visits)
    finally:
        os.kill(process.pid, stop)
    await until(lambda: not process.is_alive())

    assert (process.exitcode, hub.told("release")) == (0, {"/a"})


SUPERVISOR = """
import multiprocessing, sys
from hushfind.fetcher.worker import Options, run
multiprocessing.get_context("spawn").Process(target=run, args=(*sys.argv[1:], Options())).start()
"""


async def test_the_worker_leaves_when_its_supervisor_is_killed(hub, stalled):
    hub.offer(stalled, "/a")
    supervisor = await asyncio.create_subprocess_exec(
        sys.executable, "-c", SUPERVISOR, hub.url, TOKEN, stdout=asyncio.subprocess.PIPE
    )
    try:
        await until(lambda: stalled.visits)
    finally:
        supervisor.kill()

    await asyncio.wait_for(supervisor.communicate(), 30)  # The worker holds the pipe open too.
    assert hub.told("release") == {"/a"}


@pytest.mark.parametrize(
    ("megabytes", "cores", "fitting"),
    [
        (128, 1, (2, 1, False)),
        (512, 4, (6, 1, False)),
        (1000, 4, (18, 2, True)),
        (8000, 1, (16, 1, True)),
        (8000, 4, (32, 4, True)),
    ],
)
def test_memory_and_cores_set_how_much_runs_at_once(megabytes, cores, fitting):
    assert capacity(megabytes * 1_000_000, cores) == fitting


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/", {"memory.max": 460_000_000}),  # A container.
        ("0::/a.slice/b", {"a.slice/b/memory.max": "max", "a.slice/memory.max": 460_000_000}),
        ("0::/b", {"b/memory.max": 900_000_000, "b/memory.high": 460_000_000}),
        ("4:memory:/docker/c\n2:cpu:/\n0::/", {"memory/memory.limit_in_bytes": 460_000_000}),
    ],
)
def test_a_control_groups_limit_counts_as_the_machines_memory(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    assert machine_capacity(tmp_path).downloads > 5
    for name, content in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")

    assert machine_capacity(tmp_path) == (5, 1, False)


@pytest.mark.parametrize(("megabytes", "offers"), [(400, False), (1000, True)])
async def test_a_worker_offers_a_browser_only_if_one_fits(hub, monkeypatch, megabytes, offers):
    monkeypatch.setattr(worker, "machine_capacity", lambda: capacity(megabytes * 1_000_000, 1))
    monkeypatch.setattr(renderer, "find_chromium", lambda setting: "chromium")

    await work_until(hub, lambda: hub.browsers)

    assert hub.browsers == {offers}


async def test_a_worker_leases_no_more_than_fits(hub, stalled, monkeypatch):
    monkeypatch.setattr(worker, "machine_capacity", lambda: capacity(380_000_000, 4))
    monkeypatch.setattr(worker, "RENEW_SECONDS", 0.05)
    for number in range(5):
        hub.offer(stalled, f"/{number}")

    await work_until(hub, lambda: len(hub.updates) > 2, concurrency=None)

    assert hub.told("renew") == {"/0", "/1", "/2"}
