import hashlib
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_violations, search
from tests.web.watching import api_paths, changed_titles, checked, notice

LINES = [f"Provision {number} applies to every dealer." for number in range(60)]
TITLE = "<i>Fees</i> & dues"


def fees(amount):
    lines = [*LINES[:30], f"The fee is {amount} <b>dollars</b>.", *LINES[30:]]
    return notice("fees", "\n".join(lines), title=TITLE, published="2020-02-03")


@pytest.fixture
def proxy(up, make_proxy):
    for amount in ("ten", "twenty", "thirty"):
        up.push([fees(amount)])
    return make_proxy(up.url, prefix="/find/")


def names_a_document(path):
    return any(f"/v1/{route}" in path for route in ("history", "version", "diff"))


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}])
async def test_the_timeline_leads_to_a_folded_diff_of_words(proxy, open_page, options):
    page = await open_page(f"{proxy.url}changes.html", **options)
    await checked(page)

    await expect(changed_titles(page)).to_have_text([TITLE, TITLE])
    await expect(page.locator(".change").first).to_contain_text("Published 3 Feb 2020")
    await expect(page.locator("#sites")).to_contain_text("Imported, so never checked")
    assert await accessibility_violations(page) == {}
    await page.get_by_role("button", name="Compare").first.click()

    await expect(page.locator(".edited del")).to_have_text("twenty")
    await expect(page.locator(".edited ins")).to_have_text("thirty")
    await expect(page.locator(".edited")).to_contain_text("<b>dollars</b>.")
    await expect(page.locator(".fold")).to_have_count(2)
    assert await accessibility_violations(page) == {}
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for left in (1, 0):
        await page.locator(".fold").last.click()
        await expect(page.locator(".fold")).to_have_count(left)
    await expect(page.locator(".wording .same")).to_have_text([TITLE, *LINES])


async def test_a_history_is_fetched_on_a_click_and_never_by_a_link_or_reload(proxy, open_page):
    page = await open_page(proxy.url)
    await search(page, "fee")
    fetch = page.get_by_role("button", name="tell this server which document")

    await page.get_by_role("link", name="History").click()
    await expect(fetch).to_be_visible()
    assert not any(map(names_a_document, api_paths(proxy)))
    await fetch.click()
    await page.get_by_label("From").select_option(index=0)
    await page.get_by_role("button", name="Compare").click()

    await expect(page.locator(".edited :is(del, ins)")).to_have_text(["ten", "thirty"])
    proxy.exchanges.clear()
    await page.go_back()
    await expect(page.locator(".versions > li")).to_have_count(3)
    await page.reload()
    await expect(fetch).to_be_visible()
    assert not any(map(names_a_document, api_paths(proxy)))


async def test_a_history_gives_what_a_page_said_and_its_original(up, make_site, open_page):
    site, first = make_site(), "<title>Levy</title><p>The levy is 10 dollars.</p>"
    site.serve("/", first, headers={"ETag": '"<first>"'})
    crawled = up.crawl(site.url())
    site.serve("/", first.replace("10", "20"))
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    page = await open_page(f"{up.url}/changes.html")

    await expect(page.locator("#sites")).to_contain_text("Last checked")
    await page.get_by_role("button", name="History").first.click()

    oldest = page.locator(".versions > li").last
    await expect(oldest).to_contain_text(hashlib.sha256(first.encode()).hexdigest())
    await oldest.get_by_text("Response headers").click()
    await expect(oldest.get_by_text('"<first>"')).to_be_visible()
    assert await accessibility_violations(page) == {}
    async with page.expect_download() as download:
        await oldest.get_by_role("link", name="Download the original").click()
    assert (await (await download.value).path()).read_text() == first
    assert re.fullmatch(r".+-\d{4}-\d\d-\d\d\.html", (await download.value).suggested_filename)
    await oldest.get_by_role("button", name="What it said then").click()
    await expect(page.get_by_role("article")).to_contain_text("The levy is 10 dollars.")


async def test_one_sites_timeline_pages_on_and_has_its_own_feeds(up, proxy, open_page):
    up.push([notice(f"n{number}", f"Notice number {number}.") for number in range(55)])
    page = await open_page(f"{proxy.url}changes.html")

    await page.locator("#sites").get_by_role("link").click()
    await expect(page.get_by_role("heading", name="board.example", level=2)).to_be_visible()
    await page.get_by_role("button", name="Older changes").click()

    await expect(changed_titles(page)).to_have_count(57)
    await expect(page.get_by_role("button", name="Older changes")).to_be_hidden()
    for name in ("Atom feed", "CSV"):
        href = await page.get_by_role("link", name=name).get_attribute("href")
        assert "site=" in href
        assert "board.example/n54" in await (await page.request.get(href)).text()


async def test_the_page_says_when_the_hub_is_down_and_recovers(proxy, open_page):
    proxy.instead = lambda exchange: "/api/" in exchange.path and (502, [], b"Bad gateway")
    page = await open_page(f"{proxy.url}changes.html", tolerated="502")
    await expect(page.get_by_role("alert")).to_contain_text("answered 502")

    proxy.instead = lambda exchange: None
    await page.get_by_role("button", name="Try again").click()

    await expect(changed_titles(page)).to_have_count(2)
