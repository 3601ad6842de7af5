import pytest
from sqlalchemy import update

from hushfind.analysis.terms import term_hash
from hushfind.hub.analysis.analyzer import Analyzer
from hushfind.hub.index import compaction
from hushfind.hub.limits import Limits
from hushfind.query.parser import parse
from hushfind.sql.tables import documents
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found, hub_on, push
from tests.support.simulation import prose

TEXTS = {f"page{number}": f"otters swimming {prose(str(number))}" for number in range(12)}
QUERIES = ("otter swims", '"otters swimming"', "tariff", "site:docs.example", "edited", "copied")
COPIED = " ".join(f"copied{letter}word" for letter in "abcdefghijklmnopqrstuvwxyz") + " copied"


@pytest.fixture
async def hub(tmp_path, deployment, monkeypatch):
    for name, value in {"KEYS_AT_ONCE": 50, "COMMIT_BYTES": 9000, "PASSAGES_AT_ONCE": 5}.items():
        monkeypatch.setattr(compaction, name, value)
    async with hub_on(tmp_path, limits=Limits(publish_seconds=3600), **deployment) as hub:
        secret = PushedDocument(url="https://docs.example/x", text="walruses", category="Tusks")
        await hub.importer.store([secret])
        await push(hub, first=COPIED, **TEXTS, second=COPIED)
        await push(hub, page3="edited " * 2000, x="blank")
        linked = {"anchors": [("tariff", 9)], "links": 3, "unindexed": documents.c.unindexed + 1}
        for ending in ("page7", "page1"):
            change = update(documents).where(documents.c.url.endswith(ending)).values(linked)
            await hub.database.write(lambda sql, change=change: sql.execute(change))
            await hub.indexer.catch_up()
        yield hub


async def results(hub):
    return [await hub.searcher.search(parse(query).request) for query in QUERIES]


async def test_it_analyses_nothing_and_changes_no_result(hub, monkeypatch):
    before, number = await results(hub), hub.indexer.view.generation.number
    monkeypatch.delattr(Analyzer, "analyse")

    await hub.indexer.compact()
    await hub.indexer.catch_up()

    assert hub.indexer.view.generation.number > number and hub.indexer.view.catalogue.live[1:].all()
    assert await results(hub) == before and before[-1].hits[0].copies
    assert (await hub.checker.check()).faults == []


async def test_it_leaves_no_hash_or_name_of_what_was_replaced(hub):
    def traces():
        view, word = hub.indexer.view, term_hash("walruses")
        in_lists = word in view.generation.store.keys() >> 4
        return (
            in_lists,
            view.commit_log.families.has(word),
            "Tusks" in view.catalogue.values["category"],
        )

    assert all(traces())

    await hub.indexer.compact()
    await hub.indexer.catch_up()

    assert not any(traces())


async def test_what_changes_meanwhile_is_found_afterwards(hub):
    await hub.indexer.compact()

    await push(hub, page5="narwhals", late="narwhals too")

    assert set(await found(hub, "narwhals")) == {"page5", "late"}
    assert len(await found(hub, "otters")) == len(TEXTS) - 2
