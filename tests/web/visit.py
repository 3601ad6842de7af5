"""A visit under the recording proxy, which can say exactly what left the browser."""

import asyncio
import time
from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.support.browser import downloaded, search_box, settled

# What tests type or are shown, and what no request may hold.
SECRETS = ["otter", "kelp", "holt", "tide", "coastal", "pups", "cookie", "referer"]
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""


async def suggesting(page, start):
    """Wait for the vocabulary, which hashed mode fetches in the background."""
    deadline = time.monotonic() + 60
    while not await page.get_by_role("option").count():
        assert time.monotonic() < deadline
        await search_box(page).fill(start)
        await asyncio.sleep(0.1)
    await search_box(page).fill("")


class Visit:
    """It starts once the first download is over."""

    def __init__(self, page, proxy):
        self.page, self.proxy = page, proxy
        self.elsewhere = []

    @classmethod
    async def start(cls, proxy, open_page, **options):
        visit = cls(await open_page(proxy.url, **options), proxy)
        await downloaded(visit.page, proxy)
        await expect(visit.page.locator(".holdings")).to_be_visible()
        visit.page.on("request", visit._note)
        return visit

    def _note(self, request):
        if not request.url.startswith((self.proxy.url, "data:")):
            self.elsewhere.append(request.url)

    @asynccontextmanager
    async def sending(self, searches, passages=0):
        """Check that the requests of this many searches and passages leave, and nothing else.

        A blind search is a round of postings and one of cards. A passage is one of cards.
        """
        start = len(self.proxy.exchanges)
        yield
        await settled(self.page)
        sent = self.proxy.exchanges[start:]
        is_hashed = await self.page.locator("input[value=hashed]").is_checked()
        count = searches if is_hashed else 2 * searches + passages
        assert [exchange.method for exchange in sent] == ["POST"] * count, sent
        assert len({(post.path, len(post.body)) for post in self.proxy.posts}) <= 2 - is_hashed
        said = " ".join(exchange.text for exchange in self.proxy.exchanges).lower()
        # A round is random bytes, which spell a word of four letters now and then.
        plain = " ".join(f"{each.path} {each.headers}" for each in self.proxy.exchanges).lower()
        assert [word for word in SECRETS if word in (said if len(word) > 5 else plain)] == []
        assert self.elsewhere == []

    async def follow(self, name, within="body"):
        """Follow a link to another search, and wait for its results."""
        await self.page.locator("#summary").evaluate("summary => summary.replaceChildren()")
        await self.page.locator(within).get_by_role("link", name=name, exact=True).first.click()
        await expect(self.page.locator("#summary")).not_to_be_empty()
        await settled(self.page)
