"""Addresses whose token rotates, in schemes that are not known by name."""

import pytest

from hushfind.wire.documents import Link
from tests.support.simulation import absolute, error, page, prose, redirect, titled

TOKENS = ["9f8e7d6c5b4a3f2e", "1a2b3c4d5e6f7a8b", "5c5d5e5f6a6b6c6d"]


def front(path, text):
    answer = page(prose("/"), path, anchors={absolute(path): [text]} if text else {})
    answer["document"].links = [Link(line=0, text=text, target=absolute(path))]
    return answer


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("/terms.pdf?k={}", ""),
        ("/get?id=7&ticket={}", ""),
        ("/get?k={}", "terms of use"),
        ("/dl/{}/terms.pdf", "terms of use"),
        ("/get?k={}", None),  # By a redirect.
    ],
)
async def test_a_new_token_is_a_change_of_the_same_document(web, pattern, text):
    web.fallback = error(404)
    for days, token in enumerate(TOKENS):
        path = pattern.format(token)
        web.answers = {
            "/": front("/terms", "") if text is None else front(path, text),
            "/terms": redirect(path),
            path: titled("Terms", f"Pay within {days} days.", type="pdf"),
        }
        await (web.recrawl() if days else web.start())

    first = pattern.format(TOKENS[0])
    assert set(await web.documents()) == {"/", first}
    assert await web.text(first) == "Pay within 2 days."
    assert (await web.hub.doc_store.row(absolute(first))).version_count == 3
    assert (await web.hub.doc_store.row(absolute("/"))).version_count == 1
    stored = await web.hub.doc_store.read(absolute(first))
    assert stored.document.via == absolute("/terms" if text is None else "/")


@pytest.mark.parametrize("pattern", ["/view.pdf?id={}", "/get?k={}", "/dl/{}/order.pdf"])
async def test_a_document_that_takes_another_s_place_is_new(web, pattern):
    web.fallback = lambda path: page(prose(path))
    paths = [pattern.format(token) for token in TOKENS[:2]]
    for at, path in enumerate(paths):
        web.answers["/"] = front(path, f"order {at}")
        await (web.recrawl() if at else web.start())

    assert set(await web.documents()) == {"/", *paths}
