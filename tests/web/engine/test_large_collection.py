"""The browser where common words count only in titles. Python's client is the model."""

import json

from tests.support.large_collection import QUERIES, STEMS, large_hub
from tests.support.open_tables import OpenTables

SEARCH = """async ([segments, queries]) => {
  const { QuerySession } = await import("./engine/blind/query_session.js");
  const { parse } = await import("./engine/query/parser.js");
  const { Snapshot } = await import("./engine/snapshot/reader.js");
  const file = async ({ name }) => new Uint8Array(await (await fetch(`/${name}`)).arrayBuffer());
  const snapshot = await Snapshot.open(segments, file);
  const read = (tables, wanted) =>
    Promise.all(
      tables.map(async ({ shape }, at) => {
        const [all, size] = [await file(shape), shape.page_bytes];
        return new Map(wanted[at].map((page) => [page, all.slice(page * size, (page + 1) * size)]));
      }),
    );
  const results = [];
  for (const query of queries) {
    const session = new QuerySession(snapshot, parse(query).request);
    session.takePostings(await read(snapshot.postingsTables, await session.postingsWanted()));
    session.takeCards(await read(snapshot.cardTables, await session.cardsWanted(0, 10)));
    results.push(await session.result(0, 10));
  }
  return JSON.stringify(results);
}"""


def essence(result):
    hits = [
        [hit[name] for name in ("url", "score", "snippet", "missing")] for hit in result["hits"]
    ]
    words = [
        [word[name] for name in ("documents", "common", "partial")] for word in result["words"]
    ]
    return hits, words, [result[name] for name in ("total", "unchecked", "pending", "partial")]


async def test_one_search_gives_what_it_gives_in_python(tmp_path, blank_page, web_folder):
    queries = [*QUERIES, *(stem + ending for stem in STEMS[:9] for ending in ("", "ed"))]
    async with large_hub(tmp_path / "data") as hub:
        tables = await OpenTables.of(hub)
        snapshot = tables.snapshot
        for file in (file for segment in snapshot.described for file in segment.files()):
            web_folder.serve(f"/{file.name}", body=(tables.folder / file.name).read_bytes())
        for table in (*snapshot.postings_tables, *snapshot.card_tables):
            web_folder.serve(f"/{table.shape.name}", body=b"".join(tables.pages(table).values()))
        segments = [segment.model_dump(mode="json") for segment in snapshot.described]

        results = json.loads(await blank_page.evaluate(SEARCH, [segments, queries]))

        for query, result in zip(queries, results, strict=True):
            assert essence(result) == essence(tables.search(query).model_dump(mode="json")), query
