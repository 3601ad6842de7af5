"""Each write from a worker's report to the snapshot and the change log fails in turn.

An ingest has four steps. In the n-th ingest the n-th write of each fails, and the step is retried.
"""

import asyncio
import io
import json

import pytest
import zstandard
from sqlalchemy import select

from hushfind.errors import UnavailableError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.lookup import find
from hushfind.hub.history import log
from hushfind.hub.jobs.scheduler import Job
from hushfind.query.parser import parse
from hushfind.sql.tables import changes, log_files, urls, versions
from hushfind.wire.documents import Document
from hushfind.wire.work import Report
from tests.support.hubs import add_site, deliver, found_blindly, hub_on, report_page, take
from tests.support.simulation import ORIGIN, prose
from tests.support.writes import Writes

FILLING = prose("same", 60).replace(" ", "")  # Enough for the old version to become a delta.
TEXTS = {kind: f"{FILLING}\notters {kind}" for kind in ("new", "changed")}
KINDS = {"file write", "file sync", "file rename", "SQL commit", "index"}
QUERY = parse("otters new changed").request


@pytest.fixture
def writes(monkeypatch):
    """The test takes each step of the background jobs itself, so the writes come in one order."""
    monkeypatch.setattr(Job, "repeat", lambda self: asyncio.Event().wait())
    return Writes(monkeypatch)


async def retried(step):
    try:
        await step()
    except (OSError, UnavailableError):
        await step()


async def ingest(hub, writes, url, kind, failing):
    if kind == "new":
        await hub.database.write(url_queue.insert_rows, 1, {url_id(url): {"url": url}}, depth=1)
    else:
        await hub.database.write(url_queue.make_due, urls.c.id == url_id(url))
    (lease,) = await take(hub)
    document = Document(text=TEXTS[kind], type="html")
    report = Report(lease=lease.id, status=200, document=document, links=[f"{ORIGIN}/"])
    original = zstandard.compress(TEXTS[kind].encode())
    steps, seen = [hub.indexer.catch_up, hub.publisher.publish, hub.change_detector.catch_up], []
    for step in (lambda: deliver(hub, report, io.BytesIO(original)), *steps):
        writes.start(*failing)
        await retried(step)
        seen.append(writes.seen)
    writes.start()
    return seen


def history(connection, url):
    document = find(connection, url)
    own = select(versions.c["number", "content", "original", "stage"])
    logged = select(changes.c.summary).filter_by(url_hash=document.url_hash).order_by(changes.c.id)
    return (
        (document.content, document.unindexed),
        connection.execute(own.filter_by(document_id=document.id).order_by("id")).all(),
        [(c["kind"], c["excerpt"]) for c in map(json.loads, connection.scalars(logged))],
    )


async def outcome(hub, url):
    """Return all that is known of a page, with its own URL left out."""
    document, stored, logged = await hub.database.read(history, url)
    results = [await hub.searcher.search(QUERY), await found_blindly(hub, QUERY)]
    return {
        "document": document,
        "versions": stored,
        "files": [hub.blobs.read(1, name) for row in stored for name in row[1:3]],
        "changes": logged,
        "results": [each.model_dump_json().replace(url, "") for each in results],
    }


async def life(hub, clock, writes, number, *failing):
    """Take a page as new and as changed, then remove it. Return the writes and outcome of each."""
    url, ends = f"{ORIGIN}/p{number}", {}
    for kind in TEXTS:
        clock.now += 1
        ends[kind] = await ingest(hub, writes, url, kind, failing), await outcome(hub, url)
    await hub.database.write(hub.doc_store.remove, url, False)
    return ends


@pytest.mark.parametrize("after", [False, True], ids=["before its effect", "after its effect"])
async def test_whichever_write_fails_the_outcome_is_the_same(
    tmp_path, clock, deployment, writes, after
):
    async with hub_on(tmp_path, clock, **deployment) as hub:
        await add_site(hub, f"{ORIGIN}/")
        await report_page(hub, *await take(hub), "otters at home")
        await life(hub, clock, writes, "first")  # From now on there is always a page to retire.
        await life(hub, clock, writes, "second")  # And a group to join.
        undisturbed = await life(hub, clock, writes, "third")
        steps = [step for seen, _ in undisturbed.values() for step in seen]
        most = max(map(len, steps))
        assert set().union(*steps) == KINDS
        assert undisturbed["changed"][1]["changes"][1] == ("changed", "otters changed")

        for number in range(most):
            ends = await life(hub, clock, writes, number, number, after)
            for kind, (seen, end) in ends.items():
                expected_writes, expected = undisturbed[kind]
                for step, expected_step in zip(seen, expected_writes, strict=True):
                    assert step[: number + 1] == expected_step[: number + 1]
                assert end == expected, f"Write {number} failed for a {kind} page."

        await hub.change_detector.catch_up()
        assert (await hub.checker.check()).faults == []
        (file,) = await hub.database.rows(select(log_files))
        kinds = [change.kind for change in log.read(hub.change_detector.folder, file.name).changes]
        assert kinds == [*TEXTS, "removed"] * (most + 3)
