"""The modules of web/engine/watching/, with no hub behind them."""

import json
from importlib.resources import files
from urllib.parse import unquote

import pytest

VECTORS = json.loads((files("hushfind.web") / "watch-vectors.json").read_bytes())

MATCH = """async ({ part, sites, queries }) => {
  const { matchesIn } = await import("./engine/watching/alerts.js");
  return matchesIn(part, queries, sites);
}"""


async def excerpt_of(page, query, hunk):
    part = {"changes": [VECTORS["part"]["changes"][0] | {"hunks": [hunk]}], "families": []}
    ((found,),) = await page.evaluate(MATCH, VECTORS | {"part": part, "queries": [query]})
    return found


def marked(line):
    return line["kind"], [line["text"][start:end] for start, end in line["marks"]]


@pytest.mark.parametrize("kind", ["", "structured_"])
async def test_watches_match_the_published_changes(blank_page, kind):
    expected = {vector["query"]: vector["ids"] for vector in VECTORS[f"{kind}queries"]}
    log = {name: VECTORS[kind + name] for name in ("part", "sites")}

    found = await blank_page.evaluate(MATCH, log | {"queries": list(expected)})

    ids = [[match["change"]["id"] for match in matches] for matches in found]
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


async def test_a_watch_is_refused_with_its_reason_only_if_it_can_never_match(blank_page):
    said = await blank_page.evaluate(
        """async ({ refusals, structured_sites }) => {
          const { requireWatchable } = await import("./engine/watching/rules.js");
          const check = async (query) => requireWatchable(query, structured_sites);
          return Promise.all(refusals.map(({ query }) => check(query).catch((e) => e.message)));
        }""",
        VECTORS,
    )

    for vector, message in zip(VECTORS["refusals"], said, strict=True):
        assert vector["reason"] in (message or "") if vector["reason"] else not message, vector


async def test_edits_are_worded_and_linked(blank_page):
    worded = await blank_page.evaluate(
        """async (wordings) => {
          const { editLine, sectionLink } = await import("./engine/watching/wording.js");
          return wordings.map(({ edit }) => [editLine(edit), sectionLink("", edit)]);
        }""",
        VECTORS["wordings"],
    )

    assert worded == [[each["line"], each["fragment"]] for each in VECTORS["wordings"]]


async def test_the_query_for_a_page_a_section_or_a_site_matches_just_that(blank_page):
    part, sites = VECTORS["structured_part"], VECTORS["structured_sites"]
    queries = await blank_page.evaluate(
        """async ([changes, label]) => {
          const rules = await import("./engine/watching/rules.js");
          return [
            ...changes.slice(5).map(({ url }) => rules.pageWatch(url)),
            rules.sectionWatch(changes[3].url, "SCHEDULE 2 (Section 5)"),
            rules.siteWatch(label),
          ];
        }""",
        [part["changes"], sites[0]["label"]],
    )

    found = await blank_page.evaluate(MATCH, {"part": part, "sites": sites, "queries": queries})

    ids = [[match["change"]["id"] for match in matches] for matches in found]
    assert ids == [[6], [7], [8], [9], [10], [4], [1, 2, 3, 4, 6, 7, 8]]


async def test_a_file_carries_matches_read_and_unread_and_refuses_a_script_link(blank_page):
    written, read, refusal = await blank_page.evaluate(
        """async ({ structured_part: part, structured_sites: sites }) => {
          const { matchesIn } = await import("./engine/watching/alerts.js");
          const { readWatches, writeWatches } = await import("./engine/watching/file.js");
          const [matches] = matchesIn(part, ["proceeds"], sites);
          matches[0].unread = 0;
          const copy = () => readWatches(writeWatches([{ query: "proceeds", matches }]));
          const both = [JSON.parse(JSON.stringify(matches)), (await copy())[0].matches];
          matches[1].change.url = "javascript:alert(1)";
          return [...both, await copy().catch(({ message }) => message)];
        }""",
        VECTORS,
    )

    assert read == written and [match["unread"] for match in read] == [0, 1, 1, 1]
    assert "nothing was imported" in refusal


async def test_escapes_are_decoded_as_in_python(blank_page):
    paths = ["caf%E9/%C3%A9", "100%/a%20b", "%EF%BB%BFa", "%F0%9F%98x%ed%a0%80%zz"]

    decoded = await blank_page.evaluate(
        'async (all) => all.map((await import("./engine/query/text.js")).percentDecoded)', paths
    )

    assert decoded == list(map(unquote, paths))


async def test_a_search_says_that_an_operator_is_for_watches(blank_page):
    said = await blank_page.evaluate(
        """async () => {
          const { Searcher } = await import("./search.js");
          return new Searcher(location.href).search("a with:minor").catch(({ message }) => message);
        }"""
    )

    assert "with: works only in a watch" in said
