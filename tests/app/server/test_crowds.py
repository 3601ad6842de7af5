"""Slow visitors and large documents stall nobody. `scripts/bench crowd` has the timings."""

import asyncio
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.request import urlopen

import pytest

from hushfind import Client
from hushfind.wire.documents import MAX_TEXT_LENGTH, PushedDocument
from tests.support.crowd import Crowd, connect, head, resident_bytes, snapshot_routes
from tests.support.hubs import hub_on
from tests.support.running import Process, Running, eventually

OTTERS = "https://docs.example/otters"
LONG = "https://docs.example/long"


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """A hub with blind cards, and a snapshot file too large for the system's socket buffers."""
    data, rng = tmp_path_factory.mktemp("crowds") / "data", random.Random(1)

    def category():
        """Each is listed in the catalogue, which makes that large."""
        return "".join(rng.choices("bdklmoprt", k=500))

    filler = [
        {"url": f"https://docs.example/{number}", "text": "filler", "category": category()}
        for number in range(2600)
    ]
    with Running(data, command="hub", whole_cards_bytes=0) as hub:
        hub.push([{"url": OTTERS, "text": "Otters eat sea urchins."}, *filler])
        yield hub


@pytest.fixture(scope="module")
def public(hub):
    with Process(hub.log.with_name("serve.log"), "serve", port=0, url=hub.url) as public:
        yield public


@pytest.fixture(params=["hub", "public"])
def server(request):
    return request.getfixturevalue(request.param)


def fetched(url):
    with urlopen(url, timeout=100) as answer:
        return answer.read()


def is_usable(server, cache):
    with Client(server.url, cache=cache) as client:
        found = [hit.url for hit in client.search("otters", "blind").hits]
    return b"<html" in fetched(server.url) and found == [OTTERS]


def stalled(held, server, request, count):
    """Return connections that have sent this much, and do no more."""
    connections = [held.enter_context(connect(server.url)) for _ in range(count)]
    for connection in connections:
        connection.sendall(request)
    return connections


def answer_on(connection):
    answer = HTTPResponse(connection)
    answer.begin()
    return answer


def test_others_are_served_while_many_stall_in_downloads(public, tmp_path):
    (path, size), _ = snapshot_routes(public.url)
    assert size > 1_000_000
    with ExitStack() as held:
        # Each query makes another address, so that no download is spared by the cache.
        readers = [stalled(held, public, head(f"{path}?{n}"), 1)[0] for n in range(105)]
        answers = [held.enter_context(answer_on(reader)) for reader in readers]
        assert is_usable(public, tmp_path)
        assert answers[0].read() == fetched(public.url + path)


def test_others_at_the_same_address_search_while_many_stall_in_uploads(server, tmp_path):
    _, (path, size) = snapshot_routes(server.url)
    with ExitStack() as held:
        senders = stalled(held, server, head(path, size) + bytes(size - 1), 110)
        assert is_usable(server, tmp_path)
        for sender in senders:
            sender.sendall(b"\0")
        assert {held.enter_context(answer_on(sender)).status for sender in senders} == {200}


def test_a_crowd_is_served_in_little_memory_and_so_is_another_visitor(hub, public, tmp_path):
    pids = (hub.process.pid, public.process.pid)
    assert is_usable(public, tmp_path / "first")
    before = resident_bytes(*pids)
    with Crowd(public.url, downloading=110, uploading=110) as crowd:
        assert is_usable(public, tmp_path / "second")
        eventually(lambda: all(visitor.statuses for visitor in crowd.visitors))
        assert resident_bytes(*pids) - before < 110_000_000
        assert crowd.failures == 0


async def store_unindexed(data, *texts):
    """Store versions of the long document, of which the next hub indexes only the last."""
    async with hub_on(data, time.time) as hub:
        for text in texts:
            await hub.importer.store([PushedDocument(url=LONG, text=text)])
            await hub.importer.end_imports()


@pytest.fixture(scope="module")
def longest(tmp_path_factory):
    """A hub with two versions of the longest document, their ids, and the newer text."""
    # All lines differ, but the index gets only a thousand words.
    lines = [f"{'-' * 91} {n // 1000:03} {n % 1000:03}" for n in range(MAX_TEXT_LENGTH // 100 - 1)]
    old, text = ("\n".join([*lines[:1000], f"The fee is {n}.", *lines[1000:]]) for n in (30, 75))
    data = tmp_path_factory.mktemp("longest") / "data"
    asyncio.run(store_unindexed(data, old, text))
    # The children of a forked hub are not its own, and their memory would not be counted.
    with Running(data, command="hub", forked=False) as hub:
        assert hub.client.push([{"url": LONG, "text": text}]).unchanged == 1
        hub.client.flush()
        history = json.loads(fetched(f"{hub.url}/api/v1/history?url={LONG}"))
        eventually(lambda: json.loads(fetched(f"{hub.url}/api/v1/changes/log"))["latest"], 200)
        yield hub, [version["id"] for version in history["versions"]], text


def test_six_diffs_of_the_longest_document_take_the_memory_of_one(longest):
    hub, (old, new), _ = longest
    before = peak = resident_bytes(hub.process.pid)
    with ThreadPoolExecutor(6) as threads:
        url = f"{hub.url}/api/v1/diff?old={old}&new={new}"
        diffs = [threads.submit(fetched, url) for _ in range(6)]
        while wait(diffs, 0.1).not_done:
            peak = max(peak, resident_bytes(hub.process.pid))
    for diff in diffs:
        pieces = json.loads(diff.result())["pieces"]
        assert [p["text"] for p in pieces if p["kind"] in ("removed", "added")] == ["30", "75"]
    assert peak - before < 900_000_000


def test_twenty_stalled_readers_of_the_longest_document_hold_one_copy(longest):
    hub, (_, new), text = longest
    before = resident_bytes(hub.process.pid)
    with ExitStack() as held:
        readers = stalled(held, hub, head(f"/api/v1/version?id={new}"), 20)
        answers = [held.enter_context(answer_on(reader)) for reader in readers]
        assert resident_bytes(hub.process.pid) - before < 250_000_000
        document = json.load(answers[-1])
    assert document["text"] == text and document["headings"] == []
