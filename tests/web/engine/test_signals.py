"""The browser's engine ranks, collapses, explains and answers as Python's does, in two rounds."""

import json
from contextlib import closing

import httpx2
import pytest

from hushfind import Client
from hushfind.hub.limits import Limits
from tests.support.acts import act
from tests.support.prose import prose
from tests.support.running import Running
from tests.support.site import Site

PICTURE = {"thumbnail": "AAAA", "page": "https://big.example/", "width": 400, "height": 300}
QUERIES = [
    *[
        "otter",
        "otter kelp",
        "otter sort:date",
        "otter kelp sort:date",
        '"sea otter"',
        "otter in:news",
    ],
    *["in:video", "otter in:images", "define berth", "what is a shell bank?", "lutra", "+lutra"],
    *["When does a mooring permit expire?", "otter site:small.example", "berth"],
    *["define quay", "why do anchors rust?", "glossary", "otter site:127.0.0.1"],
    *["quay", "duty to pay", '"duty to levy"', "otter kelp otter"],
]
SEARCHES = """async (queries) => {
  const { Searcher } = await import("/search.js");
  const searcher = new Searcher(location.origin);
  const answers = [];
  for (const query of queries) answers.push(await searcher.search(query));
  const plain = answers.map(({ result, requests }) => [result, requests.map(({ bytes }) => bytes)]);
  return JSON.stringify(plain, (key, value) => (key === "place" ? undefined : value));
}"""


def documents():
    for n in range(40):
        dated = {"published": f"{2000 + n % 25}-03-01", "article": n % 2 > 0, "video": n % 7 == 0}
        text = "sea otter " * (4 + n % 3) + "kelp " * (n % 2) + prose(n, n % 4)
        yield dated | {"url": f"https://big.example/{n}", "text": text}
    for n in range(3):
        picture = PICTURE | {"hash": f"{0x5A3C96E1D2B4780F ^ 0x1F1 * n:016x}"}
        yield {"url": f"https://big.example/{n}.png", "text": "An otter", "picture": picture}
        yield {"url": f"https://small.example/{n}", "text": "otter " * 3 + prose(f"small {n // 2}")}
    yield {"url": "https://small.example/levies", "text": act(60).text}
    mammals = "Phoca\n1 It dives.\nLutra\n2 It swims.\nCastor\n3 It builds."
    yield {"url": "https://small.example/mammals", "text": mammals}
    terms = (
        "🙂 Terms\nBerth: the place where a ship is moored.\nIn this Act, shell bank means a bank."
    )
    yield {
        "url": "https://small.example/act",
        "text": f"{terms} A mooring permit expires after a year.",
    }
    yield {
        "url": "https://small.example/glossary",
        "title": "🙂 Glossary",
        "language": "en",
        "text": "🙂 Glossary\nQuay\nWhere a ship is loaded from.\n"
        "Why do anchors rust?\nSalt water eats their iron.",
        "headings": [{"line": 0}, {"line": 1}],
    }


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signals") / "data"
    with Running(folder, whole_cards_bytes=0) as running, closing(Site()) as site:
        links = "".join(f'<a href="/{n}">Page</a>' for n in range(3))
        site.serve("/", html=f'{links}<a href="/named">Lutra</a><a href="/print">Page</a>')
        site.serve("/print", html=f"<p>Print<p>otter {prose('crawled named')}Lutra")
        for name in (*range(3), "named"):
            site.serve(
                f"/{name}", html=f'<p>otter {prose(f"crawled {name}")}<a href="/named">Lutra</a>'
            )
        running.client.add_site(site.url("/"))
        running.client.wait()
        running.push(documents())
        yield running


async def test_every_search_gives_what_it_gives_in_python_for_two_rounds(
    hub, open_page, make_proxy
):
    proxy = make_proxy(hub.url)
    page = await open_page(f"{proxy.url}/api/v1/collection", tolerated="Failed to load")
    with Client(hub.url) as client:
        text, image = (client.search(each).hits[0].like for each in ("kelp", "in:images"))
        queries = [*QUERIES, f"like:{text}", f"like:{text} otter", f"like:{image} in:images"]
        expected = [client.search(query).model_dump(mode="json") for query in queries]

    results, sent = zip(*json.loads(await page.evaluate(SEARCHES, queries)), strict=True)

    for query, result, wanted in zip(queries, results, expected, strict=True):
        assert result == wanted, query
    assert all(result["hits"] for result in results)
    assert sum(bool(result["answer"]) for result in results) == 5
    assert results[queries.index("define quay")]["answer"]["language"] == "en"
    assert results[queries.index("glossary")]["hits"][0]["snippet"].startswith("Quay")
    assert any(hit["copies"] for result in results for hit in result["hits"])
    (named,) = (
        hit for hit in results[queries.index("otter site:127.0.0.1")]["hits"] if hit["copies"]
    )
    assert (named["url"][-6:], named["copies"][0]["url"][-6:]) == ("/named", "/print")
    (linked,) = (hit for hit in results[queries.index("lutra")]["hits"] if "named" in hit["url"])
    assert linked["parts"]["headings"] > 0
    assert any("anchors" in hit["parts"] for result in results for hit in result["hits"])
    assert len({tuple(sizes) for sizes in sent}) == 1
    assert sum(each.path.endswith("/reads") for each in proxy.exchanges) == 2 * len(queries)


async def test_ties_pages_and_similar_texts_are_as_in_the_index_across_segments(
    tmp_path, open_page
):
    def twin(number):
        url = f"https://{'cab'[number % 3]}.example/{number}"
        dated = {"published": f"2024-01-0{number % 4}"} if number % 4 else {}
        return dated | {"url": url, "text": f"otter kelp reef\n{number}", "pages": [0, 0, 1]}

    pages = list(range(Limits().min_base_passages))
    book = {"url": "https://b.example/", "text": "lonely\n" * len(pages), "pages": pages}
    with Running(tmp_path / "data", whole_cards_bytes=0) as hub:
        hub.push([book, *map(twin, range(0, 24, 2))])
        hub.push(map(twin, range(1, 24, 2)))
        hub.push([twin(10) | {"text": "otter kelp reef\n99"}])
        page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
        like = hub.client.search("7").hits[0].like
        queries = ["otter", "type:text", "lonely", f"like:{like}"]
        expected = [hub.client.search(query, "hashed").model_dump(mode="json") for query in queries]

        answers = json.loads(await page.evaluate(SEARCHES, queries))

        assert len(httpx2.get(f"{hub.url}/api/v1/snapshot?format=2").json()["segments"]) == 2
    assert [result for result, _ in answers] == expected
    assert expected[-1]["total"] == 23
