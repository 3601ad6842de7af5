import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.support.browser import accessibility_violations, downloaded, search
from tests.support.pdfs import text_pdf
from tests.web.watching import (
    api_paths,
    changed_titles,
    checked,
    import_file,
    notice,
    visit_changes,
    watch,
    watches,
)

QUERY = '"virtual currency" OR "monnaie virtuelle"'
SAVE_DATA = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
HOLDS_THE_LOG = """async () => {
  const name = (await caches.keys()).find((each) => each.startsWith("hushfind log"));
  return Boolean(name) && (await (await caches.open(name)).keys()).length > 0;
}"""
NO_STORAGE = "indexedDB.open = () => { throw new DOMException('Denied', 'SecurityError'); }"


@pytest.fixture
def proxy(up, make_proxy):
    up.push([notice("Fees", "The fee is ten dollars.")])
    return make_proxy(up.url)


@pytest.fixture
def watcher(proxy, open_page):
    """Opens a fresh browser that watches a query, and leaves it on an empty page."""

    async def open_watching(query, **options):
        page = await open_page(proxy.url, **options)
        await watch(page, query)
        await visit_changes(page, proxy.url)
        await page.goto("about:blank")
        return page

    return open_watching


def html(title, *paragraphs):
    return f"<html lang=en><title>{title}</title>" + "".join(f"<p>{p}</p>" for p in paragraphs)


async def test_a_watch_finds_an_edited_page_and_a_new_french_pdf_and_nothing_else(
    up, make_site, make_proxy, open_page
):
    site, proxy = make_site(), make_proxy(up.url)
    links = [f'<a href="{name}">About {name}</a>' for name in ("dealers", "fees")]
    old_news = "Virtual currency was first defined in the act of last year."
    site.serve("/", html("Board", *links))
    site.serve("/dealers", html("Dealers", "Dealers in cash must register with the board."))
    site.serve("/fees", html("Fees", old_news, "The fee is ten dollars."))
    crawled = up.crawl(site.url())
    page = await open_page(proxy.url)
    await watch(page, QUERY)

    site.serve("/", html("Board", *links, '<a href="avis.pdf">Un avis</a>'))
    site.serve("/dealers", html("Dealers", "Dealers in virtual currency must register."))
    site.serve("/fees", html("Fees", old_news, "The fee is twenty dollars."))
    pdf = text_pdf(["La monnaie virtuelle est désormais réglementée."], title="Avis du personnel")
    site.serve("/avis.pdf", body=pdf, headers={"Content-Type": "application/pdf"})
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    await page.reload()
    await page.get_by_role("link", name="Changes 2 unread").click()
    await checked(page)
    proxy.exchanges.clear()
    await watches(page).click()

    await expect(changed_titles(page)).to_have_text(["Avis du personnel", "Dealers"])
    await expect(page.locator("ins mark")).to_have_text(["monnaie virtuelle", "virtual currency"])
    assert proxy.exchanges == []
    assert await accessibility_violations(page) == {}


async def test_the_server_sees_the_same_requests_whatever_is_watched(up, proxy, watcher, open_page):
    pages = [await watcher(QUERY), await watcher("zebra"), await open_page(proxy.url)]
    await visit_changes(pages[2], proxy.url)
    await pages[2].goto("about:blank")
    up.push([notice("Fees", "The fee is ten dollars in virtual currency.")])
    seen = []

    for page in pages:
        proxy.exchanges.clear()
        await visit_changes(page, proxy.url)
        seen.append(sorted(exchange.text for exchange in proxy.exchanges))

    assert seen[0] == seen[1] == seen[2]
    assert any("/changes/files/" in request for request in seen[0])
    await expect(watches(pages[0])).to_have_text(f"{QUERY}1 unread")
    await expect(watches(pages[1])).to_have_text("zebra")


async def test_a_new_watch_shows_what_it_would_have_caught_with_no_request(up, proxy, open_page):
    up.push([notice("Fees", "The fee is ten dollars in virtual currencies.")])
    page = await open_page(proxy.url)
    await search(page, "fee")
    await downloaded(page, proxy)
    async with asyncio.timeout(60):
        while not await page.evaluate(HOLDS_THE_LOG):
            await asyncio.sleep(0.05)
    proxy.exchanges.clear()

    await watch(page, '"virtual currency" fee')

    await expect(page.locator(".caught")).to_contain_text("would have caught 1 change")
    assert proxy.exchanges == []
    assert await accessibility_violations(page) == {}
    await page.locator("#watching > a").click()
    await expect(page.locator(".earlier h4")).to_have_text("Fees")
    await expect(watches(page)).to_have_text('"virtual currency" fee')
    assert not any("/changes/files/" in path for path in api_paths(proxy))


async def test_a_search_that_was_corrected_watches_the_correction(up, proxy, open_page):
    up.push([notice(f"n{number}", f"A casino pays levy {number}.") for number in range(5)])
    page = await open_page(proxy.url)
    await downloaded(page, proxy)
    await search(page, "casnio levy")
    await expect(page.locator("#results")).to_contain_text("showing “casino”")

    await page.get_by_role("button", name="Watch this search").click()

    await expect(page.locator("#watching > a")).to_have_text("casino levy")


async def test_a_watch_that_can_never_match_is_refused_with_the_reason(proxy, open_page):
    page = await open_page(f"{proxy.url}changes.html#words=fee+site:elsewhere.example")
    await checked(page)

    await page.get_by_role("button", name="Watch these words").click()

    await expect(page.locator(".watching .warning")).to_contain_text("elsewhere.example")
    await expect(watches(page)).to_have_count(0)


