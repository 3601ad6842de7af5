"""How much of its tick a round takes to choose, for the costliest kinds of query on the laws.

It counts the thread's processor time, which other load hardly moves. Each query is searched, asked
for more nine times, and exported. The figure is its slowest round.
"""

import gc
import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest.mock import patch

from hushfind import Client
from hushfind.blind import rounds
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench

QUERIES = {
    "plain words": "minister may make regulations",
    "/5": "minister /5 regulations",
    "/s": "person /s offence /s liable",
    "/p": "the /p of /p shall /p may",
    "section:": "section:2 means minister",
    "brackets": '(minister OR governor OR "the board") /s (order OR regulation* OR direct*) AND '
    "((fine OR penalty) /10 (person OR corporation) OR (notice /p days /p writing)) "
    'AND NOT ("income tax" /5 act)',
}
MORE = 9
EXPORTED = 50
TICK_MS = 1000 * rounds.TICK_SECONDS
# A browser's tick starts when an answer has come, so decoding that counts too.
SET_UP = """async () => {
  const { BlindSearcher } = await import("/engine/blind/searcher.js");
  const { Rounds } = await import("/engine/blind/rounds.js");
  window.engine = new BlindSearcher(`${location.origin}/api/v1/`);
  await engine.load();
  const [send, read] = [fetch, Rounds.prototype.read];
  window.fetch = async (...request) => {
    const response = await send(...request), body = await response.arrayBuffer();
    await mark(false);
    return new Response(body, response);
  };
  Rounds.prototype.read = async function (...given) {
    await mark(true);
    return read.apply(this, given);
  };
}"""
SEARCH = """async ([query, most, size]) => {
  const begin = () => new Promise((rested) => setTimeout(rested, 50)).then(() => mark(false));
  for (let more = 0; more <= most; more++) {
    await begin();
    await engine.search(query, 0, 10, Date.now(), more);
  }
  await begin();
  await engine.list(query, size, Date.now());
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    with bench.hushfind() as hushfind:
        hushfind.load(bench.sample(LAWS))
        for where, times in (("Python", in_python), ("Chromium", in_chromium)):
            for kind, spent in times(hushfind.url):
                yield Figure(f"Slowest round, {kind}, {where}, ms", max(spent), at_most=TICK_MS)


def in_python(url: str) -> Iterator[tuple[str, list[float]]]:
    spent, read_round = list[float](), rounds.read_round

    def timed_round(transport: Any, tables: Any, work: int, choose: Callable[[], Any]) -> Any:
        def timed() -> Any:
            started, chosen = time.thread_time(), choose()
            spent.append(1000 * (time.thread_time() - started))
            return chosen

        return read_round(transport, tables, work, timed)

    gc.freeze()  # Or a full garbage collection would go through all that the benchmarks import.
    with Client(url) as client, patch.object(rounds, "read_round", timed_round):
        for kind, query in QUERIES.items():
            spent.clear()
            for more in range(1 + MORE):
                client.search(query, more=more)
            list(client.listing(query).read(EXPORTED))
            yield kind, spent.copy()


def in_chromium(url: str) -> Iterator[tuple[str, list[float]]]:
    spent, marks = list[float](), list[float]()
    with chromium_page() as page:
        tools = page.context.new_cdp_session(page)

        def mark(is_chosen: bool) -> None:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            marks.extend(1000 * each["value"] for each in metrics if each["name"] == "ThreadTime")
            if is_chosen:
                spent.append(marks[-1] - marks[-2])

        page.expose_function("mark", mark)
        page.goto(f"{url}/api/v1/collection")  # Any page of the origin will do.
        tools.send("Performance.enable")
        page.evaluate(SET_UP)
        for kind, query in QUERIES.items():
            spent.clear()
            page.evaluate(SEARCH, [query, MORE, EXPORTED])
            yield kind, spent.copy()
