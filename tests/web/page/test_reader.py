"""The reader on the search page: in blind mode, in hashed mode, and on a collection held whole."""

import asyncio
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.acts import act
from tests.support.browser import accessibility_violations, downloaded, search, settled, switch_to
from tests.support.running import Running
from tests.web.library import GUIDANCE, MARKUP

URL = "https://laws.example/levy/"
HITS = [7, 8, 150, 390]  # The sections that have the phrase.
PHRASE = '"virtual currency"'
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


def levy_act(preamble=""):
    text = act(400).text
    for number in HITS:
        text = text.replace(f"\n{number} (1) The", f"\n{number} (1) The virtual currency")
    text = text.replace("\n60 (1) The", "\n60 (1) The currency of a virtual narwhal")
    return {"url": URL, "title": "Levy Act", "text": preamble + text}


# Their addresses are below the act's, so its own does not name it alone.
NOTES = [
    {"url": f"{URL}note-{n}", "title": f"Note {n}", "text": f"Note {n} on the levy of {n * 7}."}
    for n in range(12)
]


@pytest.fixture(scope="module")
def laws(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("laws") / "data", whole_cards_bytes=0) as running:
        running.push([*NOTES, levy_act()])
        yield running


@pytest.fixture(scope="module")
def few_laws(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("few-laws") / "data") as running:
        running.push([*NOTES, levy_act()])
        yield running


@pytest_asyncio.fixture(loop_scope="session", params=["blind", "hashed", "whole"])
async def any_page(request, laws, few_laws, open_page):
    page = await open_page((few_laws if request.param == "whole" else laws).url)
    await settled(page)
    if request.param == "hashed":
        await switch_to(page, "Hashed")
    return page


async def press(page, name):
    await page.get_by_role("dialog").get_by_role("button", name=name).first.click()
    await expect(page.locator("#reader [aria-busy=true]")).to_have_count(0)


async def open_contents(page):
    await press(page, "Contents")
    for _ in range(4):  # A small table has small pages, so one round may not hold the contents.
        if await page.get_by_role("button", name="read the rest").count():
            await press(page, "read the rest")


async def read(page, query):
    await search(page, query)
    await page.get_by_role("button", name="Read passage").first.click()
    await expect(page.locator("#passage .current")).to_be_in_viewport()


async def find(page, words):
    await page.get_by_role("textbox", name="Find in this document").fill(words)
    await page.keyboard.press("Enter")
    await expect(page.locator("#reader [aria-busy=true]")).to_have_count(0)


async def is_at(page, label):
    await expect(page.locator("#reader-section")).to_have_text(re.compile(f"^{re.escape(label)} "))
    await expect(page.locator("#passage .current")).to_be_in_viewport()


async def test_hits_are_followed_through_the_whole_document(any_page):
    page = any_page
    await read(page, "narwhal")
    await is_at(page, "60(1)")

    await find(page, PHRASE)
    for number in HITS:
        await is_at(page, f"{number}(1)")
        await expect(page.locator("mark.current")).to_have_text("virtual currency")
        await press(page, "Next hit")
    await expect(page.locator("#reader-status")).to_contain_text("no later hit")
    for number in HITS[-2::-1]:
        await press(page, "Previous hit")
        await is_at(page, f"{number}(1)")

    await find(page, "unicorn")
    await expect(page.locator("#reader-status")).to_contain_text("has no hit")
    await expect(page.locator("#passage mark")).to_have_count(0)


async def test_contents_and_matching_sections_lead_to_their_places(any_page):
    page = any_page
    await read(page, PHRASE)

    await press(page, "All hits")
    await expect(page.locator("#reader-list b")).to_have_text([str(each) for each in HITS])
    await press(page, re.compile("^150 "))
    await is_at(page, "150(1)")

    await open_contents(page)
    await expect(page.locator("#reader-list li")).to_have_count(400 + 8)
    await expect(page.locator("#reader-list [aria-current]")).to_be_focused()
    for key in ["ArrowDown", "ArrowDown", "Enter"]:  # Past the heading of a part.
        await page.keyboard.press(key)
    await expect(page.locator("#reader-section")).to_contain_text("151")
    await expect(page.locator("#passage h3.current")).to_be_focused()
    assert await accessibility_violations(page) == {}


