"""Following the log through restores, backlogs, damage and withdrawals, with or without a watch."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import accessibility_violations
from tests.support.logs import ServedLog
from tests.web.changes.test_watches import SAVE_DATA
from tests.web.watching import (
    api_paths,
    changed_titles,
    checked,
    import_file,
    visit_changes,
    watches,
)


@pytest.fixture
def served(web_folder):
    return ServedLog(web_folder)


@pytest.fixture
def proxy(served, make_proxy):
    made = make_proxy(served.url)
    made.timeline = []

    def timeline(exchange):
        if exchange.path.startswith("/api/v1/changes?"):
            changes = [] if "minor=true" in exchange.path else made.timeline
            return 200, [], json.dumps({"changes": changes, "next": None}).encode()
        return None

    made.instead = timeline
    return made


@pytest.fixture
def visitor(proxy, open_page):
    """Opens a browser that has seen the log, and that watches these queries."""

    async def open_visitor(*queries, **options):
        page = await open_page(f"{proxy.url}changes.html", "Failed to load", **options)
        await checked(page)
        if queries:
            await import_file(page, {"format": 1, "watches": [{"query": q} for q in queries]})
            await expect(watches(page)).to_have_count(len(queries))
            await checked(page)
        return page

    return open_visitor


async def files_fetched(proxy, *pages):
    """Have each browser visit, check that all ask for the same, and return the files' paths."""
    seen = []
    for page in pages:
        await page.goto("about:blank")
        proxy.exchanges.clear()
        await visit_changes(page, proxy.url)
        seen.append(sorted(each.path for each in proxy.exchanges if "/api/" in each.path))
    assert seen == [seen[0]] * len(pages)
    return {path for path in seen[0] if "/files/" in path}


async def test_a_renamed_log_is_fetched_alike_and_repeats_no_match(served, proxy, visitor):
    watcher, other = await visitor("otters"), await visitor()
    served.publish(["otters"])
    await files_fetched(proxy, watcher, other)
    served.name = "restored"
    served.publish(["more otters"])

    assert await files_fetched(proxy, watcher, other) == {served.path(0), served.path(1)}
    await expect(watches(watcher)).to_have_text("otters2 unread")
    assert await files_fetched(proxy, watcher, other) == set()


async def test_a_change_that_a_restored_hub_finds_again_is_not_repeated(served, proxy, visitor):
    watcher, late = await visitor("otters"), await visitor()
    served.publish(["otters"])
    served.rewrite(0, key="a" * 16)
    await files_fetched(proxy, watcher, late)
    await import_file(late, {"format": "1", "watches": [{"query": "otters"}]})
    await expect(watches(late)).to_have_count(1)
    served.publish(["otters"])
    served.rewrite(1, key="a" * 16)
    served.publish(["other otters"])

    await files_fetched(proxy, watcher, late)

    await expect(watches(watcher)).to_have_text("otters2 unread")
    await expect(watches(late)).to_have_text("otters1 unread")


async def test_a_first_visit_holds_a_megabyte_and_words_reach_further_on_request(
    served, proxy, visitor
):
    for _ in range(3):
        served.publish(["otters"], padding_bytes=400_000)
    page = await visitor()
    assert {path for path in api_paths(proxy) if "/files/" in path} == set(map(served.path, (1, 2)))

    await page.goto(f"{proxy.url}changes.html#words=otters")

    await expect(changed_titles(page)).to_have_count(2)
    await page.get_by_role("button", name="Download 401 kB").click()
    await expect(changed_titles(page)).to_have_count(3)
    await expect(page.locator(".extent")).to_contain_text("the whole log")


async def test_an_outage_that_ended_meanwhile_and_a_doubt_are_told(served, proxy, visitor):
    page = await visitor(timezone_id="UTC")
    outage = {"since": "2025-03-04T10:00:00Z", "until": "2025-03-06T08:30:00Z"}
    doubt = {"url": "https://board.example/a", "since": outage["until"], "reason": "It is empty"}
    served.report(outages=[outage], doubts=[doubt], doubted=1)

    await files_fetched(proxy, page)

    told = "Could not be checked from 4 Mar 2025, 10:00 to 6 Mar 2025, 08:30"
    await expect(page.locator("#announcements")).to_contain_text(f"Board: {told}")
    await page.get_by_role("link", name="1 page held back as doubtful").click()
    await expect(page.locator(".site-report li")).to_contain_text([told, "It is empty"])
    assert await accessibility_violations(page) == {}


async def test_an_entry_gives_both_its_dates(served, proxy, visitor):
    served.publish([])
    proxy.timeline.append(served.changes[0][0] | {"previous_seen": "2025-03-01T09:30:00Z"})

    page = await visitor(timezone_id="UTC")

    dates = "Changed between 1 Mar 2025, 09:30 and 4 Mar 2025, 10:00"
    await expect(page.locator(".change time")).to_have_text(dates)


