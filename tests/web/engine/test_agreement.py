"""The browser must read text exactly as Python does, or its hashes find nothing."""

import json
import random

from hushfind.analysis.terms import fold, hex_hash, query_terms
from hushfind.query.parser import parse
from hushfind.wire.search import SearchRequest
from tests.support.garbled_queries import random_queries
from tests.support.vectors import CONNECTORS, QUERIES, TEXTS, expected_request

# JSON both ways is quick, and carries lone surrogates.
READ = """async (texts) => {
  const { fold, hexHash, queryTerms } = await import("./engine/analysis/terms.js");
  const { parse } = await import("./engine/query/parser.js");
  const readings = [];
  for (const text of JSON.parse(texts)) {
    const terms = queryTerms(fold(text)).map((run) => run.map((term) => term.text));
    const hashes = await Promise.all(terms.flat().map(hexHash));
    const { words, ...query } = await parse(text);
    readings.push({ text, folded: fold(text), terms, hashes, ...query });
  }
  return JSON.stringify(readings);
}"""

PIECES = [
    *'     ""+-.,:/_()#**',
    *"acK19éßİıΣςǆŉſ™²ﬁ½Ａ“”«」‐–−’ʼ暗号がｶﾞー한ก้йक़ا𠮷𝐀🙂",
    *"\t\n\x00\x1c\x85\xa0\xad\u0301\u0345\u1680\u200b\u2027\u2028\u3000\u3099\ufeff\ud800",
    *[
        " OR ",
        " -",
        " +",
        "++",
        "-\xad",
        "(a)",
        "(12345)",
        "45-106",
        "securities",
        "www.",
        "http://",
    ],
    *[" site:", " TYPE:", " lang:", " -category:", " after:", " -before:"],
    *["define ", "what is ", "who ", "?", " in:news", " sort:date"],
    *["2024", "0000", "0001", "-02-29", "/13", ".0"],
]


async def read_in_browser(page, texts):
    return json.loads(await page.evaluate(READ, json.dumps(texts)))


async def assert_agreement(page, texts):
    for text, reading in zip(texts, await read_in_browser(page, texts), strict=True):
        terms = [[term.text for term in run] for run in query_terms(fold(text))]
        query = parse(text)
        assert reading | {"request": SearchRequest.model_validate(reading["request"])} == {
            "text": text,
            "folded": fold(text),
            "terms": terms,
            "hashes": [hex_hash(term) for run in terms for term in run],
            "request": query.request,
            "truncated": query.truncated,
            "widened": query.widened,
            "tooDeep": query.too_deep,
            "tokens": [{"source": each.source, "isPlain": each.is_plain} for each in query.tokens],
            "understood": query.understood,
            "notices": [notice.model_dump() for notice in query.notices],
        }


async def test_text_gives_the_published_terms_and_hashes(blank_page):
    readings = await read_in_browser(blank_page, [vector["text"] for vector in TEXTS])

    assert [{key: reading[key] for key in TEXTS[0]} for reading in readings] == TEXTS


async def test_queries_give_the_published_requests(blank_page):
    readings = await read_in_browser(blank_page, [vector["query"] for vector in QUERIES])

    requests = [SearchRequest.model_validate(reading["request"]) for reading in readings]
    assert requests == [expected_request(vector) for vector in QUERIES]


async def test_both_languages_read_random_text_alike(blank_page):
    rng = random.Random(2)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(1, 24))) for _ in range(5000)]

    await assert_agreement(blank_page, texts)


async def test_both_languages_read_connectors_alike(blank_page):
    await assert_agreement(
        blank_page, [each["query"] for each in CONNECTORS] + random_queries(1500)
    )


async def test_both_languages_cut_long_queries_alike(blank_page):
    words = [f"w{number}" for number in range(300)]
    texts = [
        " ".join(words),
        " OR ".join(words),
        " site:".join(words),
        f'"{" ".join(words)}"',
        f'-"{" 1.2.3 ".join(words[:30])}"',
        f'-"{" ".join(words[:33])}"',
        f'a OR "{" ".join(words[:33])}"',
        f"a OR ({' '.join(words)})",
        f"a NOT ({' OR '.join(words)})",
        f"a /s ({' OR '.join(words)})",
        " /5 ".join(words[:20]),
        " section:".join(words[:20]),
        "(" * 2000 + "a OR b" + ")" * 2000,
        "a NOT b c OR (" * 8 + "d e" + ")" * 8,
        "暗号資産" * 40,
        "🙂" * 9_995 + " currency",
    ]

    await assert_agreement(blank_page, texts)
