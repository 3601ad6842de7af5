"""The six rules of docs/privacy.md, where a server could tempt the page to break one.

`test_rounds.py` has the shapes, the tick and the clicks, and `engine/test_pir.py` the randomness.
"""

import secrets

import pytest
from playwright.async_api import expect

from hushfind.wire.snapshot import READS_PER_ROUND
from tests.support.browser import search, titles
from tests.web.library import REPORT
from tests.web.recorded import page, proxy

__all__ = ["page", "proxy"]


async def test_no_two_reads_share_their_bytes_though_most_are_dummies(page, proxy):
    await search(page, "reserves")
    await search(page, "reserves")

    starts = [
        post.body[at : at + 32]
        for post in proxy.posts
        for at in range(0, len(post.body), len(post.body) // READS_PER_ROUND)
    ]
    assert len(set(starts)) == len(starts) == 4 * READS_PER_ROUND


@pytest.mark.parametrize("status", [200, 401])
async def test_a_round_with_no_usable_answer_is_not_sent_again(page, proxy, status):
    proxy.instead = lambda exchange: exchange.body and (status, [], b'{"error": "No."}')

    await search(page, "reserves")

    await expect(page.get_by_role("alert")).to_be_visible()
    assert len(proxy.posts) == 1


async def test_spoiled_answers_do_not_change_how_many_rounds_are_sent(page, proxy):
    def spoiled(exchange):
        status, headers, body = proxy.forward(exchange)
        return status, headers, secrets.token_bytes(len(body))

    proxy.instead = lambda exchange: exchange.body and spoiled(exchange)

    await page.goto(f"{proxy.url}#q=rates&page=2")

    await expect(page.get_by_role("alert")).to_be_visible()
    assert len(proxy.posts) == 3


async def test_a_cookie_of_the_site_never_goes_with_a_round(page, proxy):
    await page.context.add_cookies([{"name": "visitor", "value": "7", "url": proxy.url}])

    await search(page, "reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert not any("cookie" in str(post.headers).lower() for post in proxy.posts)
