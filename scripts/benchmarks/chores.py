"""An operator's and a programmer's everyday work, on folders of 200 and of 20,000 text files.

Each file is 3 kB of the laws. A command's time includes its start. The peers are the plainest tools
that do a part of the job: tantivy reads and indexes the files, `sha256sum` reads what is stored,
and `tar` packs and unpacks it. A purge is set beside a whole `reindex`. For the catching up, one
file in ten is edited, which is about a month of a busy site.
"""

import asyncio
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from hushfind import AsyncClient
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, Connection, Hushfind, read_laws, run
from scripts.benchmarks.latency import hashed_request
from scripts.benchmarks.peers import Entry, Tantivy
from tests.support.needs import program

SIZES = (200, 20_000)
FILE_CHARACTERS = 3000
QUERIES = ("fishing licence", "pension benefits", "customs duty", "appeal board", "oath of office")
ENGINE = Path(__file__).parents[2] / "web" / "search.js"
IN_NODE = """
const { Searcher } = await import(process.argv[1]), searcher = new Searcher(process.argv[2]);
const seconds = [];
for (const query of JSON.parse(process.argv[3])) {
  const start = performance.now();
  await searcher.search(query);
  seconds.push((performance.now() - start) / 1000);
}
console.log(JSON.stringify(seconds));
"""


def measure(bench: Bench) -> Iterator[Figure]:
    for size in SIZES:
        for each in chores(bench, size):
            yield replace(each, measure=f"{size:,} files: {each.measure}, s", decimals=3)


def chores(bench: Bench, size: int) -> Iterator[Figure]:
    files, backup = write_files(bench, size), bench.folder() / "backup.tar"
    folder = files[0].parent
    with bench.hushfind() as hushfind:

        def done(*command: str | Path) -> float:
            """Time a command until all that it set going can be found."""
            return seconds(hushfind.run, *command) + seconds(hushfind.run, "wait")

        entries = (Entry(file.name, "", file.read_text()) for file in files)
        peer = Tantivy.name, seconds(Tantivy(bench.folder()).load, entries)
        yield Figure("adding", done("site", "add", folder), *peer)
        yield from searches(hushfind)
        yield Figure("a recrawl with no change", done("site", "recrawl", "1"))
        watches = "--file", bench.folder() / "watches.json"
        hushfind.run("watch", "add", "amended", *watches)
        for file in files[::10]:
            file.write_text(f"{file.read_text()}\nThis was amended.")
        yield Figure("taking in edits", done("site", "recrawl", "1"))
        yield Figure("watch run", seconds(hushfind.run, "watch", "run", *watches))
        yield Figure("changes", seconds(hushfind.run, "changes"))
        stored = hushfind.data / "documents"
        reading = ["find", str(stored), "-type", "f", "-exec", "sha256sum", "{}", "+"]
        yield Figure("check", seconds(hushfind.run, "check"), "sha256sum", seconds(run, reading))
        packing = seconds(run, ["tar", "-cf", backup.with_name("peer.tar"), "-C", stored, "."])
        yield Figure("backup", seconds(hushfind.run, "backup", backup), "tar", packing)
        rebuilding = seconds(hushfind.run, "reindex")
        yield Figure("purge", seconds(hushfind.run, "purge", files[1]), "reindex", rebuilding)
    if bench.servers:
        return
    started = time.monotonic()
    with bench.hushfind(data=hushfind.data):
        yield Figure("start-up", time.monotonic() - started)
    unpacking = seconds(run, ["tar", "-xf", backup, "-C", bench.folder()])
    restoring = seconds(hushfind.run, "restore", backup, "--data", bench.folder())
    yield Figure("restore", restoring, "tar", unpacking)


def searches(hushfind: Hushfind) -> Iterator[Figure]:
    """Yield the median time of a search through each interface. The first loads what it needs."""

    def typical(search: Callable[[str], object]) -> float:
        return median(seconds(search, query) for query in QUERIES)

    with closing(Connection(hushfind.port)) as http:
        yield Figure(
            "hashed search by HTTP", typical(lambda query: http.search(hashed_request(query)))
        )
    with hushfind.client() as client:
        yield Figure("blind search by Client", typical(client.search))
    with asyncio.Runner() as runner:
        awaited = AsyncClient(hushfind.url, cache=hushfind.data / "cache")
        yield Figure(
            "blind search by AsyncClient", typical(lambda q: runner.run(awaited.search(q)))
        )
        runner.run(awaited.close())
    node = [program("node"), "--input-type=module", "--eval", IN_NODE, ENGINE.as_uri()]
    times = subprocess.check_output([*node, hushfind.url, json.dumps(QUERIES)])
    yield Figure("blind search in Node", median(json.loads(times)))
    yield Figure("hushfind search", typical(partial(hushfind.run, "search")))


def write_files(bench: Bench, count: int) -> list[Path]:
    lines = (line for law in read_laws(bench) for line in law["text"].split("\n"))
    folder = bench.folder()
    files = [folder / f"file-{number}.txt" for number in range(count)]
    for file in files:
        text = ""
        while len(text) < FILE_CHARACTERS:
            text += f"{next(lines)}\n"
        file.write_text(text)
    return files


def seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.monotonic()
    call(*arguments)
    return time.monotonic() - started
