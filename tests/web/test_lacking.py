"""Browsers that lack a feature, deny it, or never answer: the page works, or says why not."""

import pytest
from playwright.async_api import expect

from tests.support.browser import search, titles
from tests.web.library import REPORT
from tests.web.watching import visit_changes, watch

DENY = "() { throw new DOMException('Denied', 'SecurityError'); }"
NEVER = "() => new Promise(() => {})"
# The engine then runs in the page, where a test's script can reach it.
NO_WORKERS = "delete window.Worker;"
HURRY = """{
  const later = setTimeout;
  window.setTimeout = (run, delay) => later(run, delay === 10_000 ? 10 : delay);
}"""


@pytest.mark.parametrize(
    "script",
    [
        NO_WORKERS + "delete AbortSignal.any",
        f"window.BroadcastChannel = function {DENY}",
        "delete Navigator.prototype.storage",
        f"StorageManager.prototype.persist = StorageManager.prototype.persisted = {NEVER}",
    ],
    ids=["AbortSignal.any and workers", "BroadcastChannel", "navigator.storage", "persist"],
)
async def test_search_and_watches_do_without(library, open_page, script):
    page = await open_page(library.url, script=script)

    await watch(page, "reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(page.locator("#watching")).to_contain_text("Safari after seven days")
    await visit_changes(page, library.url)
    await expect(page.locator("#impermanent")).to_contain_text("A private window deletes watches")
    await expect(page.locator("#impermanent")).to_be_visible()


@pytest.mark.parametrize(
    "script",
    [
        "delete window.indexedDB",
        "Object.defineProperty(window, 'indexedDB', { value: null })",
        f"{NO_WORKERS} {HURRY} indexedDB.open = () => ({{}}); caches.open = {NEVER}",
    ],
    ids=["absent", "null", "silent"],
)
async def test_without_storage_search_works_and_watch_says_why_not(library, open_page, script):
    page = await open_page(library.url, script=script)

    await search(page, "reserves")
    await page.get_by_role("button", name="Watch this search").click()

    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(page.locator("#watching")).to_contain_text("cannot keep watches")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("delete window.DecompressionStream", "Update it, or use another browser"),
        ("delete Array.prototype.toSorted", "Update it, or use another browser"),
        (f"window.Worker = function {DENY}", "denies web workers"),
    ],
    ids=["DecompressionStream", "toSorted", "Worker"],
)
async def test_a_browser_that_cannot_search_is_told_why(library, open_page, script, cause):
    page = await open_page(library.url, script=script)

    await expect(page.get_by_role("alert")).to_contain_text(cause)
