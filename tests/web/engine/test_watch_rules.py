"""The modules of web/engine/watching/, with no hub behind them."""

import json
from importlib.resources import files

VECTORS = json.loads((files("hushfind.web") / "watch-vectors.json").read_bytes())

MATCH = """async ({ part, sites, queries }) => {
  const { parse } = await import("./engine/query/parser.js");
  const { WatchMatcher } = await import("./engine/watching/matching.js");
  const { excerpt } = await import("./engine/watching/alerts.js");
  const matcher = new WatchMatcher(await Promise.all(queries.map(parse)), part.families);
  const found = queries.map(() => []);
  for (const change of part.changes) {
    const { label } = sites.find(({ id }) => id === change.site);
    matcher.match(change, label).forEach((marked, index) => {
      if (marked) found[index].push({ id: change.id, ...excerpt(marked) });
    });
  }
  return found;
}"""


async def excerpt_of(page, query, hunk):
    part = {"changes": [VECTORS["part"]["changes"][0] | {"hunks": [hunk]}], "families": []}
    ((found,),) = await page.evaluate(MATCH, VECTORS | {"part": part, "queries": [query]})
    return found


def marked(line):
    return line["kind"], [line["text"][start:end] for start, end in line["marks"]]


async def test_watches_match_the_published_changes(blank_page):
    expected = {vector["query"]: vector["ids"] for vector in VECTORS["queries"]}

    found = await blank_page.evaluate(MATCH, VECTORS | {"queries": list(expected)})

    ids = [[match["id"] for match in matches] for matches in found]
    assert dict(zip(expected, ids, strict=True)) == expected


async def test_a_phrase_is_marked_in_each_line_that_it_runs_through(blank_page):
    hunk = {"before": "🙂 a stable", "added": ["virtual", "🙂 currency, too"], "after": "End."}

    found = await excerpt_of(blank_page, '"stable virtual currency"', hunk)

    assert [marked(line) for line in found["lines"]] == [
        ("same", ["stable"]),
        ("added", ["virtual"]),
        ("added", ["🙂 currency"]),
    ]


async def test_a_match_at_the_end_of_a_long_document_is_found_and_kept(blank_page):
    lines = [f"Provision {number} applies." for number in range(20_000)]

    found = await excerpt_of(blank_page, "otter", {"added": [*lines, "and so " * 900 + "Otter."]})

    assert [marked(line) for line in found["lines"]] == [("added", ["Otter"])]
    assert found["linesLeftOut"] == len(lines)


async def test_quoted_phrases_are_offered_in_their_other_number(blank_page):
    expected = {
        '"virtual currency"': ["virtual currencies"],
        '"virtual currencies" "tax"': ["virtual currency", "taxes"],
        '"conflict of interest"': ["conflicts of interest"],
        '"monnaie virtuelle"': ["monnaies virtuelles"],
        '"réseaux sociaux"': ["réseau social"],
        '"conflit d\'intérêts"': ["conflits d'intérêts"],
        '"levy" OR "Levies"': [],
        'levy -"draft rule" category:"case law" "45-106" "暗号資産"': [],
    }

    forms = await blank_page.evaluate(
        """async (queries) => {
          const { otherForms } = await import("./watch/plurals.js");
          return queries.map((query) => otherForms(query).map(({ form }) => form));
        }""",
        list(expected),
    )

    assert dict(zip(expected, forms, strict=True)) == expected
