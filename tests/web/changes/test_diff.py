"""Two versions compared, and the watches that start from a diff, a result or the reader."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_violations, search, search_box
from tests.web.watching import changed_titles, publish, visit_changes, watches

FILLER = "".join(f"<p>A dealer shall file form {number} each year.</p>" for number in range(20))


def guide(fine="$25,000", fee="$30", rule="Cash is accepted.", edition=1):
    return {
        "Guide": f'<h2 id="fines">Fines</h2>{FILLER}<p>The fine is {fine} at most.</p>'
        '<h2 id="fees">Marriage certificate</h2><table><tr><th>Service</th><th>Fee</th></tr>'
        f"<tr><td>Copy</td><td>{fee}</td></tr></table>"
        f"<h2>Payment</h2><p>{rule}</p><p>Cheques are accepted at the counter.</p>"
        f'<h2>Forms</h2><p>Use <a href="https://forms.example/{edition}">the form</a> to apply.</p>'
    }


@pytest.fixture
def crawled(up, site):
    return publish(up, site, guide())


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}])
async def test_a_diff_is_dated_lists_its_sections_and_steps_through_them(
    up, site, crawled, open_page, options
):
    publish(up, site, guide("$1,500,000", "$75", "<del>Cash is accepted.</del>", 2), crawled)
    page = await open_page(f"{up.url}/changes.html", **options)

    await page.get_by_role("button", name="Compare").click()

    sections = page.locator(".changed-sections button")
    await expect(sections).to_have_text(["Fines", "Marriage certificate", "Payment", "Forms"])
    await expect(page.locator(".sides dd")).to_have_text([re.compile(r"Seen .* 2\d{3}")] * 2)
    await expect(page.locator(".fold").first).to_contain_text("Fines")
    marks = page.locator(".current :is(del, ins)")
    await page.keyboard.press("n")
    await expect(marks).to_have_text(["$25,000", "$1,500,000"])
    await page.get_by_role("button", name="Next change").click()
    await expect(page.locator(".current td")).to_have_text(["Copy", "$30$75"])
    await sections.last.click()
    await expect(marks).to_contain_text(["forms.example/1", "forms.example/2"])
    await expect(page.locator(".current")).to_be_in_viewport()
    await page.keyboard.press("p")
    await expect(page.locator(".current :is(del, .tag)")).to_have_text(
        ["Cash is accepted.", "struck out"]
    )
    await expect(page.locator(".steps p")).to_have_text("Change 3 of 4")
    await page.locator(".section-top button").first.click()
    await expect(watches(page)).to_have_text(["Fines, Guide"])
    await expect(page.locator(".caught")).to_contain_text("Fines: $25,000 → $1,500,000")
    assert await accessibility_violations(page) == {}
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_a_page_a_section_and_a_site_are_one_click_and_a_change_counts_once(
    up, site, crawled, open_page
):
    page = await open_page(up.url)
    await search(page, "marriage certificate")
    await page.get_by_role("button", name="Watch this search").click()
    for kind, name in (("page", "Guide"), ("site", crawled.label)):
        await page.get_by_role("button", name=f"Watch this {kind}").first.click()
        await expect(page.locator(".hit .watching:has(.caught) > a")).to_have_text(name)
    await search(page, "cheques")
    await page.get_by_role("button", name="Watch this section").click()
    await expect(page.locator(".hit .caught")).to_be_visible()
    assert await accessibility_violations(page) == {}

    publish(up, site, guide(fee="$75"), crawled)
    await page.reload()
    await page.get_by_role("link", name="Changes 1 unread").click()

    await expect(watches(page).filter(has_text="1 unread")).to_have_count(3)
    await expect(watches(page)).to_have_count(4)
    await watches(page).filter(has_text="marriage certificate1").click()
    await expect(page.locator(".edits p")).to_have_text(
        "Marriage certificate, Copy, Fee: $30 → $75"
    )
    await page.get_by_role("button", name="Mark as read").click()
    await expect(watches(page).filter(has_text="unread")).to_have_count(0)


async def test_a_slow_confirmation_leaves_the_keyboard_where_the_visitor_took_it(
    up, crawled, open_page
):
    page = await open_page(up.url)
    await search(page, "cheques")
    button = page.get_by_role("button", name="Watch this page")

    await button.evaluate("(it) => { it.focus(); it.click(); query.focus(); }")

    await expect(page.locator(".hit .caught")).to_be_visible()
    await expect(search_box(page)).to_be_focused()


async def test_the_reader_watches_its_page(up, site, crawled, open_page):
    page = await open_page(up.url)
    await search(page, "cheques")
    await page.locator(".whole svg").first.click()
    reader = page.get_by_role("dialog")

    await reader.get_by_role("button", name="Watch this page").click()

    await expect(reader.locator(".watching > a")).to_have_text("Guide")
    assert await accessibility_violations(page) == {}
    publish(up, site, guide(fine="$1"), crawled)
    await visit_changes(page, up.url)
    await watches(page).click()
    await expect(changed_titles(page)).to_have_text(["Guide"])
