"""How URLs become known, within a site's scope and limits, and what the operator is told."""

from hushfind.hub.monitoring.site_report import site_report
from hushfind.wire.sites import SiteOptions
from tests.support.simulation import (
    DAY,
    HOUR,
    ORIGIN,
    absolute,
    error,
    page,
    prose,
    redirect,
    sitemap,
)


def line(web, *paths):
    """Have each page link to the next."""
    for at, path in enumerate(paths):
        web.answers[path] = page(prose(path), *paths[at + 1 : at + 2])


async def set_options(web, **options):
    await web.hub.sites.change(web.site_id, SiteOptions(**options))
    await web.work()
    return set(await web.documents())


async def test_sitemaps_indexes_and_feeds_lead_to_pages(web_on_both):
    web = web_on_both
    web.robots = f"Sitemap: {ORIGIN}/index.xml"
    web.fallback = lambda path: page(prose(path))
    web.answers = {
        "/": page(prose("/"), feeds=[absolute("/feed")]),
        "/index.xml": sitemap({"/part.xml": None, "/index.xml": None}),
        "/part.xml": sitemap({"/a": None, "https://elsewhere.example/": None}),
        "/sitemap.xml": sitemap({"/b": "2026"}),
        "/feed": sitemap({"/c": None}, is_feed=True),
    }
    await web.start()
    assert set(await web.documents()) == {"/", "/a", "/b", "/c"}
    assert len({request.path for request in web.requests}) == len(web.requests)


async def test_a_url_stays_known_when_its_sitemap_drops_it(web):
    web.answers = {"/sitemap.xml": sitemap({"/a": None}), "/a": page(prose("a"))}
    await web.publish()
    web.answers |= {"/sitemap.xml": sitemap({}), "/a": page(prose("a") + " amended")}
    await web.recrawl()
    assert (await web.text("/a")).endswith("amended")


async def test_a_sitemap_that_failed_or_was_empty_is_read_within_a_day(web):
    web.answers = {"/sitemap.xml": error(503), "/a": page(prose("a"))}
    await web.publish()
    web.answers["/sitemap.xml"] = sitemap({})
    await web.live(4 * DAY, DAY / 6)
    web.answers["/sitemap.xml"] = sitemap({"/a": None})
    await web.live(DAY, DAY / 6)
    assert "/a" in await web.documents()


async def test_a_shorter_route_lowers_the_depth_of_all_below_it(web):
    line(web, "/", "/a", "/b", "/c", "/d")
    await web.start(max_depth=3)
    assert "--max-depth" in (await web.why("/d")).explanation

    web.answers["/"] = page(prose("/"), "/a", "/b")
    await web.live(DAY, DAY / 6)
    why = await web.why("/d")
    assert (why.depth, why.indexed) == (3, True)


async def test_limits_cap_a_site_until_they_are_raised(web_on_both):
    web = web_on_both
    line(web, "/", "/a", "/b", "/c", "/d")
    await web.start(max_depth=1, max_pages=3)
    assert "--max-depth" in (await web.site()).hints[0]
    assert await set_options(web, max_depth=9) == {"/", "/a", "/b"}
    assert "--max-pages" in (await web.site()).hints[0]
    assert len(await set_options(web, max_pages=9)) == 5
    assert (await web.site()).hints == []


async def test_patterns_take_pages_out_and_let_them_back(web):
    await web.publish("/rules/a", "/news/a", "/news/b")
    assert await set_options(web, exclude=["/news/"]) == {"/", "/rules/a"}
    assert "--exclude /news/" in (await web.why("/news/a")).explanation
    assert await set_options(web, exclude=[], include=["b$"]) == {"/", "/news/b"}


async def test_documents_on_another_host_are_hinted_at_and_then_fetched(web):
    files = [f"https://cdn.example/{n}.pdf" for n in range(5)]
    await web.publish(*files, "https://cdn.example/page")
    assert "--file-host cdn.example" in (await web.site()).hints[0]

    await set_options(web, file_hosts=["cdn.example"])
    assert set(await web.documents()) == {"/", *files}


async def test_the_report_groups_failures_and_names_the_pages_with_broken_links(web_on_both):
    web = web_on_both
    web.robots = "User-agent: *\nDisallow: /drafts"
    web.answers = {
        "/": page(prose("/"), "/a", "/dead", "/drafts"),
        "/a": page(prose("a"), "/moved"),
        "/moved": redirect("/dead"),
    }
    await web.start()
    report = await web.hub.database.read(site_report, await web.site(), web.clock.now)
    assert [(each.url, each.pages) for each in report.broken_links] == [
        (absolute("/dead"), [absolute("/")]),
        (absolute("/moved"), [absolute("/a")]),
    ]
    assert {"http-404": 1, "robots": 1}.items() <= {
        r.reason: r.count for r in report.reasons
    }.items()
    for path, words in {
        "/moved": "http-404",
        "/drafts": "robots.txt",
        "/unlinked": "no link",
        "https://elsewhere.example/": "No site",
    }.items():
        why = await web.why(path)
        assert not why.indexed and words in why.explanation


async def test_a_missing_sitemap_that_redirects_to_a_page_does_not_cost_that_page(web):
    web.answers = {"/": page(prose("/"), "/a"), "/a": page(prose("a"), "/home")}
    web.answers |= {"/sitemap.xml": redirect("/home"), "/home": page(prose("home"))}
    await web.start()
    assert "/home" in await web.documents()


async def test_a_page_that_waits_for_a_browser_holds_nothing_up_and_is_still_revisited(web):
    web.answers = {"/": page(prose("/"), "/print"), "/app": {"needs_browser": True}}
    web.answers["/print"] = page(prose("print"), canonical=absolute("/app"))
    await web.start()
    await web.live(HOUR)
    assert "/print" in await web.documents() and not await web.hub.leasing.is_busy()

    web.answers["/app"] = page(prose("static now"))
    await web.recrawl()
    assert "/app" in await web.documents()
