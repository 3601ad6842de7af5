"""The machine's clock is wrong for a while, and is then corrected."""

import pytest
from sqlalchemy import select

from hushfind.hub.jobs.clock import PLANNING_TIMES
from hushfind.sql.tables import changes, metadata, sites, versions
from tests.support.hubs import add_site, hub_on, push, report_failure, take
from tests.support.simulation import DAY, HOUR, ORIGIN, Simulation, error, page, prose
from tests.support.waiting import run_for_days, until

YEAR = 365 * DAY
WRONG_BY = pytest.mark.parametrize("seconds", [8 * HOUR, YEAR, -YEAR])


async def crawl_with_wrong_clock(web, seconds):
    await web.publish("/a", delay_seconds=1)
    await web.live(10, 1)
    web.clock.now += seconds
    await web.recrawl()
    await web.live(10, 1)
    assert len(web.times("/a")) == 2


async def assert_crawl_goes_on(web):
    web.answers["/a"] = page(f"{prose('/a')} otters")
    await web.recrawl()
    await web.live(10, 1)
    assert "otters" in await web.text("/a")
    web.answers["/a"] = page(f"{prose('/a')} beavers")
    await web.live(8 * DAY, DAY / 2)
    assert "beavers" in await web.text("/a")


@WRONG_BY
async def test_the_crawl_goes_on_when_the_clock_is_corrected(web_on_both, clock, seconds):
    await crawl_with_wrong_clock(web_on_both, seconds)
    clock.now -= seconds
    await assert_crawl_goes_on(web_on_both)


@WRONG_BY
async def test_the_crawl_goes_on_when_it_is_corrected_between_runs(tmp_path, clock, seconds):
    async with hub_on(tmp_path, clock) as hub:
        await crawl_with_wrong_clock(web := Simulation(hub, clock), seconds)
    clock.now -= seconds
    async with hub_on(tmp_path, clock) as web.hub:
        await assert_crawl_goes_on(web)


async def test_a_host_that_asked_for_an_hour_still_gets_it(web, clock):
    await add_site(web.hub, ORIGIN)
    (lease,) = await take(web.hub)
    await report_failure(web.hub, lease, "http-429", status=429, retry_after_seconds=HOUR)
    clock.now -= YEAR
    assert await take(web.hub) == []
    clock.now += HOUR - 60
    assert await take(web.hub) == []
    clock.now += 120
    assert len(await take(web.hub)) == 1


async def test_the_lease_of_a_dead_worker_still_expires(web, clock):
    await add_site(web.hub, ORIGIN)
    (lease,) = await take(web.hub)
    clock.now -= YEAR
    assert await take(web.hub) == []
    clock.now += 300
    assert [each.url for each in await take(web.hub)] == [lease.url]


async def test_snapshots_are_still_cut_and_links_still_weighed(web, clock):
    async def is_done():
        clock.now += 30
        weighed = not await hub.database.rows(select(sites).where(sites.c.unweighed > 0))
        return weighed and hub.snapshots.current.manifest.documents == 3

    hub = web.hub
    clock.now += YEAR
    await web.publish("/a")
    await hub.links.catch_up()
    await hub.publisher.flush()
    clock.now -= YEAR
    web.answers |= {"/": page(prose("/"), "/a", "/b"), "/b": page(prose("/b"))}
    await web.recrawl()
    await until(is_done, 30)


async def test_a_leap_does_not_end_the_doubt_about_an_outage(web, clock):
    await web.publish(*(f"/{number}" for number in range(8)))
    web.answers = {"/": web.answers["/"]}
    web.fallback = error(404)
    await web.recrawl()
    await web.live(3 * HOUR)
    clock.now += YEAR
    await web.live(6 * HOUR)
    assert len(await web.documents()) == 9


async def test_retention_deletes_nothing_for_a_wrong_clock(tmp_path, clock):
    async def store(text):
        await push(hub, a=text)
        await hub.change_detector.catch_up()

    async def kept():
        await hub.change_detector.collect()
        return [len(await hub.database.rows(select(table))) for table in (versions, changes)]

    async with hub_on(tmp_path, clock, keep_days=30) as hub:
        await store("one")
        await store("two")
        clock.now -= YEAR
        await store("three")
        clock.now += YEAR
        assert await kept() == [3, 2]
    clock.now += YEAR
    async with hub_on(tmp_path, clock, keep_days=30) as hub:
        assert await kept() == [3, 2]
        await run_for_days(hub, clock, 8)  # The new time lasts, so the hub had only been off.
        assert await kept() == [1, 0]


def test_every_stored_time_follows_the_clock_or_is_history():
    history = {"sites.added_at", "documents.seen_at", "versions.seen_at", "versions.last_seen_at"}
    history |= {"changes.seen_at", "outages.began_at", "outages.ended_at"}
    columns = (column for table in metadata.sorted_tables for column in table.c)
    times = {str(column) for column in columns if column.name.endswith(("_at", "_until"))}
    assert times == history | set(map(str, PLANNING_TIMES))