async def test_a_link_reopens_the_place_and_closing_it_searches(any_page):
    page = any_page
    await read(page, "narwhal")
    await find(page, PHRASE)
    await press(page, "Next hit")
    await expect(page).to_have_url(re.compile("section=8%281%29"))
    link = page.url

    await page.goto("about:blank")
    await page.goto(link)

    await is_at(page, "8(1)")
    await expect(page.locator("#passage .current mark")).to_have_text("virtual currency")
    await page.keyboard.press("Escape")
    await expect(page.locator(".snippet mark")).to_have_text("narwhal")


async def test_a_link_outlasts_changes_to_its_document(tmp_path, open_page):
    with Running(tmp_path / "data", whole_cards_bytes=0) as running:
        running.push([levy_act()])
        page = await open_page(running.url)
        await read(page, "narwhal")
        await expect(page).to_have_url(re.compile("section=60"))
        link = page.url
        preamble = "".join(f"Whereas the {'tide ' * n}has turned,\n" for n in range(120))
        moved = levy_act(preamble)
        reworded = moved | {"text": moved["text"].replace("The currency of a", "Any coin of a")}

        for version in (moved, reworded):
            await asyncio.to_thread(running.push, [version])
            page = await open_page(link)
            await is_at(page, "60(1)")
            await expect(page.locator("#passage .current")).to_contain_text("narwhal")

        page = await open_page(link.replace("levy", "repealed"))
        await expect(page.get_by_role("alert")).to_contain_text("No document can be found")


async def test_each_action_makes_the_same_rounds_whatever_is_held(laws, make_proxy, open_page):
    proxy = make_proxy(laws.url)
    page = await open_page(proxy.url)
    await downloaded(page, proxy)

    def sent():
        shapes = [(post.path, len(post.body)) for post in proxy.posts]
        proxy.exchanges.clear()
        return shapes

    async def finished():
        await page.wait_for_function("!document.querySelector('#reader [aria-busy=true]')")
        await expect(page.locator("#requests h3")).to_contain_text(f"{made} rounds")

    for query in (PHRASE, '"note 3"'):  # A long document, and one of a single passage.
        await read(page, query)
        postings, cards, opening = sent()
        assert opening == cards
        made = 3
        for name in ["Contents", "All hits", *["Next hit"] * 5, *["Previous hit"] * 2]:
            await press(page, name)
            made += 1
            await finished()
            assert sent() == [cards], name
        for words in ("narwhal", "unicorn", "levy"):
            await find(page, words)
            assert sent() == [postings, cards], words
        await page.go_back()
        await expect(page.get_by_role("dialog")).to_be_hidden()
        assert sent() == []
        await page.go_forward()
        await expect(page.locator("#passage .current")).to_be_visible()
        assert sent() == [postings, cards]
        await page.go_back()


async def test_a_place_read_blindly_is_not_sent_in_hashed_mode(laws, make_proxy, open_page):
    proxy = make_proxy(laws.url)
    page = await open_page(proxy.url)
    await read(page, "narwhal")
    await page.go_back()
    await switch_to(page, "Hashed")
    proxy.exchanges.clear()

    await page.go_forward()

    await expect(page).to_have_url(re.compile("read="))
    await expect(page.locator("#results")).to_contain_text("has not been sent")
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert proxy.posts == []


async def test_page_down_reads_on_and_back_keeps_the_place_in_the_list(laws, open_page):
    page = await open_page(laws.url, viewport={"width": 1100, "height": 500})
    await search(page, "levy")
    cursor = page.locator(".hit", has_text="Levy Act").get_by_role("button", name="Read passage")
    await page.evaluate("scrollTo(0, 120)")
    await cursor.evaluate("button => { button.focus({ preventScroll: true }); button.click() }")
    await expect(page.locator("#passage .current")).to_be_in_viewport()
    await find(page, "narwhal")
    shown = page.locator(".passage")
    at_first = await shown.count()

    for _ in range(100):
        if await shown.count() == at_first:
            await page.keyboard.press("PageDown")
    await expect(shown).not_to_have_count(at_first)

    labels = await page.locator("#passage [data-label$='(2)']").evaluate_all(
        "lines => lines.map(line => parseInt(line.dataset.label))"
    )
    assert labels == list(range(labels[0], labels[-1] + 1))
    assert await page.evaluate("scrollY") == 120
    await page.go_back()
    await expect(cursor).to_be_focused()
    assert await page.evaluate("scrollY") == 120


