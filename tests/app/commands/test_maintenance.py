"""Backups, damage, removal and monitoring, as an operator meets them."""

import io
import json
import sqlite3
import subprocess
import tarfile
import threading
from contextlib import closing

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from hushfind.errors import HushfindError, InputError
from hushfind.hub.maintenance import restore as restoring
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.system.data_folder import DataFolder
from tests.support.hubs import hub_on, push
from tests.support.running import Running, eventually, hushfind

PAGE = "https://docs.example/a"


def outcome(hub):
    """Return all that a user can learn, but for the times of the crawl."""
    client, queries = hub.client, ("otter", "number7 OR days", '"nine days"')
    return (
        sorted((each.url, each.content) for each in client.documents()),
        [client.version(each.id).text for each in client.history(PAGE).versions],
        [(each.kind, each.url) for each in client.changes()],
        [hub.found(query, mode, limit=100) for query in queries for mode in ("blind", "hashed")],
    )


def test_a_backup_made_during_a_crawl_is_restored_on_the_other_deployment(
    tmp_path, site, mariadb, redis
):
    """There and back, so each deployment is backed up while it crawls, and restored."""
    for n in range(30):
        site.serve(f"/{n or ''}", f'<p>otter number{n}</p><a href="/{min(n + 1, 29)}">next</a>')
    last, backed_up = site.routes["/29"], threading.Event()
    site.routes["/29"] = lambda request: backed_up.wait(50) and last(request)
    servers = {"database_url": mariadb.start().new_database(), "redis_url": redis.start().url}
    file = tmp_path / "backup.tar"

    def back_up_midway(hub, documents):
        eventually(lambda: hub.client.status().documents >= documents)
        hub.client.backup(file)
        backed_up.set()
        hub.client.change_site(crawled.id, delay_seconds=0)
        hub.client.wait()
        backed_up.clear()
        return outcome(hub)

    def restored(name, **deployment):
        done = hushfind("restore", file, data=tmp_path / name, **deployment)
        assert "all is sound" in done.stdout, done.stdout + done.stderr
        assert int(done.stdout.partition("Checked ")[2].split()[0]) < 31
        return Running(tmp_path / name, **deployment)

    with Running(tmp_path / "first") as first:
        for text in ("ten days", "nine days"):
            first.push([{"url": PAGE, "text": text}])
        token = first.token("worker")
        crawled = first.client.add_site(site.url(), delay_seconds=0.2)
        expected = back_up_midway(first, 3)
    assert len(expected[0]) == 31
    with restored("second", **servers) as second:
        assert back_up_midway(second, 6) == expected
    with restored("third") as third:
        assert back_up_midway(third, 0) == expected
        assert third.client.check().faults == []
        signed = {"authorization": f"Bearer {token}"}
        assert httpx2.post(f"{third.url}/api/v1/leases", json={}, headers=signed).is_success


def test_a_damaged_file_is_never_served_and_one_from_the_backup_repairs_it(up, tmp_path):
    up.push([{"url": PAGE, "text": "otters"}])
    assert up.run("backup", tmp_path / "backup.tar").returncode == 0
    (file,) = up.data.glob("documents/*/*/*")
    name = file.relative_to(up.data).as_posix()
    file.write_bytes(file.read_bytes()[:-5])

    with pytest.raises(HushfindError, match=f"{name}.* backup"):
        up.client.document(PAGE)
    failed = up.run("check")
    assert failed.returncode == 1 and name in failed.stdout

    subprocess.run(["tar", "-xf", tmp_path / "backup.tar", "-C", up.data, name], check=True)
    assert up.client.check().faults == []
    assert up.client.document(PAGE).document.text == "otters"


def test_a_backup_replaces_only_a_backup(up, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="no backup"):
        up.client.backup(notes)
    for _ in range(2):
        up.client.backup(tmp_path / "backup.tar")

    assert notes.read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", "backup.tar"}


async def test_a_restore_refuses_what_is_cut_short_and_never_replaces_a_hub(up, tmp_path):
    up.push([{"url": PAGE, "text": "otters"}])
    up.client.backup(whole := tmp_path / "whole.tar")
    with tarfile.open(whole) as archive:
        ends = [archive.getmembers()[-2].offset_data + 9, archive.getmembers()[-1].offset]

    async def restore(file):
        with occupy(DataFolder(tmp_path / "data")) as home:
            await restoring.restore(Settings(data=home.folder.path), home, file)

    for end in ends:
        (cut := tmp_path / "cut.tar").write_bytes(whole.read_bytes()[:end])
        with pytest.raises(InputError, match="no whole backup"):
            await restore(cut)
    await restore(whole)
    with pytest.raises(InputError, match="would destroy"):
        await restore(whole)


async def test_data_from_a_newer_format_is_refused_untouched(tmp_path):
    def contents():
        files = (path for path in data.rglob("*") if path.is_file() and path.name != "hub.lock")
        return {path: path.read_bytes() for path in files}

    async def refused():
        before = contents()
        with pytest.raises(InputError, match="Upgrade Hushfind"):
            async with hub_on(data):
                pass
        return contents() == before

    async with hub_on(data := tmp_path / "data") as hub:
        await push(hub, a="otters")
    with closing(sqlite3.connect(data / "hub.sqlite3")) as tables, tables:
        tables.execute("UPDATE alembic_version SET version_num = '9999'")
    assert await refused()
    (data / "hub.json").write_text('{"format": 99}')
    assert await refused()

    about, member = b'{"format": 99, "release": "9.0"}', tarfile.TarInfo("hushfind-backup.json")
    member.size = len(about)
    with tarfile.open(tmp_path / "newer.tar", "w") as archive:
        archive.addfile(member, io.BytesIO(about))
    with pytest.raises(InputError, match="Upgrade Hushfind"):
        restoring.check_header(tmp_path / "newer.tar")


def test_removing_a_site_asks_before_it_destroys_history(up):
    for text in ("ten days", "nine days"):
        up.push([{"url": PAGE, "text": text}])

    refused = up.run("site", "remove", "docs.example", input="")

    assert refused.returncode == 1 and "--yes" in refused.stderr
    assert len(up.client.history(PAGE).versions) == 2
    assert up.run("site", "remove", "docs.example", "--yes").returncode == 0
    assert up.client.sites() == []


def test_health_and_metrics_are_the_same_after_searches(up):
    def metrics():
        signed = {"authorization": f"Bearer {up.token('admin')}"}
        text = httpx2.get(f"{up.url}/api/v1/metrics", headers=signed).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        moving = ("_created", "disk_free_bytes", "seen_timestamp_seconds")
        return {
            (s.name, json.dumps(s.labels)): s.value for s in samples if not s.name.endswith(moving)
        }

    up.push([{"url": PAGE, "text": "otters"}])
    before = metrics()
    assert up.found("otters") == up.found("otters", "blind") == [PAGE]

    assert metrics() == before
    assert before["hushfind_documents", "{}"] == 1
    assert httpx2.get(f"{up.url}/api/v1/health").json() == {"status": "ok"}
