"""The service worker: what it keeps, when it uses that, and when it lets go."""

import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import Error, expect

from tests.support.browser import search, settled, switch_to, titles
from tests.support.running import Running
from tests.web.library import DECREE, GUIDANCE, PHRASE, REPORT
from tests.web.test_private import KEY, with_key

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
LISTEN = """async () => {
  self.seen = [];
  addEventListener("fetch", ({ request }) => seen.push(request.url));
  while (serviceWorker.state !== "activated") await new Promise((go) => setTimeout(go, 50));
}"""
REGISTERED = "async () => (await navigator.serviceWorker.getRegistrations()).length"


@pytest.fixture
def visit(make_proxy, open_page):
    """Visits a site once, under a path, and stays until its pages are kept."""

    async def visit(hub):
        proxy = make_proxy(hub.url, prefix="/search/")
        page = await open_page(proxy.url, tolerated=UNREACHABLE, service_worker=True)
        await settled(page)
        await asyncio.wait_for(page.evaluate(INSTALLED), 90)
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


async def test_the_copy_holds_nothing_of_a_search_or_a_document(library, visit):
    page, proxy = await visit(library)
    await come_again(page, f"{proxy.url}#q=ledger")
    assert await page.evaluate("navigator.serviceWorker.controller !== null")

    await switch_to(page, "Hashed")
    await search(page, "reserves")
    await page.get_by_role("link", name="History").click()
    await page.wait_for_url("**/changes.html#*")
    await settled(page)

    said = " ".join(each.text for each in proxy.exchanges).lower()
    assert [word for word in ("reserves", "ledger") if word in said] == []
    # Chromium names the worker as the referrer when it checks for a newer one.
    referrers = {each.headers.get("Referer") for each in proxy.exchanges}
    assert referrers <= {None, f"{proxy.url}service-worker.js"}
    kept = await page.evaluate(KEPT)
    of_api = {url.partition("/api/v1/")[2].partition("/files/")[0] for url in kept}
    assert of_api == {"", "collection", "snapshot"}
    assert [url for url in kept if "admin" in url or "#" in url or "?" in url] == []


async def test_a_collection_that_grew_large_has_its_rounds_to_itself_and_needs_the_network(
    library, archive, visit
):
    page, proxy = await visit(library)
    proxy.target = archive.url.removeprefix("http://")
    async with page.context.expect_event("serviceworker", lambda w: "network" in w.url) as started:
        await come_again(page, proxy.url)
    worker = await started.value
    await worker.evaluate(LISTEN)
    app = f"{proxy.url}index.html"
    await come_again(page, app)

    for words in ("reserves", "zebra", PHRASE):
        await search(page, words)

    rounds = [(each.path, len(each.body), each.answer_bytes) for each in proxy.posts]
    assert rounds == rounds[:1] * 3
    seen = await worker.evaluate("seen")
    assert any(url.endswith("/collection") for url in seen)
    assert [url for url in seen if url.endswith("/reads")] == []
    assert [url for url in await page.evaluate(KEPT) if "/api/v1/snapshot" not in url] == []
    assert await page.evaluate(REGISTERED) == 1

    says_so = page.get_by_text("too large to keep whole, so searching it needs the network")
    await page.context.set_offline(True)
    await expect(says_so).to_be_visible()
    await page.context.set_offline(False)
    await expect(says_so).to_be_hidden()
    cut_off(proxy)
    await page.reload()
    await expect(says_so).to_be_visible()


async def test_online_nothing_is_stale_and_a_new_release_replaces_the_copy(up, visit):
    up.push([GUIDANCE])
    page, proxy = await visit(up)
    up.push([REPORT])

    def next_release(exchange):
        exchange.headers = {
            k: v
            for k, v in exchange.headers.items()
            if k not in ("If-None-Match", "Accept-Encoding")
        }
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
    await page.evaluate("fetch('api/v1/snapshot?format=2').then((answer) => answer.json())")
    cut_off(proxy)
    await come_again(page, f"{proxy.url}#q=reserves")
    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert "New" in await page.title()


@pytest.fixture
def keyed(tmp_path):
    with Running(tmp_path / "data", command="hub", reader_key=KEY) as hub:
        hub.push([REPORT])
        yield hub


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
        await page.goto(with_key(f"{proxy.url}#q=reserves"))
    await expect(titles(page)).to_have_text([REPORT["title"]])
    await started.value
    async with asyncio.timeout(60):
        while await page.evaluate(REGISTERED):
            await asyncio.sleep(0.05)
    assert [url for url in await page.evaluate(KEPT) if "/api/v1/snapshot" not in url] == []