async def test_back_from_the_next_page_keeps_the_place_in_the_list(laws, open_page):
    page = await open_page(laws.url)
    await search(page, "levy")
    onward = page.get_by_role("link", name="Next")
    await onward.click()
    await expect(page.locator(".pager")).to_contain_text("Page 2")

    await page.go_back()

    await expect(onward).to_be_in_viewport()


async def test_on_a_phone_the_contents_give_way_to_the_text(laws, open_page):
    page = await open_page(laws.url, **PHONE)
    await read(page, "narwhal")

    await open_contents(page)
    await expect(page.locator("#passage")).to_be_hidden()
    await press(page, re.compile("^62 "))

    await expect(page.locator("#passage h3.current")).to_be_in_viewport()
    assert await page.locator("#reader").evaluate("own => own.scrollWidth") <= 375
    assert await accessibility_violations(page) == {}


async def test_a_cell_of_the_map_opens_its_passage(archive, open_page):
    page = await open_page(archive.url)
    await search(page, "ledger")

    await page.locator(".whole svg").click(position={"x": 18, "y": 8})

    await expect(page.get_by_role("dialog", name=GUIDANCE["title"])).to_contain_text("Passage 2 of")


async def test_the_keyboard_reaches_any_passage_and_returns_to_the_map(page):
    await search(page, "ledger")
    cursor = page.get_by_role("button", name="Read passage")

    for key in ["Home", "ArrowRight"]:
        await cursor.press(key)
    await expect(cursor).to_have_text(re.compile("Read passage 2 of"))
    for key in ["End", "Enter"]:
        await cursor.press(key)

    await expect(page.locator("#passage h3").last).to_have_text("Custody")
    # The emoji before it is one code point, but two units of a JavaScript string.
    await expect(page.locator("#passage mark.current")).to_have_text("ledger")
    await page.keyboard.press("Escape")
    await expect(cursor).to_be_focused()


async def test_crawled_markup_stays_text_in_the_reader(page):
    await search(page, "hostile")

    await page.get_by_role("button", name="Read passage").click()

    await expect(page.locator("#passage")).to_have_text(MARKUP["text"])
    await expect(page.locator("#reader :is(img, script)")).to_have_count(0)


async def test_a_refused_passage_can_be_asked_for_again(archive, make_proxy, open_page):
    proxy = make_proxy(archive.url)
    page = await open_page(proxy.url, tolerated="503")
    await search(page, "ledger")
    proxy.instead = lambda e: e.method == "POST" and (503, [], b'{"error": "The hub is busy."}')
    await page.get_by_role("button", name="Read passage").click()
    await expect(page.get_by_role("alert")).to_contain_text("The hub is busy.")

    proxy.instead = lambda exchange: None
    await page.get_by_role("button", name="Try again").click()

    await expect(page.locator("#passage")).to_contain_text("keep a ledger")


async def test_blind_reads_and_the_hub_give_the_same_passages(laws, open_page):
    page = await open_page(laws.url)

    blind, hashed = await page.evaluate(
        """async ([url, query]) => {
          const { Searcher } = await import("./search.js");
          return Promise.all(["blind", "hashed"].map(async (mode) => {
            const [searcher, found] = [new Searcher(location.href, { mode }), []];
            await searcher.load();
            for (let passage = 0, place; passage !== null;) {
              const step = await searcher.browse({ url, query, place }, { passage, seek: "all" });
              found.push(...step.passages);
              ({ resume: passage, place } = step);
            }
            return found;
          }));
        }""",
        [URL, f"rebate {PHRASE}"],
    )

    assert blind == hashed
    assert [each["index"] for each in blind] == list(range(blind[0]["count"]))