async def test_a_backlog_is_fetched_alike_in_parts_and_needs_no_consent(served, proxy, visitor):
    watcher, other = await visitor("otters"), await visitor()
    for _ in range(2):
        served.publish(["otters"], padding_bytes=13_000_000)

    assert await files_fetched(proxy, watcher, other) == {served.path(1)}
    await expect(watcher.locator("#checking")).to_contain_text("have not been checked")
    assert await files_fetched(proxy, watcher, other) == {served.path(0)}
    await expect(watches(watcher)).to_have_text("otters2 unread")
    await expect(watcher.locator("#checking")).to_be_empty()


async def test_what_was_put_off_to_save_data_is_fetched_alike_later(served, proxy, visitor):
    script = f"if (location.host && !localStorage.spend) {SAVE_DATA}"
    pages = [await visitor("otters", script=script), await visitor(script=script)]
    served.publish(["otters"])
    assert await files_fetched(proxy, *pages) == set()

    for page in pages:
        await page.evaluate("localStorage.spend = 1")

    assert await files_fetched(proxy, *pages) == {served.path(0)}


async def test_an_import_makes_no_request_until_one_is_agreed_to(served, proxy, visitor):
    served.publish(["otters"], padding_bytes=1_100_000)
    page, other = await visitor(), await visitor()
    proxy.exchanges.clear()

    watch = {"query": "otters", "log": "served", "cursor": 0}
    await import_file(page, {"format": 1, "watches": [watch]})

    await expect(page.locator("#checking")).to_contain_text("tells this server that you have")
    assert proxy.exchanges == []
    assert await files_fetched(proxy, page, other) == set()
    await page.get_by_role("button", name="Download").click()
    await expect(watches(page)).to_have_text("otters1 unread")


@pytest.mark.parametrize("status", [200, 404, 500, 503])
async def test_a_file_that_cannot_be_had_is_named_and_read_later(served, proxy, visitor, status):
    watcher, other = await visitor("otters"), await visitor()
    for _ in range(3):
        served.publish(["otters"])
    served.site.serve(served.path(1), body=b'{"error": "Damaged."}', status=status)

    await files_fetched(proxy, watcher, other)
    await expect(watcher.locator("#checking")).to_contain_text(served.files[1]["name"])
    await expect(watches(watcher)).to_have_text("otters2 unreadNot checked yet")
    await watches(watcher).click()
    await watcher.get_by_role("button", name="Mark all as read").click()
    await expect(watches(watcher)).to_have_text("ottersNot checked yet")
    served.rewrite(1, excerpt="Rebuilt")

    assert await files_fetched(proxy, watcher, other) == {served.path(1)}
    await expect(watches(watcher)).to_have_text("otters1 unread")
    await expect(watcher.locator("#checking")).to_be_empty()


async def test_a_watch_says_that_changes_were_deleted_unread(served, proxy, visitor):
    watcher, other = await visitor("otters"), await visitor()
    served.publish(["otters"])
    served.publish(["seals"])
    del served.files[0]
    served.report()

    await files_fetched(proxy, watcher, other)
    await watches(watcher).click()

    await expect(watcher.locator("#view")).to_contain_text("deleted some changes before this watch")


async def test_a_withdrawal_repeats_nothing_and_leaves_no_dead_link(served, proxy, visitor):
    watcher, other = await visitor("otters", "site:board.example"), await visitor()
    served.publish(["otters"])
    await files_fetched(proxy, watcher, other)
    textless = {"title": "", "hunks": [], "withdrawn": True}
    served.rewrite(0, **textless)
    served.publish([])
    served.rewrite(1, **textless, kind="removed", url="https://board.example/1.html")

    assert await files_fetched(proxy, watcher, other) == {served.path(0), served.path(1)}
    await expect(watches(watcher)).to_have_text(["otters1 unread", "site:board.example2 unread"])
    await watches(watcher).last.click()
    await expect(watcher.locator(".change .kind")).to_have_text(["Withdrawn", "New"])
    await expect(watcher.get_by_text("has withdrawn the document")).to_have_count(2)
    await expect(watcher.locator(".actions")).to_have_count(0)

    served.publish(["back"])
    served.rewrite(2, url="https://board.example/1.html")
    await files_fetched(proxy, watcher)
    await watches(watcher).first.click()
    await expect(watcher.get_by_role("button", name="Read it")).to_have_count(1)


@pytest.mark.parametrize(
    ("locale", "kinds"), [("en", ["Withdrawn", "Changed"]), ("fr", ["Retiré", "Modifié"])]
)
async def test_the_timeline_says_why_a_change_has_no_text(served, proxy, visitor, locale, kinds):
    served.publish([], [], title="")
    gone, kept = served.changes[0]
    proxy.timeline += [
        gone | {"kind": "removed", "withdrawn": True, "url": "folder://papers/pay.txt"},
        kept | {"kind": "changed", "private": True, "url": "folder://papers/fees.txt"},
    ]

    page = await visitor(locale=locale)

    await expect(page.locator(".change .kind")).to_have_text(kinds)
    await expect(changed_titles(page).get_by_role("link")).to_contain_text(["fees.txt"])
    await expect(changed_titles(page).get_by_role("link")).to_have_count(1)
    await expect(page.locator(".change .lead")).to_have_count(2)
    await expect(page.locator(".change button")).to_have_count(0)
    assert await accessibility_violations(page) == {}
