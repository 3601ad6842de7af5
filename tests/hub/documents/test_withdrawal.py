"""When a document is withdrawn, and how the log and a large snapshot follow."""

import asyncio
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event, select

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.api.changes import change_file, change_log
from hushfind.hub.crawl.ingest import folders, forbidden
from hushfind.hub.documents import visibility
from hushfind.hub.history import change_detector, log
from hushfind.hub.limits import DEFAULT_LIMITS
from hushfind.hub.snapshot.publisher import WITHDRAWAL_REST_SECONDS
from hushfind.sql.tables import documents, hosts, sites
from hushfind.wire.documents import PushedDocument
from hushfind.wire.sites import NewSite
from hushfind.wire.work import Listing, Report
from tests.support.hubs import deliver, hub_on, push, report_page, take
from tests.support.simulation import DAY, HOUR, ORIGIN, error, failure, page

PATHS = [f"/p{n}" for n in range(8)]
NOINDEX = failure("noindex", retry=False)


async def withdrawn(hub):
    rows = await hub.database.rows(select(documents).where(documents.c.withdrawn.is_not(None)))
    return {row.url.removeprefix(ORIGIN): row.withdrawn for row in rows}


async def logged(hub):
    await hub.change_detector.catch_up()
    files = (await change_log(hub)).files
    return [
        change for f in files for change in log.read(hub.change_detector.folder, f.name).changes
    ]


async def withdraw(hub, name):
    await hub.database.write(hub.doc_store.withdraw, f"https://docs.example/{name}", "excluded")


@contextmanager
def statements():
    """Yield a list that is given the SQL of each statement."""
    seen = []

    def note(connection, cursor, statement, *_):
        seen.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield seen
    finally:
        event.remove(Engine, "before_cursor_execute", note)


async def test_robots_txt_withdraws_a_few_pages_as_soon_as_it_is_read(web_on_both):
    web = web_on_both
    await web.publish(*PATHS)
    web.robots = "User-agent: *\nDisallow: /p1\nDisallow: /p2"
    await web.live(DAY + 18 * HOUR, 6 * HOUR)  # Those pages are not due for days.
    assert await withdrawn(web.hub) == {"/p1": "robots", "/p2": "robots"}
    assert await web.hub.database.read(visibility.withdrawals) == 1

    web.robots = ""
    await web.live(DAY + 18 * HOUR, 6 * HOUR)
    assert not await withdrawn(web.hub) and len(await web.documents()) == 9


@pytest.mark.parametrize("rule", ["/", "/p"])
async def test_a_robots_txt_that_forbids_most_of_a_site_is_doubted_for_a_week(web, rule):
    await web.publish(*PATHS)
    web.robots = f"User-agent: *\nDisallow: {rule}"
    await web.recrawl()
    await web.live(6 * DAY, DAY)
    assert len(await web.documents()) == 9 and (await web.site()).health != "ok"
    assert await logged(web.hub) == []

    await web.live(3 * DAY, DAY)
    assert set(await withdrawn(web.hub)) >= set(PATHS)

    web.robots = ""
    await web.live(2 * DAY, DAY)
    assert len(await web.documents()) == 9 and not await withdrawn(web.hub)


async def test_a_robots_txt_that_is_put_right_within_the_week_leaves_no_trace(web):
    await web.publish(*PATHS)
    web.robots = "User-agent: *\nDisallow: /"
    await web.recrawl()
    web.robots = ""
    await web.live(2 * DAY, DAY)
    assert len(await web.documents()) == 9 and (await web.site()).health == "ok"
    assert await logged(web.hub) == []


async def test_several_pages_that_turn_noindex_go_at_once_but_a_whole_site_does_not(web):
    await web.publish(*PATHS)
    web.answers |= dict.fromkeys(PATHS[:3], NOINDEX)
    await web.recrawl()
    assert await withdrawn(web.hub) == dict.fromkeys(PATHS[:3], "noindex")

    web.outage = NOINDEX
    await web.recrawl()
    await web.live(DAY, 6 * HOUR)
    assert len(await withdrawn(web.hub)) == 3


async def test_a_page_that_its_publisher_removes_keeps_its_public_history(web):
    await web.publish("/a", "/b")
    web.answers["/a"] = error(404)
    await web.recrawl()
    await web.live(2 * HOUR)
    (removal,) = await logged(web.hub)
    assert removal.hunks and not await withdrawn(web.hub)

    web.robots = "User-agent: *\nDisallow: /a"
    await web.recrawl()
    assert not (await logged(web.hub))[0].hunks

    web.robots = ""
    await web.recrawl()
    assert await logged(web.hub) == [removal]


