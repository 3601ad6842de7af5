import asyncio
import threading

from playwright.async_api import expect

from tests.support.browser import search, search_box, switch_to, titles
from tests.web.library import BULLETINS, DECREE, GUIDANCE, REPORT


async def choose(page, menu, option):
    await page.locator("summary", has_text=menu).click()
    await page.get_by_role("group", name="Filters").get_by_role("link", name=option).click()


async def test_bookmarks_back_and_forward_restore_a_search(library, open_page):
    page = await open_page(f"{library.url}#q=d%C3%A9cret")
    await expect(titles(page)).to_have_text([DECREE["title"]])
    await search(page, "+reserves")

    await page.go_back()
    await expect(titles(page)).to_have_text([DECREE["title"]])
    await expect(search_box(page)).to_have_value("décret")

    await page.go_forward()
    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(search_box(page)).to_have_value("+reserves")


async def test_paging_reaches_every_result_once(page):
    await search(page, "rates")
    seen = await titles(page).all_inner_texts()

    for number in (2, 3):
        await page.get_by_role("link", name="Next").click()
        await expect(page.locator(".pager")).to_contain_text(f"Page {number}")
        seen += await titles(page).all_inner_texts()

    assert sorted(seen) == sorted(bulletin["title"] for bulletin in BULLETINS)
    await expect(page.get_by_role("link", name="Next")).to_have_count(0)


async def test_a_page_past_the_end_leads_back_to_the_first(library, open_page):
    page = await open_page(f"{library.url}#q=reserves&page=99999999")

    await page.get_by_role("link", name="Go to the first page").click()

    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_a_filter_edits_the_query_and_a_second_click_removes_it(page):
    await search(page, "currency")

    await choose(page, "Category", "Staff notices 1")
    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    await expect(search_box(page)).to_have_value('currency category:"staff notices"')

    await choose(page, "Category: Staff notices", "Staff notices")
    await expect(titles(page)).to_have_count(3)
    await expect(search_box(page)).to_have_value("currency")


async def test_only_filters_that_offer_a_choice_are_shown(page):
    await search(page, "currency")
    await expect(page.locator("summary")).to_have_text(
        ["Site", "Type", "Language", "Category", "Date", "Sort"]
    )

    await search(page, "rates")
    await expect(page.locator("summary")).to_have_count(0)


async def test_a_period_replaces_the_dates_that_were_typed(page):
    await search(page, "currency after:2020")
    await page.locator("summary", has_text="Date: From 1 Jan 2020").click()

    await page.get_by_label("From", exact=True).fill("")
    await page.get_by_label("Before", exact=True).fill("2020-01-01")
    await page.get_by_role("button", name="Apply").click()

    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(search_box(page)).to_have_value("currency before:2020-01-01")


async def test_the_keyboard_alone_can_search_and_filter(page):
    await page.keyboard.type("currency\n")
    await expect(titles(page)).to_have_count(3)

    # Past the button, three panels and two links to the Site menu, then to its second choice.
    for key in [*["Tab"] * 7, "Enter", "Escape", "Enter", "Tab", "Tab", "Enter"]:
        await page.keyboard.press(key)
    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(page.get_by_role("status")).to_be_focused()

    await page.keyboard.press("/")
    await expect(search_box(page)).to_be_focused()


async def test_a_slow_answer_never_replaces_a_newer_one(library, make_proxy, open_page):
    proxy, held, released = make_proxy(library.url), threading.Event(), threading.Event()
    page = await open_page(proxy.url)
    await switch_to(page, "Hashed")

    def hold_the_first_search(exchange):
        if exchange.method == "POST" and not held.is_set():
            held.set()
            released.wait(30)

    proxy.before_answer = hold_the_first_search
    await search_box(page).press_sequentially("rates\n")
    assert await asyncio.to_thread(held.wait, 30)
    async with page.expect_event("requestfailed", lambda sent: sent.method == "POST") as abandoned:
        await search(page, "reserves")
    released.set()

    assert (await abandoned.value).post_data.encode() == proxy.posts[0].body
    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_the_page_works_under_a_path_prefix(library, make_proxy, open_page):
    page = await open_page(make_proxy(library.url, prefix="/search/").url + "#q=reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
