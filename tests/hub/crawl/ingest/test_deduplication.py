"""Redirects, canonical links and identical content give one document with aliases."""

import json

import pytest
from sqlalchemy import select, update

from hushfind.hub.analysis.passages import passages
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.storage.database import write_state
from hushfind.sql.tables import changes, documents, urls, versions
from hushfind.urls import url_hash
from hushfind.watching.wording import change_link
from hushfind.wire.documents import Link
from tests.support.change_log import entries
from tests.support.simulation import DAY, ORIGIN, absolute, error, page, prose, redirect, titled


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
        ("/a.pdf?versionId=2&X-Amz-Date=20270101T0Z&X-Amz-Signature=ab", "/a.pdf?versionId=2"),
        ("/a.pdf?x-goog-expires=900&x-goog-signature=ab", "/a.pdf"),
        ("/a?Expires=1800000000&Signature=ab&Key-Pair-Id=K", "/a"),
        ("/a?AWSAccessKeyId=K&Expires=1800000000&Signature=ab", "/a"),
        ("/a?sv=2024-11-04&sp=r&se=2027-01-01&sr=b&sig=ab&snapshot=3", "/a?snapshot=3"),
        ("/get?id=4&expires=1800000000&signature=ab", "/get?id=4"),
        ("/a.pdf?token=ab&expires=1800000000", "/a.pdf"),
        ("/get?token=ab&expires=1800000000", "/get?token=ab&expires=1800000000"),
        ("/treaties?signature=1951&expires=2030", "/treaties?signature=1951&expires=2030"),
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
        "/print": titled("Print", prose("rule")) | {"canonical": absolute("/rule")},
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
    answers = {a: titled(a, prose(1)) | {"canonical": absolute(b)} for a, b in pairs.items()}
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


@pytest.mark.parametrize("limit", ["25 kg", "10 kg each", ""])
async def test_a_page_that_says_something_else_than_its_canonical_page_is_watched(web, limit):
    def second(words):
        return page(f"{prose('guide')} {words}", canonical=absolute("/v1"))

    answers = {"/v1": page(f"{prose('guide')} 10 kg"), "/v2": second(limit)}
    assert await crawl(web, answers) == {"/v1", "/v2"}
    for words in ("30 kg", "10 kg", "10 kg"):
        web.answers["/v2"] = second(words)
        await web.recrawl()
        assert (await web.text("/v2")).endswith(words)


async def test_a_page_that_is_edited_to_say_what_another_does_has_changed(web):
    await crawl(web, {f"/{fee}": page(f"{prose('fee')} {fee}") for fee in (120, 160)})
    web.answers["/120"] = web.answers["/160"]
    await web.recrawl()
    await web.live(DAY / 4)
    assert await web.text("/120") == await web.text("/160")


@pytest.mark.parametrize("route", ["link", "redirect"])
@pytest.mark.parametrize("due", ["all", "the file"])
async def test_a_file_behind_a_rotating_signature_is_one_document(web, route, due):
    def publish(signature, days):
        signed = f"/terms.pdf?X-Amz-Expires=60&X-Amz-Signature={signature}"
        web.answers = {
            "/": page(prose("/"), signed if route == "link" else "/terms"),
            "/terms": redirect(signed),
            signed: titled("Terms", f"Pay within {days} days.", type="pdf"),
        }

    web.fallback = error(403)
    publish("aa", 30)
    await web.start()
    publish("bb", 60)
    if due == "all":
        await web.recrawl()
    else:
        await web.hub.database.write(url_queue.make_due, urls.c.url.contains(".pdf"))
        await web.work()

    assert set(await web.documents()) == {"/", "/terms.pdf"}
    assert await web.text("/terms.pdf") == "Pay within 60 days."
    assert (await web.hub.doc_store.row(absolute("/terms.pdf"))).version_count == 2
    assert (await web.site()).health == "ok"

    opens = absolute("/" if route == "link" else "/terms")
    (change,) = [each for each in await entries(web.hub) if each.url.endswith(".pdf")]
    assert change_link(change) == opens
    stored = await web.hub.doc_store.read(change.url)
    assert next(passages(change.url, stored.document)).card.via == opens


async def test_a_new_signature_in_a_link_makes_no_version(web):
    def front(_):
        target = absolute(f"/a.pdf?X-Amz-Signature={len(web.requests)}#page=2")
        return titled("Files", "Terms", links=[Link(line=0, text="Terms", target=target)])

    web.answers["/"] = front
    await web.start()
    await web.recrawl()
    assert (await web.hub.doc_store.row(absolute("/"))).version_count == 1


async def test_signed_urls_that_were_stored_apart_become_one_and_keep_their_histories(web):
    await crawl(web, {f"/{n}": titled("Terms", f"Pay within {n} days.") for n in (30, 45)})
    signed = {n: absolute(f"/terms.pdf?X-Amz-Signature={n}") for n in (30, 45, 60)}

    def store_as_format_1(connection):
        for days in (30, 45):
            old, named = absolute(f"/{days}"), {"url": signed[days]}
            key = url_hash(signed[days])
            connection.execute(update(urls).filter_by(url=old).values(id=key, **named))
            stored = update(documents).filter_by(url=old)
            connection.execute(stored.values(url_hash=key, seen_at=days, **named))
        write_state(connection, converter=1)

    await web.hub.database.write(store_as_format_1)
    await web.hub.leasing.open()
    assert set(await web.documents()) == {"/", "/terms.pdf"}
    assert await web.text("/terms.pdf") == "Pay within 45 days."

    web.answers = {"/": page(prose("/"), signed[60])}
    web.answers[signed[60].removeprefix(ORIGIN)] = titled("Terms", "Pay within 60 days.")
    await web.recrawl()
    await web.hub.change_detector.catch_up()
    logged = await web.hub.database.rows(select(changes.c.summary).filter_by(minor=False))
    found = [json.loads(row.summary) for row in logged]
    assert [(c["url"], c["kind"]) for c in found] == [(absolute("/terms.pdf"), "changed")]
    kept = select(documents.c.url).where(
        documents.c.id == versions.c.document_id, versions.c.size > 0
    )
    assert {signed[30], signed[45]} < {row.url for row in await web.hub.database.rows(kept)}
