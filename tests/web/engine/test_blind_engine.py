"""The browser's blind engine must agree with the hub, and survive what a site or a browser does."""

import hashlib
import json
import random

import pytest

from hushfind.analysis.terms import term_hash
from hushfind.hub.snapshot.vocabulary import pack_vocabulary
from hushfind.index.cards import Card
from hushfind.wire.results import SearchResult
from hushfind.wire.snapshot import MAX_PAGE_BYTES, MAX_PAGES
from tests.support.running import Running

WORDS = [
    *["bank", "banks", "banking", "rate", "rates", "currency", "dealer", "dealers", "the", "of"],
    *["Décret", "Straße", "ﬁling", "45-106", "12(1)(a)", "c++", "os.path", "regu-\xadlation"],
    *["暗号資産", "資産", "𠮷野家", "🙂", "𝐀udit", "(held)", "end.", "broker-dealer", "otter™"],
    *[f"rare{number}" for number in range(60)],
]
FILTERS = [
    *["site:a.example", "-site:b.example", "site:a.example/laws", "type:pdf", "-type:html"],
    *["lang:fr", "category:notices", "after:2020", "before:2022-06", "bankingly", "absent"],
]
START = """async ([base, options]) => {
  const { Searcher } = await import(new URL("search.js", base));
  window.searcher = new Searcher(base, options);
  window.hashed = new Searcher(base, { mode: "hashed" });
}"""
CACHED = """async () => {
  const cache = await caches.open((await caches.keys())[0]);
  return (await cache.keys()).flatMap(({ url }) => url.split("/files/")[1] ?? []);
}"""
MANIFEST = "/api/v1/snapshot?format=2"
FAILURE = "searcher.search('bank').then(() => '', (error) => `${error.name}: ${error.message}`)"


def phrase(rng, length):
    return " ".join(rng.choices(WORDS, [8] * 27 + [1] * 60, k=length))


def document(rng, number):
    lines = [phrase(rng, rng.randint(2, 70)) for _ in range(rng.choice([1, 3, 40]))]
    return {
        "url": f"https://{rng.choice('ab')}.example/{rng.choice(['laws', 'd%C3%A9cret'])}/{number}",
        "title": phrase(rng, rng.randint(0, 3)),
        "text": "\n".join(lines),
        "headings": [
            {"line": line, "anchor": rng.choice([None, f"§ {line}"])}
            for line in range(0, len(lines), 7)
        ],
        "pages": rng.choice([[], list(range(0, len(lines), 9))]),
        "description": rng.choice([None, phrase(rng, 9)]),
        "author": rng.choice([None, "Ada Dealer"]),
        "language": rng.choice([None, "en", "fr"]),
        "published": rng.choice([None, "2019-03-04", "2021-01-01", "2024-12-31"]),
        "category": rng.choice([None, "Notices/Staff", "Notices", "🙂", "Ａ"]),
        "type": rng.choice(["html", "pdf"]),
    }


def query(rng):
    shapes = ["{}", "{}", "{}", "+{}", "-{}", '"{}"', '"{} {}"', '-"{} {}"', '{} OR "{} {}"']
    parts = [
        rng.choice(shapes).format(*(phrase(rng, 1) for _ in range(3)))
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 8]))
    ]
    return " ".join(parts + rng.sample(FILTERS, rng.randint(0 if parts else 1, 2)))


def serve_corpus(tmp_path_factory, **settings):
    rng = random.Random(3)
    documents = [document(rng, number) for number in range(45)]
    with Running(tmp_path_factory.mktemp("corpus") / "data", **settings) as running:
        running.push(documents)
        for removed in documents[::9]:
            running.client.delete(removed["url"])
        running.client.flush()
        yield running


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    yield from serve_corpus(tmp_path_factory)


@pytest.fixture(scope="module")
def blind(tmp_path_factory):
    yield from serve_corpus(tmp_path_factory, whole_cards_bytes=0)


@pytest.fixture(scope="module")
def partly_given(tmp_path_factory):
    yield from serve_corpus(tmp_path_factory, whole_cards_bytes=5000)


@pytest.fixture
def visit(open_page, make_proxy):
    """Returns an empty page with a `searcher` for a hub, and the proxy that stands between them."""

    async def visit(hub, before="0"):
        proxy = make_proxy(hub.url)
        page = await open_page(f"{proxy.url}api/v1/collection", tolerated="Failed to load")
        await page.evaluate(before)
        await page.evaluate(START, [proxy.url, {}])
        return page, proxy

    return visit


