import pytest
from sqlalchemy import update

from hushfind.hub.limits import Limits
from hushfind.index.postings import Field
from hushfind.query.parser import parse
from hushfind.sql.tables import documents
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found, found_blindly, hub_on, push
from tests.support.simulation import prose

NAMES = [f"page{number}" for number in range(40)]
QUERIES = ("tariff", "levy", "otters", "otters OR levy")
LIMITS = Limits(publish_seconds=3600, min_base_passages=10)


@pytest.fixture
async def hub(tmp_path, deployment):
    async with hub_on(tmp_path, limits=LIMITS, **deployment) as hub:
        await push(hub, **{name: f"otters {prose(name)}" for name in NAMES})
        await hub.publisher.publish()
        yield hub


async def link(hub, names, text, links=3):
    urls = [f"https://docs.example/{name}" for name in names]
    values = {"anchors": [(text, 9)], "links": links, "unindexed": documents.c.unindexed + 1}
    change = update(documents).where(documents.c.url.in_(urls)).values(values)
    await hub.database.write(lambda sql: sql.execute(change))
    await hub.indexer.catch_up()


async def results(hub):
    """Return each query's hits and scores, having checked that both modes agree."""
    await hub.publisher.publish()
    listed = []
    for query in QUERIES:
        request = parse(query).request.model_copy(update={"limit": 50})
        hashed, blind = await hub.searcher.search(request), await found_blindly(hub, request)
        listed.append([(hit.url, hit.score) for hit in hashed.hits])
        assert [(hit.url, hit.score) for hit in blind.hits] == listed[-1]
    return listed


def cards_bytes(hub):
    return hub.indexer.view.generation.cards_file.stat().st_size


async def test_new_link_texts_replace_the_old_and_no_text_is_indexed_again(hub):
    size = cards_bytes(hub)
    await link(hub, NAMES[:20], "tariff")
    before = hub.indexer.view
    ranks = before.catalogue["links"].copy()

    await link(hub, NAMES[10:30], "levy", links=5)

    assert cards_bytes(hub) == size and (before.catalogue["links"] == ranks).all()
    assert set(await found(hub, "tariff")) == set(NAMES[:10])
    assert set(await found(hub, "levy")) == set(NAMES[10:30])
    assert (await hub.checker.check()).faults == []
    renewed = await results(hub)
    await hub.indexer.rebuild()
    await hub.indexer.catch_up()
    assert await results(hub) == renewed


async def test_a_few_new_link_texts_do_not_cost_visitors_a_new_base(hub):
    base = hub.snapshots.current.base

    await link(hub, NAMES[:1], "tariff")
    await results(hub)
    size = cards_bytes(hub)
    await link(hub, NAMES[:1], "levy")

    assert [len(each) for each in await results(hub)] == [0, 1, 40, 40]
    assert hub.snapshots.current.base == base and cards_bytes(hub) == size


async def test_a_text_that_changes_with_its_links_is_indexed_again(hub):
    async with hub.indexer.turn:
        await hub.importer.store([PushedDocument(url="https://docs.example/page0", text="walrus")])

    await link(hub, NAMES, "tariff")

    assert await found(hub, "+walrus tariff") == ["page0"]
    assert len(await found(hub, "otters")) == 39


async def test_check_notices_lost_link_texts(hub, monkeypatch):
    store = hub.indexer.view.generation.store
    commit = store.commit

    def lossy(additions, live):
        return commit({k: v for k, v in additions.items() if k < 0 or k & 15 != Field.ANCHOR}, live)

    monkeypatch.setattr(store, "commit", lossy)
    await link(hub, NAMES, "tariff")

    assert [fault.part for fault in (await hub.checker.check()).faults] == ["index"]
    assert len(await found(hub, "tariff")) == 40
