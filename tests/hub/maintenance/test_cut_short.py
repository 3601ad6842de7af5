"""Work of several steps that a hub's end cuts short is finished by the next, unasked."""

import tarfile

from hushfind.hub.storage.blobs import blob_name
from hushfind.system.archives import damage_in
from hushfind.wire.documents import PushedDocument
from tests.hub.maintenance.test_purge import SECRET, settle, traces
from tests.support.hubs import found, hub_on, push
from tests.support.waiting import until


async def test_a_site_whose_removal_was_cut_short_leaves_the_disk(tmp_path, deployment):
    async def is_rebuilt():
        return not hub.indexer.rebuilding

    async with hub_on(tmp_path, **deployment) as hub:
        for text in ("first", SECRET):
            await push(hub, a=text)
            await settle(hub)
        await hub.importer.store([PushedDocument(url="https://other.example/b", text="otters")])
        await settle(hub)
        await hub.sites.remove(1)
    async with hub_on(tmp_path, **deployment) as hub:
        assert await found(hub, SECRET) == []
        await until(is_rebuilt)
        await hub.change_detector.catch_up()
        assert await traces(hub) <= {"disk"}  # SQLite's journal is emptied as it is reused.
        assert await found(hub, "otters") == ["b"]


async def test_a_rebuild_that_was_cut_short_is_made_again(tmp_path, deployment):
    async def is_rebuilt():
        return hub.indexer.view.generation.number > first

    async with hub_on(tmp_path, **deployment) as hub:
        await push(hub, a="otters")
        first = hub.indexer.view.generation.number
        await hub.indexer.rebuild()
    async with hub_on(tmp_path, **deployment) as hub:
        assert await found(hub, "otters") == ["a"]
        await until(is_rebuilt)
        assert (await hub.checker.check()).faults == []


async def test_a_backup_mends_the_log_and_names_what_stays_damaged(web, tmp_path):
    hub = web.hub
    for text in ("ten days", "thirty days"):
        await push(hub, a=text)
        await settle(hub)
    await push(hub, b="otters")
    await settle(hub)
    (log_file,) = hub.change_detector.folder.path.iterdir()
    log_file.write_bytes(b"junk")
    row = await hub.doc_store.row("https://docs.example/b")
    (hub.blobs.store.path / blob_name(row.site_id, row.content)).write_bytes(b"junk")

    (file := tmp_path / "backup.tar").write_bytes(
        b"".join([each async for each in await hub.backup()])
    )

    (named,) = damage_in(file)
    assert "https://docs.example/b" in named and row.content in named
    with tarfile.open(file) as archive:
        logged = [archive.extractfile(m).read() for m in archive if m.name.startswith("changes/")]
    assert logged and b"junk" not in logged
