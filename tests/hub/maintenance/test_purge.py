import asyncio
import shutil
import zlib
from contextlib import suppress
from itertools import count

import pytest
from sqlalchemy import select

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.documents.versions import GONE
from hushfind.query.parser import parse
from hushfind.sql.tables import documents, metadata, purged, urls, versions
from hushfind.urls import url_hash
from hushfind.wire.documents import Document
from tests.support.hubs import found, found_blindly, hub_on, push, take
from tests.support.simulation import Simulation, absolute, page, prose, redirect
from tests.support.waiting import until

SECRET = "whistleblower"


async def settle(hub):
    await hub.indexer.catch_up()
    await hub.change_detector.catch_up()
    await hub.publisher.flush()


def log_contents(hub):
    return [zlib.decompress(file.read_bytes(), -15) for file in hub.home.folder.changes.glob("*")]


async def traces(hub):
    """Return the places that hold the secret, looking inside what is compressed."""
    folder, view = hub.home.folder, hub.indexer.view
    held = {
        "documents": [
            hub.blobs.read(int(file.parts[-3]), file.stem)
            for file in folder.documents.glob("*/*/*")
        ],
        "log": log_contents(hub),
        "cards": [view.card(n) for n in range(1, view.generation.passage_count)],
        "tables": [await hub.database.rows(select(table)) for table in metadata.sorted_tables],
        "disk": [file.read_bytes() for file in folder.path.glob("*.sqlite3*")],
    }
    return {place for place, content in held.items() if SECRET in repr(content)}


async def test_a_purged_page_leaves_every_place_and_stays_out(web_on_both):
    web, hub = web_on_both, web_on_both.hub
    await web.publish("/a", "/b")
    for edition in (1, 2):
        await settle(hub)
        web.answers["/a"] = page(f"{prose('/a')}\n\n{SECRET} {edition}")
        web.answers["/b"] = page(f"{prose('/b')}\n\nharmless {edition}")
        await web.recrawl()
    await settle(hub)
    assert await traces(hub) >= {"documents", "log", "cards", "tables"}
    before = {file.name for file in hub.home.folder.snapshots.rglob("*") if file.is_file()}
    cards = (await hub.snapshots.manifest()).segments[0].cards.name

    erased = await hub.purger.purge(absolute("/a#top"))

    assert (erased.versions, erased.changes, erased.copies) == (3, 2, [])
    assert await traces(hub) == set()
    assert cards in before and not list(hub.home.folder.snapshots.rglob(cards))
    assert (await found(hub, SECRET), await found(hub, "harmless")) == ([], ["b"])
    assert (await hub.checker.check()).faults == []
    visits = len(web.times("/a"))
    await web.recrawl()
    await web.live(40 * 86_400, 10 * 86_400)
    assert len(web.times("/a")) == visits
    assert "purge" in (await web.why("/a")).model_dump_json()

    await hub.purger.let_back_in(absolute("/a"))
    await web.work()
    await settle(hub)
    assert await found(hub, SECRET) == ["a"]


async def test_a_purged_import_stays_out_and_its_copies_are_named_and_kept_whole(web):
    hub = web.hub
    await push(hub, a=SECRET, copy=SECRET)

    erased = await hub.purger.purge("https://docs.example/a")
    await push(hub, a=SECRET)

    assert erased.copies == ["https://docs.example/copy"]
    assert await found(hub, SECRET) == ["copy"]
    assert (await hub.checker.check()).faults == []


async def test_a_purge_that_was_cut_short_can_be_run_again(web, monkeypatch):
    hub = web.hub
    for text in ("first", SECRET):
        await push(hub, a=text)
        await settle(hub)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(hub.change_detector, "erase", lambda url: 1 / 0)
        await hub.purger.purge("https://docs.example/a")

    await hub.purger.purge("https://docs.example/a")

    assert await traces(hub) == set()
    assert await hub.database.rows(select(versions)) == []


async def test_a_mistyped_or_redirecting_url_purges_nothing(web):
    web.answers["/old"] = {"status": 301, "redirect": absolute("/a")}
    web.answers["/a"], web.answers["/"] = page(prose("a")), page(prose("/"), "/old")
    await web.start()

    with pytest.raises(NotFoundError, match="hushfind why"):
        await web.hub.purger.purge(absolute("/b"))
    with pytest.raises(InputError, match="only leads to"):
        await web.hub.purger.purge(absolute("/old"))
    assert set(await web.documents()) == {"/", "/a"}


def file(title, edition=""):
    """Answer as a PDF does whose worker gave it this title."""
    text = f"{prose('file', 400)}\n{edition}" if title == SECRET else prose(title)
    return {"status": 200, "document": Document(title=title, text=text, type="pdf")}


