"""Connectors find what a plain scan of the text finds: hashed, blind in Python and in a browser."""

import random
from itertools import product

import pytest

from hushfind import Client
from tests.support.every_result import IN_BROWSER, LIMIT, every_hit, urls_of
from tests.support.plain_scan import Scanned, draw_query
from tests.support.running import Running
from tests.support.sentences import ONE_SENTENCE, TWO_SENTENCES

WORDS = ["".join(each) for each in product("bdkmtvz", "aiou", "lnrp", "aou")]
ASIDES = ["under s. 5", "of the U.S.", "No. 3", "(e.g. Inc.)"]


def noise(count):
    return " ".join(f"x{number}" for number in range(count))


def law(rng, number):
    """Some paragraphs, and some sentences, are longer than a passage."""

    def sentence():
        words = rng.choices(WORDS, k=rng.choice([4, 9, 15, 30] * 12 + [800]))
        words.insert(rng.randrange(len(words)), rng.choice(ASIDES))
        return f"The {' '.join(words)}{rng.choice('..?')}"

    def paragraph():
        return " ".join(sentence() for _ in range(rng.choice([1, 2, 3] * 8 + [40])))

    lines = []
    for section in range(1, rng.randint(4, 9)):
        lines += [f"Duty to {rng.choice(WORDS)}", f"{section} (1) {paragraph()}"]
        lines += [f"(a) {sentence().lower()}", f"(b) {sentence().lower()}", f"(2) {paragraph()}"]
    title = " ".join(rng.choices(WORDS[::8], k=4))
    return {"url": f"https://laws.example/{number}", "title": title, "text": "\n".join(lines)}


def page(name, *lines, **fields):
    record = {"url": f"https://cases.example/{name}", "title": "Case", "text": "\n".join(lines)}
    return record | fields


LAWS = [law(random.Random(number), number) for number in range(16)]
CASES = [
    *(page(f"text{at}", text) for at, text in enumerate(ONE_SENTENCE + TWO_SENTENCES)),
    page("long", f"The walrus {noise(2500)} sleeps. Then {noise(900)} snores.", "It wakes."),
    page("slides", "A heron", "one two", "three", "Four", "wades.", pages=[0, 1, 2, 3, 4]),
    page("turn", "The beaver builds", "its lodge.", "The dam holds.", pages=[0, 1, 2]),
    page(
        "snippet",
        *["A puffin and a puffin fly far from any sandeel, sandeel or sandeel today."] * 60,
        f"At last {noise(100)} the puffin takes sandeel.",
    ),
]


def serving(folder, **settings):
    with Running(folder / "data", command="hub", **settings) as hub:
        hub.push(LAWS + CASES)
        yield hub


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("downloaded"))


@pytest.fixture(scope="module")
def in_rounds(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("rounds"), whole_cards_bytes=0)


@pytest.fixture
def found(open_page, monkeypatch):
    """Gives each query's hits, once it has seen that all three ways to search agree on them."""
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.001)

    async def hits(hub, queries):
        page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
        with Client(hub.url) as client:
            hashed, blind = (
                {query: every_hit(client, query, mode) for query in queries}
                for mode in ("hashed", "blind")
            )
        assert blind == hashed
        in_browser = await page.evaluate(IN_BROWSER, [list(hashed), LIMIT])
        assert dict(zip(hashed, in_browser, strict=True)) == {
            query: urls_of(own) for query, own in hashed.items()
        }
        return hashed

    return hits


@pytest.fixture
def names(found, downloaded):
    async def of(queries):
        hits = await found(downloaded, queries)
        return {q: {url.rpartition("/")[2] for url in urls_of(own)} for q, own in hits.items()}

    return of


@pytest.mark.parametrize(("served", "count"), [("downloaded", 80), ("in_rounds", 4)])
async def test_random_queries_find_what_a_plain_scan_finds(request, found, served, count):
    rng, documents = random.Random(count), list(map(Scanned, LAWS))
    expected = {
        f"{query} site:laws.example": sorted(e.url for e in documents if e.matches(query))
        for query in (draw_query(rng, documents, WORDS.__contains__) for _ in range(count))
    }

    hits = await found(request.getfixturevalue(served), expected)

    assert {query: urls_of(own) for query, own in hits.items()} == expected
    assert sum(0 < len(urls) < len(LAWS) for urls in expected.values()) > count / 2


async def test_a_sentence_does_not_end_at_an_abbreviation(names):
    expected = {"otters /s kelp": {f"text{at}" for at in range(len(ONE_SENTENCE))}}

    assert await names(expected) == expected


async def test_a_match_may_cross_the_ends_of_passages_and_pages(names):
    expected = {
        "walrus /s sleeps": {"long"},
        "walrus /s snores": set(),
        "walrus /p snores": {"long"},
        "walrus /p wakes": set(),
        "walrus NOT (walrus /p snores)": set(),
        "heron /5 wades": {"slides"},
        "heron /4 wades": set(),
        "beaver /s lodge": {"turn"},
        "beaver /s dam": set(),
    }

    assert await names(expected) == expected


async def test_a_section_alone_finds_the_documents_that_have_it(found, downloaded):
    having = sorted(each["url"] for each in LAWS if "\n6 (1)" in each["text"])
    queries = ["section:6(2)", "-section:6 site:laws.example", "section:6(9)"]

    wanted, others, absent = (await found(downloaded, queries)).values()

    assert urls_of(wanted) == having and {hit.label for hit in wanted} == {"6(2)"}
    assert urls_of(others) == sorted({each["url"] for each in LAWS} - set(having)) and not absent


async def test_a_snippet_shows_where_the_connector_holds(found, downloaded, open_page):
    queries = ["puffin /2 sandeel", f"{WORDS[0]} section:2"]
    script = """async (queries) => {
      const searcher = new (await import("/search.js")).Searcher(location.origin), shown = [];
      for (const query of queries) shown.push((await searcher.search(query)).result.hits);
      return shown.map((hits) => hits.map(({ snippet }) => snippet));
    }"""

    (near,), scoped = both = (await found(downloaded, queries)).values()
    page = await open_page(f"{downloaded.url}/api/v1/collection", tolerated="Failed to load")

    assert "puffin takes sandeel" in near.snippet
    assert scoped and all(hit.label[0] == "2" and WORDS[0] in hit.snippet for hit in scoped)
    assert await page.evaluate(script, queries) == [[h.snippet for h in own[:10]] for own in both]
