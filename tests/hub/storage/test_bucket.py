"""A hub whose files are in an S3-compatible bucket, and hubs that take turns on shared servers."""

import asyncio
import random
import sys
import zlib
from contextlib import aclosing
from pathlib import PurePosixPath

import pytest
from sqlalchemy import select

from hushfind.errors import BucketError, InputError, UnavailableError
from hushfind.hub.maintenance.restore import restore
from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.database import write_state
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.sql.tables import versions
from hushfind.system.data_folder import DataFolder
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found, hub_on, push
from tests.support.services import HOST, free_port
from tests.support.simulation import prose
from tests.support.waiting import run_for_days

DAY = 86_400
LONG = prose(1, 500)


@pytest.fixture
def s3_url(seaweedfs):
    return seaweedfs.new_url()


@pytest.fixture
def shared(s3_url, mariadb, redis):
    database_url = mariadb.start().new_database()
    return {"s3_url": s3_url, "database_url": database_url, "redis_url": redis.start().url}


def objects(s3_url, top):
    return [PurePosixPath(top, name) for name in (S3Store(s3_url) / top).list()]


async def store(hub, **texts):
    await push(hub, **texts)
    await hub.importer.end_imports()
    await hub.change_detector.catch_up()


async def texts(hub):
    rows = await hub.database.rows(select(versions).order_by(versions.c.id))
    return [hub.doc_store.load(row.site_id, row.content).text for row in rows]


async def faults(hub):
    return [(fault.part, fault.repaired) for fault in (await hub.checker.check()).faults]


async def test_versions_become_deltas_and_retention_deletes_them(tmp_path, clock, s3_url):
    async with hub_on(tmp_path, clock, keep_days=30, s3_url=s3_url) as hub:
        for number, days in enumerate((10, 40, 5)):
            await store(hub, a=f"{LONG}\nedition {number}")
            await run_for_days(hub, clock, days)
        kinds = sorted(path.suffix for path in objects(s3_url, "documents"))
        assert kinds == [".delta", ".delta", ".zst"]
        assert [text[-1] for text in await texts(hub)] == ["0", "1", "2"]

        await hub.change_detector.collect(grace_seconds=-5)

        assert [text[-1] for text in await texts(hub)] == ["1", "2"]
        assert [len(objects(s3_url, top)) for top in ("documents", "changes")] == [2, 1]
        assert await faults(hub) == []
        assert (await hub.monitor.holdings(1)).bytes > 0
        assert not {"documents", "changes"} & {path.name for path in tmp_path.iterdir()}

        await hub.sites.remove(1)
        await hub.change_detector.catch_up()
        assert objects(s3_url, "documents") + objects(s3_url, "changes") == []


async def test_check_names_objects_that_are_missing_or_damaged(tmp_path, s3_url):
    async with hub_on(tmp_path, s3_url=s3_url) as hub:
        await store(hub, a="otters")
        await store(hub, b="beavers")
        (first, second), bucket = map(str, objects(s3_url, "documents")), S3Store(s3_url)
        bucket.delete(first)
        bucket.write_all({second: b"junk", str(objects(s3_url, "changes")[0]): b"junk"})

        details = " ".join(fault.detail for fault in (await hub.checker.check()).faults)

    assert details.count("is missing or damaged") == 3
    assert first in details and second in details


async def test_check_sends_again_what_is_damaged_of_the_snapshot(tmp_path, s3_url):
    async with hub_on(tmp_path, s3_url=s3_url) as hub:
        await store(hub, a="otters")
        assert await faults(hub) == []
        copy, name = S3Store(s3_url) / "snapshots", min(hub.snapshots.current.file_names())
        copy.write(name, b"junk")

        assert await faults(hub) == [("snapshot", True)]
        assert copy.read(name) == (hub.snapshots.folder / name).read_bytes()


async def test_a_bucket_that_is_down_costs_no_document(tmp_path, s3_url, monkeypatch):
    async with hub_on(tmp_path, s3_url=s3_url) as hub:
        down = S3Store(f"http://key:hidden@{HOST}:{free_port()}/tests") / "documents"
        async with hub.indexer.turn:
            await hub.importer.store([PushedDocument(url="https://docs.example/a", text="otters")])
            monkeypatch.setattr(hub.blobs, "store", down)
        with pytest.raises(BucketError, match="HUSHFIND_S3_URL") as refusal:
            await hub.indexer.catch_up()
        monkeypatch.undo()
        await hub.indexer.catch_up()

        assert "hidden" not in str(refusal.value)
        assert (await found(hub, "otters"), await faults(hub)) == (["a"], [])


async def test_a_backup_goes_from_a_bucket_to_a_folder_and_back(tmp_path, shared, seaweedfs):
    places = [{"s3_url": seaweedfs.new_url()}, {}, shared]
    file, written = tmp_path / "backup.tar", [f"{LONG}\nedition {n}" for n in range(3)]
    for number, settings in enumerate(places):
        data = tmp_path / str(number)
        if number:
            with occupy(DataFolder(data), settings.get("s3_url")) as home:
                await restore(Settings(data=data, **settings), home, file)
        async with hub_on(data, **settings) as hub:
            await store(hub, a=written[number])
            assert await faults(hub) == []
            assert (await texts(hub), await found(hub, "edition")) == (written[: number + 1], ["a"])
            async with aclosing(await hub.backup()) as chunks:
                file.write_bytes(b"".join([chunk async for chunk in chunks]))


