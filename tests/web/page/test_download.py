"""The order of a first visit's downloads, and what later ones may cost."""

import asyncio
import json
import threading

import httpx2
import pytest
from playwright.async_api import expect

from tests.support.browser import search, settled, titles
from tests.support.running import eventually
from tests.web.library import PHRASE, REPORT
from tests.web.visit import suggesting

# Returns how many snapshots of 4 MB have been fetched after each update.
UPDATES = """async (crawling) => {
  const { Download } = await import("./page/site/download.js");
  document.body.append(Object.assign(document.createElement("div"), { id: "download" }));
  let fetched = 0;
  const download = new Download({
    load: async () => {},
    refresh: async ({ onProgress }) => (fetched++, onProgress(1e6), onProgress(4e6)),
  });
  await download.ready();
  const counts = [];
  for (const each of crawling) counts.push((await download.update(each), fetched));
  return counts;
}"""


@pytest.fixture
def proxy(archive, make_proxy):
    return make_proxy(archive.url)


@pytest.fixture
def segment(archive):
    manifest = httpx2.get(f"{archive.url}/api/v1/snapshot?format=2", trust_env=False).json()
    return manifest["segments"][0]


@pytest.fixture
def hold(proxy):
    """Holds back the answers whose path has this in it, until the event that it returns is set."""
    released = threading.Event()

    def hold(part):
        proxy.before_answer = lambda exchange: part in exchange.path and released.wait(60)
        return released

    yield hold
    released.set()


def was_asked(proxy, part):
    return any(part in exchange.path for exchange in proxy.exchanges)


async def test_a_crawl_costs_an_open_tab_about_ten_megabytes_until_it_ends(blank_page):
    counts = await blank_page.evaluate(UPDATES, [True, True, True, True, False, True])

    assert counts == [1, 2, 3, 3, 4, 5]


async def test_the_manifest_is_fetched_before_the_worker_has_come(proxy, open_page, hold):
    released = hold("search_worker.js")

    page = await open_page(f"{proxy.url}#q=reserves")

    await asyncio.to_thread(eventually, lambda: was_asked(proxy, "/snapshot?"))
    released.set()
    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_the_snapshot_is_fetched_before_the_main_script_has_come(
    proxy, open_page, hold, segment
):
    page, released = await open_page("about:blank"), hold("page/main.js")

    await page.goto(f"{proxy.url}#q=reserves", wait_until="commit")

    await asyncio.to_thread(eventually, lambda: was_asked(proxy, segment["vocabulary"]["name"]))
    released.set()
    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_a_page_that_starts_after_the_download_shows_its_progress(proxy, open_page, segment):
    page, files, script = await open_page("about:blank"), threading.Event(), threading.Event()
    held = {"/snapshot/files/": files, "page/main.js": script}
    proxy.before_answer = lambda e: [event.wait(60) for at, event in held.items() if at in e.path]
    await page.goto(proxy.url, wait_until="commit")
    await asyncio.to_thread(eventually, lambda: was_asked(proxy, segment["vocabulary"]["name"]))

    script.set()

    await expect(page.get_by_role("progressbar")).to_be_visible()
    files.set()
    await settled(page)


async def test_only_the_vocabulary_and_the_log_wait_for_a_large_file(
    proxy, open_page, hold, segment
):
    segment["catalogue"]["bytes"] = 2_000_000
    manifest = json.dumps({"format": 2, "segments": [segment]}).encode()
    proxy.instead = lambda exchange: "/snapshot?" in exchange.path and (200, [], manifest)
    released = hold("/snapshot/files/")
    page = await open_page(proxy.url)

    await asyncio.to_thread(eventually, lambda: was_asked(proxy, segment["directory"]["name"]))
    await expect(page.locator(".holdings")).to_be_visible()
    assert not was_asked(proxy, segment["vocabulary"]["name"])
    assert not was_asked(proxy, "/changes/log")
    released.set()
    await asyncio.to_thread(eventually, lambda: was_asked(proxy, "/changes/log"))


async def test_without_the_vocabulary_a_search_gives_its_usual_results_or_says_why_not(
    proxy, open_page, hold, segment
):
    released = hold(segment["vocabulary"]["name"])
    page = await open_page(f"{proxy.url}#q=reserves")
    await expect(titles(page)).to_have_text([REPORT["title"]])

    for query in ("reser*", "resreves"):
        await search(page, query)
        await expect(page.get_by_role("alert")).to_contain_text("needs the list of words")
    await search(page, PHRASE)
    assert len(proxy.posts) == 4 * 2

    released.set()
    await suggesting(page, "reser")
    await page.get_by_role("button", name="More").click()
    await settled(page)
    assert len(proxy.posts) == 4 * 2 + 4  # It starts again, whether or not it was amended.
    await search(page, "resreves")
    await expect(titles(page)).to_have_text([REPORT["title"]])


async def test_a_late_vocabulary_that_fails_is_asked_for_again_by_the_next_check(
    proxy, open_page, hold, segment
):
    name = segment["vocabulary"]["name"]
    proxy.instead = lambda exchange: name in exchange.path and (503, [], b"")
    released = hold(name)
    page = await open_page(f"{proxy.url}#q=reserves", tolerated="Failed to load")
    await expect(titles(page)).to_have_text([REPORT["title"]])
    proxy.instead = lambda exchange: None
    async with page.expect_response(f"**/{name}"):
        released.set()

    await page.get_by_role("button", name="Check for newer").click()

    await settled(page)
    await suggesting(page, "reser")
