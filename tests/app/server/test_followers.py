"""Several hub processes: on shared servers, and on one data folder."""

import os
import signal
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest

from hushfind import Client
from hushfind.errors import AccessError, UnavailableError
from tests.support.running import Command, eventually
from tests.support.services import HOST, free_port

KEY = "a-reader-key-of-some-length"
PAGE = "https://docs.example/a"
TIMES = {
    "hushfind.app.server.followers.RETRY_SECONDS": 0.2,
    "hushfind.app.server.followers.TRY_SECONDS": 0.2,
    "hushfind.app.server.leader_proxy.TIMEOUT_SECONDS": 10,
    "hushfind.app.server.leader_proxy.SHORT_TIMEOUT_SECONDS": 1,
    "hushfind.hub.storage.sql_lock.SILENCE_SECONDS": 600,
}


class Hub(Command):
    def __init__(self, folder, constants=(), **settings):
        self.data, port = folder, free_port()
        self.url = f"http://{HOST}:{port}"
        settings |= {"data": folder, "port": port, "whole_cards_bytes": 0}
        log, constants = folder.with_suffix(".log"), TIMES | dict(constants)
        super().__init__(log, "hub", constants=constants, **settings)

    def __enter__(self):
        self.start()
        eventually(lambda: "is running at" in self.output or self.has_ended_by_itself)
        assert not self.has_ended_by_itself, self.output
        self.token = (self.data / "admin.token").read_text().strip()
        self.client = Client(self.url, self.token, self.data.parent / "cache", refresh_seconds=0)
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.kill()
        assert "Traceback" not in self.output and "A request failed" not in self.output, self.output

    def push(self, **texts):
        self.client.push({"url": f"https://docs.example/{n}", "text": t} for n, t in texts.items())
        self.client.flush()

    def found(self, query):
        """Return the last part of each hit's URL, which must be the same in both modes."""
        results = (self.client.search(query, mode) for mode in ("hashed", "blind"))
        hashed, blind = (sorted(hit.url.rpartition("/")[2] for hit in r.hits) for r in results)
        assert hashed == blind
        return hashed

    def shares_its_port(self):
        """Say whether another process of its group has the listening socket."""
        for other in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                if other.pid != self.process.pid == os.getpgid(other.pid):
                    ports = {each.laddr.port for each in other.net_connections()}
                    if self.settings["port"] in ports:
                        return True
        return False

    @contextmanager
    def frozen(self):
        os.kill(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.process.pid, signal.SIGCONT)


def once_available(ask):
    def attempt():
        with suppress(UnavailableError):
            return [ask()]

    return eventually(attempt)[0]


def has_mirrored(follower, leader):
    """Say whether a follower has just the files of the leader's snapshot."""
    own, theirs = (hub.data / "snapshots" for hub in (follower, leader))
    with suppress(FileNotFoundError):
        record = (theirs / "current.json").read_text()
        names = {path.name for path in theirs.iterdir() if path.stem in record} | {"current.json"}
        return names == {path.name for path in own.iterdir()} | {"current.json"}


@pytest.fixture
def start_hub(tmp_path, mariadb, redis, seaweedfs):
    servers = {"database_url": mariadb.start().new_database(), "redis_url": redis.start().url}
    servers["s3_url"] = seaweedfs.new_url()
    with ExitStack() as stack:
        yield lambda name, **own: stack.enter_context(Hub(tmp_path / name, **servers | own))


def test_a_follower_serves_all_routes_and_takes_over_a_crawl(start_hub, site, tmp_path):
    leader, follower = (start_hub(name, reader_key=KEY) for name in ("first", "second"))
    assert leader.token == follower.token
    follower.push(a="otters swim", b="a whistleblower")
    follower.push(a="otters dive")
    assert (follower.found("dive"), follower.found("swim")) == (["a"], [])
    follower.client.purge("https://docs.example/b")
    assert follower.found("whistleblower") == []
    follower.client.backup(tmp_path / "backup.tar")
    with Client(follower.url, KEY) as reader, pytest.raises(AccessError):
        reader.status()
    with Client(follower.url) as stranger, pytest.raises(AccessError):
        stranger.search("otters", "hashed")

    eventually(lambda: has_mirrored(follower, leader))

    def read_alone(client=follower.client):
        old, new = client.history(PAGE).versions
        assert client.version(old.id).text == "otters swim"
        assert client.diff(old.id, new.id).pieces
        return [change.url for change in client.changes()], follower.found("otters")

    with leader.frozen():
        assert once_available(read_alone) == ([PAGE], ["a"])

    site.serve("/", '<p>minks swim</p><a href="/next">next</a>')
    site.serve("/next", "<p>minks dive</p>")
    follower.client.add_site(site.url())
    token = follower.client.add_worker("remote").token
    leader.kill()
    assert once_available(lambda: follower.found("otters")) == ["a"]
    worker = Command(tmp_path / "worker.log", "worker", url=follower.url, token=token)
    worker.start()
    try:
        once_available(follower.client.wait)
    finally:
        worker.kill()

    assert follower.found("minks") == ["", "next"]
    assert follower.client.check().faults == []
    assert (follower.data / "index" / "2.cards").exists()  # The purge's: none was built since.


def test_a_leader_that_froze_is_replaced_and_follows_when_it_wakes(start_hub):
    first = start_hub("first", constants={"hushfind.hub.storage.sql_lock.SILENCE_SECONDS": 5})
    second = start_hub("second")
    first.push(a="otters")

    with first.frozen():
        eventually(lambda: "This hub leads" in second.output)
        once_available(lambda: second.push(b="more otters"))
    eventually(lambda: "has lost the lock" in first.output)
    once_available(lambda: first.push(c="yet more otters"))

    assert first.found("otters") == second.found("otters") == ["a", "b", "c"]
    assert first.client.check().faults == []
    assert first.output.count("This hub leads") == 1


def test_searches_go_on_without_mysql_and_the_hub_leads_again_with_it(start_hub, mariadb):
    hub = start_hub("only")
    hub.push(a="otters")

    mariadb.stop()
    eventually(lambda: "has lost the lock" in hub.output)
    assert hub.found("otters") == ["a"]
    mariadb.start()
    once_available(lambda: hub.push(b="more otters"))

    assert hub.found("otters") == ["a", "b"]


def test_a_second_process_on_one_folder_answers_on_the_same_port(tmp_path):
    with Hub(tmp_path / "data", processes=2) as hub:
        eventually(hub.shares_its_port)  # Frozen any sooner, it could not start its child.
        with Client((hub.data / "hub.url").read_text(), hub.token) as operator:
            with hub.frozen():  # The client's connections are now the child's.
                for transport in (hub.client._public, hub.client._admin):
                    transport.send("GET openapi.json")
            hub.push(a="otters", b="a whistleblower")
            assert hub.found("otters") == ["a"]
            with hub.frozen():
                assert once_available(lambda: hub.found("whistleblower")) == ["b"]

            operator.purge("https://docs.example/b")
            assert hub.found("whistleblower") == []
            operator.remove_site(1)
            assert hub.found("otters") == []
        hub.kill()
        with pytest.raises(UnavailableError):
            eventually(lambda: not hub.client._public.send("GET openapi.json"))
