"""Chromium for tests. Import the fixtures `browser`, `open_page` and `make_proxy` to use them.

One Chromium serves a whole run, so its tests and async fixtures share the session's event loop.
"""

import asyncio
import re
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from hushfind.fetcher.browser.chromium import DISABLED_FEATURES
from tests.support import needs
from tests.support.proxy import Proxy
from tests.support.running import eventually

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MILLISECONDS = 60_000
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# Leads to loopback, but the browser treats it as any other host.
REMOTE_HOST = "search.test"
_ONLY_LOOPBACK = f"MAP {REMOTE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Without these, half of a page's cost goes on an unseen address bar and an emulated GPU.
_LEAN = ["--disable-gpu", f"--disable-features={','.join(DISABLED_FEATURES)}"]
# Preloading would fetch the style sheets, which is no request of the page's own.
_VIOLATIONS = """async () => {
  // Results fade back in after a slow search, and have too little contrast until they have.
  const fades = document.getAnimations().filter((each) => each instanceof CSSTransition);
  await Promise.allSettled(fades.map(({ finished }) => finished));
  const rules = { "target-size": { enabled: true } };
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], rules });
  return Object.fromEntries(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]));
}"""

expect.set_options(timeout=PATIENCE_MILLISECONDS)


async def launch(browser_type, *flags):
    program = needs.program("chromium-headless-shell", "chromium", "chromium-browser")
    offline = [f"--host-resolver-rules={_ONLY_LOOPBACK}", "--no-proxy-server"]
    return await browser_type.launch(executable_path=program, args=[*offline, *_LEAN, *flags])


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    """The system's Chromium, which can reach nothing but loopback.

    Its headless shell is the same engine with no window to build for each fresh profile.
    """
    async with async_playwright() as playwright:
        chromium = await launch(playwright.chromium)
        yield chromium
        await chromium.close()


@pytest_asyncio.fixture(loop_scope="session")
async def open_page(browser):
    """Opens a URL in a fresh profile. Console output fails the test, unless it is `tolerated`.

    The service worker installs on a timer, in the middle of a test, so it has to be asked for.
    """
    complaints, contexts = [], []

    async def open_page(url, tolerated=None, script=None, service_worker=False, **options):
        def complain(text):
            if not (tolerated and tolerated in text):
                complaints.append(text)

        contexts.append(await browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE_MILLISECONDS)
        if not service_worker:
            await contexts[-1].add_init_script("delete Navigator.prototype.serviceWorker")
        page = await contexts[-1].new_page()
        if script:
            await page.add_init_script(script)
        page.on("console", lambda message: complain(message.text))
        page.on("pageerror", lambda error: complain(str(error)))
        await page.goto(url)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert complaints == [], complaints


@pytest.fixture
def make_proxy():
    proxies = []

    def make(target, **options):
        proxies.append(Proxy(target, **options))
        return proxies[-1]

    yield make
    for proxy in proxies:
        proxy.close()


async def search(page, text):
    """Type a query and press Enter, as a person does, then wait for the answer."""
    await search_box(page).fill(text)
    await search_box(page).press("Enter")
    await settled(page)


def search_box(page):
    """Return a locator for the search box, which becomes a combobox once the page has started."""
    return page.locator("#query")


async def settled(page):
    """Wait until the page has loaded what it needs and answered what it was asked."""
    await expect(page.get_by_role("main")).to_have_attribute("aria-busy", "false")


async def downloaded(page, proxy):
    """Wait for a first visit's last answer, as the change log loads in the background."""

    def is_complete():
        has_log = any(exchange.path.endswith("/changes/log") for exchange in proxy.exchanges)
        is_answered = all(exchange.answer_bytes is not None for exchange in proxy.exchanges)
        return has_log and is_answered

    await settled(page)
    await asyncio.to_thread(eventually, is_complete)


async def switch_to(page, mode):
    """Choose "Blind" or "Hashed" with the page's switch."""
    await page.locator("#mode-name").click()
    await page.get_by_role("radio", name=re.compile(f"^{mode}")).check()
    await page.keyboard.press("Escape")


def titles(page):
    """Return a locator for the results' title links, best first."""
    return page.locator(".hit h2 a")


async def accessibility_violations(page):
    """Return each rule of axe-core that the page breaks, with the elements that break it."""
    if not AXE.exists():
        needs.missing("axe-core")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text(encoding="utf-8"))
    return await page.evaluate(_VIOLATIONS)
