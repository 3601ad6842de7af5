import asyncio
import threading
import time

import pytest
from playwright.async_api import expect

from tests.support.browser import (
    PHONE,
    REMOTE_HOST,
    accessibility_violations,
    search,
    search_box,
    switch_to,
    titles,
)
from tests.web.library import DOCUMENTS, REPORT


async def test_an_empty_hub_says_how_to_add_a_site_and_notices_the_crawl(up, site, open_page):
    page = await open_page(up.url)
    await expect(page.get_by_text("hushfind site add https://example.org/")).to_be_visible()
    assert await accessibility_violations(page) == {}

    released = threading.Event()

    def answer_once_released(request):
        released.wait(30)
        request.answer(b"<p>Otters", headers={"Content-Type": "text/html"})

    site.routes["/"] = answer_once_released
    crawl = asyncio.create_task(asyncio.to_thread(up.crawl, site.url()))
    await expect(page.get_by_text("Pages are still being fetched")).to_be_visible()
    released.set()
    await crawl
    deadline = time.monotonic() + 60

    await expect(page.get_by_role("heading", name="1 document from 1 site")).to_be_visible()
    await expect(page.get_by_text("Pages are still being fetched")).to_be_hidden()
    while not await titles(page).count():  # The page's own timer brings the new snapshot.
        assert time.monotonic() < deadline
        await search(page, "otters")


async def test_no_results_offers_to_drop_the_filters(page):
    await search(page, "reserves type:html")
    await expect(page.get_by_role("heading", name="No document matches")).to_be_visible()

    await page.get_by_role("link", name="Search without filters").click()

    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_a_search_can_be_tried_again_once_the_server_is_back(library, open_page):
    page = await open_page(library.url, tolerated="Failed to load resource")
    await switch_to(page, "Hashed")
    await page.context.set_offline(True)
    await search(page, "reserves")
    await expect(page.get_by_role("alert")).to_contain_text("did not answer")
    assert await accessibility_violations(page) == {}

    await page.context.set_offline(False)
    await page.get_by_role("button", name="Try again").click()

    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_the_reason_that_the_server_gives_is_shown(web_folder, open_page):
    web_folder.serve("/api/v1/collection", status=503, body=b'{"error": "The hub is stopped."}')
    for route in ("snapshot?format=2", "changes/log"):
        web_folder.routes[f"/api/v1/{route}"] = web_folder.routes["/api/v1/collection"]

    page = await open_page(web_folder.url(), tolerated="503")

    await expect(page.get_by_role("alert")).to_contain_text("The hub is stopped.")


async def test_plain_http_away_from_localhost_asks_for_https(web_folder, open_page):
    page = await open_page(web_folder.url("/#q=ledger").replace("127.0.0.1", REMOTE_HOST))

    await expect(page.get_by_role("alert")).to_contain_text("hushfind up --cert FILE --key FILE")
    await expect(search_box(page)).to_be_disabled()
    assert not any("api" in path for path in web_folder.requested_paths)


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark"}, PHONE],
    ids=["light", "dark", "phone"],
)
async def test_no_view_breaks_a_rule_of_axe_core(library, open_page, options):
    page = await open_page(library.url, **options)
    await expect(page.get_by_text(f"{len(DOCUMENTS)} documents from 2 sites")).to_be_visible()
    assert await accessibility_violations(page) == {}

    await search(page, "virtual currency rates zebra")
    assert await accessibility_violations(page) == {}

    for opener in ["Site", "Date", "Blind mode", "Syntax", "What the server saw"]:
        await page.locator("summary, header button", has_text=opener).click()
        assert await accessibility_violations(page) == {}, opener
        await page.keyboard.press("Escape")

    await page.get_by_role("button", name="Read passage").first.click()
    await expect(page.locator("#passage mark").first).to_be_visible()
    assert await accessibility_violations(page) == {}


@pytest.mark.parametrize("options", [{"color_scheme": "dark"}, PHONE], ids=["dark", "phone"])
async def test_nor_does_anything_around_the_results(showcase, open_page, options):
    page = await open_page(showcase.url, **options)
    await expect(page.locator(".holdings")).to_be_visible()

    for query in ["define holt", "otter in:images", "coastal wildlife trust survey"]:
        await search(page, query)
        if "images" not in query:
            await page.get_by_role("button", name="Why this result").first.click()
        assert await accessibility_violations(page) == {}, query
        assert await page.evaluate("document.documentElement.scrollWidth <= outerWidth"), query

    await page.get_by_role("button", name="Learn from my clicks").click()
    assert await accessibility_violations(page) == {}
