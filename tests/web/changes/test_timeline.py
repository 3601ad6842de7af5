"""The timeline of a real hub: sections, filters, groups, minor changes, and the reader's place."""

from datetime import UTC

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_violations
from tests.web.watching import api_paths, changed_titles, checked, notice, publish, watches

BANKS = ["Alder Bank", "Birch Bank", "Cedar Bank"]


def pages(fine, status, year):
    act = (
        "<h2>Records</h2><p>77.2 A dealer shall keep a record of each sale.</p>"
        "<p>77.3 A dealer shall keep each record for five years.</p>"
        f'<h2>Fines</h2><p id="s-77.4">77.4 A dealer is liable to a fine of {fine} in all.</p>'
    )
    banks = {
        name: f"<p>{name} is at {number} High Street.</p><p>Licence status: {status}</p>"
        for number, name in enumerate(BANKS, 1)
    }
    return {"Dealers Act": act, "Visits": f"<p>Come on any weekday.</p><p>© {year}</p>"} | banks


@pytest.fixture
def amended(up, site):
    crawled = publish(up, site, pages("$25,000", "active", 2026))
    publish(up, site, pages("$250,000", "revoked", 2027), crawled)
    return crawled


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({}, "Section 77.4, Fines: $25,000 → $250,000"),
        (
            PHONE | {"color_scheme": "dark", "locale": "fr"},
            "Article 77.4, Fines : $25,000 → $250,000",
        ),
    ],
)
async def test_an_entry_names_its_section_a_group_is_one_and_a_stamp_is_folded(
    up, site, amended, open_page, options, line
):
    page = await open_page(f"{up.url}/changes.html", **options)
    await checked(page)

    news, minor = page.locator("#view > .feed .change"), page.locator(".minor-changes")
    await expect(news).to_have_count(2)
    act = news.filter(has_text="Dealers Act")
    await expect(act.locator(".edits p")).to_have_text(line)
    await expect(act.locator(".edits a")).to_have_attribute("href", site.url("/Dealers-Act#s-77.4"))
    assert sorted(await news.locator(".group li a").all_inner_texts()) == BANKS
    await expect(minor.locator(".change")).to_be_hidden()
    await minor.locator("summary .tag").click()
    await expect(minor.locator(".change h4")).to_have_text("Visits")
    assert await accessibility_violations(page) == {}
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_words_filter_on_the_device_and_can_be_watched(up, amended, make_proxy, open_page):
    proxy = make_proxy(up.url)
    page = await open_page(f"{proxy.url}changes.html")
    await checked(page)
    proxy.exchanges.clear()

    await page.get_by_label("Words").fill("fines")
    await page.keyboard.press("Enter")
    await expect(changed_titles(page)).to_have_text(["Dealers Act"])
    await page.get_by_label("Kind of change").select_option("New")
    await expect(page.get_by_text("No news passes these filters")).to_be_visible()
    await page.get_by_role("button", name="Watch these words").click()

    await expect(page.locator(".caught")).to_contain_text("would have caught 1 change")
    await expect(watches(page)).to_have_text(["fines"])
    assert page.url.endswith("#words=fines&kind=new") and proxy.exchanges == []


async def test_filters_narrow_the_list_and_back_returns_to_the_place(up, open_page):
    up.push([notice("Fees", "The fee is ten dollars.")])
    up.push([notice("Fees", "The fee is twenty dollars.")])
    up.push([notice(f"n{number}", f"Notice number {number}.") for number in range(70)])
    page = await open_page(f"{up.url}/changes.html", timezone_id="UTC")
    await page.get_by_role("button", name="Older changes").click()
    chosen = page.locator(".change").nth(60)

    await chosen.get_by_role("button", name="Read it").click()
    await expect(page.get_by_role("article")).to_be_visible()
    await page.go_back()

    await expect(chosen).to_be_in_viewport()
    await page.reload()
    await expect(chosen).to_be_in_viewport()
    await page.get_by_label("Kind of change").select_option("Changed")
    await expect(changed_titles(page)).to_have_text(["Fees"])
    await page.get_by_label("Day").fill("2020-02-03")
    await expect(page.get_by_text("No news passes these filters")).to_be_visible()
    seen = next(iter(up.client.changes())).seen
    await page.get_by_label("Day").fill(seen.astimezone(UTC).date().isoformat())
    await expect(changed_titles(page)).to_have_text(["Fees"])


async def test_an_open_timeline_refreshes_and_a_watchs_view_asks_the_same(
    up, make_proxy, open_page
):
    up.push([notice("Fees", "The fee is ten dollars.")])
    proxies = [make_proxy(up.url), make_proxy(up.url)]
    tabs = [await open_page("about:blank") for _ in proxies]
    for page, proxy, fragment in zip(tabs, proxies, ["", "#watch=levy"], strict=True):
        await page.clock.install()
        await page.goto(f"{proxy.url}changes.html{fragment}")
        await checked(page)
    await tabs[0].get_by_label("Words").fill("half typed")
    up.push([notice("Levy", "A levy is due.")])

    for page in tabs:
        await page.clock.fast_forward("01:01")
        await checked(page)

    await expect(changed_titles(tabs[0])).to_have_text(["Levy"])
    await expect(tabs[0].get_by_label("Words")).to_have_value("half typed")
    await expect(tabs[0].get_by_label("Words")).to_be_focused()
    assert sorted(api_paths(proxies[0])) == sorted(api_paths(proxies[1]))


async def test_a_removed_site_is_announced_until_that_is_dismissed(up, amended, open_page):
    page = await open_page(f"{up.url}/changes.html")
    await checked(page)
    up.client.remove_site(amended.id)

    await page.reload()

    await expect(page.locator("#announcements")).to_contain_text(
        f"{amended.label} has been removed"
    )
    await page.get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#announcements")).to_be_empty()
