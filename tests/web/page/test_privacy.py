import pytest
from playwright.async_api import expect

from hushfind.analysis.terms import hex_hash
from tests.support.browser import downloaded, search, search_box, settled, switch_to, titles
from tests.web.library import GUIDANCE, PHRASE, REPORT
from tests.web.visit import suggesting

REQUESTS = {"Blind": 2, "Hashed": 1}  # For one search.


@pytest.fixture
def proxy(archive, make_proxy):
    return make_proxy(archive.url)


@pytest.mark.parametrize("mode", ["Blind", "Hashed"])
async def test_no_request_holds_a_typed_word_a_cookie_or_a_referrer(proxy, open_page, mode):
    page = await open_page(proxy.url)
    await switch_to(page, mode)

    await search(page, '"virtual currency" dealers -zebra site:regulator.example')
    await page.reload()

    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    said = " ".join(exchange.text for exchange in proxy.exchanges).lower()
    assert (hex_hash("virtual") in said) == (mode == "Hashed")
    secrets = ["virtual", "currency", "dealer", "zebra", "regulator", "cookie", "referer"]
    assert [word for word in secrets if word in said] == []
    assert await page.context.cookies() == []


@pytest.mark.parametrize("mode", ["Blind", "Hashed"])
async def test_typing_sends_nothing_until_enter(proxy, open_page, mode):
    page = await open_page(proxy.url)
    await downloaded(page, proxy)
    await switch_to(page, mode)
    await suggesting(page, "reser")
    proxy.exchanges.clear()

    await search_box(page).press_sequentially("reserves\n", delay=50)

    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert [exchange.method for exchange in proxy.exchanges] == ["POST"] * REQUESTS[mode]


async def test_the_panel_shows_the_very_request_that_the_server_got(proxy, open_page):
    page = await open_page(proxy.url)
    await switch_to(page, "Hashed")
    await search(page, "ledger")

    await page.get_by_role("button", name="What the server saw").click()

    panel = page.get_by_role("complementary", name="What the server saw")
    (post,) = proxy.posts
    shown = await panel.locator("pre").inner_text()
    assert shown == f"POST {proxy.url}api/v1/search\n\n{post.body.decode()}"
    await expect(panel.get_by_text("can reverse the hashes with little effort")).to_be_visible()


async def test_the_panel_shows_the_latest_blind_rounds_and_what_still_shows(proxy, open_page):
    page = await open_page(proxy.url)
    await search(page, PHRASE)
    await page.get_by_role("button", name="More").click()
    await settled(page)

    await page.get_by_role("button", name="What the server saw").click()

    panel = page.get_by_role("complementary", name="What the server saw")
    assert await panel.locator("pre").all_inner_texts() == [
        f"POST {proxy.url}{post.path[1:]}\n\n{len(post.body):,} bytes sent, "
        f"{post.answer_bytes:,} received. It began:\n{post.body[:32].hex()}…"
        for post in proxy.posts
    ]
    await expect(panel.get_by_text("4 rounds for this search", exact=True)).to_be_visible()
    await expect(panel.get_by_text("Opening a result tells its publisher;")).to_be_visible()
    await expect(panel.get_by_text("can reverse the hashes")).to_be_hidden()

    await page.get_by_role("button", name="Read passage").first.dispatch_event("click")
    await expect(page.get_by_text("5 rounds for this search; the last 4")).to_be_attached()


async def test_the_panel_says_when_nothing_was_sent(page):
    await search(page, "ledger")

    await page.get_by_role("button", name="What the server saw").click()

    await expect(page.get_by_role("heading", name="Nothing was sent")).to_be_visible()


async def test_without_javascript_the_page_explains_and_the_form_sends_nothing(proxy, open_page):
    page = await open_page(proxy.url, java_script_enabled=False)

    await search_box(page).press_sequentially("ledger\n")

    await expect(page.get_by_role("heading", name="Searching needs JavaScript")).to_be_visible()
    await expect(search_box(page)).to_have_value("ledger")
    assert page.url == proxy.url
    assert not any("ledger" in exchange.text for exchange in proxy.exchanges)


async def test_a_script_can_import_the_search_module(page):
    answer = await page.evaluate("""async () => {
      const { Searcher } = await import("./search.js");
      const searcher = new Searcher(location.origin, { mode: "hashed" });
      return searcher.search("Rates", { offset: 20, limit: 5 });
    }""")

    assert (answer["result"]["total"], len(answer["result"]["hits"])) == (23, 3)
    assert [word["text"] for word in answer["result"]["words"]] == ["rates"]
    assert hex_hash("rates") in answer["requests"][0]["body"]
