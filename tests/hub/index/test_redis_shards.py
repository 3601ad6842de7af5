"""The index in a Redis Cluster and in Kvrocks."""

import random
from contextlib import closing

import pytest
import redis as redis_client
from redis.crc import key_slot

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.index.redis_shards import TAGS
from hushfind.hub.index.redis_store import RedisStore
from hushfind.hub.index.store import COMMITS, LIVE
from tests.support.clusters import SLOTS, Kvrocks, RedisCluster
from tests.support.hubs import found, hub_on, push
from tests.support.services import HOST

CHANGES = "rdb_changes_since_last_save"
KEYS = [number << 4 for number in range(200)]  # Some in every bucket.
WORDS = [f"word{letter}{other}" for letter in "bcdfg" for other in "bcdfg"]


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    for node in shared_cluster.start().nodes:
        node.ask("FLUSHALL")
    return shared_cluster


@pytest.fixture(scope="module")
def kvrocks(tmp_path_factory):
    with Kvrocks(tmp_path_factory.mktemp("kvrocks")) as server:
        yield server


@pytest.fixture(params=["redis", "cluster", "kvrocks"])
def url(request):
    return request.getfixturevalue(request.param).start().url


@pytest.fixture
def open_store(request):
    def opened(url, term=0, **limits):
        store = RedisStore(
            url, f"test:{request.node.name.replace('[', ':')[:-1]}:1", term, **limits
        )
        request.addfinalizer(store.close)
        return store

    return opened


def saved(node):
    """Return a function that takes a node back to this moment, as a late replica would."""
    dumps = {key: node.ask("DUMP", key) for key in node.ask("KEYS", "*")}

    def go_back():
        node.ask("FLUSHALL")
        for key, dump in dumps.items():
            node.ask("RESTORE", key, 0, dump)

    return go_back


@pytest.mark.parametrize("server", ["cluster", "kvrocks"])
async def test_a_hub_indexes_rebuilds_publishes_and_checks(tmp_path, request, server):
    async with hub_on(tmp_path, redis_url=request.getfixturevalue(server).url) as hub:
        await push(hub, a="otters swim", b=" ".join(WORDS))
        await push(hub, a="beavers swim")
        retired = hub.indexer.view.generation.number
        await hub.indexer.rebuild()
        await hub.publisher.flush()

        assert [await found(hub, word) for word in ("otters", "swim")] == [[], ["a"]]
        assert [await found(hub, word) for word in WORDS] == [["b"]] * len(WORDS)
        assert (await hub.snapshots.manifest()).documents == 2
        assert (await hub.checker.check()).faults == []
        with closing(hub.stores.open(retired)) as store:
            assert (store.keys().tolist(), store.read([LIVE])) == ([], {})


def test_a_large_batch_is_appended_whole(url, open_store):
    rng, store = random.Random(1), open_store(url)
    batch = {rng.getrandbits(52): rng.randbytes(12) for _ in range(3000)}

    assert [store.commit(batch, live) for live in (b"\x80", b"\xc0")] == [1, 2]

    expected = {key: value * 2 for key, value in batch.items()} | {COMMITS: b"2", LIVE: b"\xc0"}
    assert store.read([*batch, 7, LIVE, COMMITS]) == expected
    assert store.keys().tolist() == sorted(batch)


def test_a_request_that_arrives_twice_appends_once(url, open_store, monkeypatch):
    execute, store = redis_client.client.Pipeline.execute, open_store(url)

    def twice(pipeline):
        commands = list(pipeline.command_stack)
        answers = execute(pipeline)
        pipeline.command_stack = commands
        execute(pipeline)
        return answers

    monkeypatch.setattr(redis_client.client.Pipeline, "execute", twice)
    store.commit(dict.fromkeys(KEYS, b"once"), b"")

    assert set(store.read(KEYS).values()) == {b"once"}


def test_a_hub_that_is_replaced_within_a_commit_writes_no_more(url, open_store, monkeypatch):
    old, new, send = open_store(url, term=1), open_store(url, term=2), RedisStore._send
    old.commit(dict.fromkeys(KEYS, b"a"), b"")

    def overtaken(store, *arguments):
        if store is old:
            new.fence()
        return send(store, *arguments)

    monkeypatch.setattr(RedisStore, "_send", overtaken)
    with pytest.raises(DamagedError):
        old.commit(dict.fromkeys(KEYS, b"late"), b"")
    with pytest.raises(UnavailableError, match="taken over"):
        old.commit(dict.fromkeys(KEYS, b"later"), b"")

    assert new.commit(dict.fromkeys(KEYS, b"b"), b"") == 2
    assert set(new.read(KEYS).values()) == {b"ab"}


def test_a_read_of_one_redis_is_one_command(redis, open_store):
    store = open_store(redis.start().url)
    store.commit(dict.fromkeys(KEYS, b"a"), b"")
    with redis_client.Redis.from_url(redis.url) as client:
        client.config_resetstat()
        store.read([*KEYS, COMMITS])
        calls = {name: each["calls"] for name, each in client.info("commandstats").items()}

    assert {name: n for name, n in calls.items() if "config" not in name} == {"cmdstat_mget": 1}


