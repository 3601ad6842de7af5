"""The same edit on several pages of a simulated site: each is logged, grouped, perhaps sitewide."""

import pytest

from hushfind.hub.crawl.frontier.url_queue import make_due
from hushfind.hub.history.across_pages.sitewide import PANEL
from hushfind.hub.limits import Limits
from hushfind.sql.tables import urls
from hushfind.watching.matching import WatchMatcher
from hushfind.wire.documents import Document
from hushfind.wire.sites import SiteOptions
from hushfind.wire.work import LeaseRequest
from tests.support.change_log import entries, in_files
from tests.support.edits import KINDS, Editor, converted
from tests.support.hubs import hub_on
from tests.support.simulation import DAY, ORIGIN, Simulation, page, prose, sitemap

LIMITS = Limits(detect_changes_seconds=3600)  # The tests run the job themselves.
PATHS = [f"/{n}" for n in range(30)]
STORM = "Offices are closed by the storm.\n"


@pytest.fixture
async def web(tmp_path, clock):
    async with hub_on(tmp_path, clock, LIMITS) as hub:
        yield Simulation(hub, clock)


@pytest.fixture
async def crawl(web):
    web.answers["/"] = page(prose("/"), *PATHS)
    web.answers["/sitemap.xml"] = sitemap({})
    edit(web, PATHS)
    await web.start()
    return web


def edit(crawl, paths, status="active", notice=""):
    for path in paths:
        text = f"{prose(path, 1)}\n{notice}{prose(path[::-1])}\nLicence status: {status}"
        crawl.answers[path] = page(text) | {"document": Document(title=prose(path, 1), text=text)}


async def visit(crawl, path):
    """Have one page fetched, and no other."""
    crawl.clock.now += 1
    await crawl.hub.database.write(make_due, urls.c.url == ORIGIN + path)
    await crawl.work()


async def caught(hub, query):
    matcher = WatchMatcher([query], [], {})
    return [change for change in await in_files(hub) if matcher.match(change, [query])]


async def test_any_edit_made_to_several_pages_is_news_on_each_and_fires_a_watch(crawl):
    for seed, kind in enumerate(KINDS * 2):
        edits = dict(zip(PATHS[3 * seed :], Editor(seed).shared_edit(3, kind), strict=False))
        for side in ("old", "new"):
            cursor = max((c.id for c in await entries(crawl.hub, all=True)), default=0)
            for path, edited in edits.items():
                crawl.answers[path] = {"status": 200, "document": getattr(edited, side).document()}
                await visit(crawl, path)

        news = await entries(crawl.hub, after=cursor)

        assert [change.url.removeprefix(ORIGIN) for change in news] == list(edits), kind
        assert len({change.group or change.id for change in news}) == 1, kind
        for change, edited in zip(news, edits.values(), strict=True):
            assert set(change.sections) == edited.sections, kind
            assert change.id in [each.id for each in await caught(crawl.hub, edited.word)], kind


async def test_licences_revoked_together_or_days_apart_are_news_on_each_page_in_one_group(crawl):
    edit(crawl, PATHS[:1], "revoked")
    await crawl.recrawl()
    (alone,) = await entries(crawl.hub)
    assert alone.group is None

    crawl.clock.now += 3 * DAY
    edit(crawl, PATHS[1:4], "revoked")
    edit(crawl, PATHS[4:5], "suspended")
    await crawl.recrawl()

    for found in (await entries(crawl.hub), await in_files(crawl.hub)):
        groups = {change.url.removeprefix(ORIGIN): change.group for change in found}
        assert groups == dict.fromkeys(PATHS[:4], alone.id) | {PATHS[4]: None}
        assert not any(change.minor or change.sitewide for change in found)


async def test_a_banner_is_a_sitewide_group_each_time_and_hides_no_other_edit(crawl):
    for notice in (STORM, "", STORM):
        edit(crawl, PATHS, notice=notice)
        await crawl.recrawl()
        await entries(crawl.hub)
    folded = await entries(crawl.hub, fold=True)
    assert [(c.group_size, c.sitewide) for c in folded] == [(len(PATHS), True)] * 3
    assert [len(await caught(crawl.hub, word)) for word in ("storm", prose("/5", 1))] == [90, 0]

    edit(crawl, PATHS)
    edit(crawl, ["/5"], "revoked")
    await crawl.recrawl()

    (own,) = [change for change in await in_files(crawl.hub) if not change.sitewide]
    assert (own.url, own.group) == (f"{ORIGIN}/5", None)
    assert sorted((hunk.sitewide, hunk.removed) for hunk in own.hunks) == [
        (False, ["Licence status: active"]),
        (True, [STORM.strip()]),
    ]


@pytest.mark.parametrize(("shown_on", "is_sitewide"), [(PATHS, True), (PATHS[:3], False)])
async def test_a_lone_pages_notice_waits_for_a_look_at_a_few_others(crawl, shown_on, is_sitewide):
    edit(crawl, shown_on, notice=STORM)
    await visit(crawl, "/0")
    crawl.requests.clear()

    assert await entries(crawl.hub, is_patient=True) == []
    await crawl.work()
    assert len(crawl.requests) == PANEL
    await entries(crawl.hub, is_patient=True)
    await crawl.work()

    first, *others = await entries(crawl.hub, is_patient=True)
    assert (first.url, first.sitewide) == (f"{ORIGIN}/0", is_sitewide)
    assert all(change.sitewide == is_sitewide for change in others)


@pytest.mark.parametrize(("place", "is_sitewide"), [("above", True), ("within", False)])
async def test_a_banner_on_every_page_of_a_small_site_is_sitewide(web, place, is_sitewide):
    def publish(above="", within=""):
        for path in ("/", "/a", "/b"):
            html = f"{above}<main><h1>{prose(path, 1)}</h1>{within}<p>{prose(path)}</p></main>"
            web.answers[path] = page(html, "/a", "/b") | {"document": converted(html)}

    publish()
    await web.start()
    publish(**{place: f"<div>{STORM}</div>"})
    await web.recrawl()
    assert [change.sitewide for change in await entries(web.hub)] == [is_sitewide] * 3


async def test_a_page_waits_for_its_sites_recrawl_but_not_for_long(crawl):
    edit(crawl, PATHS, "revoked")
    await visit(crawl, "/0")
    await crawl.hub.sites.recrawl(crawl.site_id)
    assert await entries(crawl.hub, is_patient=True) == []

    crawl.clock.now += LIMITS.settle_seconds
    assert len(await entries(crawl.hub, is_patient=True)) == 1


async def test_a_flush_waits_for_nothing_and_fetches_nothing(crawl):
    edit(crawl, PATHS, notice=STORM)
    await visit(crawl, "/0")
    assert len(await entries(crawl.hub)) == 1
    assert await crawl.hub.leasing.lease(LeaseRequest(count=8), 1) == []


async def test_a_withdrawn_page_leaves_its_group_and_hides_none_of_it(crawl):
    edit(crawl, ["/7", "/8", "/9"], "revoked")
    await crawl.recrawl()
    *_, kept, newest = await entries(crawl.hub)
    await crawl.hub.sites.change(crawl.site_id, SiteOptions(exclude=[newest.url]))

    item, withdrawn = await entries(crawl.hub, fold=True, kind="changed")

    assert (item.id, item.group_size, len(await entries(crawl.hub, group=item.group))) == (
        kept.id,
        2,
        2,
    )
    assert (withdrawn.id, withdrawn.group, withdrawn.edits, withdrawn.key) == (
        newest.id,
        None,
        [],
        None,
    )
