"""The service worker: what it keeps, when it uses that, and when it lets go."""

import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import Error, expect

from tests.support.browser import search, search_box, settled, switch_to, titles
from tests.web.library import DECREE, GUIDANCE, PHRASE, REPORT
from tests.web.test_private import keyed, with_key

__all__ = ["keyed"]

UNREACHABLE = "Failed to load resource"
INSTALLED = """async () => {
  for (;;) {
    const isWhole = await caches.match("index.html");
    const { active, installing, waiting } = (await navigator.serviceWorker.getRegistration()) ?? {};
    if (isWhole && active?.state === "activated" && !installing && !waiting) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}"""
KEPT = """async () => {
  const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  return (await Promise.all(opened.map((cache) => cache.keys()))).flat().map(({ url }) => url);
}"""
REGISTERED = "async () => (await navigator.serviceWorker.getRegistrations()).length"


@pytest.fixture
def visit(make_proxy, open_page):
    """Visits a site once, under a path, and stays until its pages are kept."""

    async def visit(hub):
        proxy = make_proxy(hub.url, prefix="/search/")
        page = await open_page(proxy.url, tolerated=UNREACHABLE, service_worker=True)
        await settled(page)
        await page.evaluate(INSTALLED)
        return page, proxy

    return visit


def cut_off(proxy):
    """From now on it hangs up on every connection, with no answer."""
    proxy.server.verify_request = lambda request, address: False


async def come_again(page, url):
    await page.goto("about:blank")
    await page.goto(url)
    await settled(page)


async def test_a_small_collection_is_searched_offline_after_one_visit(library, visit):
    page, proxy = await visit(library)
    cut_off(proxy)

    await come_again(page, f"{proxy.url}?#q=ledger")

    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    await expect(page.get_by_text("Searches use the copy on this device")).to_be_visible()
    await search(page, "reserves")
    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_a_large_collection_keeps_the_rules_and_needs_the_network(archive, visit):
    page, proxy = await visit(archive)
    before = await page.evaluate(KEPT)
    await come_again(page, proxy.url)
    assert await page.evaluate("navigator.serviceWorker.controller !== null")
    proxy.exchanges.clear()

    for words in ("reserves", "zebra", PHRASE):
        await search_box(page).fill("")
        await search_box(page).press_sequentially(f"{words}\n")
        await settled(page)
    rounds = [(each.path, len(each.body), each.answer_bytes) for each in proxy.posts]
    await switch_to(page, "Hashed")
    await search(page, "ledger")
    await switch_to(page, "Blind")

    assert rounds == rounds[:1] * 3
    said = " ".join(each.text for each in proxy.exchanges).lower()
    assert [w for w in ("reserves", "zebra", "harbour", "ledger", "referer") if w in said] == []
    kept = await page.evaluate(KEPT)
    assert [url for url in set(kept) - set(before) if "/snapshot/files/" not in url] == []
    of_api = {url.partition("/api/v1/")[2].partition("/files/")[0] for url in kept}
    assert of_api == {"", "collection", "snapshot"}
    assert [url for url in kept if "admin" in url or "#" in url] == []

    cut_off(proxy)
    await come_again(page, proxy.url)
    await expect(page.get_by_text("too large to keep whole, so searching it needs")).to_be_visible()


async def test_online_nothing_is_stale_and_a_new_release_replaces_the_copy(up, visit):
    up.push([GUIDANCE])
    page, proxy = await visit(up)
    up.push([REPORT])

    def next_release(exchange):
        exchange.headers = {k: v for k, v in exchange.headers.items() if k != "If-None-Match"}
        status, headers, body = proxy.forward(exchange)
        if release := dict(headers).get("hushfind-release"):
            headers = dict(headers) | {"hushfind-release": "next", "etag": '"next"'}
            body = body.replace(release.encode(), b"next").replace(b"<title>", b"<title>New ")
            body = body.replace(b'"index.html": "sha256-', b'"index.html": "sha256-A')
        return status, dict(headers).items(), body

    proxy.instead = next_release
    await come_again(page, f"{proxy.url}#q=reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert "New" in await page.title()
    await page.evaluate(INSTALLED)

    # A snapshot that the page has heard of, but not downloaded, must not spoil the copy.
    up.push([DECREE])
    await page.evaluate("fetch('api/v1/snapshot').then((answer) => answer.json())")
    cut_off(proxy)
    await come_again(page, f"{proxy.url}#q=reserves")
    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert "New" in await page.title()


async def test_a_refusal_erases_the_copy_and_a_keyed_site_is_not_kept(library, keyed, visit):
    page, proxy = await visit(library)
    await page.goto("about:blank")
    proxy.target = keyed.url.removeprefix("http://")

    with suppress(Error):  # A browser with no one to prompt may show its own error page.
        await page.goto(proxy.url)

    page = await page.context.new_page()
    await page.goto(with_key(f"{proxy.url}icon-192.png"))
    assert (await page.evaluate(KEPT), await page.evaluate(REGISTERED)) == ([], 0)

    async with page.context.expect_event("serviceworker") as started:
        await page.goto(with_key(f"{proxy.url}#q=fee"))
    await expect(titles(page)).to_have_text(["fees"])
    await started.value
    while await page.evaluate(REGISTERED):
        await asyncio.sleep(0.05)
    assert [url for url in await page.evaluate(KEPT) if "/api/v1/snapshot" not in url] == []
