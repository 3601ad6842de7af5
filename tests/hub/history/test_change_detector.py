"""Versions and the change log, on a hub in this process."""

import io
import random
from datetime import UTC, datetime, timedelta

import pytest
import zstandard
from starlette.requests import Request

from hushfind.errors import DamagedError, NotFoundError
from hushfind.hub.api import versions as api
from hushfind.hub.history import log
from hushfind.hub.history.change_detector import WHOLE_EVERY
from hushfind.hub.history.findings import LET_IN_AGAIN
from hushfind.wire.documents import Document, DocumentQuery, PushedDocument
from hushfind.wire.sites import SiteOptions
from hushfind.wire.work import Report
from tests.support.change_log import entries, in_files
from tests.support.hubs import add_site, deliver, hub_on, report_robots, take
from tests.support.simulation import DAY, ORIGIN, Simulation, error, page, prose
from tests.support.waiting import run_for_days

URL = "https://docs.example/a"
VISITOR = Request({"type": "http", "headers": []})


async def logged(hub):
    changes = await entries(hub)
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


async def test_a_page_that_is_let_in_again_is_minor_unless_it_was_edited_meanwhile(crawl):
    await crawl.publish("/same", "/edited", "/other")
    await crawl.hub.sites.change(crawl.site_id, SiteOptions(exclude=["/same", "/edited"]))
    withdrawals = await entries(crawl.hub)
    crawl.answers["/edited"] = page(f"{prose('/edited')}\nThe fee is $20.")
    await crawl.hub.sites.change(crawl.site_id, SiteOptions(exclude=[]))
    await crawl.work()

    later = await entries(crawl.hub, all=True, after=withdrawals[-1].id)

    assert sorted((c.url.removeprefix(ORIGIN), c.kind, c.minor) for c in later) == [
        ("/edited", "changed", None),
        ("/same", "new", LET_IN_AGAIN),
    ]


async def test_a_stamp_is_known_from_the_other_pages_and_its_entries_are_small(crawl):
    def edition(day, paths):
        return {p: page(f"{prose(p)}\nAjantasalla {day}.3.2026 asti\n{prose(1)}") for p in paths}

    paths = [f"/{n}" for n in range(12)]
    crawl.answers = edition(14, paths) | {"/": page(prose("/"), *paths)}
    await crawl.start()
    for moved in (paths[:1], paths):  # The first page to show it is right too.
        crawl.answers |= edition(28, moved)
        await crawl.recrawl()
        assert await entries(crawl.hub) == []

    minor = await entries(crawl.hub, minor=True)
    assert [(bool(c.minor), c.group) for c in minor] == [(True, minor[0].id)] * len(paths)
    assert not any(prose(1)[:20] in c.model_dump_json() for c in await in_files(crawl.hub))


async def test_a_line_that_the_operator_names_is_minor_and_hides_no_other_edit(crawl):
    for visitors, fee, act in (
        (1, 10, crawl.start),
        (2, 10, crawl.recrawl),
        (3, 20, crawl.recrawl),
    ):
        crawl.answers["/"] = page(f"Visitors: {visitors}\n{prose(1)}\nThe fee is ${fee}.")
        await act()
        await crawl.hub.sites.change(crawl.site_id, SiteOptions(ignore=["Visitors:"]))

    counter, both = await entries(crawl.hub, all=True)

    assert counter.minor and not both.minor
    assert [(edit.old, edit.new) for edit in both.edits] == [("$10", "$20")]

    before = await in_files(crawl.hub)
    await crawl.hub.sites.change(crawl.site_id, SiteOptions(ignore=[]))
    (file,) = crawl.hub.change_detector.folder.path.iterdir()
    file.unlink()
    await crawl.hub.change_detector.mend_log()
    rebuilt = await in_files(crawl.hub)
    assert rebuilt[0] == before[0] and rebuilt[1].edits == before[1].edits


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
    await deliver(hub, report, original and io.BytesIO(zstandard.compress(original)))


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
    assert (await entries(embedded))[0].excerpt == "licence revoked"
