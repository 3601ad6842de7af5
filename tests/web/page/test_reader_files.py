"""The reader on a folder's PDF and Word files."""

import shutil

import pytest
from playwright.async_api import expect

from tests.support.needs import shared
from tests.support.running import Running
from tests.web.page.test_reader import find, press, read


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for name in ("supreme-court-opinion.pdf", "uk-judgment.docx"):
        shutil.copy(shared("documents") / name, folder)
    with Running(tmp_path_factory.mktemp("hub") / "data") as running:
        running.crawl(str(folder))
        yield running


async def test_a_hit_in_a_pdf_names_its_page_and_links_to_it(papers, open_page):
    page = await open_page(papers.url)
    await read(page, "compact type:pdf")

    await find(page, "held")
    await expect(page.locator("#reader-place")).to_contain_text("on page 2")
    await press(page, "Next hit")
    await expect(page.locator("#reader-place")).to_contain_text("on page 5")  # "We hold".
    await press(page, "Next hit")

    await expect(page.locator("#reader-place")).to_contain_text("on page 19")
    assert (await page.locator("#reader-source a").first.get_attribute("href")).endswith("#page=19")


async def test_a_paragraph_in_a_headings_style_is_neither_a_title_nor_bold(papers, open_page):
    page = await open_page(papers.url)
    await read(page, "court type:docx")

    await find(page, '"I turn to the relevant provisions"')

    await expect(page.locator("#passage p mark.current")).to_contain_text("I turn to")
    await expect(page.locator("#reader-title")).to_contain_text("uk-judgment")