async def test_a_purge_leaves_nothing_in_the_bucket(tmp_path, shared, s3_url):
    async with hub_on(tmp_path, **shared) as hub:
        for edition in range(2):
            await store(hub, a=f"{LONG}\nwhistleblower {edition}", b=f"harmless {edition}")
        await hub.publisher.flush()
        await hub.announcer.announce()
        before = set(objects(s3_url, "cards"))
        cards = (await hub.snapshots.manifest()).segments[0].cards.name
        assert cards in {path.name for path in objects(s3_url, "snapshots")}

        await hub.purger.purge("https://docs.example/a")

        stored = [hub.blobs.read(1, path.stem) for path in objects(s3_url, "documents")]
        log = S3Store(s3_url) / "changes"
        stored += [zlib.decompress(log.read(name), -15) for name in log.list()]
        assert len(stored) == 3 and b"whistleblower" not in b"".join(stored)
        assert before and not before & set(objects(s3_url, "cards"))
        names = {path.name for path in objects(s3_url, "snapshots")}
        assert names == {"current.json", *hub.snapshots.current.file_names()} and cards not in names


def test_a_large_file_goes_in_parts_and_comes_back_whole(tmp_path, s3_url):
    content, bucket = random.Random(1).randbytes(11_000_000), S3Store(s3_url)
    (tmp_path / "large").write_bytes(content)
    with (tmp_path / "large").open("rb") as file:
        bucket.write("large", file)

    with bucket.open("large")[0] as file:
        assert b"".join(iter(lambda: file.read(1_000_003), b"")) == content


def test_a_folder_is_refused_any_place_but_that_of_its_documents(tmp_path, s3_url, seaweedfs):
    def start(name, url):
        with occupy(DataFolder(tmp_path / name), url) as home:
            return home.identity, home.tokens

    assert start("first", s3_url) == start("second", s3_url) != start("plain", None)
    for name, url in (("first", None), ("first", seaweedfs.new_url()), ("plain", s3_url)):
        with pytest.raises(InputError, match="HUSHFIND_S3_URL"):
            start(name, url)
    with pytest.raises(BucketError, match="403 Forbidden"):
        start("third", s3_url.replace("secret", "guess"))


def test_without_the_extra_the_remedy_is_named(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "hushfind.hub.storage.s3", raising=False)
    monkeypatch.setitem(sys.modules, "obstore.store", None)

    with pytest.raises(InputError, match="s3 extra"):
        S3Store(f"http://key:secret@{HOST}:{free_port()}/tests").exists("hub.json")


async def test_hubs_that_take_turns_each_get_the_cards_and_the_snapshot(tmp_path, shared):
    words = ["otters", "beavers", "minks", "voles"]
    for number, word in enumerate(words):
        async with hub_on(tmp_path / str(number % 2), **shared) as hub:
            assert number == 0 or hub.publisher.is_level()
            await push(hub, **{word: f"{word} swim"})
            await hub.publisher.flush()
            await hub.announcer.share()
            generation = hub.indexer.view.generation
            with generation.cards_file.open("ab") as file:
                file.write(b"of a batch that was never committed")
            if word == words[-1]:
                assert (generation.number, await faults(hub)) == (1, [])
                assert sorted(await found(hub, "swim")) == sorted(words)


async def test_cards_that_are_gone_from_the_bucket_are_made_again(tmp_path, shared, s3_url):
    async with hub_on(tmp_path / "first", **shared) as hub:
        await push(hub, a="otters")
    S3Store(s3_url).delete(str(objects(s3_url, "cards")[0]))
    async with hub_on(tmp_path / "second", **shared) as hub:
        await hub.indexer.catch_up()

        assert (await found(hub, "otters"), hub.indexer.view.generation.number) == (["a"], 2)


async def test_a_hub_that_has_lost_the_lock_changes_nothing(tmp_path, shared):
    async with hub_on(tmp_path / "old", **shared) as old:
        await store(old, a="otters")
        with pytest.raises(InputError, match="A hub is running"):
            async with hub_on(tmp_path / "new", **shared):
                pass
        own = await old.database.write(
            lambda sql: sql.exec_driver_sql("SELECT CONNECTION_ID()").one()
        )
        await old.database.read(lambda sql: sql.exec_driver_sql(f"KILL {own[0]}"))
        await old.database.keep_lock()

        async with hub_on(tmp_path / "new", **shared) as new:
            await store(new, b="more otters")
            with pytest.raises(UnavailableError, match="no longer leads"):
                await old.database.write(write_state, commits=0)
            with pytest.raises(UnavailableError, match="taken over"):
                old.indexer.view.generation.store.commit({16: b"late"}, b"")
            with pytest.raises(BucketError, match="taken over"):
                old.blobs.collect(1, set(), -5)
            await new.indexer.rebuild()
            await new.indexer.catch_up()
            await asyncio.to_thread(old.stores.keep_only, 0, 1)

            assert (sorted(await found(new, "otters")), await faults(new)) == (["a", "b"], [])
