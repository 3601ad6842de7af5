"""What a result says of itself: its score, copies, key phrases and likeness."""

import re

from playwright.async_api import expect

from hushfind.analysis.terms import hex_hash
from tests.support.browser import search, search_box, titles
from tests.web.showcase import HABITAT, OLD_NEWS, SURVEY, SURVEY_PDF


async def test_why_this_result_adds_up_to_the_score(showcase, visit):
    page, found = visit.page, showcase.client.search("otter").hits
    score = next(hit.score for hit in found if hit.url == OLD_NEWS["url"])
    hit = page.locator(".hit", has_text="An otter met")

    async with visit.sending(searches=1):
        await search(page, "otter")
        await expect(hit.locator(".why")).to_be_hidden()
        await hit.get_by_role("button", name="Why this result", expanded=False).click()

    names, cells = [await hit.locator(f".why {tag}").all_inner_texts() for tag in ("dt", "dd")]
    parts = dict(zip(names, (int(cell.replace(",", "")) for cell in cells), strict=True))
    assert parts.pop("Score") == sum(parts.values()) == score
    assert parts["In the title"] > 0 > parts["Thin or repetitive text"]


async def test_near_copies_are_listed_and_one_without_an_address_is_read_in_place(visit):
    page = visit.page

    async with visit.sending(searches=2, passages=1):
        await search(page, "survey")
        hit = page.locator(".hit", has_text=SURVEY["title"])
        links = [await a.get_attribute("href") for a in await hit.locator("h2 a, .copies a").all()]
        assert sorted(links) == [SURVEY["url"], SURVEY_PDF["url"]]

        await search(page, "tide")
        await expect(titles(page)).to_have_count(10)
        await page.get_by_role("button", name="otters.example: read in place").first.click()
        await expect(page.locator("#passage")).to_contain_text("Tide table")
        await expect(page.locator("#reader-place")).to_have_text("Passage 1 of 1")


async def test_a_result_leads_to_similar_ones_and_to_related_searches(visit):
    page = visit.page

    async with visit.sending(searches=3):
        await search(page, "storms")
        await visit.follow("Similar")
        await expect(search_box(page)).to_have_value(re.compile("^like:[0-9a-f]{16} .*kelp"))
        await expect(titles(page).first).to_have_text(SURVEY["title"])
        assert HABITAT["title"] not in await titles(page).all_inner_texts()
        await expect(page.locator(".note span")).to_have_text(
            "Only what is similar to “Habitat” is shown. The words put them in order."
        )

        await search(page, "storms")

    phrase = await page.locator(".keywords a").first.inner_text()
    async with visit.sending(searches=1):
        await visit.follow(phrase, within=".keywords")
        await expect(search_box(page)).to_have_value(phrase)
        await expect(titles(page)).to_contain_text([HABITAT["title"]])
    assert phrase not in await page.locator(".keywords a").all_inner_texts()


async def test_a_key_phrase_is_never_read_as_syntax(blank_page):
    words = await blank_page.evaluate("""async () => {
      const { asWords } = await import("./page/query/refine.js");
      return asWords('-site:example.org "kelp* +beds 45-106');
    }""")

    assert words == "site example.org kelp beds 45-106"


async def test_a_common_word_is_said_to_count_only_in_titles_unless_it_is_a_stop_word(blank_page):
    flags = {"common": True, "documents": 9, "shortened_by": 0}
    words = [{"text": text, "term": hex_hash(text)} | flags for text in ("the", "act")]

    caveats = await blank_page.evaluate(
        "async (result) => (await import('./page/results/wording.js')).caveats(result)",
        {"words": words, "incomplete": False, "truncated": False},
    )

    assert caveats == ["Most documents have “act”, so it counts only in titles. Try +act."]