def alter(proxy, ending, change):
    """Change the body of the answers to one path, until `del proxy.forward`."""

    def forward(exchange):
        status, headers, body = type(proxy).forward(proxy, exchange)
        return status, headers, change(body) if exchange.path.endswith(ending) else body

    proxy.forward = forward


def downloads(proxy):
    return [each.path.split("/")[-1] for each in proxy.exchanges if "/files/" in each.path]


async def segment_of(page):
    manifest = await page.evaluate("(path) => fetch(path).then((r) => r.json())", MANIFEST)
    return manifest["segments"][0]


async def test_words_of_any_length_hash_as_in_python(blank_page):
    terms = [letter * length for letter in "aé𠮷" for length in range(130)]
    script = "async (terms) => terms.map((await import('./engine/analysis/terms.js')).termHash)"

    assert await blank_page.evaluate(script, terms) == list(map(term_hash, terms))


@pytest.mark.parametrize(("cards", "count"), [("whole", 400), ("blind", 25), ("partly_given", 12)])
async def test_blind_results_equal_hashed_ones_in_every_field(request, visit, cards, count):
    page, _ = await visit(request.getfixturevalue(cards))
    rng = random.Random(count)
    searches = [[query(rng), {"offset": rng.choice([0, 0, 0, 4])}] for _ in range(count)]

    pairs = await page.evaluate(
        """async (searches) => {
          await searcher.load();
          await searcher.refresh();
          const pairs = [];
          for (const search of searches) {
            const expected = (await hashed.search(...search)).result;
            const unsettled = ({ hits, facets, unchecked }) =>
              unchecked || hits.length < expected.hits.length ||
              Object.values(facets).flat().some((count) => count.unchecked);
            let { result } = await searcher.search(...search);
            for (let more = 1; more <= 30 && unsettled(result); more++) {
              ({ result } = await searcher.search(search[0], { ...search[1], more }));
            }
            for (const hit of result.hits) delete hit.place;
            if (expected.facets.site) pairs.push([search, result, expected]);
          }
          return JSON.stringify(pairs);
        }""",
        searches,
    )

    for search, result, expected in json.loads(pairs):
        assert result == expected, search
    assert sum(bool(result["hits"]) for _, result, _ in json.loads(pairs)) > count / 3


async def test_names_and_short_forms_are_read_as_the_hub_reads_them(up, visit):
    lines = [
        "🙂 A UN body says that vitamin D is d'or, and wraps",
        "à la ligne. Toronto (Ontario) is a city. The United Nations (UN) is a body.",
    ]
    up.push([{"url": "https://a.example/", "title": "Schedule A", "text": "\n".join(lines)}])
    page, _ = await visit(up)

    for text in ("a vitamin d un", "define ontario", "define UN"):
        found = await page.evaluate("async (text) => (await searcher.search(text)).result", text)

        assert SearchResult.model_validate(found) == up.client.search(text, "hashed")
        assert bool(found["answer"]) == (text == "define UN")


async def test_every_call_makes_the_same_fresh_rounds_even_if_aborted(blind, visit):
    page, proxy = await visit(blind)

    sent = await page.evaluate(
        """async () => {
          const abort = new AbortController();
          const aborted = searcher.search("rate", { signal: abort.signal }).catch(() => {});
          abort.abort();
          await aborted;
          const answers = [];
          for (const text of ["bank", "bank", "absent", ""]) {
            answers.push(await searcher.search(text));
          }
          answers.push(await searcher.read(answers[0].result.hits[0].place, 0));
          answers.push(await searcher.search("absent", { limit: 11 }));
          return answers.map(({ requests }) => requests);
        }"""
    )

    assert list(map(len, sent)) == [2, 2, 2, 2, 1, 3]
    assert len({post.body[:32] for post in proxy.posts}) == len(proxy.posts) == 14
    assert {(len(post.body), post.answer_bytes) for post in proxy.posts} == {
        (each["bytes"], each["answerBytes"]) for requests in sent for each in requests
    }
    assert sent[0][0]["sample"] in [post.body[:32].hex() for post in proxy.posts]
    assert sum(each.path.endswith(MANIFEST) for each in proxy.exchanges) == 1


