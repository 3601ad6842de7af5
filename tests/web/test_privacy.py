import pytest
from playwright.async_api import expect

from hushfind.terms import hex_hash
from tests.support.browser import search, titles
from tests.web.library import GUIDANCE


@pytest.fixture
def proxy(library, make_proxy):
    return make_proxy(library.url)


async def test_no_request_holds_a_typed_word_a_cookie_or_a_referrer(proxy, open_page):
    page = await open_page(proxy.url)

    await search(page, '"virtual currency" dealers -zebra site:regulator.example')
    await page.reload()

    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    said = " ".join(exchange.text for exchange in proxy.exchanges).lower()
    assert hex_hash("virtual") in said
    secrets = ["virtual", "currency", "dealer", "zebra", "regulator", "cookie", "referer"]
    assert [word for word in secrets if word in said] == []
    assert await page.context.cookies() == []


async def test_typing_sends_nothing_until_enter(proxy, open_page):
    page = await open_page(proxy.url)
    await page.wait_for_load_state("networkidle")
    proxy.exchanges.clear()

    await page.get_by_role("searchbox").press_sequentially("ledger\n", delay=50)

    await expect(titles(page)).to_have_count(1)
    assert [exchange.path for exchange in proxy.exchanges] == ["/api/v1/search"]


async def test_the_panel_shows_the_very_request_that_the_server_got(proxy, open_page):
    page = await open_page(proxy.url)
    await search(page, "ledger")

    await page.get_by_role("button", name="What the server saw").click()

    panel = page.get_by_role("complementary", name="What the server saw")
    (post,) = proxy.posts
    shown = await panel.locator("pre").inner_text()
    assert shown == f"POST {proxy.url}api/v1/search\n\n{post.body.decode()}"
    await expect(panel).to_contain_text("can reverse the hashes with little effort")


async def test_without_javascript_the_page_explains_and_the_form_sends_nothing(proxy, open_page):
    page = await open_page(proxy.url, java_script_enabled=False)

    await page.get_by_role("searchbox").press_sequentially("ledger\n")

    await expect(page.get_by_role("heading", name="Searching needs JavaScript")).to_be_visible()
    await expect(page.get_by_role("searchbox")).to_have_value("ledger")
    assert page.url == proxy.url
    assert not any("ledger" in exchange.text for exchange in proxy.exchanges)


async def test_a_script_can_import_the_search_module(page):
    answer = await page.evaluate("""async () => {
      const { Searcher } = await import("./search.js");
      return new Searcher(location.origin).search("Rates", { offset: 20, limit: 5 });
    }""")

    assert (answer["result"]["total"], len(answer["result"]["hits"])) == (23, 3)
    assert [word["text"] for word in answer["result"]["words"]] == ["rates"]
    assert hex_hash("rates") in answer["requests"][0]["body"]