async def test_a_download_that_was_under_way_does_not_bring_a_forbidden_page_back(web):
    await web.publish("/a", "/b")
    await web.hub.sites.recrawl(web.site_id)
    await web.report(*await take(web.hub))
    leases = {lease.url: lease for lease in await take(web.hub, 8)}
    slow = leases.pop(f"{ORIGIN}/a")
    for lease in leases.values():
        await web.report(lease)
    web.robots = "User-agent: *\nDisallow: /a"
    await web.recrawl()
    await deliver(web.hub, Report(lease=slow.id, **page("new words")))
    assert await withdrawn(web.hub) == {"/a": "robots"}


@pytest.mark.parametrize("late", ["stored", "given back"])
async def test_robots_txt_covers_a_page_that_comes_while_the_others_are_checked(web, late):
    hub, address = web.hub, f"{ORIGIN}/late"
    web.answers = {"/": page("front", "/late"), "/late": page("late words")}
    if late == "stored":
        web.answers["/late"] = error(404)
    await web.start()
    await hub.database.write(hub.doc_store.withdraw, address, "excluded")
    ((host_id,),) = await hub.database.rows(select(hosts.c.id))

    survey = await forbidden.survey(hub.database, host_id, "User-agent: *\nDisallow: /late")
    if late == "stored":
        web.answers["/late"] = page("late words")
        await web.recrawl()
    else:
        await hub.database.write(hub.doc_store.give_back_history, address, "excluded")
    await hub.database.write(forbidden.review, hub.doc_store, survey, web.clock.now)

    assert not survey.document_ids and await withdrawn(hub) == {"/late": "robots"}


async def test_an_empty_folder_is_believed_only_on_the_same_file_system(tmp_path):
    async def list_as(file_system, **files):
        await hub.sites.recrawl(site.id)
        (lease,) = await take(hub, local=True)
        listing = Listing(files=files, file_system=file_system)
        await deliver(hub, Report(lease=lease.id, listing=listing))

    async with hub_on(tmp_path / "data") as hub:
        site = await hub.sites.add(NewSite(source=str(tmp_path)))
        await list_as("drive", a="1")
        await report_page(hub, *await take(hub, local=True))
        await list_as("what is under the mount point")
        assert not await withdrawn(hub)
        await list_as("drive")
        assert list((await withdrawn(hub)).values()) == ["deleted"]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"exclude": ["/hr/"]}, ["a.txt", "old/hr/c.pdf"]),
        ({"exclude": ["hr/"]}, ["a.txt"]),
        ({"exclude": ["FOLDER/hr/"]}, ["a.txt", "old/hr/c.pdf"]),
        ({"include": [".pdf$"], "exclude": ["/old/"]}, ["hr/pay slip.pdf"]),
        ({"exclude": ["Pay Slip"]}, ["a.txt", "old/hr/c.pdf"]),
    ],
)
async def test_a_folders_patterns_start_at_the_folder(tmp_path, options, kept):
    options = {k: [p.replace("FOLDER", str(tmp_path)) for p in v] for k, v in options.items()}
    async with hub_on(tmp_path / "data") as hub:
        await hub.sites.add(NewSite(source=str(tmp_path), **options))
        (site,) = await hub.database.rows(select(sites))
    files = ["a.txt", "hr/pay slip.pdf", "old/hr/c.pdf"]
    urls = {file: site.scope + file.replace(" ", "%20") for file in files}
    assert [file for file in files if not folders.objection(site, urls[file])] == kept


async def test_a_log_file_is_refused_until_it_has_been_rewritten(hub):
    await push(hub, a="first")
    await hub.importer.end_imports()
    await push(hub, a="second", b="other")
    before = await logged(hub)
    (file,) = (await change_log(hub)).files
    async with hub.change_detector.turn:
        await withdraw(hub, "a")
        with pytest.raises(UnavailableError):
            await change_file(hub, file.name)

    changed, other, gone = await logged(hub)

    assert other == before[1] and (changed.id, gone.kind) == (before[0].id, "removed")
    assert changed.withdrawn and gone.withdrawn and not (changed.hunks or gone.hunks)
    assert len(list(hub.change_detector.folder.path.iterdir())) == 1


