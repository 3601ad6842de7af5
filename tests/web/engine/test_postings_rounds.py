"""The browser where postings are read blindly, in two segments. Python's client is the model."""

import json

import pytest

from hushfind import Client
from tests.support.browser import search, settled
from tests.support.common_words import QUERIES, serving_common_words


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with serving_common_words(tmp_path_factory.mktemp("postings") / "data") as running:
        yield running


async def test_each_round_gives_what_it_gives_in_python(hub, open_page, monkeypatch):
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.001)
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
    asked = [(query, more) for query in QUERIES for more in range(2)]

    answers = await page.evaluate(
        """async (queries) => {
          const { Searcher } = await import("/search.js");
          const searcher = new Searcher(location.origin);
          const answers = [];
          for (const [query, more] of queries) answers.push(await searcher.search(query, { more }));
          for (const { result } of answers) for (const hit of result.hits) delete hit.place;
          return JSON.stringify(answers.map(({ result, requests }) => [result, requests.length]));
        }""",
        asked,
    )

    with Client(hub.url) as client:
        for (query, more), (result, requests) in zip(asked, json.loads(answers), strict=True):
            ours = client.search(query, more=more).model_dump(mode="json")
            assert (result, requests) == (ours, 2), query


async def test_the_page_names_the_words_that_did_not_fit_and_offers_more(hub, open_page):
    page = await open_page(f"{hub.url}/")
    await search(page, "rare3 connect")
    assert "so far" in await page.inner_text("#summary")
    assert "for “connect”." in await page.inner_text(".remaining")

    for _ in range(20):
        if not await page.locator("#more").count():
            break
        await page.click("#more")
        await settled(page)

    assert await page.locator(".remaining").count() == 0
    assert "159 results in" in await page.inner_text("#summary")
    await page.locator("button.read").first.click()
    await page.locator("dialog mark").first.wait_for()
