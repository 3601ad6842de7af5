import random

import numpy as np
import pytest
from sqlalchemy import select

from hushfind.hub.links import graph, pagerank
from hushfind.sql.tables import documents, sites
from hushfind.wire.sites import SiteOptions
from tests.hub.maintenance.test_purge import SECRET, settle, traces
from tests.support.hubs import add_site, found, hub_on, push, report_page, take
from tests.support.simulation import DAY, ORIGIN, Simulation, absolute, error, page, prose, redirect

LEAVES = [f"/leaf-{letter}" for letter in "abcdefghijklmnopqrst"]


def linking(path, texts):
    """Return a page with links to paths, each with a text or None."""
    anchors = {absolute(target): [text] for target, text in texts.items() if text}
    return page(prose(path), *texts, anchors=anchors) | {"headers": {}}


def star(web):
    """Serve leaves that all link to one page."""
    web.answers = {path: linking(path, {"/fees": "tariff", path: "myself"}) for path in LEAVES}
    web.answers["/"] = linking("/", dict.fromkeys(LEAVES))
    web.answers["/fees"] = linking("/fees", {})


async def weights(web):
    await web.hub.links.catch_up()
    rows = await web.hub.database.rows(select(documents))
    return {row.url.removeprefix(ORIGIN): (row.links, dict(row.anchors or ())) for row in rows}


async def unweighed(hub):
    return sum(site.unweighed for site in await hub.database.rows(select(sites)))


async def test_a_page_is_weighed_and_found_by_the_links_to_it_and_to_its_aliases(web_on_both):
    web = web_on_both
    star(web)
    web.answers |= {"/older": redirect("/old"), "/old": redirect("/zcopy")}
    web.answers["/zcopy"] = linking("/fees", {"/leaf-a": "echo"})
    web.answers["/leaf-a"] = linking("a", {"/older": "levy", "/old": "levy", "/gone": "lost"})
    await web.start()

    weighed = await weights(web)

    assert weighed.pop("/fees") == (4, {"tariff": 10, "levy": 1})
    assert list(weighed.values()) == [(0, {})] * 21
    await web.hub.indexer.catch_up()
    assert await found(web.hub, "tariff") == await found(web.hub, "levy") == ["fees"]


def test_steps_agree_with_pagerank_solved_exactly_however_little_fits_in_memory(tmp_path):
    rng, count = random.Random(1), 300
    targets = [{int(rng.paretovariate(0.5)) % count for _ in range(n % 9)} for n in range(count)]
    moves = np.full((count, count), 1 / count)
    for source, own in enumerate(targets):
        if others := list(own - {source}):
            moves[:, source] = np.isin(range(count), others) / len(others)
        texts = pagerank.pack_texts([["same", f"from {source}"]] * len(own))
        pagerank.append(tmp_path / "pages", [(source, np.array(list(own), "<i8").tobytes(), texts)])
    ranks = np.linalg.solve(np.eye(count) - 0.85 * moves, np.ones(count))

    file = pagerank.rank_site(
        np.arange(count), np.zeros((0, 2), int), tmp_path / "pages", texts_in_memory=50
    )

    (weighed,) = pagerank.batches(file)
    steps = np.log2(ranks / np.median(ranks)).clip(0)
    assert [each.links for each in weighed] == pytest.approx(steps, abs=0.02)
    assert list(weighed[1].anchors.values()) == [15] + [1] * sum(
        1 in own - {n} for n, own in enumerate(targets)
    )


async def test_crawl_order_and_weighing_on_the_way_leave_no_trace(tmp_path, clock):
    rng, paths = random.Random(2), ["/", *LEAVES, *(f"{leaf}/more" for leaf in LEAVES)]
    answers = {
        path: linking(path, {to: rng.choice("xyz") for to in rng.choices(paths, range(41), k=4)})
        for path in paths
    }
    results = []
    for count in (1, 16):
        async with hub_on(tmp_path / str(count), clock) as hub:
            web = Simulation(hub, clock)
            web.answers = answers
            if count == 1:

                async def report_and_weigh(lease, report=web.report, hub=hub):
                    await hub.links.catch_up()
                    await report(lease)

                web.report = report_and_weigh
            await web.start(paused=True)
            await hub.sites.change(web.site_id, SiteOptions(paused=False))
            await web.work(count)
            results.append(await weights(web))

    assert results[0] == results[1]
    assert len({steps for steps, _ in results[0].values()}) > 1


async def test_a_recrawl_reindexes_only_what_really_changed(web):
    star(web)
    await web.start()
    before = await weights(web)
    await web.hub.indexer.catch_up()

    await web.recrawl()
    await push(web.hub, imported="words")
    assert await unweighed(web.hub) == 0

    # With 16 pages in place of 20, the count would round to 9.
    for leaf in LEAVES[:4]:
        web.answers[leaf] = linking(leaf, {})
    web.answers["/leaf-a"] = linking("/leaf-a", {"/leaf-b": "sibling"})
    await web.recrawl()
    after = await weights(web)

    assert after["/fees"] == before["/fees"]
    assert after["/leaf-b"][1] == {"sibling": 1}
    assert await web.hub.indexer.unindexed() <= 1


@pytest.mark.parametrize("is_purged", [True, False])
async def test_the_link_texts_of_a_page_go_with_it(web, is_purged):
    star(web)
    web.answers["/leaf-a"] = linking("/leaf-a", {"/fees": SECRET})
    await web.start()
    await weights(web)
    await settle(web.hub)
    assert await found(web.hub, SECRET) == ["fees"]

    if is_purged:
        await web.hub.purger.purge(absolute("/leaf-a"))
        assert await traces(web.hub) == set()
    else:
        web.answers["/leaf-a"] = error(404)
        await web.recrawl()
        await web.live(DAY / 4)
        await weights(web)
        await settle(web.hub)

    assert await found(web.hub, SECRET) == []


async def test_a_site_is_weighed_at_rest_seldom_during_a_crawl_and_after_a_restart(tmp_path, clock):
    async def is_weighed_after(seconds):
        await hub.links.catch_up(patiently=True)
        clock.now += seconds
        await hub.links.catch_up(patiently=True)
        return await unweighed(hub) == 0

    async with hub_on(tmp_path, clock) as hub:
        await add_site(hub, f"{ORIGIN}/")
        await report_page(hub, *await take(hub), links=[absolute("/a")])
        assert not await is_weighed_after(graph.CRAWLING_SECONDS / 2)
        assert await is_weighed_after(graph.CRAWLING_SECONDS / 2)
        await report_page(hub, *await take(hub), "other words")
    async with hub_on(tmp_path, clock) as hub:
        assert not await is_weighed_after(graph.REST_SECONDS / 2)
        assert await is_weighed_after(graph.REST_SECONDS / 2)
