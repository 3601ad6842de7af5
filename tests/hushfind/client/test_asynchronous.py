"""`AsyncClient` against a real hub."""

import asyncio
import inspect
import threading
import time

import pytest

from hushfind import AsyncClient, Client
from hushfind.blind.query_session import QuerySession
from hushfind.errors import AccessError, InputError
from tests.support.harbour_act import DOCUMENTS, NOTICES, shapes


@pytest.fixture
async def client(proxy):
    async with AsyncClient(proxy.url) as own:
        await own.load()
        proxy.exchanges.clear()
        yield own


@pytest.mark.parametrize("name", ["__init__", *(n for n in dir(Client) if n[0] != "_")])
def test_it_has_each_method_of_client_with_the_same_arguments(name):
    ours, theirs = (inspect.signature(getattr(each, name)) for each in (AsyncClient, Client))

    assert ours.parameters == theirs.parameters


async def test_many_searches_at_once_give_what_each_does_alone(client, visitor, proxy):
    queries = [f"item{n}" for n in range(8)]
    alone = [visitor.search(query) for query in queries]
    sent, proxy.exchanges = shapes(proxy.exchanges), []

    assert await asyncio.gather(*map(client.search, queries)) == alone
    assert shapes(proxy.exchanges) == sent
    assert await asyncio.gather(*(client.search(query, "hashed") for query in queries)) == alone


async def test_it_reads_and_iterates(client, hub):
    hits = [hit async for hit in client.results("tide", step=10)]
    listing = await client.listing("tide")

    assert len(hits) == len(NOTICES) and "Tide" in (await client.read(hits[0])).text
    assert [made async for made, _ in listing.read(10)] == [0, 1, 2, 3]
    assert (await listing.take()).hits == hits[:10]
    async with AsyncClient(hub.url, hub.token("admin")) as admin:
        await admin.wait()
        assert len([each async for each in admin.documents()]) == len(DOCUMENTS)


async def test_errors_are_those_of_client(client):
    with pytest.raises(InputError, match="not an address"):
        AsyncClient("localhost")
    with pytest.raises(AccessError):
        await client.status()


async def test_a_cancelled_search_makes_all_its_rounds_or_none(client, proxy):
    await client.search("tide")
    whole, proxy.exchanges = shapes(proxy.exchanges), []
    held, released = threading.Event(), threading.Event()
    proxy.before_answer = lambda exchange: exchange.body and (held.set(), released.wait(60))

    begun, waiting = (asyncio.create_task(client.search(word)) for word in ("absent", "tide"))
    await asyncio.to_thread(held.wait, 60)  # So the loop runs while the search waits.
    begun.cancel()
    waiting.cancel()
    await asyncio.wait([begun, waiting])
    released.set()

    assert (await client.search("dinghy")).hits
    assert begun.cancelled() and shapes(proxy.exchanges) == whole * 2


async def test_a_search_that_waited_begins_a_tick_after_the_last_round(client, proxy, monkeypatch):
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.1)
    result = QuerySession.result
    monkeypatch.setattr(QuerySession, "result", lambda *given: time.sleep(0.01) or result(*given))

    await asyncio.gather(client.search("tide"), client.search("tide"))

    assert proxy.exchanges[3].time - proxy.exchanges[2].time >= 0.1
