import re

from playwright.async_api import expect

from tests.support.browser import accessibility_violations, search
from tests.web.library import GUIDANCE, MARKUP


async def test_a_cell_of_the_map_opens_its_passage_with_next_and_previous(archive, open_page):
    page = await open_page(archive.url)
    await search(page, "ledger")

    await page.locator(".whole svg").click(position={"x": 18, "y": 8})

    reader = page.get_by_role("dialog", name=GUIDANCE["title"])
    for button, number in [("Next", 2), ("Previous", 3), ("Previous", 2)]:
        await expect(reader).to_contain_text(f"Passage {number} of")
        await reader.get_by_role("button", name=button).click()
    await expect(reader).to_contain_text("Passage 1 of")
    await expect(reader.get_by_role("button", name="Previous")).to_be_disabled()


async def test_the_keyboard_reaches_any_passage_and_returns_to_the_map(page):
    await search(page, "ledger")
    cursor = page.get_by_role("button", name="Read passage")

    for key in ["Home", "ArrowRight"]:
        await cursor.press(key)
    await expect(cursor).to_have_text(re.compile("Read passage 2 of"))
    for key in ["End", "Enter"]:
        await cursor.press(key)

    await expect(page.locator("#passage h3")).to_have_text("Custody")
    # The emoji before it is one code point, but two units of a JavaScript string.
    await expect(page.locator("#passage mark")).to_have_text("ledger")
    await page.keyboard.press("Escape")
    await expect(cursor).to_be_focused()


async def test_crawled_markup_stays_text_in_the_reader(page):
    await search(page, "hostile")

    await page.get_by_role("button", name="Read passage").click()

    await expect(page.locator("#passage")).to_have_text(MARKUP["text"])
    await expect(page.locator("#reader :is(img, script)")).to_have_count(0)


async def test_a_refused_passage_can_be_asked_for_again(archive, make_proxy, open_page):
    proxy = make_proxy(archive.url)
    page = await open_page(proxy.url, tolerated="503")
    await search(page, "ledger")
    proxy.instead = lambda e: e.method == "POST" and (503, [], b'{"error": "The hub is busy."}')
    await page.get_by_role("button", name="Read passage").click()
    await expect(page.get_by_role("alert")).to_contain_text("The hub is busy.")

    proxy.instead = lambda exchange: None
    await page.get_by_role("button", name="Try again").click()

    await expect(page.locator("#passage")).to_contain_text("keep a ledger")


async def test_hashed_mode_says_that_reading_in_place_needs_blind_mode(hashed_page):
    await search(hashed_page, "ledger")

    await hashed_page.get_by_role("button", name="Read passage").click()

    await expect(hashed_page.get_by_role("dialog")).to_contain_text("needs blind mode")
    assert await accessibility_violations(hashed_page) == {}
