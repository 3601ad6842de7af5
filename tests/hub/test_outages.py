"""The narrow moments of an outage, which a run with random faults would seldom hit."""

import asyncio
from types import SimpleNamespace

import pytest
import redis as redis_client

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.index import redis_store
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot import builder
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.storage.database import get, one
from hushfind.query.parser import parse
from hushfind.sql.tables import urls
from hushfind.wire.documents import PushedDocument
from hushfind.wire.work import LEASE_SECONDS, LeaseUpdate, Report
from tests.support.hubs import add_site, deliver, found, hub_on, push, report_page, take
from tests.support.services import Redis
from tests.support.simulation import ORIGIN, absolute, page, prose

OTTERS = parse("otters").request


async def refused(*arguments):
    raise UnavailableError("It is down.")


def empty(redis):
    with redis_client.Redis.from_url(redis.url) as client:
        client.flushall()


@pytest.mark.parametrize("loss", ["emptied", "outdated"])
async def test_without_a_journal_redis_is_rebuilt_unasked_and_both_searches_say_so_meanwhile(
    tmp_path, monkeypatch, loss
):
    limits = Limits(index_seconds=0.01)
    may_build, build = asyncio.Event(), Indexer._continue_rebuild

    async def held_back(*arguments):
        if may_build.is_set():
            await build(*arguments)
        await asyncio.sleep(0.01)

    with Redis(tmp_path / "redis") as redis:
        async with hub_on(tmp_path / "data", limits=limits, redis_url=redis.url) as hub:
            await push(hub, a="otters")
            redis.stop(), redis.start()
            await push(hub, b="more otters")
            monkeypatch.setattr(Indexer, "_continue_rebuild", held_back)
            min(hub.home.folder.index.glob("*.batch")).unlink()
            empty(redis) if loss == "emptied" else (redis.kill(), redis.start())

            while not hub.indexer.incomplete:
                await asyncio.sleep(0.01)
            await hub.publisher.publish()
            assert (await hub.searcher.search(OTTERS)).incomplete
            assert (await hub.snapshots.manifest()).incomplete
            may_build.set()
            while hub.indexer.incomplete:
                await asyncio.sleep(0.01)
            await hub.publisher.publish()
            result, manifest = await hub.searcher.search(OTTERS), await hub.snapshots.manifest()

    assert (result.incomplete, result.total) == (False, 2)
    assert (manifest.incomplete, manifest.documents) == (False, 2)


async def test_a_search_that_a_rebuild_overtakes_still_says_that_it_is_incomplete(tmp_path):
    async with hub_on(tmp_path) as hub:
        await push(hub, a="otters")
        await hub.indexer.recover(hub.indexer.view.generation)
        begun = hub.indexer.view
        await hub.indexer.catch_up()
        overtaken = hub.searcher.search_in(begun, OTTERS)

    assert (overtaken.total, overtaken.incomplete) == (0, True)


@pytest.mark.parametrize("requests_before", [1, 2, 3])
def test_redis_emptied_within_the_first_commit_is_noticed(
    tmp_path, redis, monkeypatch, requests_before
):
    execute, sent = redis_client.client.Pipeline.execute, []

    def interrupted(pipeline):
        if len(sent) == requests_before:
            empty(redis)
        sent.append(execute(pipeline))
        return sent[-1]

    monkeypatch.setattr(redis_client.client.Pipeline, "execute", interrupted)
    store = redis_store.RedisStore(redis.start().url, f"hf:{requests_before}:1", keys_at_once=2)
    with pytest.raises(DamagedError):
        store.commit(dict.fromkeys(range(5), b"postings"), b"live")
    store.close()


