"""Whether blind and hashed search give the same top ten, in Python and in Chromium.

Every line of the laws' queries.txt and every Cranfield query is asked. Also, for phrases drawn at
random from the laws, how often one blind round finds a true match, and the exact count.
"""

import random
from collections.abc import Iterator

from hushfind import Client
from hushfind.client import Mode
from scripts.benchmarks import quality
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, Hushfind, plain_words, read_laws

PHRASES = 500
TOP_TENS = """async (queries) => {
    const { Searcher } = await import(`${location.origin}/search.js`);
    const searcher = new Searcher(location.origin), tops = [];
    for (const query of queries) {
        tops.push((await searcher.search(query)).result.hits.map((hit) => hit.url));
    }
    return tops;
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    folder = bench.sample("judged/cranfield")
    with bench.hushfind() as hushfind:
        hushfind.load(quality.as_json_lines(bench, quality.read_corpus(folder)))
        yield from compare("Cranfield", hushfind, list(quality.read_queries(folder).values()))
    queries = bench.sample("laws/queries.txt").read_text(encoding="utf-8").splitlines()
    texts = [law["text"].split() for law in read_laws(bench)]
    with bench.hushfind() as hushfind, hushfind.client() as client:
        hushfind.load(bench.sample(LAWS))
        yield from compare("Laws", hushfind, list(map(plain_words, queries)))
        for length in (2, 3):
            results = [client.search(each) for each in draw_phrases(texts, length)]
            exact = sum(not (each.unchecked or each.partial) for each in results)
            name = f"{length}-word phrases counted exactly at once, %"
            yield Figure(name, 100 * exact / PHRASES, decimals=1, at_least=95 * (length == 2))
            found = sum(bool(each.hits) for each in results)
            name = f"{length}-word phrases matched in a round, %"
            yield Figure(name, 100 * found / PHRASES, decimals=1, at_least=90)


def compare(name: str, hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    with hushfind.client() as client, chromium_page() as page:
        hashed = top_tens(client, queries, "hashed")
        page.goto(f"{hushfind.url}/api/v1/collection")  # Any page of the origin will do.
        blind = {
            "Python": top_tens(client, queries, "blind"),
            "Chromium": page.evaluate(TOP_TENS, queries),
        }
    for where, tops in blind.items():
        same = sum(ours == theirs for ours, theirs in zip(tops, hashed, strict=True))
        yield Figure(f"{name}, same top ten in {where}", same, at_least=len(queries))


def top_tens(client: Client, queries: list[str], mode: Mode) -> list[list[str]]:
    return [[hit.url for hit in client.search(query, mode).hits] for query in queries]


def draw_phrases(texts: list[list[str]], length: int) -> Iterator[str]:
    """Yield runs of words with no punctuation, each place in the laws being equally likely."""
    rng, sizes, count = random.Random(length), [len(text) for text in texts], 0
    while count < PHRASES:
        (text,) = rng.choices(texts, sizes)
        start = rng.randrange(len(text))
        if len(words := text[start : start + length]) == length and "".join(words).isalpha():
            count += 1
            yield '"{}"'.format(" ".join(words))