async def test_export_and_import_carry_matches_read_and_unread(up, proxy, watcher, open_page):
    first = await watcher("otter")
    up.push([notice(name, f"An otter was seen by {name}.") for name in ("Ann", "Bo", "Cy")])
    await visit_changes(first, proxy.url)
    await watches(first).click()
    await first.locator(".change", has_text="Bo").get_by_text("Mark as read").first.click()
    await expect(watches(first)).to_have_text("otter2 unread")
    async with first.expect_download() as download:
        await first.get_by_role("button", name="Export").click()
    second = await open_page(f"{proxy.url}changes.html")

    await import_file(second, (await (await download.value).path()).read_text())
    await watches(second).click()

    await expect(watches(second)).to_have_text("otter2 unread")
    await expect(second.get_by_role("heading", name="otter")).to_be_visible()
    assert (
        await second.locator(".change").all_inner_texts()
        == await first.locator(".change").all_inner_texts()
    )


async def test_two_tabs_keep_a_match_once_and_it_stays_read(up, proxy, watcher):
    page = await watcher("otters")
    other = await page.context.new_page()
    up.push([notice("Fees", "An otter pays <img src=x> nothing.", title="<b>Fees</b>")])

    await asyncio.gather(visit_changes(page, proxy.url), visit_changes(other, proxy.url))
    await watches(page).click()

    await expect(changed_titles(page)).to_have_text(["<b>Fees</b>"])
    await expect(page.locator(".lines ins").last).to_contain_text("pays <img src=x> nothing.")
    await expect(watches(other)).to_have_text("otters1 unread")
    await page.get_by_role("button", name="Mark as read").click()
    await expect(watches(other)).to_have_text("otters")
    up.push([notice("Levy", "Otters pay a levy.")])
    await visit_changes(other, proxy.url)
    await expect(watches(other)).to_have_text("otters1 unread")
    await expect(changed_titles(page)).to_have_text(["Levy", "<b>Fees</b>"])


async def test_a_damaged_file_skips_nothing_and_a_replaced_one_is_fetched_anew(up, proxy, watcher):
    page = await watcher("otter", tolerated="404")
    up.push([notice("Fees", "An otter pays nothing.")])
    answers = [(404, [], b""), (200, [], b"damaged")]
    proxy.instead = lambda exchange: (
        "/changes/files/" in exchange.path and answers and answers.pop()
    )

    await visit_changes(page, proxy.url)
    await expect(page.locator("#checking")).to_contain_text("does not match its name")
    await page.reload()

    await expect(watches(page)).to_have_text("otter1 unread")
    assert answers == []


async def test_with_save_data_changes_are_downloaded_only_when_agreed(up, proxy, watcher):
    page = await watcher("otter")
    await page.add_init_script(SAVE_DATA)
    up.push([notice("Fees", "An otter pays nothing.")])
    proxy.exchanges.clear()

    await page.goto(proxy.url)
    await page.get_by_role("link", name="Changes to check").click()
    await checked(page)

    assert not any("/changes/files/" in path for path in api_paths(proxy))
    await watches(page).click()
    await expect(page.get_by_role("heading", name="Not checked yet")).to_be_visible()
    await expect(page.get_by_text("No match so far")).to_have_count(0)
    await page.locator("#checking").get_by_role("button", name="Download").click()
    await expect(watches(page)).to_have_text("otter1 unread")


async def test_an_imported_watch_goes_on_from_its_cursor(up, proxy, watcher, open_page):
    up.push([notice("Early", "A walrus came early.")])
    first = await watcher("walrus")
    await visit_changes(first, proxy.url)
    async with first.expect_download() as download:
        await first.get_by_role("button", name="Export").click()
    exported = json.loads((await (await download.value).path()).read_bytes())
    up.push([notice("Late", "A walrus came late.")])
    second = await open_page(f"{proxy.url}changes.html")
    others = [{"query": "walrus came"}, {"query": "walruses", "log": "another", "cursor": 10**9}]

    await import_file(second, exported | {"watches": exported["watches"] + others})

    await expect(watches(second)).to_have_text(
        ["walrus1 unread", "walrus came", "walruses2 unread"]
    )
    assert (exported["format"], list(exported["watches"][0])) == (1, ["query", "log", "cursor"])


async def test_a_file_that_cannot_be_used_is_refused_whole(proxy, open_page):
    page = await open_page(f"{proxy.url}changes.html")
    refusals = [
        ("{", "not a file of watches"),
        ({"format": 2, "watches": []}, "from a newer Hushfind"),
        ({"format": "one", "watches": []}, "“format” that no Hushfind writes"),
        ({"format": 1, "watches": [{"query": "a"}, {"query": "b", "cursor": "1"}]}, "damaged"),
    ]

    for content, message in refusals:
        await import_file(page, content)
        await expect(page.locator("#imported")).to_contain_text(message)

    await page.reload()
    await checked(page)
    await expect(watches(page)).to_have_count(0)


async def test_stopping_a_watch_forgets_it(proxy, watcher):
    page = await watcher("otter")
    await visit_changes(page, proxy.url)
    page.on("dialog", lambda dialog: dialog.accept())

    await watches(page).click()
    await page.get_by_role("button", name="Stop watching").click()

    await expect(page.get_by_role("heading", name="All changes")).to_be_visible()
    await expect(watches(page)).to_have_count(0)


async def test_where_storage_is_denied_both_pages_say_so(proxy, open_page):
    page = await open_page(proxy.url, script=NO_STORAGE)

    await search(page, "fee")
    await page.get_by_role("button", name="Watch this search").click()

    await expect(page.locator("#watching")).to_contain_text("cannot keep watches")
    await visit_changes(page, proxy.url)
    await expect(page.locator("#checking")).to_contain_text("cannot keep watches")
    await expect(page.get_by_role("heading", name="All changes")).to_be_visible()
