"""All that was stored with the first release opens whole, in both deployments.

The tests use only the HTTP API, the commands and the page, so they outlast any change of the code.
No worker is started.
"""

import hashlib
import json
from contextlib import ExitStack

import httpx2
import pytest
from playwright.async_api import expect

from tests.support.browser import browser, open_page
from tests.support.running import Process, Running, hushfind
from tests.support.services import Redis
from tests.support.visitor import Visitor
from tests.upgrade.stored import Stored
from tests.web.watching import changed_titles, checked, watches

__all__ = ["browser", "open_page"]

SITE_FIELDS = ("id", "kind", "source", "label", "delay_seconds", "exclude", "max_pages", "added")
CHANGE_FIELDS = ("id", "url", "kind", "site", "seen", "version")
WITHDRAWN = ("deleted", "noindex", "excluded")
FOLDERS = ["embedded folder", "servers folder"]
BACKUPS = ["embedded backup on servers", "servers backup on embedded"]


class Upgraded:
    """A hub of the current code on what the release left."""

    def __init__(self, hub, http, stored, is_restored):
        self.hub, self.http, self.stored, self.is_restored = hub, http, stored, is_restored
        self.expected = stored.expected
        self.admin_token = hub.token("admin") if is_restored else self.expected["tokens"]["admin"]

    def get(self, route, **query):
        """Ask as the operator."""
        signed = {"authorization": f"Bearer {self.admin_token}"}
        return self.http.get(route, params=query, headers=signed)

    def as_worker(self, token, release=None):
        """Make a call that any worker may make, and that changes nothing."""
        headers = {"authorization": f"Bearer {token}"}
        headers |= {"hushfind-release": release} if release else {}
        return self.http.post("leases/update", json={}, headers=headers)


class VisitorOfARestingHub(Visitor):
    """Walks the routes once, however many words it is asked about."""

    _given = None

    def _walk(self, http):
        self._given = self._given or super()._walk(http)
        return self._given


@pytest.fixture(scope="module")
def upgrade(request, tmp_path_factory):
    """Returns the hub of a case, which runs from its first use to the end of this module."""
    started = {}

    def start(case):
        folder, words = tmp_path_factory.mktemp("upgrade"), case.split()
        stored, is_restored, settings = Stored(words[0]), words[1] == "backup", {}
        if words[-1 if is_restored else 0] == "servers":
            mariadb = request.getfixturevalue("mariadb").start()
            settings = {
                "database_url": mariadb.new_database() if is_restored else stored.database(mariadb),
                "redis_url": stack.enter_context(Redis(folder / "redis")).url,
            }
        if is_restored:
            restored = hushfind("restore", stored.backup, data=folder / "data", **settings)
            assert restored.returncode == 0, restored.stdout + restored.stderr
        else:
            stored.data_folder(folder)
        hub = Running(folder / "data", command="hub", requests_per_minute=0, **settings)
        stack.enter_context(hub)
        hub.client.flush()
        http = stack.enter_context(httpx2.Client(base_url=f"{hub.url}/api/v1/", timeout=60))
        return Upgraded(hub, http, stored, is_restored)

    with ExitStack() as stack:
        yield lambda case: started.get(case) or started.setdefault(case, start(case))


@pytest.fixture(params=FOLDERS + BACKUPS)
def upgraded(request, upgrade):
    return upgrade(request.param)


def fields(records, names):
    return [{name: record[name] for name in names} for record in records]


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_every_site_and_document_is_there_and_is_found(upgraded):
    hub, expected = upgraded.hub, upgraded.expected

    sites = upgraded.get("sites").json()["sites"]

    assert fields(sites, SITE_FIELDS) == fields(expected["sites"], SITE_FIELDS)
    assert sorted(each.url for each in hub.client.documents()) == expected["documents"]
    for mode in ("hashed", "blind"):
        for query, urls in expected["searches"].items():
            assert sorted(hub.found(query, mode)) == urls != []
        assert [hub.found(gone["word"], mode) for gone in expected["gone"].values()] == [[]] * 5
    assert hub.client.check().faults == []


def test_every_version_has_its_text_and_its_original(upgraded):
    for url, versions in upgraded.expected["histories"].items():
        found = upgraded.get("history", url=url).json()["versions"]
        kept = ("id", "removed", "first_seen", "last_seen", "original", "headers")
        assert fields(found, kept) == fields(versions, kept)
        for version in (each for each in versions if not each["removed"]):
            text = upgraded.get("version", id=version["id"]).json()["text"]
            assert sha256(text.encode()) == version["text_sha256"]
            if version["original"]:
                original = upgraded.get("version/original", id=version["id"])
                assert sha256(original.content) == version["original"]


