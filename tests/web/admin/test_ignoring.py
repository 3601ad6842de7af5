"""The console's ignore rules, and what it says is held back."""

from playwright.async_api import expect

from tests.support.browser import accessibility_violations
from tests.web.console import press, sign_in_link, signed_in
from tests.web.watching import publish


def board(name):
    return {"Desk": f"<p>Permits are issued here.</p><p>Officer on duty today: {name}</p>"}


async def test_ignoring_changes_like_one_makes_the_next_minor(up, site, open_page):
    crawled = publish(up, site, board("Alder"))
    publish(up, site, board("Birch"), crawled)
    page = await signed_in(await open_page(sign_in_link(up.url, up.token("admin"))))

    await press(page, f"Changes {crawled.label}")
    await page.get_by_role("button", name="Ignore changes like this").click()
    await expect(page.get_by_label("Lines that hold")).to_have_value("Officer on duty today:")
    assert await accessibility_violations(page) == {}
    await press(page, "Save the rule")
    await expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("minor")

    publish(up, site, board("Cedar"), crawled)
    assert [change.edits[0].new for change in up.client.changes()] == ["Birch"]
    await page.keyboard.press("Escape")
    await press(page, f"Edit {crawled.label}")
    await page.get_by_text("Changes to ignore").click()
    await expect(page.get_by_label("Ignore lines")).to_have_value("Officer on duty today:")


async def test_a_page_that_is_held_back_is_counted_and_named(up, site, open_page):
    crawled = publish(up, site, board("Alder"))
    site.serve("/Desk", status=404)
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    page = await signed_in(await open_page(sign_in_link(up.url, up.token("admin"))))

    await expect(page.locator("#sites")).to_contain_text("1 page held back as doubtful")
    await press(page, f"Report {crawled.label}")

    await expect(page.locator("#report > ul a")).to_have_attribute("href", site.url("/Desk"))
