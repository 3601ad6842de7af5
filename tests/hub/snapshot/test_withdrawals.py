"""A withdrawn document leaves blind results long before a new base is ready."""

import asyncio

from hushfind.hub.limits import Limits
from hushfind.snapshot.reader import Snapshot
from tests.support.hubs import hub_on, push

LIMITS = Limits(min_base_passages=10, publish_seconds=3600)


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
        build, built, withdrawn = hub.publisher._pool.run, asyncio.Event(), asyncio.Event()

        async def slowly(*arguments):
            made = await build(*arguments)
            built.set()
            await withdrawn.wait()
            return made

        monkeypatch.setattr(hub.publisher._pool, "run", slowly)
        async with hub.indexer.turn:
            publishing = asyncio.create_task(hub.publisher.publish())
            await built.wait()
            await withdraw(hub, "d7")
            withdrawn.set()
            await publishing
            assert live_counts(hub) == [39]
