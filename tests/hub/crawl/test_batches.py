"""What a page of a crawl costs the hub, counted and not timed."""

import io
import os
from collections import Counter

import pytest
import zstandard
from sqlalchemy import Engine, event

from hushfind.errors import InputError
from hushfind.hub.crawl.ingester import Delivery
from hushfind.hub.jobs.scheduler import Job
from hushfind.hub.storage import durable
from hushfind.wire.documents import Document
from hushfind.wire.work import MAX_REPORTS, Report
from tests.support.hubs import add_site, hub_on, report_page, take
from tests.support.simulation import ORIGIN, prose

MAX_STATEMENTS_PER_PAGE = 8  # For a new page that has a new link.
URLS = [f"{ORIGIN}/page-{number}" for number in range(MAX_REPORTS)]


@pytest.fixture
async def hub(tmp_path, deployment, monkeypatch):
    async def never(job):
        pass

    monkeypatch.setattr(Job, "repeat", never)
    async with hub_on(tmp_path, **deployment) as hub:
        await add_site(hub, f"{ORIGIN}/", delay_seconds=0)
        await report_page(hub, (await take(hub))[0], links=URLS)
        yield hub


@pytest.fixture
def costs(hub, monkeypatch):
    counts = Counter()

    def counting(name, call=lambda *_: None):
        return lambda *arguments: counts.update([name]) or call(*arguments)

    monkeypatch.setattr(os, "fsync", counting("syncs", os.fsync))
    monkeypatch.setattr(durable._LIBC, "syncfs", counting("syncs", durable._LIBC.syncfs))
    monkeypatch.setattr(hub.database, "_write", counting("commits", hub.database._write))
    event.listen(Engine, "before_cursor_execute", count := counting("statements"))
    yield counts
    event.remove(Engine, "before_cursor_execute", count)


def delivery(lease):
    text = prose(lease.url)
    links = [*URLS, f"{lease.url}/more", "https://elsewhere.example/"]
    document = Document(text=text, type="html")
    report = Report(lease=lease.id, status=200, document=document, links=links)
    return Delivery(report, io.BytesIO(zstandard.compress(text.encode())))


async def test_a_batch_of_pages_takes_two_syncs_and_two_commits(hub, costs):
    leases = await take(hub, MAX_REPORTS)

    assert await hub.ingester.take_all(list(map(delivery, leases))) == [True] * MAX_REPORTS

    assert (costs["syncs"], costs["commits"]) == (2, 2)
    assert 0 < costs["statements"] <= MAX_STATEMENTS_PER_PAGE * MAX_REPORTS


async def test_a_batch_is_recorded_whole_or_not_at_all_and_only_once(hub):
    first, second = await take(hub, 2)
    damaged = delivery(second)._replace(original=io.BytesIO(b"no zstd"))

    with pytest.raises(InputError):
        await hub.ingester.take_all([delivery(first), damaged])

    again = [delivery(first), delivery(first), delivery(second)]
    assert await hub.ingester.take_all(again) == [True, False, True]
