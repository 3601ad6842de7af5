"""Spelling, `prefix*` and completion against real hubs, in Python and in Chromium alike."""

import asyncio
import random
import threading

import pytest
import pytest_asyncio

from hushfind import Client
from hushfind.analysis.terms import hex_hash
from hushfind.blind import rounds
from hushfind.blind import searcher as blind_searcher
from hushfind.errors import DamagedError, InputError
from hushfind.spelling import speller
from hushfind.watching.rules import require_watchable
from tests.support.running import Running
from tests.support.spellings import (
    COMPLETIONS,
    DOCUMENTS,
    FORGERIES,
    SEARCHES,
    TEXTS,
    forge_vocabulary,
    outcome,
)

MANIFEST = "snapshot?format=2"
MODES = ("blind", "hashed")
START = """async (mode) => {
  const { Searcher } = await import(`${location.origin}/search.js`);
  window.searcher = new Searcher(location.origin, { mode });
}"""
LOAD = "searcher.load().then(() => null, (error) => error.message)"
SEARCH = "async (text) => (await searcher.search(text)).result"
COMPLETE = "(texts) => Promise.all(texts.map((text) => searcher.complete(text)))"


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """Its postings and cards are both read blindly."""
    data = tmp_path_factory.mktemp("spelling") / "data"
    with Running(data, whole_cards_bytes=0) as running:
        running.push(DOCUMENTS)
        yield running


@pytest.fixture
def proxy(hub, make_proxy):
    return make_proxy(hub.url)


@pytest.fixture
def visitor(proxy, tmp_path):
    with Client(proxy.url, cache=tmp_path) as client:
        yield client


@pytest_asyncio.fixture(loop_scope="session")
async def open_searcher(proxy, open_page):
    async def open_searcher(mode):
        page = await open_page(f"{proxy.url}api/v1/collection", tolerated="Failed to load")
        proxy.exchanges[:] = [e for e in proxy.exchanges if not e.path.endswith("/collection")]
        await page.evaluate(START, mode)
        return page

    return open_searcher


@pytest.fixture
def release(proxy):
    """The snapshot's files are held back until this is called."""
    released = threading.Event()
    proxy.before_answer = lambda exchange: "/files/" in exchange.path and released.wait(120)
    yield released.set
    released.set()


def routes(proxy):
    """Return the API's requests since this was last called."""
    asked, proxy.exchanges[:] = list(proxy.exchanges), []
    paths = (each.path.partition("/api/v1/")[2] for each in asked)
    return [path.partition("/files/")[1] or path for path in paths if path]


def shapes(proxy):
    posts, proxy.exchanges[:] = proxy.posts, []
    return tuple((each.path, len(each.body), each.answer_bytes) for each in posts)


@pytest.mark.parametrize("mode", MODES)
async def test_both_clients_correct_and_expand_with_no_further_request(
    mode, visitor, proxy, open_searcher
):
    page, sent = await open_searcher(mode), set()
    assert await page.evaluate(LOAD) is None
    visitor.load(mode)

    for query, *expected in SEARCHES:
        ours = visitor.search(query, mode).model_dump(mode="json")
        sent.add(shapes(proxy))
        theirs = await page.evaluate(SEARCH, query)
        sent.add(shapes(proxy))

        assert outcome(ours) == outcome(theirs) == tuple(expected), query
        assert ours["words"] == theirs["words"] and not ours["truncated"] | theirs["truncated"]
        assert [h["score"] for h in ours["hits"]] == [h["score"] for h in theirs["hits"]]
    assert len(sent) == 1 if mode == "blind" else {len(each) for each in sent} == {1}


@pytest.mark.parametrize("mode", MODES)
async def test_completion_comes_from_what_is_loaded_and_requests_nothing(
    mode, visitor, proxy, open_searcher
):
    page = await open_searcher(mode)
    assert [visitor.complete("curr")] == await page.evaluate(COMPLETE, ["curr"]) == [[]]
    assert routes(proxy) == []
    await page.evaluate(LOAD)
    visitor.load(mode)
    assert mode == "blind" or routes(proxy) == [MANIFEST, "/files/"] * 2
    routes(proxy)

    theirs = await page.evaluate(COMPLETE, list(COMPLETIONS))

    assert {text: visitor.complete(text) for text in COMPLETIONS} == COMPLETIONS
    assert theirs == list(COMPLETIONS.values())
    assert routes(proxy) == []


async def test_both_languages_mend_and_complete_random_slips_alike(visitor, open_searcher):
    rng, words = random.Random(9), sorted(set(" ".join(TEXTS.values()).split()))

    def slip(word):
        at = rng.randrange(len(word) + 1)
        return word[:at] + rng.choice(["", *'aebcsrl*"- é', word[at - 1 : at]]) + word[at + 1 :]

    texts = [" ".join(slip(slip(each)) for each in rng.sample(words, 4)) for _ in range(60)]
    page = await open_searcher("hashed")
    await page.evaluate(LOAD)
    visitor.load("hashed")

    for text in texts:
        ours, theirs = visitor.search(text, "hashed"), await page.evaluate(SEARCH, text)
        assert outcome(ours.model_dump()) == outcome(theirs), text
    starts = [text[:end] for text in texts for end in range(len(text))]
    assert await page.evaluate(COMPLETE, starts) == list(map(visitor.complete, starts))


