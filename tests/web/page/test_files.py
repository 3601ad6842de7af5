from playwright.async_api import expect

from tests.support.archives import zipped
from tests.support.browser import accessibility_violations, search, titles
from tests.support.pdfs import text_pdf


async def test_a_file_and_its_preview_are_fetched_only_on_a_click(
    up, tmp_path, open_page, make_proxy
):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "Tax law.pdf").write_bytes(text_pdf(["first page", "otter levy"]))
    up.crawl(str(tmp_path / "papers"))
    proxy = make_proxy(up.url)
    page = await open_page(proxy.url)

    await search(page, "otter")

    await expect(page.locator(".address")).to_have_text("papers/Tax law.pdf")
    assert (await titles(page).get_attribute("href")).endswith("law.pdf#page=2")
    assert not any("law" in exchange.text for exchange in proxy.exchanges)
    await page.get_by_role("button", name="Show a preview (tells this server").click()
    await expect(page.locator(".preview img")).not_to_have_js_property("naturalWidth", 0)
    assert await accessibility_violations(page) == {}


async def test_a_page_in_a_folder_opens_without_running_its_script(up, tmp_path, open_page):
    (tmp_path / "a.html").write_text("<p>otter</p><script>document.body.append('ran')</script>")
    up.crawl(str(tmp_path))
    link = up.client.search("otter").hits[0].link

    page = await open_page(link, tolerated=" ")

    await expect(page.locator("body")).to_have_text("otter", use_inner_text=True)


async def test_a_result_names_the_file_that_holds_it(up, site, open_page):
    site.serve("/", "Our files: <a href=/all.zip>Get</a>")
    site.serve("/all.zip", body=zipped(("2024/arrêt #5.txt", "otter levy")))
    up.crawl(site.url())
    page = await open_page(up.url)

    await search(page, "otter")

    await expect(page.locator(".address")).to_contain_text("/all.zip › 2024/arrêt #5.txt")
