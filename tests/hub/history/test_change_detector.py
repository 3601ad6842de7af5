"""Versions and the change log, on a hub in this process."""

import io
import random
from datetime import UTC, datetime, timedelta

import pytest
import zstandard
from starlette.requests import Request

from hushfind.errors import DamagedError, NotFoundError
from hushfind.hub.api import versions as api
from hushfind.hub.api.changes import ChangesQuery, list_changes
from hushfind.hub.history import log
from hushfind.hub.history.change_detector import WHOLE_EVERY
from hushfind.wire.documents import Document, DocumentQuery, PushedDocument
from hushfind.wire.sites import SiteOptions
from hushfind.wire.work import Report
from tests.support.hubs import add_site, hub_on, report_robots, take
from tests.support.simulation import DAY, ORIGIN, Simulation, error, page, prose
from tests.support.waiting import run_for_days

URL = "https://docs.example/a"
VISITOR = Request({"type": "http", "headers": []})


async def logged(hub):
    await hub.change_detector.catch_up()
    changes = (await list_changes(hub, ChangesQuery(limit=1000))).changes
    return sorted((change.kind, "/" + change.url.split("/", 3)[3]) for change in changes)


async def store(hub, text, url=URL, **fields):
    await hub.importer.store([PushedDocument(url=url, text=text, **fields)])
    await hub.change_detector.catch_up()


async def texts(hub, url=URL):
    history = await api.history(hub, DocumentQuery(url=url), VISITOR)
    return [None if v.removed else await text_of(hub, v.id) for v in history.versions]


async def text_of(hub, version_id):
    answer = await api.version(hub, api.TextQuery(id=version_id), VISITOR)
    return Document.model_validate_json(b"".join([p async for p in answer.body_iterator])).text


@pytest.fixture
async def embedded(tmp_path, clock):
    async with hub_on(tmp_path, clock) as opened:
        yield opened


@pytest.fixture
def crawl(embedded, clock):
    return Simulation(embedded, clock)


async def test_a_first_import_is_the_baseline_and_what_follows_is_news(hub, clock):
    tomorrow = datetime.fromtimestamp(clock.now, UTC).date() + timedelta(1)
    await store(hub, "ten days")
    await store(hub, "old", "https://docs.example/gone")
    await store(hub, "dated", "https://docs.example/dated", published=tomorrow)
    await hub.importer.end_imports()
    assert await logged(hub) == [("new", "/dated")]

    await store(hub, "ten days", author="Only the metadata")
    await store(hub, "thirty days")
    await store(hub, "fresh", "https://docs.example/b")
    await hub.sites.delete_document("https://docs.example/gone")

    assert await logged(hub) == [
        ("changed", "/a"),
        ("new", "/b"),
        ("new", "/dated"),
        ("removed", "/gone"),
    ]
    assert await texts(hub) == ["ten days", "thirty days"]
    assert await texts(hub, "https://docs.example/gone") == ["old", None]


async def test_older_versions_become_short_chains_of_deltas_that_all_read_back(embedded):
    rng, lines = random.Random(1), [prose(n) for n in range(40)]
    written = []
    for number in range(40):
        lines[rng.randrange(40)] = prose(f"edit {number}")
        written.append(rng.choice(written[:-1]) if number % 7 == 6 else " \n".join(lines))
        await store(embedded, written[-1])
    await embedded.change_detector.collect(grace_seconds=0)

    assert await texts(embedded) == written
    assert 2 <= len(list(embedded.blobs.store.path.rglob("*.zst"))) <= 1 + 40 // WHOLE_EVERY
    delta = next(
        f for f in embedded.blobs.store.path.rglob("*.delta") if not f.with_suffix(".zst").exists()
    )
    delta.write_bytes(delta.read_bytes()[:-5] + b"wrong")
    with pytest.raises(DamagedError):
        await texts(embedded)


async def test_retention_drops_old_history_and_its_files_but_never_the_present(
    tmp_path, clock, deployment
):
    async with hub_on(tmp_path, clock, keep_days=30, **deployment) as hub:
        for number, days in enumerate((10, 40, 5)):
            await store(hub, f"{prose(1, 500)}\nedition {number}")
            await run_for_days(hub, clock, days)
        await hub.change_detector.collect(grace_seconds=0)

        assert [text[-1] for text in await texts(hub)] == ["1", "2"]
        assert (len(await logged(hub)), len(list(hub.change_detector.folder.path.iterdir()))) == (
            1,
            1,
        )
        assert len(list(hub.blobs.store.path.rglob("*.*"))) == 2


async def test_a_failure_to_write_the_log_loses_and_doubles_nothing(embedded):
    await store(embedded, "ten days")
    embedded.change_detector.folder.path.write_text("in the way")
    with pytest.raises(OSError):
        await store(embedded, "thirty days")
    embedded.change_detector.folder.path.unlink()
    assert await logged(embedded) == [("changed", "/a")]


