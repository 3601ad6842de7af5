"""The filters' menus and the search box stay usable: on any page, at any width, on a slow line."""

import threading

from playwright.async_api import expect

from tests.support.browser import search, search_box, settled, titles


async def test_date_and_sort_stay_when_only_a_later_page_has_a_date(up, open_page):
    undated = [{"url": f"https://a.example/{n}", "text": f"otter otter {n}"} for n in range(10)]
    dated = {
        "url": "https://a.example/d",
        "text": "otter " + "kelp " * 99,
        "published": "2001-02-03",
    }
    up.push([*undated, dated])
    assert not any(hit.published for hit in up.client.search("otter").hits)
    page = await open_page(up.url)

    await search(page, "otter")

    await expect(page.locator(".menu summary")).to_have_text(["Date", "Sort"])


async def test_every_menu_opens_on_screen_at_any_width(library, open_page):
    page = await open_page(f"{library.url}#q=currency+after:2000+sort:date", locale="fr-CA")
    menus = page.locator(".menu")
    await expect(menus).not_to_have_count(0)

    for width in (320, 801, 820, 1000, 1400):
        await page.set_viewport_size({"width": width, "height": 800})
        for menu in await menus.all():
            await menu.locator("summary").press("Enter")
            box = await menu.locator(".options").bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= width
            await page.keyboard.press("Escape")


async def test_what_is_typed_before_the_scripts_come_is_kept(library, make_proxy, open_page):
    proxy, typed = make_proxy(library.url), threading.Event()
    page = await open_page(f"{proxy.url}api/v1/collection", tolerated="Failed to load")
    proxy.before_answer = lambda exchange: ".js" in exchange.path and typed.wait(60)
    await page.goto(proxy.url, wait_until="commit")

    await search_box(page).fill("curr")
    typed.set()
    await expect(page.get_by_role("combobox", name="Search")).to_have_value("curr")
    await settled(page)
    await page.keyboard.type("ency\n")

    await expect(search_box(page)).to_have_value("currency")
    await expect(titles(page).first).to_be_visible()
