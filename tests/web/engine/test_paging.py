"""In the browser too, a page of results is the same however it was reached."""

import json

import pytest

from hushfind import Client
from hushfind.blind.searcher import MAX_TERMS_IN_A_TICK
from tests.support.browser import search, settled, titles
from tests.support.phrases import MATCHES, PHRASE, serving_phrases

SEARCHES = """async (searches) => {
  const { Searcher } = await import("/search.js");
  const searcher = new Searcher(location.origin);
  const results = [];
  for (const each of searches) {
    const { result, message } = await searcher.search(...each).catch((error) => error);
    // Reading in place must leave no trace on the next result.
    if (result?.hits.length) await searcher.read(result.hits[0].place, 0);
    for (const hit of result?.hits ?? []) delete hit.place;
    results.push(result ?? message);
  }
  return JSON.stringify(results);
}"""


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with serving_phrases(tmp_path_factory.mktemp("phrases") / "data") as running:
        yield running


@pytest.fixture
def in_browser(hub, open_page):
    async def results(*searches):
        page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
        return json.loads(await page.evaluate(SEARCHES, list(searches)))

    return results


async def test_each_page_is_what_a_new_python_client_gets(hub, in_browser, monkeypatch):
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.001)
    pages = [{}, {}, {"more": 1}, {"more": 3}, {"offset": 10, "more": 3}, {}]
    long = "harbour " * MAX_TERMS_IN_A_TICK
    searches = [*([PHRASE, page] for page in pages), [f"{long} -7", {}], [f"{long} +7", {}]]

    for (query, page), result in zip(searches, await in_browser(*searches), strict=True):
        with Client(hub.url) as client:
            assert result == client.search(query, **page).model_dump(mode="json"), page


async def test_a_query_that_could_only_be_shortened_by_widening_it_is_refused(in_browser):
    queries = ["harbour" + " -absent" * count for count in (MAX_TERMS_IN_A_TICK, 300)]

    blind, any_mode = await in_browser(*([query] for query in queries))

    assert f"up to {MAX_TERMS_IN_A_TICK} words" in blind and "too long" in any_mode


async def test_next_and_more_list_every_match_once_and_a_bookmark_shows_the_same(hub, open_page):
    async def shown(page):
        await settled(page)
        return await page.inner_text(".summary strong"), await titles(page).all_inner_texts()

    query, listed = f"{PHRASE} sort:date", []
    page = await open_page(f"{hub.url}/")
    await search(page, query)
    typed = await shown(page)
    await page.reload()
    assert await shown(page) == typed

    for number in range(1, 5):
        while await page.get_by_text("This page needs more rounds").count():
            await page.click("#more")
            await settled(page)
        listed += (await shown(page))[1]
        if number == 3:
            assert await shown(await open_page(page.url)) == await shown(page)
        if number < 4:
            await page.get_by_role("link", name="Next").click()
            await page.locator(".pager", has_text=f"Page {number + 1}").wait_for()

    assert listed == [hit.title for hit in hub.client.search(query, "hashed", 100).hits]
    assert len(listed) == MATCHES
