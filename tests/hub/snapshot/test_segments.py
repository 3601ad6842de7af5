"""A large index keeps its base segment, and publishes only what has changed since."""

import asyncio
import os
import random

import psutil
import pytest

from hushfind.hub.api.admin import push_documents
from hushfind.hub.index import memory_budget
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot import publisher
from hushfind.query.parser import parse
from hushfind.wire.documents import Push, PushedDocument
from hushfind.wire.sites import SiteOptions
from tests.support.hubs import found_blindly, hub_on, push

WORDS = ["bank", "banks", "banking", "rate", "rates", "the", *(f"rare{n}" for n in range(300))]
QUERIES = [
    "bank",
    "banked rate",
    '"the rate"',
    "rare7 -banks",
    "novel",
    "site:new.example",
    "gone",
]


def text(rng):
    return " ".join(rng.choices(WORDS, [40] * 6 + [1] * 300, k=rng.randint(20, 200)))


def with_limits(**limits):
    return pytest.mark.parametrize("limits", [Limits(min_base_passages=100, **limits)], ids=[""])


@pytest.fixture
def limits():
    return Limits(min_base_passages=100)


@pytest.fixture
async def large(tmp_path, clock, limits):
    async with hub_on(tmp_path, clock, limits) as hub:
        rng = random.Random(1)
        await push(hub, gone="gone banked", **{f"d{n}": text(rng) for n in range(150)})
        yield hub


async def published(hub):
    await hub.publisher.flush()
    for request in (parse(query).request for query in QUERIES):
        assert await found_blindly(hub, request) == await hub.searcher.search(request)
    return (await hub.snapshots.manifest()).segments


async def test_a_small_change_costs_a_small_download_and_ranks_as_the_index_does(large):
    (base,) = await published(large)
    assert not any(large.home.folder.index.glob("*.batch"))  # The base has all that they had.
    await large.sites.delete_document("https://docs.example/gone")
    (alone,) = await published(large)
    await push(large, d1="a novel bank", fresh="the rate of banking")
    await large.importer.store(
        [PushedDocument(url="https://new.example/", text="banks", type="pdf")]
    )
    await published(large)
    await push(large, fresh="the rates")

    kept, recent = await published(large)

    assert kept.postings == alone.postings == base.postings
    again = [file for file in (*kept.files(), *recent.files()) if file not in base.files()]
    assert sum(file.bytes for file in again) < 0.1 * sum(file.bytes for file in base.files())


async def test_a_new_base_is_cut_whenever_the_old_one_will_not_do(large, clock):
    async def drift():
        await push(large, **{f"more{n}": "the bank" for n in range(20)})

    async def rename():
        await large.sites.change(1, SiteOptions(label="Renamed"))
        await large.sites_changed()

    async def lose_the_journal():
        async with large.publisher._turn:  # Or the hub's own timer may publish before the loss.
            await push(large, d2="novel rates")
            for file in large.home.folder.index.glob("*.batch"):
                file.write_bytes(file.read_bytes()[:-1])

    async def linger():
        await large.sites.delete_document("https://docs.example/d3")
        assert (await published(large))[0].removed
        clock.now += publisher.LINGER_SECONDS + 1

    async def erase():
        await large.purger.purge("https://docs.example/gone")

    (before,) = await published(large)
    for cause in (drift, rename, lose_the_journal, linger, erase):
        await cause()
        (after,) = await published(large)
        assert after.removed is None and after.catalogue != before.catalogue, cause
        before = after


@pytest.mark.parametrize(
    ("allowed", "segments"),
    [
        ({}, 2),
        ({"light_search_bytes": 400_000}, 1),
        ({"light_search_bytes": 0}, 1),
        ({"recent_download_bytes": 15_000}, 1),
    ],
    ids=str,
)
async def test_a_recent_segment_that_would_cost_too_much_is_never_served(
    tmp_path, allowed, segments
):
    limits = Limits(min_base_passages=100, **allowed)
    async with hub_on(tmp_path, limits=limits, whole_cards_bytes=1000) as hub:

        async def tables(texts):
            await push(hub, **{f"d{n}": text(random.Random(n)) for n in texts})
            await hub.publisher.flush()
            return [len(each.tables()) for each in (await hub.snapshots.manifest()).segments]

        assert await tables(range(150)) == [2]
        assert await tables([150]) == [2, 0]
        assert await tables(range(151, 160)) == [2] * segments


async def test_a_restarted_hub_keeps_its_base(tmp_path):
    async with hub_on(tmp_path, limits=Limits(min_base_passages=10)) as hub:
        await push(hub, **{f"d{n}": text(random.Random(n)) for n in range(40)})
        (base,) = await published(hub)
    async with hub_on(tmp_path, limits=Limits(min_base_passages=10)) as hub:
        await push(hub, fresh="novel")
        assert (await published(hub))[0] == base


@with_limits(exclusive_build_passages=100, batch_documents=20)
async def test_no_base_is_cut_while_a_large_index_has_a_backlog(large, clock):
    await published(large)
    clock.now += 3600
    async with large.publisher._turn, large.indexer.turn:  # Or a timer may publish in between.
        await large.importer.store(
            [PushedDocument(url=f"https://docs.example/n{n}", text="novel") for n in range(70)]
        )
        resting = []
        while await large.indexer._step():
            resting.append(large.publisher._is_resting())
    assert resting == [True, True, False, False]  # Until no full batch follows.
    assert len(await published(large)) == 1


@with_limits(ahead_documents=5, pace_seconds=0.01)
async def test_a_push_waits_for_the_index_but_not_for_ever(large):
    pushed = [PushedDocument(url=f"https://docs.example/n{n}", text="novel") for n in range(20)]
    async with large.indexer.turn:
        await push_documents(large, Push(documents=pushed))
        waiting = asyncio.create_task(large.indexer.pace(60))
        await asyncio.sleep(0.1)
        assert await large.indexer.unindexed() == 20 and not waiting.done()
    await waiting
    assert await large.indexer.unindexed() <= 5


@with_limits(exclusive_build_passages=100, large_passages=100)
async def test_a_large_index_keeps_more_words_only_while_it_has_no_child(large):
    budget, term_reader = large.memory_budget, large.indexer.view.term_reader
    budget.rest()
    assert (
        term_reader._cache_bytes == memory_budget.RESTING_CACHE_BYTES and not large.pool._children
    )
    await large.pool.run(os.getpid)
    assert term_reader._cache_bytes == memory_budget.CACHE_BYTES
    async with budget.building_snapshot():
        budget.rest()
        assert term_reader._cache_bytes == memory_budget.SMALL_CACHE_BYTES


@with_limits(exclusive_build_passages=200, large_passages=200)
async def test_the_cache_shrinks_if_the_index_grows_large_during_a_build(large):
    async with large.publisher._turn, large.memory_budget.building_snapshot():
        assert large.indexer.view.term_reader._cache_bytes == memory_budget.CACHE_BYTES
        await push(large, **{f"more{n}": "the bank" for n in range(60)})
        large.memory_budget.rest()
        assert large.indexer.view.term_reader._cache_bytes == memory_budget.SMALL_CACHE_BYTES


@with_limits(exclusive_build_passages=100)
async def test_the_shared_child_process_waits_while_a_large_snapshot_is_built(large):
    before = await large.pool.run(os.getpid)
    async with large.memory_budget.building_snapshot():
        waiting = asyncio.create_task(large.pool.run(os.getpid))
        await asyncio.sleep(0)
        assert not psutil.pid_exists(before) and not large.pool._children
    assert await waiting != before
    await push(large, fresh="a novel bank")
    await published(large)