async def test_a_searchs_reads_are_made_before_its_words_are_known(blind, visit):
    """Or while its first round is away, which is before any list of its words has been seen."""
    page, _ = await visit(blind, before="() => { delete window.Worker; }")

    during, after = await page.evaluate(
        """async () => {
          await searcher.load();
          const [draw, during, after] = [crypto.getRandomValues.bind(crypto), [], []];
          const { prototype } = (await import("/engine/blind/query_session.js")).QuerySession;
          const [send, { takePostings }] = [fetch, prototype];
          let [drawn, isAway, hasLists] = [0, false, false];
          window.fetch = (url, options) => {
            isAway = !hasLists;
            return send(url, options);
          };
          prototype.takePostings = function (...pages) {
            [isAway, hasLists] = [false, true];
            return takePostings.apply(this, pages);
          };
          crypto.getRandomValues = (array) => ((drawn += !isAway), draw(array));
          for (const text of ["bank", "rate"]) {
            drawn = 0;
            await searcher.search(text);
            during.push(drawn);
            await new Promise((resolve) => setTimeout(resolve));
            after.push(drawn);
          }
          return [during, after];
        }"""
    )

    assert during == [0, 0] and all(after)


async def test_a_phrase_of_two_words_is_counted_exactly_by_its_first_rounds(blind, visit):
    page, _ = await visit(blind)

    for text in ('"bank rate"', 'the -"of the"', '"the the" OR "rate of"'):
        found = await page.evaluate("async (text) => (await searcher.search(text)).result", text)

        assert (found["unchecked"], found["partial"]) == (0, False)
        assert found["total"] == blind.client.search(text, "hashed").total > 0


@pytest.mark.parametrize(
    "change", [lambda b: b[::-1], lambda b: b[:-1], lambda b: b + bytes(10**6)]
)
async def test_a_damaged_download_is_named_and_can_be_tried_again(whole, visit, change):
    page, proxy = await visit(whole)
    name = (await segment_of(page))["postings"]["name"]
    alter(proxy, name, change)

    assert f"SearchError: The snapshot file {name} is damaged" in await page.evaluate(FAILURE)
    del proxy.forward
    assert await page.evaluate(FAILURE) == ""
    assert proxy.posts == []


def page_size(page_bytes):
    return {"page_bytes": page_bytes, "hint": {"name": "0" * 64, "bytes": 5 * page_bytes}}


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("directory", {"bytes": 10**12}),
        ("directory", {"bytes": -1}),
        ("catalogue", {"name": "../collection"}),
        ("cards", {"pages": MAX_PAGES + 1}),
        ("cards", {"pages": 0}),
        ("cards", page_size(MAX_PAGE_BYTES + 2048)),
        ("cards", page_size(3000)),
        ("cards", {"hint": {"name": "0" * 64, "bytes": 5}}),
        ("cards", {"hint": None}),
    ],
)
async def test_an_absurd_manifest_is_refused_before_any_download(blind, visit, part, change):
    page, proxy = await visit(blind)
    segment = await segment_of(page)
    segment[part] |= change
    alter(proxy, MANIFEST, lambda _: json.dumps({"format": 2, "segments": [segment]}).encode())

    assert "SearchError: The site's snapshot was refused" in await page.evaluate(FAILURE)
    assert downloads(proxy) == []


@pytest.mark.parametrize("other", [1, 3])
async def test_a_snapshot_of_another_format_is_refused_with_the_remedy(blind, visit, other):
    page, proxy = await visit(blind)
    alter(proxy, MANIFEST, lambda body: json.dumps(json.loads(body) | {"format": other}).encode())

    failure = await page.evaluate(FAILURE)

    assert f"has format {other}" in failure and "Reload the page" in failure
    assert downloads(proxy) == []


@pytest.mark.parametrize("change", [{}, {"title": 7}, {"headings": [(1, "")]}])
async def test_only_a_card_of_the_right_shape_is_opened(blank_page, change):
    card = Card("https://a.example/", "", "", "", "otters", "", [(0, "")])
    script = """async (bytes) => {
      const { inflateBundle } = await import("./engine/index/cards.js");
      return inflateBundle(Uint8Array.from(bytes)).then((card) => card(0).text).catch(String);
    }"""

    outcome = await blank_page.evaluate(script, list(card._replace(**change).deflate()))

    assert ("card is damaged" if change else "otters") in outcome


