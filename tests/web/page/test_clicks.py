"""Learning from clicks."""

from playwright.async_api import expect

from tests.support.browser import search, titles

STORED = "({ ...localStorage })"
MANY_CLICKS = """async () => {
  const { learn } = await import("./page/results/clicks.js");
  localStorage.setItem("hushfind-clicks:/", "damaged");
  for (let n = 0; n < 600; n++) learn({ url: `https://example.org/${n}` });
  return JSON.parse(localStorage.getItem("hushfind-clicks:/")).length;
}"""
STAY = (
    'addEventListener("click", (event) => event.target.closest("h2 a") && event.preventDefault())'
)


async def in_the_sheet(page, role, name):
    await page.get_by_role("button", name="Learn from my clicks").click()
    await page.get_by_role(role, name=name).click()
    await page.keyboard.press("Escape")


async def test_only_when_asked_what_was_chosen_moves_up_until_it_is_forgotten(visit):
    page = visit.page
    await page.evaluate(STAY)

    async with visit.sending(searches=1):
        await search(page, "otter")
        usual = await titles(page).all_inner_texts()
        await titles(page).last.click()
        assert await page.evaluate(STORED) == {}

    async with visit.sending(searches=1, passages=1):
        await in_the_sheet(page, "checkbox", "Move up")
        await titles(page).last.click(click_count=2)
        await page.get_by_role("button", name="Read passage").nth(2).click()
        await expect(page.locator("#passage mark").first).to_be_visible()
        await page.keyboard.press("Escape")
        await search(page, "otter")

    await expect(titles(page)).to_have_text([usual[-1], usual[2], *usual[:2], *usual[3:-1]])
    await expect(page.get_by_role("button", name="Moved up, as you chose it")).to_have_count(2)
    assert "otter" not in str(await page.evaluate(STORED))

    async with visit.sending(searches=0):
        await in_the_sheet(page, "button", "Forget my clicks")
        await expect(titles(page)).to_have_text(usual)
        assert await page.evaluate(STORED) == {"hushfind-clicks:/": "[]"}
        await titles(page).last.click()
        await in_the_sheet(page, "checkbox", "Move up")
        assert await page.evaluate(STORED) == {}


async def test_only_the_latest_clicks_are_kept(blank_page):
    assert await blank_page.evaluate(MANY_CLICKS) == 500