async def lend_title(web):
    """Crawl /a, whose link text is the title of both versions of /lent.pdf."""
    paths = ("/moved.pdf", "/own.pdf", "/missing.pdf")
    texts = {absolute(path): SECRET for path in paths}
    web.answers = {
        "/": page(prose("/"), "/a"),
        "/a": page(f"{prose('/a')} {SECRET}", *paths, link_texts=texts),
        "/moved.pdf": redirect("/lent.pdf"),
        "/lent.pdf": file(SECRET, "ten days"),
        "/own.pdf": file("Fees"),
    }
    await web.start()
    await settle(web.hub)
    web.answers["/lent.pdf"] = file(SECRET, "thirty days")
    await web.recrawl()
    await settle(web.hub)
    assert await traces(web.hub) >= {"documents", "log", "cards", "tables"}


@pytest.mark.parametrize("still_linked", [True, False])
@pytest.mark.parametrize("source_known", [True, False], ids=["format 2", "format 1"])
async def test_a_title_that_a_purged_page_lent_goes_too(web, still_linked, source_known):
    hub = web.hub
    await lend_title(web)
    if not source_known:
        await hub.database.write(lambda sql: sql.execute(urls.update().values(link_from=None)))
    if not still_linked:
        web.answers["/a"] = page(prose("/a"))
        await web.recrawl()
        await settle(hub)

    assert (await hub.purger.purge(absolute("/a"))).titled == [absolute("/lent.pdf")]

    assert await traces(hub) == set()
    assert (await found(hub, SECRET), await found(hub, "thirty")) == ([], ["lent.pdf"])
    assert "thirty days" in repr(log_contents(hub))
    assert (await hub.doc_store.read(absolute("/own.pdf"))).document.title == "Fees"
    assert [(lease.url, lease.link_text) for lease in await take(hub, 8)] == [
        (absolute("/lent.pdf"), None)
    ]
    assert (await hub.checker.check()).faults == []


async def test_a_title_that_another_page_lent_stays(web):
    texts = {absolute("/fees.pdf"): "Fees"}
    web.answers = {
        "/": page(prose("/"), "/a", "/fees.pdf", link_texts=texts),
        "/a": page(f"{prose('/a')} Fees", "/fees.pdf", link_texts=texts),
        "/fees.pdf": file("Fees"),
    }
    await web.start()

    assert (await web.hub.purger.purge(absolute("/a"))).titled == []
    assert (await web.hub.doc_store.read(absolute("/fees.pdf"))).document.title == "Fees"


class Killed(BaseException):
    """Ends a purge as the death of its process would: no handler sees it."""


def kill_at(hub, patch, step):
    """Let this task write to the tables so many times. Every step of a purge lies between two."""
    write, task, counted = hub.database.write, asyncio.current_task(), count()

    async def write_or_die(*arguments, **named):
        if asyncio.current_task() is task and next(counted) == step:
            raise Killed
        return await write(*arguments, **named)

    patch.setattr(hub.database, "write", write_or_die)


async def served(hub):
    """Return the places from which a visitor could get the secret."""
    current, request = hub.snapshots.current, parse(SECRET).request
    held = {
        "search": await found(hub, SECRET),
        "snapshot": current and (await found_blindly(hub, request)).total,
        "log": SECRET in repr(log_contents(hub)),
    }
    return {place for place, holds in held.items() if holds}


async def test_a_purge_that_is_killed_at_any_step_is_hidden_at_the_start_and_finished(
    tmp_path, clock, monkeypatch
):
    async with hub_on(tmp_path / "before", clock) as hub:
        await lend_title(Simulation(hub, clock))
        assert await served(hub) == {"search", "snapshot", "log"}
    for step in count(1):
        folder = shutil.copytree(tmp_path / "before", tmp_path / str(step))
        async with hub_on(folder, clock) as hub:
            with monkeypatch.context() as patch, suppress(Killed):
                kill_at(hub, patch, step)
                await hub.purger.purge(absolute("/a"))
                break
        async with hub_on(folder, clock) as hub:
            assert await served(hub) == set(), step
            await until(lambda: is_finished(hub))
            assert await traces(hub) == set(), step
            assert await found(hub, "thirty") == ["lent.pdf"]
    assert step > 10


async def is_finished(hub):
    return not await hub.database.rows(select(purged).where(purged.c.pending.is_not(None)))


async def test_a_purge_that_format_1_left_unfinished_is_finished(tmp_path, deployment):
    def begin(connection):
        key = url_hash("https://docs.example/a")
        connection.execute(purged.insert().values(id=key, document=key))
        connection.execute(documents.update().values(unindexed=1, **GONE))

    async with hub_on(tmp_path, **deployment) as hub:
        for text in ("first", SECRET):
            await push(hub, a=text)
            await settle(hub)
        await hub.database.write(begin)
    async with hub_on(tmp_path, **deployment) as hub:
        assert await served(hub) == set()
        await until(lambda: is_finished(hub))
        assert await traces(hub) == set()
