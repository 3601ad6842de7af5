"""The counts, the time left and the advice agree with what the crawl does."""

from hushfind import __version__
from hushfind.hub.monitoring import site_report
from hushfind.wire.sites import NewSite, SiteOptions
from tests.support.hubs import take
from tests.support.simulation import ORIGIN, failure, page, prose, redirect


async def overview_with_a_worker(hub):
    await hub.workers.greet(hub.workers.find(hub.home.tokens["local"]), __version__)
    return await hub.monitor.overview()


async def report_of(web):
    return await web.hub.database.read(site_report.site_report, await web.site(), web.clock.now)


async def test_revisits_that_are_due_are_counted_with_the_time_left(web_on_both):
    web = web_on_both
    await web.publish(*(f"/{letter}" for letter in "abcdefghi"))
    await web.hub.sites.change(web.site_id, SiteOptions(delay_seconds=2))

    site = await web.hub.sites.recrawl(web.site_id)

    overview, with_the_sitemap = await overview_with_a_worker(web.hub), 11
    assert (site.urls.queued, site.urls.done, site.urls.skipped) == (with_the_sitemap, 0, 0)
    assert sum(each.urls for each in overview.queue) == with_the_sitemap
    assert overview.seconds_left == 2 * with_the_sitemap


async def test_a_site_without_a_sitemap_has_skipped_nothing(web):
    await web.publish("/a")
    report = await report_of(web)
    assert (report.site.urls.skipped, report.site.urls.failed, report.reasons) == (0, 0, [])


async def test_a_broken_link_behind_redirects_is_named_as_it_is_linked(web):
    web.answers = {"/": page(prose("/"), "/old"), "/old": redirect("/newer")}
    web.answers["/newer"] = redirect("/gone")
    await web.start()

    (broken,) = (await report_of(web)).broken_links
    assert (broken.url, broken.pages) == (f"{ORIGIN}/old", [f"{ORIGIN}/"])
    assert broken.leads_to == f"{ORIGIN}/gone"


async def test_an_unreachable_site_has_no_time_left(web):
    web.outage = failure("refused")
    await web.start()

    overview = await overview_with_a_worker(web.hub)
    assert "sites that do not answer" in overview.advice
    assert overview.seconds_left is None


async def test_the_advice_says_when_no_worker_can_do_what_is_due(web, clock, tmp_path):
    await web.hub.sites.add(NewSite(source=str(tmp_path)))
    overview = await web.hub.monitor.overview()
    assert (overview.bottleneck, overview.seconds_left) == ("no-worker", None)

    await take(web.hub)
    clock.now += 10
    assert "hub's machine" in (await overview_with_a_worker(web.hub)).advice
