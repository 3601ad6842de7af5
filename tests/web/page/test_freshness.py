"""An open tab, while the collection changes and the server comes and goes.

The page's clock stands still unless a test moves it, so no timer can do what an event should.
"""

import asyncio
import threading

import pytest
from playwright.async_api import expect

from tests.support.browser import search, search_box, settled, titles
from tests.support.running import Running
from tests.web.library import GUIDANCE, REPORT
from tests.web.test_offline import INSTALLED, UNREACHABLE, come_again, cut_off

NOON = "2030-01-02T12:00:00Z"


async def open_at_noon(open_page, url, **options):
    page = await open_page("about:blank", timezone_id="UTC", tolerated=UNREACHABLE, **options)
    await page.clock.pause_at(NOON)
    await page.goto(url)
    await settled(page)
    await expect(page.locator(".holdings")).to_be_attached()
    return page


@pytest.mark.parametrize("limits", [{}, {"whole_cards_bytes": 0}], ids=["whole", "rounds"])
async def test_a_tab_dates_its_index_and_follows_an_import_and_a_removal(
    tmp_path, open_page, limits
):
    with Running(tmp_path / "data", **limits) as up:
        up.push([GUIDANCE])
        page = await open_at_noon(open_page, up.url)
        up.push([REPORT | {"url": "https://other.example/report"}])
        await page.clock.fast_forward(10_000)

        await search(page, "reserves")
        await expect(page.locator("#age")).to_contain_text("2 Jan 2030, 12:00:00")
        await page.get_by_role("button", name="Check for newer").click()
        await expect(titles(page)).to_have_text([REPORT["title"]])
        await expect(page.locator("#age")).to_contain_text("12:00:10")

        up.client.remove_site(max(site.id for site in up.client.sites()))
        up.client.flush()
        await page.clock.fast_forward(10_000)
        await page.evaluate(
            "document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))"
        )
        async with asyncio.timeout(60):
            while "12:00:20" not in await page.locator("#age").inner_text():
                await search(page, "reserves")
        await expect(titles(page)).to_have_count(0)


async def test_a_search_that_hangs_drops_the_last_count(archive, make_proxy, open_page):
    proxy, released = make_proxy(archive.url), threading.Event()
    page = await open_at_noon(open_page, proxy.url)
    await search(page, "ledger")
    proxy.before_answer = lambda exchange: released.wait(60)

    await search_box(page).fill("reserves")
    await search_box(page).press("Enter")
    await page.clock.run_for(3000)

    await expect(page.locator("#summary")).to_contain_text("No answer to this search yet")
    released.set()
    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(page.locator("#summary")).to_contain_text("1 result")


async def test_a_failure_says_when_the_server_is_back(archive, make_proxy, open_page):
    proxy = make_proxy(archive.url)
    page = await open_at_noon(open_page, proxy.url)
    cut_off(proxy)
    await search(page, "reserves")
    await expect(page.get_by_role("alert")).to_contain_text("not available right now")

    del proxy.server.verify_request
    await page.clock.run_for(3000)

    await expect(page.get_by_role("alert")).to_contain_text("The server is answering again")
    assert proxy.posts == []


async def test_offline_goes_when_the_server_is_back(library, make_proxy, open_page):
    proxy = make_proxy(library.url)
    page = await open_page(proxy.url, tolerated=UNREACHABLE, service_worker=True)
    await asyncio.wait_for(page.evaluate(INSTALLED), 90)
    cut_off(proxy)
    await page.clock.pause_at(NOON)
    await come_again(page, f"{proxy.url}#q=ledger")
    await expect(page.locator("#offline")).to_be_visible()
    await expect(page.locator("#age")).to_be_empty()

    del proxy.server.verify_request
    await page.clock.run_for(3000)

    await expect(page.locator("#offline")).to_be_hidden()
