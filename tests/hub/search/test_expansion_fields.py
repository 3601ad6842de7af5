"""Anchor texts, related words and links, once a background job has noted them beside a document."""

from sqlalchemy import update

from hushfind.hub.limits import Limits
from hushfind.query.parser import parse
from hushfind.search.ranking import NAMING_LINKS
from hushfind.sql.tables import documents
from tests.support.hubs import found, found_blindly, hub_on, push
from tests.support.prose import prose


async def note(hub, name, **values):
    own = update(documents).where(documents.c.url == f"https://docs.example/{name}")
    await hub.database.write(lambda sql: sql.execute(own.values(unindexed=1, **values)))
    await hub.publisher.flush()


async def searched(hub, query):
    result = await hub.searcher.search(request := parse(query).request)
    assert await found_blindly(hub, request) == result
    return result


async def test_what_others_say_finds_a_document_but_meets_no_demand(tmp_path, clock):
    async with hub_on(tmp_path, clock, limits=Limits(few_matches=0)) as hub:
        await (
            hub.pipeline.find_related_words()
        )  # Without a model, it would clear related words once.
        others = {f"d{n}": f"kelp {prose(n)}" for n in range(50)}
        await push(
            hub, named=prose("a"), close=prose("b"), real=f"sea otter {prose('c')}", **others
        )
        await note(hub, "named", anchors=[["sea otter", 15], ["kelp", 15]], links=3)
        await note(hub, "close", related=[["otter", 9]])

        named, real, close = (await searched(hub, "otter")).hits

        assert [hit.url[21:] for hit in (named, real, close)] == ["named", "real", "close"]
        assert (named.missing, named.related, close.missing, close.related) == ([], [], [0], [0])
        assert named.parts["anchors"] > named.parts["links"] > 0 < close.parts["related"]
        assert (await searched(hub, "kelp")).hits[0].url == named.url
        for query in ("+otter", '"sea otter"', '"otter"'):
            assert await found(hub, query) == ["real"]
        assert "close" in await found(hub, "the -otter")


async def test_the_best_linked_of_near_copies_is_the_hit_unless_it_lacks_a_word(tmp_path, clock):
    async with hub_on(tmp_path, clock) as hub:
        text = f"sea otter {prose(1)}"
        await push(hub, page=text, view=f"printed\n{text}", other=f"kelp {prose(2)}")
        await note(hub, "view", links=1)
        assert await found(hub, "otter") == ["view"]
        await note(hub, "page", links=2)

        for query in ("otter", '"sea otter"', "otter kelp"):
            (hit,) = (each for each in (await searched(hub, query)).hits if each.copies)
            assert (hit.url[21:], [copy.url[21:] for copy in hit.copies]) == ("page", ["view"])
        assert await found(hub, "otter printed") == await found(hub, '"printed sea"') == ["view"]


async def test_a_recent_copy_collapses_with_its_original_in_the_base(tmp_path, clock):
    async with hub_on(tmp_path, clock, limits=Limits(min_base_passages=10)) as hub:
        await push(hub, gone="gone", **{f"d{n}": f"name{n} {prose(n)}" for n in range(40)})
        await hub.sites.delete_document("https://docs.example/gone")
        await hub.publisher.flush()
        await push(hub, copy=f"name7 {prose(7)}\nPrint", again=f"name7 {prose(7)}")
        await hub.publisher.flush()

        assert len((await hub.snapshots.manifest()).segments) == 2
        assert [len(hit.copies) for hit in (await searched(hub, "name7")).hits] == [2]
        await hub.sites.delete_document("https://docs.example/d7")
        await hub.publisher.flush()
        assert [len(hit.copies) for hit in (await searched(hub, "name7")).hits] == [1]


async def test_a_page_that_links_call_by_a_name_leads_a_section_of_that_name(tmp_path, clock):
    async with hub_on(tmp_path, clock) as hub:
        await hub.pipeline.find_related_words()
        notes = f"Kelp\n1 It sways in the tide.\nOtter\n2 It swims.\nSeal\n3 {prose(1)}"
        await push(hub, notes=notes, page=f"The otter is an otter, and an otter. {prose(2)}")

        for count, first in ((NAMING_LINKS - 1, "notes"), (NAMING_LINKS, "page")):
            await note(hub, "page", anchors=[["otter", count]])
            assert (await searched(hub, "otter")).hits[0].url[21:] == first
