"""What a worker's token can and cannot make the hub do. The test is the worker."""

import json

import httpx2
import pytest
import zstandard

from hushfind.errors import InputError
from tests.support.running import Running

ORIGIN = "http://127.0.0.1:9"  # Nothing is ever fetched.


class Holder:
    def __init__(self, hub, token):
        self.url, self.headers = f"{hub.url}/api/v1", {"authorization": f"Bearer {token}"}

    def post(self, path, **options):
        return httpx2.post(f"{self.url}/{path}", headers=self.headers, **options)

    def lease(self):
        return self.post("leases", json={"count": 8, "wait_seconds": 2}).json()["leases"]

    def report(self, lease, **fields):
        packed = zstandard.compress(json.dumps({"lease": lease["id"], **fields}).encode())
        return self.post("reports", files={"report": packed})


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("workers") / "data", command="hub") as hub:
        yield hub


@pytest.fixture
def hub(running):
    yield running
    running.clear()


@pytest.fixture
def worker(hub):
    return Holder(hub, hub.token("worker"))


@pytest.fixture
def lease(hub, worker):
    """The worker's lease on the start page of a site."""
    hub.client.add_site(f"{ORIGIN}/rules/")
    while True:
        for each in worker.lease():
            if each["url"] == f"{ORIGIN}/rules/":
                return each
            absent = {"failure": {"reason": "http-404", "detail": ""}, "status": 404}
            worker.report(each, **{"robots": ""} if each["kind"] == "robots" else absent)


def test_a_worker_can_touch_only_its_own_leases(hub, worker, lease):
    other, page = Holder(hub, hub.token("worker")), {"status": 200, "document": {"text": "otters"}}

    assert other.report(lease, **page).status_code == 403
    assert other.post("leases/update", json={"release": [lease["id"]]}).status_code == 403
    assert other.post("leases/original", json={"lease": lease["id"]}).status_code == 403
    assert worker.report(lease, **page).json() == {"accepted": True, "each": [True]}
    assert worker.report(lease, **page).json() == {"accepted": False, "each": [False]}


def test_a_report_reaches_nothing_outside_its_sites_scope(hub, worker, lease):
    victim = "https://docs.example/a"
    hub.push([{"url": victim, "text": "genuine"}])
    outside = [victim, f"{ORIGIN}/news/", "http://127.0.0.1:10/rules/", "file:///etc/passwd"]
    claims = {"links": [*outside, f"{ORIGIN}/rules/a"], "canonical": victim, "feeds": outside[2:]}

    worker.report(lease, status=200, document={"text": "forged"}, **claims)
    hub.client.flush()

    assert hub.found("forged") == [f"{ORIGIN}/rules/"]
    assert hub.found("genuine") == [victim]
    pages = [each for each in worker.lease() if "sitemap" not in each["url"]]
    assert [each["url"] for each in pages] == [f"{ORIGIN}/rules/a"]
    worker.report(pages[0], status=301, redirect=outside[2])
    assert worker.post("leases", json={}).json() == {"leases": []}


def test_a_report_past_the_limits_is_refused_and_the_lease_stays_open(worker, lease):
    assert worker.report(lease, links=[f"{ORIGIN}/{'a' * 5000}"]).status_code == 400
    swollen = zstandard.compress(b" " * 128_000_001, 1)
    assert worker.post("reports", files={"report": swollen}).status_code == 413
    assert worker.report(lease, status=200, document={"text": "a"}).json() == {
        "accepted": True,
        "each": [True],
    }


def test_a_remote_worker_is_never_given_a_folder(hub, worker, tmp_path):
    hub.client.add_site(str(tmp_path))

    assert worker.post("leases", json={}).json() == {"leases": []}
    assert [each["kind"] for each in Holder(hub, hub.token("local")).lease()] == ["folder"]


def test_a_revoked_workers_urls_go_to_another_at_once(hub, worker, lease):
    name = hub.client.workers()[-1].name

    assert hub.run("worker", "revoke", name.upper()).returncode == 0

    assert worker.report(lease, status=200, document={"text": "a"}).status_code == 401
    assert lease["url"] in [each["url"] for each in Holder(hub, hub.token("worker")).lease()]
    assert name not in [each.name for each in hub.client.workers()]


def test_a_token_is_shown_once_and_outlasts_a_restart(hub):
    printed = hub.run("worker", "add", "oslo-1", "--address", "https://hub.example").stdout
    token = printed.partition("HUSHFIND_TOKEN=")[2].split()[0]
    with pytest.raises(InputError, match="already called"):
        hub.client.add_worker("Oslo-1")
    hub.stop()

    assert "https://hub.example" in printed
    assert not any(token.encode() in f.read_bytes() for f in hub.data.rglob("*") if f.is_file())
    assert Holder(hub.start(), token).post("leases", json={}).status_code == 200
    assert next(each for each in hub.client.workers() if each.name == "oslo-1").seen
