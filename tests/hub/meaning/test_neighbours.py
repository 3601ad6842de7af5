"""Without a model, a document's neighbours help to rank it, and never make it a result."""

from sqlalchemy import select

from hushfind.hub.limits import Limits
from hushfind.hub.meaning.related_words import QUIET_SECONDS
from hushfind.query.parser import parse
from hushfind.sql.tables import documents
from tests.support.hubs import Clock, found, found_blindly, hub_on, push
from tests.support.meaning import TEXTS

LIMITS = Limits(hinted_documents=range(60, 70))
NOTICES = {
    "ward": "A notice about the hospital, the patient and the nurse.",
    "road": "A notice about the highway, the driver and the tyres.",
}


async def settle(hub):
    await hub.pipeline.find_related_words()
    await hub.indexer.catch_up()


async def given(hub):
    rows = await hub.database.rows(select(documents))
    return {word for row in rows for word, _ in row.related or ()}


async def test_hints_order_the_results_and_add_none(tmp_path, deployment):
    async with hub_on(tmp_path / "data", limits=LIMITS, **deployment) as hub:
        await push(hub, **TEXTS, **NOTICES)
        await hub.pipeline.flush()

        for word, first in (("physician", "ward"), ("automobile", "road")):
            names = await found(hub, f"+notice {word}")
            assert (names[0], len(names)) == (first, 2)
            assert sorted(await found(hub, word)) == sorted(await found(hub, f"+{word}"))
            assert len(await found(hub, f"notice -{word}")) == 2
        request = parse("+notice physician").request
        result = await hub.searcher.search(request)
        assert result.hits[0].parts["related"] > 0
        assert (result.hits[0].missing, result.hits[0].related) == ([1], [])
        assert result.words[1].documents == 10
        assert await found_blindly(hub, request) == result


async def test_hints_wait_for_a_settled_collection_of_a_size_that_suits_them(tmp_path):
    clock = Clock()
    async with hub_on(tmp_path / "data", clock, LIMITS) as hub:
        await push(hub, **NOTICES)
        await settle(hub)
        await push(hub, **TEXTS)
        for is_given in (False, True):
            clock.now += QUIET_SECONDS
            await hub.meaning.catch_up()
            assert ("physician" in await given(hub)) == is_given

        hearts = {f"heart-{n}": f"The cardiologist has stethoscope {n}." for n in "abc"}
        await push(hub, **hearts, bag="A stethoscope.")
        await hub.purger.purge("https://docs.example/road")
        await settle(hub)
        assert "cardiologist" in await given(hub)
        async with hub.meaning.turn:
            await hub.purger.purge("https://docs.example/heart-a")
            assert await given(hub) == set()
        await settle(hub)
        assert {"physician", "cardiologist"} & await given(hub) == {"physician"}

        await push(hub, book="Long. " * 60_000)
        await settle(hub)
        assert await given(hub) == set()
        await push(hub, book="Short.")
        await settle(hub)
        assert "physician" in await given(hub)
        await push(hub, **{f"more-{n}": f"More {n}." for n in range(10)})
        await hub.meaning.catch_up()
        assert await given(hub) == set()
