"""Redis gets back from the journal exactly what it has lost, or else the index is rebuilt."""

import asyncio
import threading

import pytest
import redis as redis_client

from hushfind.errors import UnavailableError
from hushfind.hub.index import journal
from hushfind.hub.index.redis_store import RedisStore
from hushfind.hub.index.store import CATALOGUE, COMMITS, LIVE
from hushfind.query.parser import parse
from tests.support.hubs import found, found_blindly, hub_on, push


def empty(redis):
    with redis_client.Redis.from_url(redis.url) as client:
        client.flushall()


def contents(hub):
    store = hub.indexer.view.generation.store
    return store.read([COMMITS, LIVE, CATALOGUE, *store.keys().tolist()])


@pytest.fixture
async def hub(tmp_path, redis):
    async with hub_on(tmp_path, redis_url=redis.url) as hub:
        await push(hub, a="otters swim", b="beavers build", c="a secret")
        await hub.purger.purge("https://docs.example/c")
        await push(hub, b="otters build")
        await push(hub, d="herons wade")
        yield hub


@pytest.mark.parametrize("joined_bytes", [0, journal.REPLAYED_BYTES])
async def test_an_emptied_redis_is_as_it_was_and_the_snapshot_stays(
    hub, redis, monkeypatch, joined_bytes
):
    monkeypatch.setattr(journal, "REPLAYED_BYTES", joined_bytes)
    await hub.publisher.publish()
    async with hub.indexer.turn:
        before, generation = contents(hub), hub.indexer.view.generation.number
        empty(redis)

    await hub.indexer.catch_up()

    assert (contents(hub), hub.indexer.view.generation.number) == (before, generation)
    assert hub.publisher.is_level()
    await push(hub, e="more otters")
    assert sorted(await found(hub, "otters")) == ["a", "b", "e"]


async def test_a_commit_that_redis_went_down_in_does_not_spoil_the_replay(hub, redis, monkeypatch):
    commit, generation = RedisStore.commit, hub.indexer.view.generation.number

    def lost(*arguments):
        monkeypatch.setattr(RedisStore, "commit", commit)
        empty(redis)
        return commit(*arguments)

    monkeypatch.setattr(RedisStore, "commit", lost)
    await push(hub, e="more otters")

    assert hub.indexer.view.generation.number == generation
    assert sorted(await found(hub, "otters")) == ["a", "b", "e"]


@pytest.mark.parametrize("flaw", ["missing", "cut short", "of another commit"])
async def test_a_flawed_journal_is_not_trusted(hub, redis, flaw):
    async with hub.indexer.turn:
        generation = hub.indexer.view.generation.number
        *_, earlier, last = sorted(hub.home.folder.index.glob("*.batch"))
        if flaw == "missing":
            earlier.unlink()
        else:
            last.write_bytes(earlier.read_bytes()[: -1 if flaw == "cut short" else None])
        empty(redis)

    await hub.indexer.catch_up()

    assert hub.indexer.view.generation.number > generation
    assert (await found(hub, "herons"), await found(hub, "beavers")) == (["d"], [])


async def test_a_search_during_a_replay_is_refused_and_not_answered_in_part(
    hub, redis, monkeypatch
):
    replay, is_under_way, may_end = journal.Journal.replay, threading.Event(), threading.Event()

    def slow(*arguments):
        yield from replay(*arguments)
        is_under_way.set()
        may_end.wait(60)

    monkeypatch.setattr(journal.Journal, "replay", slow)
    empty(redis)
    catching_up = asyncio.create_task(hub.indexer.catch_up())
    assert await asyncio.to_thread(is_under_way.wait, 60)
    try:
        with pytest.raises(UnavailableError, match="Try again shortly"):
            await hub.searcher.search(parse("herons").request)
    finally:
        may_end.set()
    await catching_up

    assert await found(hub, "herons") == ["d"]


async def test_a_snapshot_whose_build_spans_a_loss_and_its_replay_is_not_served(
    hub, redis, monkeypatch
):
    loop, keys, losses = asyncio.get_running_loop(), RedisStore.keys, [redis]

    def listed_during_a_loss(store):
        if not losses:
            return keys(store)
        empty(losses.pop())
        none = keys(store)
        asyncio.run_coroutine_threadsafe(hub.indexer.catch_up(), loop).result()
        return none

    async with hub.publisher._turn:
        await push(hub, e="more herons")
        monkeypatch.setattr(hub.publisher._pool, "run", asyncio.to_thread)
        monkeypatch.setattr(RedisStore, "keys", listed_during_a_loss)

    await hub.publisher.publish()

    assert not losses
    assert (await found_blindly(hub, parse("herons").request)).total == 2
