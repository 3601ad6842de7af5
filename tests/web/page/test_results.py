import re

from playwright.async_api import expect

from tests.support.browser import PHONE, search, titles
from tests.web.library import GLOSSARY_WORDS, GUIDANCE, MARKUP


async def test_a_result_shows_what_the_document_is_and_where_the_words_are(page):
    await search(page, "virtual currency")

    hit = page.locator(".hit").first
    await expect(page.get_by_role("status")).to_have_text(re.compile(r"3 results in [\d,]+ ms"))
    await expect(titles(page).first).to_have_attribute("href", GUIDANCE["url"] + "#custody")
    await expect(hit.locator("h2 mark")).to_contain_text(["virtual"])
    await expect(hit.locator(".address")).to_have_text("regulator.example/guidance")
    await expect(hit.locator(".facts > *")).to_have_text(
        ["HTML", "5 Mar 2024", "Ada Clerk", "Staff notices"]
    )
    await expect(hit.locator(".where")).to_contain_text("Custody")
    # The emoji before them is one code point, but two units of a JavaScript string.
    assert " ".join(await hit.locator(".snippet mark").all_inner_texts()) == "virtual currency"
    await expect(hit.get_by_role("img")).to_have_accessible_name(
        "“virtual” is in 1 passage. “currency” is in 1 passage"
    )


async def test_a_result_names_its_page_and_the_words_it_lacks(page):
    await search(page, "virtual currency")

    hit = page.locator(".hit", has_text="Annual report")
    await expect(hit.locator(".facts")).to_contain_text("Page 3")
    await expect(hit.locator(".lacks")).to_have_text("Lacks virtual")


async def test_the_page_says_how_the_search_differs_from_what_was_typed(page):
    await search(page, "ledgerxy zebra" + " ledgerxy" * 300)

    await expect(page.locator(".caveat")).to_have_text(
        [
            "No document has “ledgerxy”, so it was shortened to “ledger”.",
            "No document has “zebra”.",
            "The query is longer than a search can be, so its last optional words were left out.",
        ]
    )


async def test_an_upper_bound_and_an_incomplete_index_are_admitted(hashed_page):
    async def alter(route):
        result = await (await route.fetch()).json()
        await route.fulfill(json=result | {"total": 1200, "unchecked": 1199, "incomplete": True})

    await hashed_page.route("**/api/v1/search", alter)
    await search(hashed_page, '"virtual currency"')

    await expect(hashed_page.get_by_role("status")).to_contain_text("Up to 1,200 results")
    await expect(hashed_page.locator(".caveat")).to_contain_text(
        ["being rebuilt", "1,199 candidates"]
    )


async def test_a_related_word_is_not_just_lacking_and_a_hit_with_no_word_says_so(hashed_page):
    async def alter(route):
        result = await (await route.fetch()).json()
        _, some, none = result["hits"]
        some["related"], none["related"] = [0], [1]
        none |= {"missing": [0, 1], "marks": [], "title_marks": []}
        none["map"]["rows"] = ["0" * len(row) for row in none["map"]["rows"]]
        await route.fulfill(json=result)

    await hashed_page.route("**/api/v1/search", alter)
    await search(hashed_page, "virtual currency")

    await expect(hashed_page.locator(".lacks")).to_have_text(
        [
            "Related in meaning to virtual",
            "Has none of your words, but is related in meaning to currency",
        ]
    )
    await expect(hashed_page.locator(".facts .related")).to_have_count(1)


async def test_crawled_markup_stays_text(page):
    await search(page, "hostile")

    await expect(titles(page)).to_have_text([MARKUP["title"]])
    await expect(page.locator(".facts")).to_contain_text(MARKUP["author"])
    await expect(page.locator(".hit :is(img, script, b)")).to_have_count(0)


async def test_only_web_addresses_become_links(hashed_page):
    async def alter(route):
        result = await (await route.fetch()).json()
        result["hits"][0]["link"] = "javascript:alert(1)"
        await route.fulfill(json=result)

    await hashed_page.route("**/api/v1/search", alter)
    await search(hashed_page, "hostile")

    assert await titles(hashed_page).get_attribute("href") is None


async def test_forty_words_in_a_long_document_fit_a_phone_and_unfold_on_request(library, open_page):
    page = await open_page(library.url, **PHONE)
    await search(page, " ".join(GLOSSARY_WORDS))
    await expect(page.locator(".names > *")).to_have_count(5)

    await page.get_by_role("button", name="All 40 words").click()

    await expect(page.locator(".names > *")).to_have_text(GLOSSARY_WORDS)
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
