"""What a server that records everything sees of blind search, in a real browser."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import (
    accessibility_violations,
    downloaded,
    launch,
    search,
    settled,
    titles,
)
from tests.web.library import CIRCULARS, GUIDANCE, PHRASE, REPORT
from tests.web.recorded import page, proxy

__all__ = ["page", "proxy"]

MATCHES = [f"Circular {n}" for n in (0, 10, 20, 30)]
# Time in the worker passes only by its timers, so the machine's load cannot move a departure.
STOP_THE_CLOCK = """() => {
  const { setTimeout: later, fetch: send } = self;
  Date.now = () => self.now;
  self.setTimeout = (run, delay = 0) =>
    later(() => {
      self.now += delay;
      run();
    }, delay);
  self.fetch = (...request) => {
    self.departures.push(self.now);
    return send(...request);
  };
}"""


def shapes(proxy):
    """Return all that the requests since the last call showed, bar the ciphertext."""
    seen = [(e.method, e.path, e.headers, len(e.body), e.answer_bytes) for e in proxy.exchanges]
    proxy.exchanges.clear()
    return seen


async def press(page, role, name):
    await page.get_by_role(role, name=name).first.click()


async def test_every_action_makes_the_same_request_whatever_it_finds(page, proxy):
    seen = {}
    for name, query, hits in [
        ("no result", "zebra", 0),
        ("one", "reserves", 1),
        ("the same again", "reserves", 1),
        ("phrase", '"virtual currency"', 1),
        ("ten", "rates", 10),
    ]:
        await search(page, query)
        await expect(titles(page)).to_have_count(hits)
        seen[name] = shapes(proxy)

    await press(page, "link", "Next")
    await expect(page.locator(".pager")).to_contain_text("Page 2")
    paging = shapes(proxy)

    await search(page, PHRASE)
    seen["unchecked phrase"] = shapes(proxy)
    await press(page, "button", "More")
    await settled(page)
    seen["more"] = shapes(proxy)

    await press(page, "button", "Read passage")
    await expect(page.locator("#passage")).to_contain_text("Harbour dues waived")

    postings, cards = seen["one"]
    assert postings[0] == cards[0] == "POST"
    assert seen == {name: [postings, cards] for name in seen}
    assert paging == [postings, cards, cards]  # One checks what comes before the page.
    assert shapes(proxy) == [cards]  # Though the passage was read already.


async def departures(page, *searches):
    """Return how long after the click its rounds leave, for each query that takes so long."""
    (worker,) = page.workers
    await worker.evaluate(STOP_THE_CLOCK)
    clicked = await page.evaluate(
        "() => { const now = Date.now(); return (Date.now = () => now)(); }"
    )
    delays = []
    for query, work_milliseconds in searches:
        ready = clicked + work_milliseconds
        await worker.evaluate("now => { self.now = now; self.departures = []; }", ready)
        await search(page, query)
        delays.append([left - clicked for left in await worker.evaluate("self.departures")])
    return delays


@pytest.mark.parametrize(
    ("query", "work_milliseconds", "tick"),
    [("zebra", 3, 100), ("rates", 71, 100), (PHRASE, 130, 200)],
)
async def test_rounds_leave_on_the_tick_however_long_the_words_took(
    page, query, work_milliseconds, tick
):
    first, later = await departures(page, *[(query, work_milliseconds)] * 2)

    # A visit's first search makes its cards' reads 10 ms after its first round has left. The next
    # tick starts once they are made and the answer has come, which on this clock takes no time.
    assert first == [tick, tick + 10 + 100]
    assert later == [tick, tick + 100]


async def test_with_the_jit_off_the_tick_is_long_enough_for_a_long_question(browser, proxy):
    async with await launch(browser.browser_type, "--js-flags=--jitless") as hardened:
        visits = []
        for timed in [("zebra", 6), (PHRASE, 101)]:
            page = await hardened.new_page()
            proxy.exchanges.clear()
            await page.goto(proxy.url)
            await downloaded(page, proxy)
            visits.append(await departures(page, timed, timed))
            await page.close()

    rare, long = visits
    assert [len(rounds) for rounds in rare] == [2, 2]
    assert rare == long


async def test_more_goes_on_until_every_candidate_is_checked(page):
    await search(page, PHRASE)
    await expect(page.get_by_role("status")).to_contain_text("Up to")
    await expect(page.locator(".remaining")).to_contain_text(re.compile(r"^\d+ candidates not yet"))
    assert await accessibility_violations(page) == {}

    for _ in CIRCULARS:
        if not await page.get_by_role("button", name="More").count():
            break
        assert set(await titles(page).all_inner_texts()) <= set(MATCHES)
        await press(page, "button", "More")
        await settled(page)

    assert sorted(await titles(page).all_inner_texts()) == MATCHES
    await expect(page.locator(".summary strong")).to_have_text("4 results")
    await expect(page.get_by_role("button", name="More")).to_have_count(0)


async def test_candidates_without_a_match_yet_are_not_called_no_match(page):
    await search(page, '"harbour dues waived" -"dues waived other"')

    await expect(page.get_by_role("heading", name="No match so far")).to_be_visible()
    await expect(page.get_by_role("button", name="More")).to_be_visible()


async def test_nothing_that_names_a_document_is_fetched_without_a_click(page, proxy):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))

    await search(page, "ledger")
    await titles(page).hover()
    await page.locator(".whole svg").hover()
    await page.get_by_role("button", name="Read passage").press("ArrowLeft")
    await page.keyboard.press("Enter")
    await expect(page.locator("#passage")).to_contain_text("The board met")
    await page.get_by_role("link", name="which tells whoever serves it").hover()

    postings, cards = (proxy.url + post.path[1:] for post in proxy.posts[:2])
    assert asked == [postings, cards, cards]
    fixed = "[rel=stylesheet], [rel=icon], [rel=manifest], [rel=search]"
    await expect(page.locator(f"link:not({fixed}), [ping]")).to_have_count(0)
    await expect(titles(page)).to_have_attribute("href", GUIDANCE["url"] + "#custody")


async def test_a_refused_round_is_never_sent_again(page, proxy):
    proxy.instead = lambda exchange: (503, [], b'{"error": "The hub is busy."}')
    await search(page, "reserves")
    await expect(page.get_by_role("alert")).to_contain_text("The hub is busy.")
    assert len(proxy.exchanges) == 1

    proxy.instead = lambda exchange: None
    await press(page, "button", "Try again")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    refused, fresh, _ = (post.body for post in proxy.posts)
    assert len(refused) == len(fresh)
    assert not any(refused[at : at + 16] in fresh for at in range(0, len(refused), 1024))
