"""Suggestions while typing, and what the page says of a misspelt word."""

import pytest
from playwright.async_api import expect

from tests.support.browser import accessibility_violations, search, search_box, switch_to, titles
from tests.web.showcase import DANCE, HABITAT, MINUTES
from tests.web.visit import suggesting


async def test_suggestions_send_nothing_and_the_keyboard_chooses_one(visit):
    page, box = visit.page, visit.page.get_by_role("combobox", name="Search")
    options = page.get_by_role("option")

    async with visit.sending(searches=0):
        await box.press_sequentially("sea urch")
        await expect(options.first).to_have_text("sea urchins")
        await box.press("ArrowDown")
        await expect(page.get_by_role("option", selected=True)).to_have_text("sea urchins")
        await expect(box).to_have_attribute("aria-activedescendant", "suggestion-0")
        assert await accessibility_violations(page) == {}
        await box.press("Escape")
        await expect(box).to_have_attribute("aria-expanded", "false")
        await expect(box).to_have_value("sea urch")
        await box.press("ArrowDown")
        await expect(options.first).to_be_visible()

    async with visit.sending(searches=1):
        await box.press("ArrowDown")
        await box.press("Enter")
        await expect(titles(page)).to_have_count(2)
    await expect(box).to_have_value("sea urchins")
    await expect(options).to_have_count(0)


async def test_in_hashed_mode_a_suggestion_is_sent_only_once_it_is_clicked(visit):
    page = visit.page
    await switch_to(page, "Hashed")
    await suggesting(page, "kel")

    async with visit.sending(searches=0):
        await search_box(page).press_sequentially("urch")
    async with visit.sending(searches=1):
        await page.get_by_role("option", name="urchins", exact=True).click()
        await expect(titles(page)).to_have_count(2)


@pytest.mark.parametrize("mode", ["Blind", "Hashed"])
async def test_a_word_that_finds_nothing_is_corrected_in_the_same_request(visit, mode):
    page = visit.page
    await switch_to(page, mode)
    await suggesting(page, "kel")

    async with visit.sending(searches=1):
        await search(page, "ucrhins storms")

    await expect(titles(page).first).to_have_text(HABITAT["title"])
    await expect(page.locator(".caveat")).to_have_text(
        "No document has “ucrhins”; showing “urchins”."
    )
    await expect(page.locator(".suggestion")).to_have_count(0)


async def test_a_rare_word_is_searched_as_typed_and_a_far_commoner_one_is_offered(visit):
    page = visit.page

    async with visit.sending(searches=2):
        await search(page, "minuets")
        await expect(titles(page)).to_have_text([DANCE["title"]])
        await expect(page.locator(".suggestion")).to_have_text("Did you mean minutes?")
        await visit.follow("minutes", within=".suggestion")
        await expect(titles(page)).to_have_text([MINUTES["title"]])


async def test_a_star_finds_the_words_that_begin_so(visit):
    async with visit.sending(searches=1):
        await search(visit.page, "minu*")

    await expect(titles(visit.page)).to_have_count(2)
    await expect(visit.page.locator(".names").first).to_have_text("minu*")
    await expect(visit.page.locator(".caveat")).to_have_count(0)
