"""A page's own notice is a change at the first recrawl. An error page in its place is not."""

import json
import lzma

import pytest
from sqlalchemy import select

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.sql.tables import documents
from hushfind.wire.documents import Heading
from tests.support.needs import shared
from tests.support.simulation import HOUR, ORIGIN, absolute, page, prose, titled

LAWS = [f"/{name}" for name in "abcdefgh"]
HEADED = {"headings": [Heading(line=0)]}
LAYOUTS = {
    "title": lambda name, text: titled(f"{name} | Laws", text),
    "heading": lambda name, text: titled("Laws", name, text, **HEADED),
    "both": lambda name, text: titled(name, name, text, **HEADED),
}


def name(path):
    return f"{prose(path, 2)} Regulations"


async def publish(web, layout):
    web.answers = {path: layout(name(path), prose(f"law {path}", 200)) for path in ["/", *LAWS]}
    web.answers["/"]["links"] = list(map(absolute, LAWS))
    await web.start()
    return await web.documents()


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("notice", "count"), [("[Repealed, SOR/2026-89, s. 5]", 1), ("(weggefallen)", 3), ("廃止", 8)]
)
async def test_a_repeal_is_a_change_at_the_first_recrawl(web, layout, notice, count):
    await publish(web, layout)
    web.answers |= {path: layout(name(path), notice) for path in LAWS[:count]}
    await web.recrawl()
    for path in LAWS[:count]:
        assert (await web.text(path)).endswith(notice)
    site = await web.site()
    assert (site.health, site.doubted) == ("ok", 0)


@pytest.mark.parametrize(
    "notice", ["[Repealed, SOR/2026-89, s. 5]", "This rule is no longer in force.", "(weggefallen)"]
)
async def test_pages_that_become_the_same_nameless_repeal_have_each_changed(web, notice):
    await publish(web, LAYOUTS["heading"])
    web.answers |= dict.fromkeys(LAWS[:3], titled("Laws", notice))
    for _ in range(2):
        await web.recrawl()
        assert [await web.text(path) for path in LAWS[:3]] == [notice] * 3
        assert (await web.site()).doubted == 0


async def test_a_title_may_say_so_too(web):
    await publish(web, LAYOUTS["title"])
    web.answers["/a"] = LAYOUTS["title"](f"{name('/a')} (abrogé)", "Abrogé.")
    await web.recrawl()
    assert await web.text("/a") == "Abrogé."


@pytest.mark.parametrize(
    "answer", [titled("Notice", "Revoked.", type="pdf"), titled("Other", prose("new", 90))]
)
async def test_a_file_or_a_page_that_is_written_anew_is_a_change_at_once(web, answer):
    web.answers = {"/": page(prose("/"), "/a"), "/a": titled("Rule", prose("old", 2000))}
    await web.start()
    web.answers["/a"] = answer
    await web.recrawl()
    assert await web.text("/a") == answer["document"].text


@pytest.mark.parametrize(
    ("paths", "answer"),
    [
        (["/a"], lambda path: titled("Laws", name(path), **HEADED)),
        (["/a", "/b"], lambda _: titled("Laws", "Sorry", "Try again.", **HEADED)),
        (["/", *LAWS], lambda path: LAYOUTS["heading"](name(path), "The database is down.")),
    ],
    ids=["nothing under its heading", "only the site's title", "every page"],
)
async def test_what_may_be_an_outage_is_held_back_and_shown(web, paths, answer):
    before, well = await publish(web, LAYOUTS["heading"]), dict(web.answers)
    web.answers |= dict.fromkeys(paths, answer)
    await web.recrawl()
    assert await web.documents() == before
    assert {doubt.url for doubt in (await web.site()).doubts} == set(map(absolute, paths))

    web.answers = well
    await web.live(2 * HOUR)
    assert await web.documents() == before
    assert (await web.site()).doubted == 0


async def test_every_real_repeal_is_recorded_at_the_first_recrawl(web):
    folder = shared("amendments")
    expected = json.loads((folder / "expected.json").read_bytes())["changes"]
    editions = [{} for _ in range(8)]
    with lzma.open(folder / "site.jsonl.xz") as lines:
        for each in map(json.loads, lines):
            editions[each["edition"]][each["path"]] = each["html"]
    expected = [
        {"edition": number, "path": path}
        for number, path in ((change["edition"], change["path"]) for change in expected)
        if 2 * len(editions[number][path]) < len(editions[number - 1].get(path, ""))
    ]
    assert len(expected) == 17
    watched = {"/eng/index.html", *(change["path"] for change in expected)}
    stored = select(documents.c.url, documents.c.fingerprint).where(documents.c.size > 0)

    def answer(path, html):
        read = convert(SourceFile(absolute(path), "text/html", html.encode()))
        return {"status": 200, "document": read.document, "links": read.links}

    before = {}
    for number, pages in enumerate(editions):
        amended = {c["path"] for c in expected if c["edition"] == number}
        wanted = (amended | {"/eng/index.html"}) if number else watched & pages.keys()
        web.answers |= {path: answer(path, pages[path]) for path in wanted}
        web.answers["/"] = page(prose("/"), "/eng/index.html")
        await (web.recrawl() if number else web.start())
        now = {url.removeprefix(ORIGIN): mark for url, mark in await web.hub.database.rows(stored)}
        assert {path for path in amended if now.get(path) in (None, before.get(path))} == set()
        assert (await web.site()).doubted == 0
        before = now
