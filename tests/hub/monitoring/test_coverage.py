"""Every URL that a crawl finds has one outcome, and the counts agree wherever they are shown."""

import csv
from collections import Counter

from sqlalchemy import select

from hushfind.hub.api import sites as api
from hushfind.sql.tables import unfollowed
from hushfind.wire.sites import NewSite
from hushfind.wire.work import Failure
from tests.support.simulation import ORIGIN, absolute, error, page, prose, redirect

LINKS = {
    "/rules/a": ("read", ""),
    "/rules/deeper": ("skipped", "max-depth"),
    "/rules/part": ("partial", "language-pack"),
    "/rules/gone": ("failed", "http-404"),
    "/rules/busy": ("pending", "http-500"),
    "/rules/moved": ("skipped", "redirect"),
    "/rules/drafts": ("skipped", "robots"),
    "/rules/old": ("skipped", "excluded"),
    "/rules/hearing.mp4": ("unfollowed", "file-type"),
    "/about;=1+1": ("unfollowed", "outside-scope"),
    "/rules/print": ("unfollowed", "nofollow"),
    "https://example.org/": ("unfollowed", "other-host"),
    "https://files.example.org/a.pdf": ("unfollowed", "file-host"),
    "https://example.org/members": ("unfollowed", "credentials"),
}


async def crawl(web):
    apart = ("/rules/deeper", "/rules/print", "https://example.org/members")
    links = [*(each for each in LINKS if each not in apart), "https://me:pw@example.org/members"]
    note = Failure(reason="language-pack", detail="=cmd|x is missing.")
    web.robots = "User-agent: *\nDisallow: /rules/drafts"
    web.answers = {
        "/rules/": page(
            prose(0), *links, nofollow=[absolute("/rules/print"), absolute("/rules/a")]
        ),
        "/rules/a": page(prose(1), "/rules/deeper", "https://example.org/"),
        "/rules/part": page(prose(2), note=note),
        "/rules/busy": error(500),
        "/rules/moved": redirect("/rules/a"),
    }
    new = NewSite(
        source=absolute("/rules/"), exclude=["/old$", "old$"], max_depth=1, label="=Rules"
    )
    web.site_id = (await web.hub.sites.add(new)).id
    await web.live(60, 20)


async def listed(web):
    found, after = [], "0"
    while after:
        some = await api.site_urls(web.hub, web.site_id, api.UrlsQuery(after=after, limit=4))
        found, after = found + some.urls, some.next
    return found


async def check_sums(web):
    report, found = await api.site_report(web.hub, web.site_id), await listed(web)
    coverage, urls = report.coverage, report.site.urls
    assert +Counter(dict(coverage)) == Counter(u.outcome for u in found) + Counter(found=len(found))
    assert (coverage.skipped, coverage.failed) == (urls.skipped + urls.capped, urls.failed)
    assert coverage.pending == urls.queued + urls.leased + urls.waiting + urls.ocr + urls.browser
    assert coverage.read + coverage.partial == urls.done
    for outcome in ("partial", "skipped", "failed", "unfollowed"):
        assert sum(r.outcomes.get(outcome, 0) for r in report.reasons) == dict(coverage)[outcome]


async def test_each_url_has_one_outcome_and_the_counts_add_up(web_on_both):
    await crawl(web := web_on_both)

    found = {each.url.removeprefix(ORIGIN): each for each in await listed(web)}

    assert found.pop("/rules/").outcome == "read"
    assert {path: (each.outcome, each.reason) for path, each in found.items()} == LINKS
    assert found["/rules/hearing.mp4"].linked_from == absolute("/rules/")
    assert found["https://files.example.org/a.pdf"].detail.endswith("--file-host files.example.org")
    await check_sums(web)
    await web.hub.sites.recrawl(web.site_id)
    await check_sums(web)
    await web.hub.sites.remove(web.site_id)
    assert not await web.hub.database.rows(select(unfollowed))


async def test_the_csv_has_every_url_and_no_formula(web):
    await crawl(web)
    answer = await api.coverage_table(web.hub, api.CoverageQuery())
    text = "".join([piece async for piece in answer.body_iterator])
    rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
    assert len(rows) == len(LINKS) + 1 and {row["site"] for row in rows} == {"'=Rules"}
    assert "'=cmd|x" in text and ";=" not in text and "me:pw" not in text
