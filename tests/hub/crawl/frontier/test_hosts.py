"""A host in trouble is treated gently, and trouble that is not a URL's own costs it nothing."""

import time
from itertools import pairwise

import pytest

from hushfind.sql.tables import urls
from tests.support.hubs import add_site, report_failure, take
from tests.support.simulation import DAY, HOUR, ORIGIN, error, failure, page, prose

PATHS = [f"/{name}" for name in "abcdefgh"]


async def attempts(hub):
    return sum(row.attempts for row in await hub.database.rows(urls.select()))


@pytest.mark.parametrize("path", ["/a", "/sitemap.xml"])
async def test_retry_after_holds_the_whole_host(web, path):
    await web.publish(*PATHS, delay_seconds=0.5)
    await web.live(10, 1)
    web.answers[path] = error(429, retry_after_seconds=600)
    await web.recrawl()
    await web.live(60, 5)
    assert web.requests[-1].path == path
    await web.live(600, 60)
    assert web.times(path)[1] + 600 <= web.requests[-1].time


async def test_a_failing_page_is_retried_ever_later_and_then_named(web):
    web.answers = {"/": page(prose("/"), "/a"), "/a": error(500)}
    await web.start()
    await web.live(200, 4)
    waits = [later - earlier for earlier, later in pairwise(web.times("/a"))]
    assert len(waits) == 4 and waits == sorted(waits)
    assert "http-500" in (await web.why("/a")).explanation
    assert (await web.site()).health == "ok"


async def test_many_failing_pages_do_not_hold_up_the_rest(web):
    web.answers = {"/": page(prose("/"), *PATHS, "/ok"), "/ok": page(prose(1), "/deep")}
    web.answers |= dict.fromkeys(PATHS, error(500)) | {"/deep": page(prose(2))}
    await web.start(delay_seconds=0.5)
    await web.live(HOUR, 60)
    assert "/deep" in await web.documents()


async def test_a_slow_answer_slows_the_crawl(web):
    web.answers["/"] = page(prose("/"), "/a", answer_seconds=20)
    await web.start()
    await web.live(30, 1)
    assert web.times("/a")[0] >= web.times("/")[0] + 20


async def test_a_host_that_is_down_is_only_probed_and_costs_no_attempt(web):
    await web.publish(*PATHS)
    web.outage = failure("unreachable")
    await web.recrawl()
    before = len(web.requests)
    await web.live(DAY, HOUR / 2)
    assert len(web.requests) - before < 36
    assert await attempts(web.hub) == 0


async def test_changed_robots_rules_are_followed_within_a_day(web):
    web.robots = "User-agent: *\nDisallow: /a"
    await web.publish("/a", "/b")
    web.robots = "User-agent: *\nDisallow: /b"
    await web.live(5 * DAY, DAY / 4)
    assert "/a" in await web.documents()
    assert len(web.times("/b")) == 1


@pytest.mark.parametrize("reported", [True, False], ids=["timeout", "expiry"])
async def test_sleep_costs_no_attempt(web, clock, monkeypatch, reported):
    await add_site(web.hub, ORIGIN)
    (lease,) = await take(web.hub)
    clock.now += HOUR
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + HOUR)
    if reported:
        await report_failure(web.hub, lease)
        clock.now += 5
    assert len(await take(web.hub)) == reported
    assert await attempts(web.hub) == 0
