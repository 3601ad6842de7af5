"""A blind search and a watch in Firefox: as it comes, with cookies blocked, and with no JIT."""

import pytest

from tests.support.firefox import COOKIES_BLOCKED, NO_JIT, firefox
from tests.support.running import Running
from tests.web.watching import notice

SLOWDOWN = "import('/engine/runtime/speed.js').then(({ slowdown }) => slowdown())"


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("firefox") / "data", whole_cards_bytes=0) as running:
        running.push([notice("Fees", "The fee is ten dollars.")])
        yield running


async def search_and_watch(tab, proxy):
    await tab.goto(f"{proxy.url}#q=fee")
    await tab.shows("#results", "The fee is ten dollars.")
    assert [post.path.rpartition("/")[2] for post in proxy.posts] == ["reads", "reads"]
    await tab.click("#watch")


@pytest.mark.parametrize("has_jit", [True, False])
async def test_a_search_finds_and_a_watch_fires(hub, make_proxy, tmp_path, has_jit):
    proxy = make_proxy(hub.url)
    async with firefox(tmp_path, {} if has_jit else NO_JIT) as tab:
        await search_and_watch(tab, proxy)
        # Firefox asks whether storage may persist, and nobody answers.
        await tab.shows("#watching", "A private window deletes watches")
        await tab.goto(f"{proxy.url}changes.html")
        await tab.shows("#watches[aria-busy=false]", "fee")
        hub.push([notice(tmp_path.name, "A new fee is due.")])

        await tab.goto(proxy.url)

        await tab.shows("#unread", "1 unread")
        assert has_jit or await tab.evaluate(SLOWDOWN) > 1


async def test_with_cookies_blocked_search_works_and_watch_says_why_not(hub, make_proxy, tmp_path):
    proxy = make_proxy(hub.url)
    async with firefox(tmp_path, COOKIES_BLOCKED) as tab:
        await search_and_watch(tab, proxy)

        await tab.shows("#watching", "cannot keep watches")
        await tab.goto(f"{proxy.url}changes.html")
        await tab.shows("#checking", "cannot keep watches")
        await tab.shows("#view", "All changes")
