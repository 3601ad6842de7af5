"""The browser reads citations and names, and leads with the provision, as Python does."""

import json
import random

from hushfind.query.parser import parse_search
from hushfind.wire.search import SearchRequest
from tests.support.codes import CITATIONS, CODES, LOOK_UPS
from tests.support.running import Running

QUERIES = [*(each[0] for each in LOOK_UPS), "HDSCMA", "HDSCMA rebate", "BERHT", "HDSCMA s. 125"]
READ = """async (texts) => {
  const { parseSearch } = await import("./engine/query/naming.js");
  return JSON.stringify(texts.map((text) => parseSearch(text).request));
}"""
SEARCH = """async (queries) => {
  const { Searcher } = await import("/search.js");
  const searcher = new Searcher(location.origin);
  const found = [];
  for (const query of queries) {
    const { hits } = (await searcher.search(query)).result;
    found.push(hits.map(({ url, citation, snippet }) => [url, citation, snippet]));
  }
  return found;
}"""


async def test_citations_and_names_give_the_same_requests(blank_page):
    rng, typed = random.Random(0), [*CITATIONS, *QUERIES]
    words = [word for text in typed for word in text.split()]
    texts = typed + [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(500)]

    requests = json.loads(await blank_page.evaluate(READ, texts))

    for text, request in zip(texts, requests, strict=True):
        assert SearchRequest.model_validate(request) == parse_search(text).request, text


async def test_the_same_provisions_lead_by_blind_reads(tmp_path, open_page):
    with Running(tmp_path / "data", whole_cards_bytes=0) as up:
        up.push(each.model_dump(mode="json", exclude_unset=True) for each in CODES)
        page = await open_page(up.url)

        found = await page.evaluate(SEARCH, QUERIES)

        for query, hits in zip(QUERIES, found, strict=True):
            expected = up.client.search(query, "hashed").hits
            assert hits == [[hit.url, hit.citation, hit.snippet] for hit in expected], query