def test_a_read_outlasts_the_closing_of_its_store(redis, open_store, monkeypatch):
    store, parse = open_store(redis.start().url), redis_client.Redis.parse_response
    store.commit({16: b"a"}, b"")

    def overtaken(*arguments, **options):
        store.close()
        return parse(*arguments, **options)

    monkeypatch.setattr(redis_client.Redis, "parse_response", overtaken)
    assert store.read([16]) == {16: b"a"}


def test_buckets_are_spread_evenly_over_three_shards():
    shards = [key_slot(tag) * 3 // SLOTS for tag in TAGS]

    assert len(set(TAGS)) == 64
    assert all(20 <= shards.count(shard) <= 22 for shard in range(3))


@pytest.mark.parametrize("shard", range(3))
async def test_a_shard_that_lost_writes_is_noticed_and_no_other_is_written_to(
    tmp_path, cluster, shard
):
    async with hub_on(tmp_path, redis_url=cluster.url) as hub:
        await push(hub, a=" ".join(WORDS))
        go_back = saved(cluster.nodes[shard])
        await push(hub, b=" ".join([*WORDS, "2"]))
        async with hub.indexer.turn:
            go_back()
            generation = hub.indexer.view.generation
            with pytest.raises(DamagedError):
                generation.read(generation.store.keys().tolist())
            others = [node for node in cluster.nodes if node is not cluster.nodes[shard]]
            writes = [node.ask("INFO", "persistence")[CHANGES] for node in others]
        await hub.indexer.catch_up()

        assert hub.indexer.view.generation.number == generation.number
        assert [node.ask("INFO", "persistence")[CHANGES] for node in others] == writes
        assert [len(await found(hub, word)) for word in WORDS] == [2] * len(WORDS)


async def test_a_shard_that_crashed_while_the_hub_was_stopped_is_noticed(tmp_path, cluster):
    async with hub_on(tmp_path, redis_url=cluster.url) as hub:
        await push(hub, a=" ".join(WORDS))
        cluster.nodes[0].ask("SAVE")
        await push(hub, b=" ".join([*WORDS, "2"]))
        cluster.nodes[0].kill()
        with pytest.raises(UnavailableError, match="Cannot use Redis"):
            await hub.indexer.catch_up()
    async with hub_on(tmp_path, redis_url=cluster.start().url) as hub:
        await hub.indexer.catch_up()

        assert [len(await found(hub, word)) for word in WORDS] == [2] * len(WORDS)


@pytest.mark.parametrize("shard", range(3))
def test_a_shard_that_goes_back_to_a_commit_that_failed_is_noticed(
    cluster, open_store, shard, monkeypatch
):
    store, send = open_store(cluster.url), RedisStore._send
    store.commit(dict.fromkeys(KEYS, b"a"), b"")

    def all_but_the_last_write(store, partitions, scripts):
        if len(partitions) == 1:
            raise DamagedError("It was refused.")
        send(store, partitions, scripts)

    with monkeypatch.context() as patch, pytest.raises(DamagedError):
        patch.setattr(RedisStore, "_send", all_but_the_last_write)
        store.commit(dict.fromkeys(KEYS, b"failed"), b"")
    go_back = saved(cluster.nodes[shard])
    assert store.commit(dict.fromkeys(KEYS, b"redone"), b"") == 2

    go_back()

    assert COMMITS not in store.read([*KEYS, COMMITS])
    assert int(open_store(cluster.url).read([COMMITS]).get(COMMITS, 0)) < 2


def test_a_shard_that_goes_back_within_a_commit_fails_it(cluster, open_store, monkeypatch):
    store, execute = open_store(cluster.url, keys_at_once=2), redis_client.client.Pipeline.execute
    store.commit(dict.fromkeys(KEYS, b"a"), b"")
    go_back, writes = [saved(node) for node in cluster.nodes], []

    def interrupted(pipeline):
        writes.extend(each for each, _ in pipeline.command_stack[:1] if each[0] == "EVAL")
        if len(writes) == 2:
            for each in go_back:
                each()
        return execute(pipeline)

    monkeypatch.setattr(redis_client.client.Pipeline, "execute", interrupted)
    with pytest.raises(DamagedError):
        store.commit(dict.fromkeys(KEYS, b"b"), b"")


def test_a_bucket_that_moves_to_another_shard_is_followed(cluster, open_store):
    store, slot = open_store(cluster.url), key_slot(TAGS[5])
    store.commit(dict.fromkeys(KEYS, b"a"), b"")
    source = cluster.nodes[slot * 3 // SLOTS]
    target = next(node for node in cluster.nodes if node is not source)
    giver, taker = (node.ask("CLUSTER", "MYID") for node in (source, target))
    target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", giver)
    source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", taker)
    names = source.ask("CLUSTER", "GETKEYSINSLOT", slot, 100)
    source.ask("MIGRATE", HOST, target.port, "", 0, 60_000, "KEYS", *names)
    with pytest.raises(UnavailableError, match="moving keys"):
        store.read(KEYS)
    for node in (target, *cluster.nodes):
        node.ask("CLUSTER", "SETSLOT", slot, "NODE", taker)

    assert store.commit(dict.fromkeys(KEYS, b"b"), b"") == 2
    assert store.read([*KEYS, COMMITS]) == dict.fromkeys(KEYS, b"ab") | {COMMITS: b"2"}
