"""What is endless is capped, and what is only large is not."""

import re

import pytest

from hushfind.wire.sites import SiteOptions
from tests.support.simulation import error, page, prose

LIMIT = 5
COLOURS = ["red", "green", "blue", "black", "white", "pink", "grey"]


def number(path):
    return int(re.findall(r"\d+", path)[-1])


async def crawl(web, first, answer):
    web.answers = {"/": page(prose("/"), first), "/sitemap.xml": error(404)}
    web.fallback = answer
    await web.start(trap_limit=LIMIT, max_pages=150)
    return await web.site()


def calendar(path):
    if path.startswith("/day"):
        return page(f"No hearings on day {number(path)}")
    year = number(path)
    return page(f"Hearings in {year}", f"/hearings?y={year + 1}", f"/day/{year}")


def facets(path):
    chosen = re.findall(r"=(\w+)", path)
    more = (f"{path}&c={colour}" for colour in COLOURS if colour not in chosen)
    return page(f"Hats: {', '.join(chosen)}\n{prose('hats')}", *more)


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        ("/hearings?y=1", calendar),
        ("/shop?all", facets),
        ("/notice/7/", lambda path: page(prose(7), f"{path}more/")),
        ("/notice/7/", lambda path: page(prose(path), f"{path}more/")),
    ],
    ids=["calendar", "facets", "one page at every path", "growing path"],
)
async def test_an_endless_part_is_capped_and_the_operator_is_told(web, first, answer):
    site = await crawl(web, first, answer)
    (hint,) = site.hints
    assert "--trap-limit" in hint
    assert len(web.requests) < 80


async def test_raising_the_limit_takes_a_calendar_further(web):
    site = await crawl(web, "/hearings?y=1", calendar)
    await web.hub.sites.change(site.id, SiteOptions(trap_limit=4 * LIMIT))
    await web.work()
    assert (await web.site()).documents > 2 * site.documents


def chain(form):
    return lambda path: page(prose(path), *[form.format(number(path) + 1)] * (number(path) < 60))


def numbered_list(path):
    """The list's pages differ only in numbers, but lead to pages that are worth having."""
    if path.startswith("/decision"):
        return page(prose(path))
    n = number(path)
    return page(f"Decision {n}", f"/decision/{n}", *[f"/list?page={n + 1}"] * (n < 60))


def templated(path):
    items = [f"/item?id={n}" for n in range(1, 61)] * (number(path) == 0)
    return page(f"Licence {number(path)}\nStatus: active", *items)


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        ("/node/1", chain("/node/{}")),
        ("/view?id=1", chain("/view?id={}")),
        ("/list?page=1", numbered_list),
        ("/item?id=0", templated),
    ],
    ids=["nodes", "ids", "pagination", "templated"],
)
async def test_a_large_honest_site_is_not_capped(web, first, answer):
    site = await crawl(web, first, answer)
    assert site.urls.capped == 0 and site.documents > 60


async def test_unknown_paths_that_give_the_front_page_are_no_documents(web):
    web.fallback = page(prose("/"), "/withdrawn")
    await web.start()
    assert set(await web.documents()) == {"/"}