async def test_the_log_is_read_again_only_once_a_site_has_gone(hub):
    await hub.change_detector.catch_up()
    async with hub.change_detector.turn:
        with statements() as idle:
            await hub.change_detector.log.follow_withdrawals()
    assert idle and not [sql for sql in idle if "log_files" in sql or "FROM changes" in sql]

    await push(hub, a="first")
    await hub.importer.end_imports()
    await push(hub, a="second")
    (entry,) = await logged(hub)
    await hub.sites.remove(entry.site)
    assert await logged(hub) == []


async def test_an_entry_that_is_logged_late_supersedes_those_before_it(tmp_path):
    async def save(text):
        await hub.sites.recrawl(site.id)
        (lease,) = await take(hub, local=True)
        await deliver(hub, Report(lease=lease.id, listing=Listing(files={"a": text})))
        await report_page(hub, *await take(hub, local=True), text=f"the same words\n{text}")

    (folder := tmp_path / "papers").mkdir()
    async with hub_on(tmp_path / "data", public=True) as hub:
        site = await hub.sites.add(NewSite(source=str(folder)))
        await save("first")
        await save("second")
        assert (await logged(hub))[-1].hunks
        async with hub.change_detector.turn:
            await save("third")
            await hub.change_detector.log.follow_withdrawals()

        with statements() as seen:
            *_, second, third = await logged(hub)

    assert third.hunks and not second.hunks
    searches = [sql for sql in seen if "IS NOT changes.redaction" in sql]
    assert searches and all("changes.url_hash IN" in sql for sql in searches)


async def test_the_index_is_asked_only_about_withdrawals_that_are_new(hub):
    await push(hub, a="first")
    async with hub.indexer.turn:
        await withdraw(hub, "a")
        assert await hub.database.read(visibility.indexed_withdrawals, 0) == 0
        assert await hub.database.read(visibility.indexed_withdrawals, 1) == 1
    await hub.indexer.catch_up()
    assert await hub.database.read(visibility.indexed_withdrawals, 0) == 1


@pytest.mark.parametrize("finder", ["a visitor", "the next change", "the daily check"])
async def test_a_damaged_log_file_is_rebuilt_from_the_versions(hub, finder):
    await push(hub, a="first\nline", b="gone")
    await hub.importer.end_imports()
    await push(hub, a="second\nline", c="fresh")
    await hub.sites.delete_document("https://docs.example/b")
    before = await logged(hub)
    (file,) = hub.change_detector.folder.path.iterdir()
    file.write_bytes(bytes([file.read_bytes()[0] ^ 1]) + file.read_bytes()[1:])

    if finder == "a visitor":
        with pytest.raises(DamagedError, match=file.name):
            await change_file(hub, file.name)
    elif finder == "the next change":
        await push(hub, d="later")
    else:
        await hub.change_detector.collect()

    assert len(before) == 3 and (await logged(hub))[:3] == before


async def test_the_removal_of_large_documents_is_logged_a_few_at_a_time(tmp_path):
    text = "some words in a line\n" * (change_detector.BATCH_BYTES // 60)
    urls = [f"https://docs.example/{n}" for n in range(9)]
    async with hub_on(tmp_path) as hub, hub.change_detector.turn, hub.indexer.turn:
        await hub.importer.store([PushedDocument(url=url, text=text) for url in urls])
        for url in urls:
            await hub.sites.delete_document(url)
        assert len(await hub.database.read(change_detector._unexamined)) == 3


async def test_a_large_snapshot_drops_a_base_that_holds_a_withdrawn_document(tmp_path, clock):
    async def segments():
        await hub.publisher.flush()
        return (await hub.snapshots.manifest()).segments

    async with hub_on(tmp_path, clock) as hub:
        await push(
            hub, **{f"d{n}": f"word{n}" for n in range(DEFAULT_LIMITS.min_base_passages + 10)}
        )
        (base,) = await segments()
        await push(hub, fresh="novel")
        _, recent = await segments()
        await withdraw(hub, "fresh")
        assert await segments() == [base]  # It held nothing of that.
        assert not (hub.snapshots.folder / recent.cards.name).exists()

        await withdraw(hub, "d7")
        await hub.indexer.catch_up()
        clock.now += WITHDRAWAL_REST_SECONDS
        while (new := (await hub.snapshots.manifest()).segments) == [base]:
            await asyncio.sleep(0.1)
        assert len(new) == 1 and new[0].removed is None
        assert not (hub.snapshots.folder / base.cards.name).exists()