def test_every_change_keeps_its_id(upgraded):
    expected = upgraded.expected
    withdrawn = {expected["gone"][kind]["url"] for kind in WITHDRAWN}

    changes = upgraded.get("changes", limit=1000).json()["changes"]
    log = upgraded.get("changes/log").json()

    assert fields(changes, CHANGE_FIELDS) == fields(expected["changes"], CHANGE_FIELDS)
    for found, change in zip(changes, expected["changes"], strict=True):
        assert change["url"] in withdrawn or found.items() >= change.items()
    assert log["latest"] == expected["log"]["latest"]
    assert upgraded.is_restored or log["name"] == expected["log"]["name"]


def test_what_the_release_should_have_withdrawn_is_kept_from_visitors(upgraded):
    gone = upgraded.expected["gone"]
    histories = upgraded.expected["histories"]

    def readable(kind):
        versions = (each for each in histories[gone[kind]["url"]] if not each["removed"])
        return {upgraded.http.get("version", params={"id": v["id"]}).is_success for v in versions}

    assert readable("removed") == {True}  # Its publisher took it down, so its history is public.
    assert [readable(kind) for kind in WITHDRAWN] == [{False}] * 3


def test_no_public_route_gives_what_the_release_should_have_withdrawn(upgrade):
    upgraded = upgrade("embedded folder")
    gone = upgraded.expected["gone"]
    visitor = VisitorOfARestingHub(upgraded.hub.url, *(each["url"] for each in gone.values()))

    given = {kind: visitor.routes_that_give(each["word"]) for kind, each in gone.items()}

    assert "/version" in given.pop("removed")
    assert given == {kind: set() for kind in (*WITHDRAWN, "purged")}


def test_a_later_edit_continues_the_history_and_the_log(tmp_path):
    stored, url = Stored("embedded"), "https://laws.example/ports"
    latest, before = stored.expected["log"]["latest"], stored.expected["histories"][url][-1]

    with Running(stored.data_folder(tmp_path), command="hub") as hub:
        hub.push([{"url": url, "title": "ports", "text": "Le décret abolit les droits de port."}])
        (change,) = hub.client.changes(after=latest)

    assert (change.id, change.kind, change.previous) == (latest + 1, "changed", before["id"])


def test_a_purged_url_stays_erased_and_out(upgraded):
    url = upgraded.expected["gone"]["purged"]["url"]

    assert upgraded.get("history", url=url).status_code == 404
    assert upgraded.hub.client.push([{"url": url, "text": "It is back."}]).purged == 1


def test_tokens_still_work(upgraded):
    tokens = upgraded.expected["tokens"]

    assert "oslo-1" in [each["name"] for each in upgraded.get("workers").json()["workers"]]
    assert upgraded.as_worker(tokens["worker"]).is_success
    assert upgraded.as_worker(tokens["local"]).is_success != upgraded.is_restored
    assert upgraded.as_worker("0" * 48).status_code == 401


def test_a_worker_of_the_release_is_told_to_upgrade(upgrade):
    upgraded = upgrade("embedded folder")

    answer = upgraded.as_worker(upgraded.expected["tokens"]["worker"], release="0.1.0.dev0")

    assert answer.status_code == 409  # On which that worker prints the error and stops.
    assert f"Install {upgraded.hub.client.status().version} on the worker" in answer.json()["error"]


def test_the_release_can_tell_that_the_folder_is_not_its_own(upgraded):
    """It refuses a folder by this number, before it changes anything."""
    assert json.loads((upgraded.hub.data / "hub.json").read_text())["format"] > 1


@pytest.mark.parametrize("case", FOLDERS)
def test_the_watch_file_goes_on_from_where_it_was(upgrade, case, tmp_path):
    upgraded = upgrade(case)
    file = upgraded.stored.watch_file(tmp_path)

    def watch(command):
        done = upgraded.hub.run("watch", command, "--json", "--file", file)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def matched(digest):
        return fields(digest["changes"], ("id", "watches"))

    assert [each["query"] for each in watch("list")["watches"]] == [
        "permit fee",
        '"ferry timetable"',
    ]
    assert matched(watch("run")) == matched(upgraded.expected["digest"]) != []
    assert matched(watch("run")) == []


@pytest.mark.asyncio(loop_scope="session")
async def test_the_browser_keeps_its_watches_matches_and_mode(upgrade, open_page, tmp_path):
    upgraded = upgrade("embedded folder")
    with Process(tmp_path / "serve.log", "serve", url=upgraded.hub.url, port=0) as site:
        page = await open_page(site.url, storage_state=upgraded.stored.browser_storage(site.url))
        await expect(page.locator("#mode-name")).to_contain_text("Hashed")

        # Of the two stored matches one was read, and the fee has changed once more since.
        await page.get_by_role("link", name="Changes 2 unread").click()
        await checked(page)

        await expect(watches(page)).to_have_count(2)
        await watches(page).filter(has_text="permit fee").click()
        await expect(changed_titles(page)).to_have_text(["Fees", "Fees"])
        await watches(page).filter(has_text="ferry timetable").click()
        await expect(changed_titles(page)).to_have_text(["Ferry"])
        await page.goto("about:blank")
