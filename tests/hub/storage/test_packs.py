"""Small files that have moved into packs are read, checked, purged and backed up as before."""

from contextlib import aclosing

import pytest

from hushfind.hub.limits import Limits
from hushfind.hub.maintenance.restore import restore
from hushfind.hub.storage import packs
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.system.data_folder import DataFolder
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found, hub_on, push
from tests.support.simulation import prose

TEXTS = {f"d{n}": f"otter{n} {prose(n, 3)}" for n in range(40)}


@pytest.fixture
async def packed(tmp_path):
    async with hub_on(tmp_path / "data", limits=Limits(packed_documents=1, packed_files=1)) as hub:
        await push(hub, **TEXTS)
        await hub.change_detector.collect()
        assert {path.suffix for path in hub.blobs.store.path.glob("1/*")} == {packs.PACK}
        yield hub


async def text_of(hub, name):
    return (await hub.doc_store.read(f"https://docs.example/{name}")).document.text


def members(hub):
    return {name for pack in hub.blobs.store.path.glob("1/*.pack") for name in packs.members(pack)}


async def test_packed_documents_read_back_and_later_ones_join_them(packed):
    await push(packed, d1="beavers", **{f"e{n}": prose(100 + n, 3) for n in range(60)})
    await packed.change_detector.catch_up()
    await packed.change_detector.collect(grace_seconds=0)

    assert len(members(packed)) == 101
    assert [await text_of(packed, name) for name in ("d0", "d1")] == [TEXTS["d0"], "beavers"]
    assert (await packed.checker.check()).faults == []


async def test_a_file_whose_row_is_yet_to_come_is_neither_packed_nor_collected(packed):
    name = packed.blobs.write(1, b"on its way")
    await packed.change_detector.pack()
    await packed.change_detector.collect()

    assert name not in members(packed) and packed.blobs.read(1, name) == b"on its way"


async def test_a_purge_erases_a_packed_copy_that_no_row_names_any_more(packed):
    url = "https://docs.example/d7"
    replaced = (await packed.doc_store.read(url)).content
    await packed.importer.store([PushedDocument(url=url, text=TEXTS["d7"], author="Clerk")])
    assert (await packed.doc_store.read(url)).content != replaced
    await packed.purger.purge(url)

    assert replaced not in members(packed)


async def test_a_purge_takes_a_document_out_of_its_pack_and_no_other(packed):
    before = members(packed)
    name = (await packed.doc_store.read("https://docs.example/d7")).content
    await packed.purger.purge("https://docs.example/d7")

    assert members(packed) == before - {name}
    assert await found(packed, "otter8") == ["d8"]


@pytest.mark.parametrize("kept", [0, 3, 20, -5])
async def test_a_damaged_pack_is_named_and_an_import_mends_it(packed, kept):
    name = (await packed.doc_store.read("https://docs.example/d7")).content
    pack = packed.blobs.store.path / "1" / f"{name[:2]}.pack"
    pack.write_bytes(pack.read_bytes()[:kept])

    faults = (await packed.checker.check()).faults
    assert faults and all(f"documents/1/{pack.name}" in fault.detail for fault in faults)
    await push(packed, **TEXTS)
    await packed.change_detector.pack()
    assert (await packed.checker.check()).faults == []


@pytest.mark.parametrize("in_bucket", [False, True])
async def test_a_backup_holds_the_packs(packed, tmp_path, request, in_bucket):
    async with aclosing(await packed.backup()) as pieces:
        (file := tmp_path / "hub.tar").write_bytes(b"".join([piece async for piece in pieces]))
    data = tmp_path / "other"
    s3_url = request.getfixturevalue("seaweedfs").new_url() if in_bucket else None
    with occupy(DataFolder(data), s3_url) as home:
        await restore(Settings(data=data, s3_url=s3_url), home, file)

    async with hub_on(data, s3_url=s3_url) as other:
        assert await text_of(other, "d39") == TEXTS["d39"]
