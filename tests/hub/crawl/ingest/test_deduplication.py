"""Redirects, canonical links and identical content give one document with aliases."""

import pytest

from hushfind.hub.crawl.url_keys import duplicate_key
from tests.support.simulation import DAY, ORIGIN, absolute, page, prose, redirect


async def crawl(web, answers):
    web.answers = {"/": page(prose("/"), *answers), **answers}
    await web.start()
    return set(await web.documents()) - {"/"}


@pytest.mark.parametrize(
    ("linked", "key"),
    [
        ("/get?z=1&a=2", "/get?z=1&a=2"),
        ("/a?utm_source=x&id=4&fbclid=y", "/a?id=4"),
        ("/rule;jsessionid=9F3.node2?id=4", "/rule?id=4"),
        ("/bills?session=44-1", "/bills?session=44-1"),
    ],
)
def test_a_key_drops_only_noise(linked, key):
    assert duplicate_key(ORIGIN + linked) == ORIGIN + key


async def test_a_chain_of_redirects_gives_one_document(web):
    answers = {"/a": redirect("/b"), "/b": redirect("/c"), "/c": page(prose("c"))}
    assert await crawl(web, answers) == {"/c"}
    why = await web.why("/a")
    assert (why.indexed, why.document) == (True, absolute("/c"))


@pytest.mark.parametrize(
    "target",
    [lambda _: "/a", {"/a": "/b", "/b": "/c", "/c": "/a"}.get, lambda path: f"{path}a"],
    ids=["itself", "ring", "endless"],
)
async def test_redirects_that_never_end_are_named_as_a_loop(web, target):
    web.answers["/"] = page(prose("/"), "/a")
    web.fallback = lambda path: redirect(target(path)) if "sitemap" not in path else page("None")
    await web.start()
    assert "never end" in (await web.why("/a")).explanation
    assert len(web.requests) < 16


async def test_a_page_that_moves_is_found_only_at_its_new_address(web):
    await web.publish("/old", "/other")
    web.answers |= {"/new": web.answers["/old"], "/old": redirect("/new")}
    await web.recrawl()
    assert set(await web.documents()) == {"/", "/other", "/new"}


async def test_a_redirect_that_is_turned_round_is_no_loop(web):
    await crawl(web, {"/a": redirect("/b"), "/b": page(prose("b"))})
    web.answers |= {"/a": page(prose("b")), "/b": redirect("/a")}
    await web.recrawl()
    await web.live(DAY)
    assert set(await web.documents()) == {"/", "/a"}
    assert (await web.why("/b")).document == absolute("/a")


async def test_a_canonical_link_is_followed_though_its_target_comes_later(web_on_both):
    web = web_on_both
    web.answers = {
        "/": page(prose("/"), "/print"),
        "/print": page(prose("rule") + " Print", canonical=absolute("/rule")),
        "/rule": page(prose("rule")),
    }
    await web.start()
    assert set(await web.documents()) == {"/", "/rule"}
    assert (await web.why("/rule")).aliases == [absolute("/print")]


@pytest.mark.parametrize("named", ["/", "/missing", "https://elsewhere.example/"])
async def test_a_wrong_canonical_link_loses_no_page(web, named):
    answers = {path: page(prose(path), canonical=absolute(named)) for path in ("/a", "/b")}
    assert await crawl(web, answers) == {"/a", "/b"}


async def test_pages_that_name_each_other_as_canonical_give_one_document(web):
    pairs = {"/a": "/b", "/b": "/a"}
    answers = {a: page(prose(1) + a, canonical=absolute(b)) for a, b in pairs.items()}
    kept = await crawl(web, answers)
    await web.recrawl()
    assert len(kept) == 1 and set(await web.documents()) == {"/", *kept}


@pytest.mark.parametrize("first", ["/a", "/b"])
@pytest.mark.parametrize("text", [prose(1) + " amended", prose(2), "Repealed."])
async def test_copies_that_change_together_stay_one_document(web, text, first):
    web.answers = {"/": page(prose("/"), first), first: page(prose(1), "/a", "/b")}
    web.fallback = lambda path: web.answers[first]
    await web.start()
    web.answers[first] = page(text, "/a", "/b")
    await web.recrawl()
    await web.live(DAY / 4)
    assert set(await web.documents()) == {"/", first}
    assert await web.text(first) == text


async def test_a_copy_takes_over_when_its_original_changes_or_goes(web):
    (original,) = await crawl(web, dict.fromkeys(["/a", "/b"], page(prose(1))))
    web.answers[original] = page(prose(1) + " amended")
    await web.recrawl()
    assert set(await web.documents()) == {"/", "/a", "/b"}
