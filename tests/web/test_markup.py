"""Whatever a crawled site says, it stays text on every page."""

from html import escape

from playwright.async_api import expect

from tests.support.browser import titles
from tests.web.console import press, sign_in_link, signed_in
from tests.web.watching import changed_titles, visit_changes, watch

MARKUP = "<img id=planted src=x onerror=alert(1)>"
SCRIPT = "javascript:alert(1)"
PLANTED = '#planted, [href^="javascript:" i], [src^="javascript:" i]'


def publish(site, animal):
    text = escape(MARKUP)
    site.serve(
        "/",
        html=f'<title>{text}</title><meta name="author" content="{text}"><h1>{text}</h1>'
        f"<p>The {animal} wrote {text} and {SCRIPT} on the wall.</p>"
        f'<a href="{SCRIPT}">run</a> <a href="/{text}">{text}</a> <a href="/away">away</a>',
    )
    site.redirect("/away", f"{SCRIPT}//{MARKUP}")


async def test_a_hostile_site_stays_text_in_search_changes_and_console(up, site, open_page):
    publish(site, "otter")
    crawled = up.crawl(site.url(), label=MARKUP)
    page = await open_page(up.url)

    async def shows_it_as_text(selector):
        await expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert await page.locator(PLANTED).count() == 0

    await shows_it_as_text("#collection")
    await watch(page, "wall")
    await expect(titles(page)).to_have_text([MARKUP])
    await shows_it_as_text(".snippet")

    publish(site, "seal")
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    await visit_changes(page, up.url)
    await expect(changed_titles(page)).to_have_text([MARKUP])
    await shows_it_as_text("#sites")
    await press(page, "Compare")
    await shows_it_as_text(".edited")
    await page.locator("#watches li a").click()
    await shows_it_as_text(".lines")
    await page.goto(f"{up.url}/changes.html#url={SCRIPT}//{MARKUP}")
    await expect(page.locator("#view")).to_contain_text("This has not been fetched")
    assert await page.locator(PLANTED).count() == 0

    await page.goto(sign_in_link(up.url, up.token("admin")))
    await signed_in(page)
    await shows_it_as_text("#sites h3")
    for action in ("Report", "Edit", "Remove"):
        await press(page, f"{action} {MARKUP}")
        await shows_it_as_text("dialog[open] h2")
        await page.keyboard.press("Escape")

    # The hub keeps such URLs out, so they are put into its answer to see the console alone.
    trouble = {"url": SCRIPT, "state": "failed", "reason": MARKUP, "detail": MARKUP}
    report = {
        "site": crawled.model_dump(mode="json") | {"problem": MARKUP},
        "coverage": {"found": 1, "failed": 1},
        "reasons": [
            {"reason": MARKUP, "count": 1, "outcomes": {"failed": 1}, "examples": [trouble]}
        ],
        "broken_links": [{"url": SCRIPT, "reason": MARKUP, "pages": [f" {SCRIPT}"]}],
    }
    await page.route("**/report", lambda route: route.fulfill(json=report))
    await press(page, f"Report {MARKUP}")
    await shows_it_as_text("#report li small")
    await expect(page.locator("#report a")).to_have_text([SCRIPT, SCRIPT])
    await expect(page.locator("#report a[href]")).to_have_count(0)