async def test_a_file_with_absurd_sizes_is_refused_by_name(blank_page, web_folder):
    header = json.dumps({"columns": {"pages": {"length": 10**12, "planes": []}}}).encode()
    content = len(header).to_bytes(4, "little") + header
    file = {"name": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
    segment = dict.fromkeys(["catalogue", "postings", "cards"], file)
    words = pack_vocabulary(None, 0)
    segment["vocabulary"] = {"name": hashlib.sha256(words).hexdigest(), "bytes": len(words)}
    web_folder.serve(f"/api/v1/snapshot/files/{segment['vocabulary']['name']}", body=words)
    manifest = json.dumps({"format": 2, "segments": [segment]})
    web_folder.serve(MANIFEST, body=manifest.encode())
    web_folder.serve(f"/api/v1/snapshot/files/{file['name']}", body=content)
    await blank_page.evaluate(START, [web_folder.url(), {}])

    assert f"{file['name']} cannot be read" in await blank_page.evaluate(FAILURE)


@pytest.mark.parametrize(
    "storage",
    [
        "Object.defineProperty(window, 'caches', { get() { throw new DOMException('Denied'); } })",
        "Cache.prototype.put = () => Promise.reject(new DOMException('', 'QuotaExceededError'))",
    ],
)
async def test_it_works_without_a_worker_where_storage_is_denied_or_full(blind, visit, storage):
    page, _ = await visit(blind, before=f"() => {{ delete window.Worker; {storage}; }}")

    answer = await page.evaluate("searcher.search('bank')")

    assert [hit["url"] for hit in answer["result"]["hits"]] == blind.found("bank", mode="hashed")
    assert page.workers == []


async def test_a_second_visit_downloads_only_what_was_damaged_in_the_cache(whole, visit):
    page, proxy = await visit(whole)
    cost = await page.evaluate("searcher.cost()")
    progress = await page.evaluate(
        """async (last) => {
          await searcher.load({ onProgress: (...bytes) => (last = bytes) });
          await searcher.refresh();
          searcher.close();
          return last;
        }"""
    )
    assert progress == [cost["firstBytes"]] * 2
    assert await page.evaluate("searcher.cost()") == dict.fromkeys(cost, 0)
    spoiled = await page.evaluate(
        """async () => {
          const cache = await caches.open((await caches.keys())[0]);
          const [{ url }] = await cache.keys();
          await cache.put(url, new Response("spoiled"));
          return url.split("/").at(-1);
        }"""
    )
    proxy.exchanges.clear()

    assert await page.evaluate(FAILURE) == ""
    assert downloads(proxy) == [spoiled]


async def test_hits_are_read_in_their_own_snapshot_until_it_is_retired(tmp_path, visit):
    lines = ["The board met. " * 40] * 9 + ["Custody", "🙂 An otter"]
    old = {"url": "https://a.example/", "text": "\n".join(lines), "headings": [{"line": 9}]}
    read = "searcher.read(hit.place, hit.map.shown).then((r) => r.passage, (e) => e.message)"
    with Running(tmp_path / "data", whole_cards_bytes=0) as hub:
        hub.push([old])
        page, proxy = await visit(hub)
        await page.evaluate("searcher.search('otters').then((a) => ([hit] = a.result.hits))")
        assert await page.evaluate("searcher.refresh()") is False
        first_files = set(downloads(proxy))
        hub.push([old | {"text": "Another otter"}])

        assert await page.evaluate("searcher.refresh()") is True
        passage = await page.evaluate(read)
        assert [passage["text"][start:end] for start, end in passage["marks"]] == ["otter"]
        assert [passage["text"].split("\n")[line] for line in passage["headings"]] == ["Custody"]
        assert passage["index"] == passage["count"] - 1 > 0
        current = json.dumps(await segment_of(page))
        assert any(name not in current for name in first_files)
        assert all(name in current for name in await page.evaluate(CACHED))

        hub.clear()
        hub.push([{"url": "https://b.example/", "text": "A third otter"}])
        assert "Search again" in await page.evaluate(read)
        answer = await page.evaluate("searcher.search('otter')")
        assert [hit["url"] for hit in answer["result"]["hits"]] == ["https://b.example/"]
        assert len({each["sample"] for each in answer["requests"]}) == 3


async def test_another_origin_searches_blindly_in_its_own_thread(tmp_path, blank_page, web_folder):
    with Running(tmp_path / "data", whole_cards_bytes=0, cors_origins=web_folder.url()) as hub:
        hub.push([{"url": "https://a.example/", "text": "An otter"}])
        await blank_page.evaluate(START, [hub.url, {}])

        answer = await blank_page.evaluate("searcher.search('otter')")

    assert [hit["url"] for hit in answer["result"]["hits"]] == ["https://a.example/"]
    assert (len(answer["requests"]), blank_page.workers) == (2, [])
