"""Damage is named, never served, and repaired where that can be done."""

import os

import pytest
from sqlalchemy import delete, select, update

from hushfind.analysis.terms import term_hash
from hushfind.errors import DamagedFileError
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.index.store import LIVE
from hushfind.hub.storage.blobs import blob_name
from hushfind.index.postings import Field, list_key
from hushfind.sql.tables import documents, urls, versions
from tests.support.hubs import found, push
from tests.support.simulation import absolute, page, prose


def truncate(path):
    path.write_bytes(path.read_bytes()[:-9])


def alter(path):
    content, before = bytearray(path.read_bytes()), path.stat()
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # As a failing disk leaves it.


async def file_of(hub, url):
    row = await hub.doc_store.row(url)
    return hub.blobs.store.path / blob_name(row.site_id, row.content)


async def faults(hub):
    return [(fault.part, fault.repaired) for fault in (await hub.checker.check()).faults]


async def test_a_damaged_page_is_named_and_fetched_again(web_on_both):
    web, hub = web_on_both, web_on_both.hub
    spoiled = {"/cut": truncate, "/altered": alter, "/gone": lambda path: path.unlink()}
    await web.publish(*spoiled)
    assert await faults(hub) == []
    for path, spoil in spoiled.items():
        spoil(file := await file_of(hub, absolute(path)))
        with pytest.raises(DamagedFileError, match=file.name):
            await web.text(path)

        (fault,) = (await hub.checker.check()).faults
        await web.work()

        assert all(part in fault.detail for part in (file.name, absolute(path), "fetched again"))
        assert await web.text(path) == prose(path)
        assert (await hub.status()).damaged == 0
        assert await faults(hub) == []
    await hub.change_detector.catch_up()
    assert len(await hub.database.rows(select(versions))) == 4


async def test_for_an_old_version_or_an_import_the_remedy_is_the_backup(web):
    hub = web.hub
    await web.publish("/a")
    old = await file_of(hub, absolute("/a"))
    web.answers["/a"] = page(prose("other"))
    await web.recrawl()
    await push(hub, b="beavers")
    await hub.change_detector.catch_up()
    saved = {
        file: file.read_bytes() for file in (old, await file_of(hub, "https://docs.example/b"))
    }
    for file in saved:
        alter(file)

    older, imported = (fault.detail for fault in (await hub.checker.check()).faults)

    assert old.name in older and "older version" in older and "from a backup" in older
    assert "import it again" in imported and "from a backup" in imported
    await hub.indexer.rebuild()
    await hub.indexer.catch_up()
    assert await found(hub, "beavers") == []
    for file, content in saved.items():
        file.write_bytes(content)
    assert await faults(hub) == []
    assert await found(hub, "beavers") == ["b"]


async def test_an_index_that_differs_from_the_tables_is_rebuilt(hub):
    await push(hub, a="otters swim", b="otters dive")

    def add_postings():
        store = hub.indexer.view.generation.store
        swim, dive = (list_key(term_hash(word), Field.TEXT) for word in ("swim", "dive"))
        stored = store.read([dive, LIVE])
        store.commit({swim: stored[dive]}, stored[LIVE])

    for spoil in (add_postings, lambda: alter(hub.indexer.view.generation.cards_file)):
        spoil()
        assert await faults(hub) == [("index", True)]
        assert await found(hub, "swim") == ["a"]
    assert await faults(hub) == []


async def test_a_damaged_snapshot_is_cut_again_and_a_damaged_log_is_rebuilt(web):
    hub = web.hub
    for text in ("ten days", "nine days"):
        await push(hub, a=text)
        await hub.change_detector.catch_up()
    await hub.publisher.flush()
    alter(hub.snapshots.file((await hub.snapshots.manifest()).segments[0].catalogue.name))
    assert await faults(hub) == [("snapshot", True)]
    assert await faults(hub) == []

    (file,) = hub.change_detector.folder.path.iterdir()
    truncate(file)

    (fault,) = (await hub.checker.check()).faults
    assert f"changes/{file.name}" in fault.detail and fault.repaired
    assert await faults(hub) == []


async def test_rows_that_contradict_each_other_are_found(web_on_both):
    web, hub = web_on_both, web_on_both.hub
    await web.publish("/a")
    stuck = update(urls).filter_by(url=absolute("/a")).values(state=State.LEASED)
    await hub.database.write(lambda sql: sql.execute(stuck))
    assert await faults(hub) == [("tables", True)]
    await web.work()
    assert len(web.times("/a")) == 2

    first = (await hub.database.rows(select(documents.c.id)))[0].id
    await hub.database.write(lambda sql: sql.execute(delete(versions).filter_by(document_id=first)))

    assert await faults(hub) == [("tables", False)]