async def test_no_snapshot_is_cut_from_a_redis_that_is_emptied_under_it(
    tmp_path, redis, monkeypatch
):
    def emptied(*arguments):
        empty(redis)
        return IndexReader(*arguments)

    monkeypatch.setattr(builder, "IndexReader", emptied)
    async with hub_on(tmp_path / "data", redis_url=redis.start().url) as hub:
        await push(hub, a="otters")
        view = hub.indexer.view
        index = (hub.stores, view.generation.number, view.labels)
        choices = DownloadSettings(whole_cards_bytes=None)
        here = SimpleNamespace(run=asyncio.to_thread)
        with pytest.raises(DamagedError):
            request = builder.BuildRequest(*index, tmp_path, choices, base=None, now=0)
            await builder.build(request, here, here)


async def test_a_snapshot_of_a_commit_that_redis_lost_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(Indexer, "index_changes", lambda self: asyncio.Event().wait())

    def lost(*arguments):
        raise UnavailableError("The power went.")

    with Redis(tmp_path / "redis") as redis:
        async with hub_on(tmp_path / "data", redis_url=redis.url) as hub:
            await push(hub, a="otters")
            redis.stop(), redis.start()
            with monkeypatch.context() as patch, pytest.raises(UnavailableError):
                patch.setattr(Indexer, "_mark_indexed", lost)
                await push(hub, b="otters")
            await hub.publisher.publish()
            redis.kill(), redis.start()
            await hub.importer.store([PushedDocument(url="https://docs.example/c", text="otters")])
            await hub.publisher.flush()

            assert (await hub.snapshots.manifest()).documents == 3


async def test_no_lease_expires_because_the_tables_could_not_be_written(web, clock, monkeypatch):
    hub = web.hub
    await add_site(hub, f"{ORIGIN}/")
    (lease,) = await take(hub)
    clock.now += 10 * LEASE_SECONDS
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(hub.leasing, "_database", SimpleNamespace(write=refused))
        await hub.leasing.update(LeaseUpdate(renew=[lease.id]))
    clock.now += 1

    assert await take(hub) == []
    assert await report_page(hub, lease)


async def test_one_dead_worker_costs_a_url_no_attempt(web, clock):
    await add_site(web.hub, f"{ORIGIN}/")
    attempts = []
    for _ in range(3):
        assert await take(web.hub)
        attempts.append((await web.hub.database.read(one, urls, url_id(f"{ORIGIN}/"))).attempts)
        clock.now += 2 * LEASE_SECONDS

    assert attempts == [0, 0, 1]


async def test_a_copy_whose_worker_died_stays_a_copy_when_both_have_changed(web, clock):
    web.answers = {"/": page(prose("/"), "/a"), "/a": page(prose(1), "/b"), "/b": page(prose(1))}
    await web.start()
    web.answers |= {"/a": page(f"{prose(1)} more", "/b"), "/b": page(f"{prose(1)} more")}
    await web.hub.database.write(url_queue.make_due, urls.c.id == url_id(absolute("/b")))
    assert await take(web.hub)
    clock.now += 2 * LEASE_SECONDS
    await web.work()

    assert set(await web.documents()) == {"/", "/a"}


async def test_a_page_has_the_depth_of_its_shortest_path_whichever_is_found_first(web):
    hub, far = web.hub, absolute("/far")
    await add_site(hub, f"{ORIGIN}/")
    await report_page(hub, *await take(hub), "home", [absolute("/slow"), absolute("/long")])
    leases = {lease.url.removeprefix(ORIGIN): lease for lease in await take(hub, 2)}
    await report_page(hub, leases["/long"], "long", [absolute("/way")])
    await report_page(hub, *await take(hub), "way", [absolute("/moved")])
    (moved,) = await take(hub)
    await deliver(hub, Report(lease=moved.id, status=301, redirect=far))
    await report_page(hub, *await take(hub), "otters")
    await hub.indexer.catch_up()
    before = await hub.searcher.search(OTTERS)

    await report_page(hub, leases["/slow"], "slow", [absolute("/moved")])
    await hub.indexer.catch_up()

    document = await hub.database.read(get, urls, url_id(far))
    assert (before.total, await found(hub, "otters"), document.depth) == (1, ["far"], 2)
