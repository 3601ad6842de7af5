"""When URLs are fetched again."""

from itertools import pairwise

from tests.support.hubs import take
from tests.support.simulation import DAY, HOUR, ORIGIN, page, prose, sitemap

STEP = 6 * HOUR


def gaps(web, path):
    return [later - earlier for earlier, later in pairwise(web.times(path))]


async def test_intervals_follow_change_within_the_sites_bounds(web):
    await web.publish("/busy", "/still", min_recrawl_hours=12, max_recrawl_hours=240)
    web.answers["/busy"] = lambda path: page(f"{prose(path)} {web.clock.now}")
    await web.live(40 * DAY, STEP)

    busy, still = gaps(web, "/busy"), gaps(web, "/still")
    assert 12 * HOUR <= min(busy) <= busy[-1] < DAY < busy[0]
    assert still[0] < still[-1] <= 240 * HOUR + STEP
    assert max(gaps(web, "/")) < DAY + 60
    assert [r.status for r in web.requests if r.path == "/still"][1:] == [304] * len(still)


async def test_a_page_that_gains_links_is_checked_daily(web):
    await web.publish("/news")
    web.fallback = lambda path: page(prose(path))
    web.answers["/news"] = lambda path: page(prose(path), f"/day{web.clock.now // (5 * DAY)}")
    await web.live(20 * DAY, STEP)
    assert max(gaps(web, "/news")[1:]) < DAY + 60


async def test_a_new_lastmod_brings_a_visit_forward(web):
    web.answers["/sitemap.xml"] = sitemap({"/a": "1", "/b": "1"})
    await web.publish("/a", "/b")
    web.answers["/sitemap.xml"] = sitemap({"/a": "2", "/b": "1"})
    await web.live(DAY, STEP)
    assert (len(web.times("/a")), len(web.times("/b"))) == (2, 1)


async def test_a_first_lastmod_for_a_known_page_brings_a_visit_forward(web):
    web.answers["/sitemap.xml"] = sitemap({"/a": None})
    await web.publish("/a")
    web.answers["/sitemap.xml"] = sitemap({"/a": "1"})
    await web.live(DAY, STEP)
    assert len(web.times("/a")) == 2


async def test_a_sitemap_that_dates_everything_today_is_soon_ignored(web):
    web.answers["/sitemap.xml"] = lambda _: sitemap({"/a": str(web.clock.now)})
    await web.publish("/a")
    await web.live(20 * DAY, STEP)
    assert len(web.times("/a")) <= 6


async def test_revisits_and_first_visits_take_turns(web):
    old, new = ([f"/{kind}{n}" for n in range(10)] for kind in ("old", "new"))
    await web.publish(*old)
    web.answers["/"] = page(prose("/"), *new)
    await web.hub.sites.recrawl(web.site_id)
    for _ in range(4):  # Enough for robots.txt, the front page and the guess at a sitemap.
        await web.report(*await take(web.hub))

    kinds = [lease.url.removeprefix(ORIGIN)[:4] for _ in range(6) for lease in await take(web.hub)]
    assert kinds.count("/new") == 3
