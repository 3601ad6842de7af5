"""Images, news and video, and the order of results."""

from playwright.async_api import expect

from tests.support.browser import search, search_box, titles
from tests.web.showcase import DOZING, FILM, FLOATING, NEW_NEWS, OLD_NEWS, SURVEY


async def test_news_is_newest_first_until_sorted_and_video_has_its_tab(visit):
    page = visit.page

    async with visit.sending(searches=5):
        await search(page, "otter")
        await expect(page.locator("#tabs a")).to_have_text(["All", "Images", "News", "Video"])
        await visit.follow("News")
        await expect(titles(page)).to_have_text([NEW_NEWS["title"], OLD_NEWS["title"]])

        await page.locator("summary", has_text="Sort: Newest first").click()
        await visit.follow("Most relevant")
        await expect(search_box(page)).to_have_value("otter in:news sort:relevance")
        await expect(titles(page)).to_have_text([OLD_NEWS["title"], NEW_NEWS["title"]])

        await visit.follow("Video")
        await expect(titles(page)).to_have_text([FILM["title"]])
        await expect(page.locator("#tabs [aria-current]")).to_have_text("Video")

        await search(page, "otter sort:date")
        await expect(titles(page).first).to_have_text(NEW_NEWS["title"])


async def test_images_come_in_their_cards_and_lead_to_similar_ones(visit):
    page = visit.page
    floating = page.locator(".picture", has_text=FLOATING["title"])

    async with visit.sending(searches=2):
        await search(page, "otter in:images")
        await expect(page.locator(".picture")).to_have_count(3)
        await expect(floating.locator("img")).to_have_js_property("naturalWidth", 96)
        links = [await link.get_attribute("href") for link in await floating.locator("a").all()]
        assert links[:2] == [SURVEY["url"], FLOATING["url"]]
        await expect(page.get_by_role("button", name="Watch this search")).to_be_hidden()

        await floating.get_by_role("link", name="Similar images").click()
        await expect(titles(page)).to_have_text([DOZING["title"]])

    await expect(page.locator(".note")).to_contain_text("similar to “Otter floating”")
    assert await page.locator("#tabs a").first.get_attribute("href") == "#q="


async def test_a_collection_of_plain_documents_has_no_tabs(page):
    await search(page, "ledger")

    await expect(page.locator("#tabs")).to_be_hidden()
