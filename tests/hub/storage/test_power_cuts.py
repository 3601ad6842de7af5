"""After a power cut at any moment, the hub starts and has all that it had acknowledged."""

import asyncio
import io
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
import zstandard
from sqlalchemy import select

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.ingester import Delivery
from hushfind.hub.jobs.scheduler import Job
from hushfind.hub.maintenance.restore import restore
from hushfind.hub.storage import durable
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.sql.tables import changes, documents, urls, versions
from hushfind.system.data_folder import DataFolder
from hushfind.system.processes import ProcessPool
from hushfind.wire.documents import Document, PushedDocument
from hushfind.wire.work import Report
from tests.support.hubs import add_site, deliver, hub_on, report_page, take
from tests.support.power import PowerCuts, put_back
from tests.support.simulation import ORIGIN, prose
from tests.support.writes import in_this_process
from tests.upgrade.stored import Stored

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The model of the disk uses /proc.")

FILLING = prose("same", 60).replace(" ", "")  # Enough for an old version to become a delta.


class Holdings(NamedTuple):
    token: str
    versions: set
    changes: set


@pytest.fixture
def power(tmp_path, monkeypatch):
    """The test takes each step of the background jobs itself, and all of them in this process."""
    monkeypatch.setattr(Job, "repeat", lambda self: asyncio.Event().wait())
    monkeypatch.setattr(ProcessPool, "run", in_this_process)
    (tmp_path / "disk").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        cuts = PowerCuts(patch, tmp_path / "disk", Path("data/hub.sqlite3"))
        cuts.stop = patch.undo
        with closing(cuts):
            yield cuts


async def holdings(hub):
    """Read every version with its original, and every change."""
    rows = await hub.database.rows(
        select(versions, documents.c.url).where(documents.c.id == versions.c.document_id)
    )
    stored = {
        (row.url, row.id, hub.blobs.read(row.site_id, name))
        for row in rows
        for name in filter(None, (row.content, row.original))
    }
    logged = await hub.database.rows(select(changes.c.id, changes.c.url_hash))
    return Holdings(hub.home.tokens["admin"], stored, set(map(tuple, logged)))


async def acknowledge(power, hub):
    power.acknowledged = await holdings(hub)
    power.cut()


async def assert_every_cut_is_survived(power, folder, monkeypatch):
    power.stop()
    monkeypatch.setattr(os, "fsync", lambda handle: None)  # From here on the power stays on.
    assert power.cuts
    for left, acknowledged in power.cuts.items():
        put_back(left, folder)
        async with hub_on(folder / "data") as hub:
            found = await holdings(hub)
            if acknowledged:
                assert found.token == acknowledged.token
                assert found.versions >= acknowledged.versions
                assert found.changes >= acknowledged.changes
            assert [
                fault for fault in (await hub.checker.check()).faults if not fault.repaired
            ] == []
        shutil.rmtree(folder)


async def test_a_crawl_with_its_change_log_and_deltas(tmp_path, clock, power, monkeypatch):
    async with hub_on(tmp_path / "disk/data", clock) as hub:
        await add_site(hub, f"{ORIGIN}/")
        for fee in ("ten", "twenty", "thirty"):
            clock.now += 60
            await hub.database.write(url_queue.make_due, urls.c.url == f"{ORIGIN}/")
            (lease,) = await take(hub)
            text = f"{FILLING}\nThe fee is {fee}."
            report = Report(lease=lease.id, status=200, document=Document(text=text, type="html"))
            assert await deliver(hub, report, io.BytesIO(zstandard.compress(text.encode())))
            await acknowledge(power, hub)
            await hub.change_detector.catch_up()
            await acknowledge(power, hub)

    assert len(power.acknowledged.changes) == 2
    assert any(tmp_path.rglob("*.delta"))
    await assert_every_cut_is_survived(power, tmp_path / "after", monkeypatch)


async def test_a_batch_of_reports(tmp_path, clock, power, monkeypatch):
    def delivery(lease):
        report = Report(lease=lease.id, status=200, document=Document(text=lease.url, type="html"))
        return Delivery(report, io.BytesIO(zstandard.compress(lease.url.encode())))

    async with hub_on(tmp_path / "disk/data", clock) as hub:
        await add_site(hub, f"{ORIGIN}/", delay_seconds=0)
        links = [f"{ORIGIN}/{number}" for number in range(durable.MANY_FILES)]
        await report_page(hub, (await take(hub))[0], links=links)
        deliveries = list(map(delivery, await take(hub, len(links))))
        assert await hub.ingester.take_all(deliveries) == [True] * len(links)
        await acknowledge(power, hub)

    await assert_every_cut_is_survived(power, tmp_path / "after", monkeypatch)


async def test_imports_and_their_packing(tmp_path, power, monkeypatch):
    async def push(name):
        """Each push has the same texts, so a later one writes files that are acknowledged."""
        numbers = range(durable.MANY_FILES)
        await hub.importer.store(
            [PushedDocument(url=f"{ORIGIN}/{name}{n}", text=f"otter {n}") for n in numbers]
        )
        await acknowledge(power, hub)

    async with hub_on(tmp_path / "disk/data") as hub:
        await push("first")
        await push("second")
        await hub.indexer.catch_up()
        await hub.publisher.publish()
        names = {row.content for row in await hub.database.rows(select(documents.c.content))}
        hub.blobs.pack(1, sorted(names)[:3], min_files=1)
        await acknowledge(power, hub)

    assert any(tmp_path.rglob("*.pack"))
    await assert_every_cut_is_survived(power, tmp_path / "after", monkeypatch)


async def test_a_restore_that_has_ended(tmp_path, power, monkeypatch):
    stored, data = Stored("embedded"), tmp_path / "disk/data"
    with occupy(DataFolder(data)) as home:
        await restore(Settings(data=data), home, stored.backup)
    power.cuts.clear()
    power.cut()
    restored = dict.fromkeys(power.cuts)
    power.stop()
    async with hub_on(data) as hub:
        power.cuts = dict.fromkeys(restored, acknowledged := await holdings(hub))

    assert len(acknowledged.changes) == len(stored.expected["changes"])
    await assert_every_cut_is_survived(power, tmp_path / "after", monkeypatch)
