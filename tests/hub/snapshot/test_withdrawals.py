"""A withdrawn document leaves the results of both modes long before a new base is ready."""

import asyncio

from hushfind.hub.cluster.follower import Follower
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot import publisher
from hushfind.snapshot.reader import Snapshot
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found, hub_on, push

LIMITS = Limits(min_base_passages=10, publish_seconds=3600)
LARGE = Limits(exclusive_build_passages=1, publish_seconds=0.05)


def live_counts(hub):
    segments = hub.snapshots.current.manifest.segments
    snapshot = Snapshot(segments, lambda file: hub.snapshots.file(file.name).read_bytes())
    return [int(segment.catalogue.live.sum()) for segment in snapshot.segments]


async def withdraw(hub, *names):
    for name in names:
        await hub.database.write(hub.doc_store.withdraw, f"https://docs.example/{name}", "excluded")
    await hub.publisher.marker.follow()


async def test_it_is_marked_in_either_segment_while_nothing_is_indexed_or_built(tmp_path, clock):
    async with hub_on(tmp_path, clock, LIMITS, whole_cards_bytes=0) as hub:
        await push(hub, **{f"d{n}": f"word{n}" for n in range(40)})
        await hub.publisher.flush()
        await hub.sites.delete_document("https://docs.example/d1")
        await push(hub, fresh="novel", fresher="novel too")
        await hub.publisher.flush()
        assert live_counts(hub) == [39, 2]

        async with hub.indexer.turn:
            await withdraw(hub, "d7", "fresh")
            assert live_counts(hub) == [38, 1]

        await hub.publisher.flush()
        assert live_counts(hub) == [39]
        assert hub.snapshots.current.manifest.segments[0].removed is None


async def test_a_base_that_was_being_built_does_not_bring_it_back(tmp_path, clock, monkeypatch):
    async with hub_on(tmp_path, clock, LIMITS, whole_cards_bytes=0) as hub:
        await push(hub, **{f"d{n}": f"word{n}" for n in range(40)})
        build, built, withdrawn = publisher.build, asyncio.Event(), asyncio.Event()

        async def slowly(*arguments):
            made = await build(*arguments)
            built.set()
            await withdrawn.wait()
            return made

        monkeypatch.setattr(publisher, "build", slowly)
        async with hub.indexer.turn:
            publishing = asyncio.create_task(hub.publisher.publish())
            await built.wait()
            await withdraw(hub, "d7")
            withdrawn.set()
            await publishing
            assert live_counts(hub) == [39]


async def until_found(node, query, names):
    async with asyncio.timeout(30):
        while sorted(await found(node, query)) != names:
            await asyncio.sleep(0.02)


async def test_hashed_search_loses_it_while_a_large_base_holds_up_indexing(tmp_path, clock):
    async with hub_on(tmp_path, clock, LARGE) as hub:
        await push(hub, kept="levy", secret="levy ledger", back="levy ledger")
        await hub.publisher.flush()
        async with hub.publisher._turn, hub.memory_budget.building_snapshot():
            await withdraw(hub, "secret", "back")
            await until_found(hub, "levy", ["kept"])
            again = PushedDocument(url="https://docs.example/back", text="levy")
            await hub.importer.store([again])
            await hub.indexer.sites_changed()
            assert await found(hub, "ledger") == [] and await hub.indexer.unindexed() == 2
            assert hub.publisher.is_level()  # Hiding alone is no reason for another base.

        await hub.indexer.catch_up()
        assert sorted(await found(hub, "levy")) == ["back", "kept"]


async def test_a_follower_loses_it_before_it_is_indexed(tmp_path, clock):
    async with hub_on(tmp_path, clock, LIMITS) as hub:
        await push(hub, kept="levy", secret="levy")
        follower = Follower(hub.settings, hub.home, parent="http://127.0.0.1")
        following = asyncio.create_task(follower.run())
        try:
            async with hub.indexer.turn, asyncio.timeout(30):
                while not follower._view:
                    await asyncio.sleep(0.02)
                assert len(await found(follower, "levy")) == 2
                await withdraw(hub, "secret")
                await until_found(follower, "levy", ["kept"])
        finally:
            following.cancel()
            await asyncio.wait([following])
            await follower.close()
