"""A loss is believed only once it is confirmed, and an outage is never one."""

import pytest
from sqlalchemy import select

from hushfind.app.terminal.reports import problems
from hushfind.hub.crawl.sites.progress import watched_sites
from hushfind.sql.tables import versions
from tests.support.simulation import DAY, HOUR, error, failure, page, prose, redirect

PATHS = [f"/{name}" for name in "abcdefgh"]
OUTAGES = {
    "refused": (failure("refused"), "unreachable"),
    "503": (error(503), "unhealthy"),
    "403": (error(403), "blocked"),
    "challenge": (failure("blocked"), "blocked"),
    "404": (error(404), "unhealthy"),
    "empty": (failure("empty", retry=False), "unhealthy"),
    "short page": (page("Back soon"), "unhealthy"),
    "long page": (lambda path: page(f"{prose('parked')} {path}"), "unhealthy"),
    "redirect": (redirect("https://parked.example/"), "unhealthy"),
}


async def history(web):
    return await web.hub.database.rows(select(versions.c.id, versions.c.content))


@pytest.mark.parametrize("paths", [PATHS[:2], PATHS], ids=["small", "large"])
@pytest.mark.parametrize("kind", OUTAGES)
async def test_an_outage_changes_no_document_and_shows_in_health(web, kind, paths):
    await web.publish(*paths)
    before = await history(web)

    web.outage, health = OUTAGES[kind]
    await web.recrawl()
    await web.live(8 * HOUR)
    assert (await web.site()).health == health

    web.outage = None
    await web.live(DAY, 2 * HOUR)
    assert await history(web) == before
    assert (await web.site()).health == "ok"
    [site] = await web.hub.database.read(watched_sites)
    assert site.outages and all(each.since < each.until for each in site.outages)
    assert (site.doubted, site.doubts) == (0, [])


@pytest.mark.parametrize("answer", [error(404), error(410), failure("noindex", retry=False)])
async def test_a_page_that_is_gone_is_removed_and_can_return(web, answer):
    await web.publish(*PATHS)
    original, web.answers["/a"] = web.answers["/a"], answer
    await web.recrawl()
    await web.live(2 * HOUR)
    assert set(await web.documents()) == {"/", *PATHS[1:]}
    assert (await web.site()).health == "ok"

    web.answers["/a"] = original
    await web.recrawl()
    assert "/a" in await web.documents()


async def test_one_404_removes_nothing_and_a_second_does(web_on_both):
    web = web_on_both
    await web.publish("/a", "/b")
    del web.answers["/a"]
    await web.recrawl()
    why = await web.why("/a")
    assert why.indexed and "not confirmed" in why.explanation
    [doubt] = (await web.site()).doubts
    assert doubt.url == why.url and "not there" in doubt.reason
    assert any(why.url in line for line in problems(await web.hub.status()))

    await web.recrawl()
    assert not (await web.why("/a")).indexed


@pytest.mark.parametrize("blip", [page("Menu"), failure("empty", retry=False), error(404)])
async def test_a_collapse_that_comes_back_is_no_change(web, blip):
    await web.publish(*PATHS)
    before, full = await history(web), web.answers["/a"]
    for web.answers["/a"] in (blip, full, blip, full):
        await web.recrawl()
    assert await history(web) == before


async def test_an_error_page_that_is_seen_once_is_no_change(web):
    await web.publish(*PATHS)
    before = await history(web)
    answers = iter([page(prose("error"))])
    web.answers["/a"] = lambda path: next(answers, page(prose(path)))
    await web.recrawl()
    await web.live(2 * HOUR)
    assert await history(web) == before


async def test_a_collapse_that_lasts_is_a_change(web):
    await web.publish(*PATHS)
    web.answers["/a"] = page("Repealed.")
    await web.recrawl()
    await web.live(2 * HOUR)
    assert await web.text("/a") == "Repealed."


@pytest.mark.parametrize("paths", [[], PATHS], ids=["one page", "many"])
async def test_a_site_that_is_wholly_rewritten_is_taken_at_once(web, paths):
    await web.publish(*paths)
    web.answers = {path: page(prose(f"new {path}")) for path in web.answers}
    await web.recrawl()
    for path in web.answers:
        assert await web.text(path) == prose(f"new {path}")


async def test_a_page_that_is_never_the_same_twice_is_not_chased(web):
    await web.publish(*PATHS)
    web.answers["/a"] = lambda _: page(prose(len(web.requests)))
    await web.recrawl()
    assert await web.text("/a") != prose("/a")
    assert len(web.times("/a")) <= 3


async def test_pages_that_turn_into_one_error_page_are_removed(web):
    await web.publish(*PATHS)
    for path in PATHS[:3]:
        web.answers[path] = page(f"Sorry, {path} was not found")
    await web.recrawl()
    await web.live(8 * HOUR)
    await web.recrawl()
    assert set(await web.documents()) == {"/", *PATHS[3:]}


async def test_the_loss_of_most_of_a_site_must_last_a_week(web):
    await web.publish(*PATHS)
    web.answers = {"/": web.answers["/"]}
    await web.recrawl()
    await web.live(6 * DAY, 6 * HOUR)
    assert len(await web.documents()) == 9
    await web.live(4 * DAY, 6 * HOUR)
    assert set(await web.documents()) == {"/"}


async def test_a_page_that_says_not_found_with_status_200_is_removed_once_confirmed(web):
    await web.publish("/a", "/b")
    web.answers["/a"] = failure("soft-404", retry=False, status=200)
    for _ in range(2):
        await web.recrawl()
    assert set(await web.documents()) == {"/", "/b"}


@pytest.mark.parametrize(("rewritten", "deleted"), ["ab", "ba"])
async def test_a_rewrite_is_seen_although_another_page_is_deleted_with_it(web, rewritten, deleted):
    await web.publish("/a", "/b")
    web.answers |= {f"/{rewritten}": page(prose("new")), f"/{deleted}": error(404)}
    await web.recrawl()
    assert await web.text(f"/{rewritten}") == prose("new")