@pytest.mark.parametrize("mode", MODES)
async def test_a_prefix_is_one_word_of_the_map_and_says_when_it_is_too_broad(
    mode, visitor, open_searcher
):
    page = await open_searcher(mode)
    await page.evaluate(LOAD)

    for result in visitor.search("curr*", mode).model_dump(), await page.evaluate(SEARCH, "curr*"):
        (hit,) = result["hits"]
        assert [word["text"] for word in result["words"]] == ["curr*"]
        assert hit["map"]["rows"] == ["a"]
        assert {hit["snippet"][a:b] for a, b in hit["marks"]} == {"currency", "current"}
    assert visitor.search("zo*", mode).truncated
    assert (await page.evaluate(SEARCH, "zo*"))["truncated"]


def test_many_hashed_searches_fetch_the_vocabulary_once_and_send_no_word(visitor, proxy):
    for query in ("curr*", "virtual", "curency"):
        visitor.search(query, "hashed")

    assert hex_hash("currency") in proxy.posts[-1].text
    assert not any("curr" in each.text or "cure" in each.text for each in proxy.exchanges)
    assert routes(proxy) == [MANIFEST, "/files/", "search", "search", "search"]


async def test_a_browser_keeps_the_vocabulary_for_its_next_visit(proxy, open_searcher):
    page = await open_searcher("hashed")
    await page.evaluate(LOAD)
    await page.reload()
    routes(proxy)

    await page.evaluate(START, "hashed")
    await page.evaluate(LOAD)

    assert routes(proxy) == [MANIFEST]
    assert await page.evaluate("searcher.refresh()") is False


async def test_a_slow_vocabulary_holds_up_only_a_prefix(
    visitor, open_searcher, release, monkeypatch
):
    monkeypatch.setattr(speller, "PATIENCE_SECONDS", 0)
    page = await open_searcher("hashed")
    await page.evaluate("void searcher.load()")
    waiting = asyncio.create_task(page.evaluate(SEARCH, "curr*"))

    assert visitor.search("currency", "hashed").total == 1
    assert (await page.evaluate(SEARCH, "currency"))["total"] == 1
    assert outcome(await page.evaluate(SEARCH, "curency")) == (None, {}, set())
    assert not waiting.done()
    release()
    assert (await waiting)["total"] == visitor.search("curr*", "hashed").total == 1


async def test_a_forged_vocabulary_is_an_error_but_hashed_search_goes_on(
    visitor, proxy, open_searcher, caplog
):
    page = await open_searcher("hashed")
    for content in FORGERIES.values():
        forge_vocabulary(proxy, content)
        assert "cannot be read" in await page.evaluate(LOAD)

    assert (await page.evaluate(SEARCH, "currency"))["total"] == 1
    assert (await page.evaluate(SEARCH, "curr*"))["truncated"]
    assert visitor.search("currency OR curr*", "hashed").total == 1
    assert "cannot be read" in caplog.text
    with pytest.raises(DamagedError, match="cannot be read"):
        visitor.search("currency")
    await page.evaluate(START, "blind")
    assert "cannot be read" in await page.evaluate(LOAD)


async def test_an_oversized_vocabulary_is_refused_before_it_is_downloaded(
    visitor, proxy, open_searcher
):
    forge_vocabulary(proxy, bytes(700_001))
    page = await open_searcher("hashed")

    assert "refused" in await page.evaluate(LOAD)
    with pytest.raises(DamagedError, match="refused"):
        visitor.load("hashed")
    assert routes(proxy) == [MANIFEST] * 2


def test_spelling_is_done_while_the_first_tick_runs(visitor, monkeypatch):
    events, real_amend = [], blind_searcher.amend
    real_round = rounds.read_round

    def read_round(*arguments):
        events.append("round begins")
        return real_round(*arguments)

    def amend(*arguments):
        events.append("spelling")
        return real_amend(*arguments)

    monkeypatch.setattr(rounds, "read_round", read_round)
    monkeypatch.setattr(blind_searcher, "amend", amend)

    assert visitor.search("curency").total == 1
    assert events == ["round begins", "spelling", "round begins"]


def test_the_command_line_says_what_it_corrected(hub):
    output = hub.run("search", "virtual", "curency").stdout

    assert "No document has “curency”, so “currency” was searched." in output
    assert "Did you mean: virtual currency" in output


@pytest.mark.parametrize("query", ["tax in:news", "like:0123456789abcdef"])
async def test_a_watch_that_changes_cannot_answer_is_refused(query, open_searcher):
    page = await open_searcher("hashed")
    add = """async (query) => {
      const { addWatches } = await import("/watch/store.js");
      return addWatches([{ query }]).catch((error) => error.message);
    }"""

    assert "cannot use in: or like:" in await page.evaluate(add, query)
    with pytest.raises(InputError, match="cannot use in: or like:"):
        require_watchable(query)