async def test_a_removed_site_leaves_the_logs_files(hub):
    for text in ("one", "two"):
        await store(hub, f"secret {text}")
        await store(hub, f"public {text}", "https://other.example/b")
    await hub.sites.remove(1)

    assert await logged(hub) == [("changed", "/b")]
    (file,) = hub.change_detector.folder.path.iterdir()
    assert "secret" not in log.read(hub.change_detector.folder, file.name).model_dump_json()
    with pytest.raises(NotFoundError):
        await texts(hub)


async def test_a_first_crawl_and_a_wider_scope_are_no_news_but_new_links_are(crawl):
    crawl.answers = {path: page(prose(path)) for path in ("/hidden", "/new/deep", "/late")}
    crawl.answers["/a"] = page(prose("a"), "/hidden")
    crawl.answers |= {"/": page(prose("/"), "/a", "/late"), "/late": error(404)}
    await crawl.start(exclude=["/hidden"])
    await crawl.hub.sites.change(crawl.site_id, SiteOptions(exclude=[]))
    await crawl.work()
    assert ("/hidden" in await crawl.documents(), await logged(crawl.hub)) == (True, [])

    crawl.answers |= {"/a": page(prose("a"), "/new"), "/new": page(prose("n"), "/new/deep")}
    crawl.answers["/late"] = page(prose("late"))
    await crawl.recrawl()

    assert await logged(crawl.hub) == [("new", "/late"), ("new", "/new"), ("new", "/new/deep")]


async def test_a_banner_across_a_site_is_reported_once_each_time_and_hides_no_other_edit(crawl):
    paths = [f"/{n}" for n in range(6)]
    await crawl.publish(*paths)
    counts = []
    for banner in ("Closed on Monday\n", "", "Closed on Monday\n"):
        crawl.answers |= {path: page(banner + prose(path)) for path in paths}
        await crawl.recrawl()
        counts.append(len(await logged(crawl.hub)))
    assert counts == [1, 2, 3]

    crawl.answers["/5"] = page(f"{prose('/5')}\nA real edit")
    crawl.answers |= {path: page(prose(path)) for path in paths[:5]}
    await crawl.recrawl()
    assert len(await logged(crawl.hub)) == 5 and ("changed", "/5") in await logged(crawl.hub)


async def test_the_same_edit_made_to_another_page_later_is_no_banner(crawl):
    await crawl.publish("/acme", "/beta")
    for path in ("/acme", "/beta"):
        crawl.answers[path] = page(f"{prose(path)}\nStatus: Suspended")
        await crawl.recrawl()
        await crawl.recrawl()
    assert await logged(crawl.hub) == [("changed", "/acme"), ("changed", "/beta")]


async def test_a_page_that_collapses_and_comes_back_is_no_change(crawl):
    await crawl.publish("/a")
    for answer in (page("Menu"), crawl.answers["/a"]):
        crawl.answers["/a"] = answer
        await crawl.recrawl()
    assert (await logged(crawl.hub), await texts(crawl.hub, f"{ORIGIN}/a")) == ([], [prose("/a")])


async def report_pdf(hub, text, original, kind="page", **fields):
    if kind == "page" and (await hub.sites.get(1)).documents:
        await hub.sites.recrawl(1)
        await report_robots(hub, *await take(hub))
    (lease,) = await take(hub, ocr=kind == "ocr")
    report = Report(lease=lease.id, document=Document(text=text, type="pdf"), **fields)
    await hub.ingester.take(report, original and io.BytesIO(zstandard.compress(original)))


async def test_a_regenerated_file_is_no_version_and_the_first_original_is_kept(embedded, clock):
    await add_site(embedded, f"{ORIGIN}/a.pdf")
    await report_pdf(embedded, "same text", b"first", headers={"etag": "1"})
    clock.now += DAY
    await report_pdf(embedded, "same text", b"second")

    (version,) = (
        await api.history(embedded, DocumentQuery(url=f"{ORIGIN}/a.pdf"), VISITOR)
    ).versions
    assert (version.last_seen - version.first_seen, version.headers) == (
        timedelta(1),
        {"etag": "1"},
    )
    assert (embedded.blobs.read(1, version.original), await logged(embedded)) == (b"first", [])


async def test_ocr_that_arrives_later_is_no_news_but_a_changed_scan_is(embedded, clock):
    await add_site(embedded, f"{ORIGIN}/a.pdf")
    clock.now += 60
    await report_pdf(embedded, "stamp", b"scan", ocr_pages=1)
    await report_pdf(embedded, f"stamp\n{prose(1)}\nlicence granted", None, "ocr")
    assert await logged(embedded) == []

    await report_pdf(embedded, "stamp", b"another scan", ocr_pages=1)
    await report_pdf(embedded, f"stamp\n{prose(1)}\nlicence revoked", None, "ocr")
    assert await logged(embedded) == [("changed", "/a.pdf")]
    assert (await list_changes(embedded, ChangesQuery())).changes[0].excerpt == "licence revoked"
