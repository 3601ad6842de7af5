import zlib

import pytest
from sqlalchemy import select

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.care.checking import check
from hushfind.hub.care.purging import let_back_in, purge
from hushfind.sql.tables import metadata, versions
from hushfind.wire.documents import Document
from tests.support.hubs import found, push
from tests.support.simulation import absolute, page, prose, redirect

SECRET = "whistleblower"


async def settle(hub):
    await hub.indexer.catch_up()
    await hub.historian.catch_up()
    await hub.publisher.flush()


async def traces(hub):
    """Return the places that hold the secret, looking inside what is compressed."""
    folder, view = hub.home.folder, hub.indexer.view
    held = {
        "documents": [
            hub.blobs.read(int(file.parts[-3]), file.stem)
            for file in folder.documents.glob("*/*/*")
        ],
        "log": [zlib.decompress(file.read_bytes(), -15) for file in folder.changes.glob("*")],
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
    cards = (await hub.publisher.manifest()).segments[0].cards.name

    erased = await purge(hub, absolute("/a#top"))

    assert (erased.versions, erased.changes, erased.copies) == (3, 2, [])
    assert await traces(hub) == set()
    assert cards in before and not list(hub.home.folder.snapshots.rglob(cards))
    assert (await found(hub, SECRET), await found(hub, "harmless")) == ([], ["b"])
    assert (await check(hub)).faults == []
    visits = len(web.times("/a"))
    await web.recrawl()
    await web.live(40 * 86_400, 10 * 86_400)
    assert len(web.times("/a")) == visits
    assert "purge" in (await web.why("/a")).model_dump_json()

    await let_back_in(hub, absolute("/a"))
    await web.work()
    await settle(hub)
    assert await found(hub, SECRET) == ["a"]


async def test_a_purged_import_stays_out_and_its_copies_are_named_and_kept_whole(web):
    hub = web.hub
    await push(hub, a=SECRET, copy=SECRET)

    erased = await purge(hub, "https://docs.example/a")
    await push(hub, a=SECRET)

    assert erased.copies == ["https://docs.example/copy"]
    assert await found(hub, SECRET) == ["copy"]
    assert (await check(hub)).faults == []


async def test_a_purge_that_was_cut_short_can_be_run_again(web, monkeypatch):
    hub = web.hub
    for text in ("first", SECRET):
        await push(hub, a=text)
        await settle(hub)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(hub.historian, "erase", lambda url: 1 / 0)
        await purge(hub, "https://docs.example/a")

    await purge(hub, "https://docs.example/a")

    assert await traces(hub) == set()
    assert await hub.database.rows(select(versions)) == []


async def test_a_mistyped_or_redirecting_url_purges_nothing(web):
    web.answers["/old"] = {"status": 301, "redirect": absolute("/a")}
    web.answers["/a"], web.answers["/"] = page(prose("a")), page(prose("/"), "/old")
    await web.start()

    with pytest.raises(NotFoundError, match="hushfind why"):
        await purge(web.hub, absolute("/b"))
    with pytest.raises(InputError, match="only leads to"):
        await purge(web.hub, absolute("/old"))
    assert set(await web.documents()) == {"/", "/a"}


async def test_a_purge_names_the_files_that_have_its_link_texts_as_titles(web):
    def file(title):
        return {"status": 200, "document": Document(title=title, text=prose(title), type="pdf")}

    texts = {absolute(path): SECRET for path in ("/moved.pdf", "/own.pdf", "/missing.pdf")}
    web.answers = {
        "/": page(prose("/"), "/a"),
        "/a": page(prose("/a"), "/moved.pdf", "/own.pdf", "/missing.pdf", link_texts=texts),
        "/moved.pdf": redirect("/lent.pdf"),
        "/lent.pdf": file(SECRET),
        "/own.pdf": file("Fees"),
    }
    await web.start()
    await settle(web.hub)

    assert (await purge(web.hub, absolute("/a"))).titled == [absolute("/lent.pdf")]

    await purge(web.hub, absolute("/lent.pdf"))
    assert await traces(web.hub) == set()
