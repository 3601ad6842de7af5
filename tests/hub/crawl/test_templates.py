"""The hub's verdicts on which kinds of page need a browser. The test is the worker."""

import io

import zstandard
from sqlalchemy import select

from hushfind.hub.crawl.templates import LISTING_RETRIES, PLAIN_SECONDS
from hushfind.sql.tables import changes
from hushfind.wire.documents import Document
from hushfind.wire.work import SAMPLES, Failure, Report
from tests.support.hubs import add_site, deliver, found, report_robots, take
from tests.support.prose import prose

HOME = "http://127.0.0.1:1"


async def answer(hub, lease, added="", **fields):
    """Report a page whose markup differs at each fetch."""
    document = Document(text=f"{prose(lease.url)}\n{added}".strip(), type="html")
    fields = {"status": 200, "headers": {"etag": "1"}, "template": "a"} | fields
    report = Report(lease=lease.id, document=document, **fields)
    await deliver(hub, report, io.BytesIO(zstandard.compress(lease.id.encode())))


async def next_page(hub):
    while (leases := await take(hub, browser=True)) and leases[0].kind == "robots":
        await report_robots(hub, *leases)
    return leases[0] if leases else None


async def test_samples_that_gain_nothing_settle_a_template_until_that_lapses(hub, clock):
    site = await add_site(hub, f"{HOME}/", delay_seconds=0)
    for number in range(SAMPLES):
        lease = await next_page(hub)
        assert lease.templates == {}
        await answer(hub, lease, scripts_add=False, links=[f"{HOME}/{number}"])
    await answer(hub, await next_page(hub))

    await hub.sites.recrawl(site.id)
    assert (await next_page(hub)).templates == {"a": False}

    clock.now += PLAIN_SECONDS
    lapsed = await next_page(hub)
    assert (lapsed.templates, lapsed.etag) == ({}, None)


async def test_a_page_changes_over_to_the_browser_with_no_news_but_the_real(hub, clock):
    await add_site(hub, f"{HOME}/", delay_seconds=0)
    await answer(hub, await next_page(hub))
    clock.now += PLAIN_SECONDS
    edit, rows = "The fee is doubled.", "Kelp Ltd is fined."

    sample = await next_page(hub)
    assert sample.plain_template == "a"
    await answer(hub, sample, edit, scripts_add=True)
    again = await next_page(hub)
    assert (again.templates, again.was_rendered, again.etag) == ({"a": True}, True, None)
    await answer(hub, again, f"{edit}\n{rows}", rendered=True, links=[f"{HOME}/order"])
    await answer(hub, await next_page(hub), template=None)

    assert await next_page(hub) is None
    await hub.indexer.catch_up()
    await hub.change_detector.catch_up()
    assert await found(hub, "kelp") == [""]
    logged = await hub.database.rows(select(changes.c.minor).order_by(changes.c.id))
    assert [row.minor for row in logged] == [False, True]


async def test_a_listing_that_a_fault_cuts_short_keeps_its_rows_for_a_few_attempts(hub, clock):
    await add_site(hub, f"{HOME}/", delay_seconds=0)
    await answer(hub, await next_page(hub), "Kelp Ltd", rendered=True, scripts_add=True)
    short = Failure(reason="not-fully-read", detail="Page 2 failed.", retry=True)

    has_row = []
    for _ in range(LISTING_RETRIES + 1):
        clock.now += PLAIN_SECONDS
        await answer(hub, await next_page(hub), rendered=True, note=short)
        await hub.indexer.catch_up()
        has_row.append(bool(await found(hub, "kelp")))

    assert has_row == [True] * LISTING_RETRIES + [False]
