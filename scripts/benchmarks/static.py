"""A static search of the Python manual beside Pagefind's: build, download and first results.

Both run with their defaults on a copy that `python -m http.server` serves under a path, with no
compression. Pagefind is also asked with only each page's main part indexed. The queries are the
modules in the manual's inventory. Bytes are those of response bodies, for Hushfind's search page
and for Pagefind's API with the data of one result. A build of one page first fills numba's cache.
"""

import asyncio
import json
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Page, Response, Route

from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import HUSHFIND, Bench, Command
from scripts.benchmarks.signals import Answers, inventory
from tests.support.firefox import firefox
from tests.support.needs import PYTHON_DOCS
from tests.support.services import HOST, free_port
from tests.support.site import Site

FIRST_QUERY, SECOND_QUERY = "json", "asyncio event loop"
OURS = """async (query) => {
  const [field, results] = ["input", ".hushfind-results"].map((s) => document.querySelector(s));
  field.value = query;
  field.dispatchEvent(new Event("input"));
  while (results.ariaBusy === "true") await new Promise((done) => setTimeout(done, 5));
  return results.querySelector("a")?.pathname ?? "";
}"""
THEIRS = """async ([folder, query]) => {
  const pagefind = await import(`/manual/${folder}/pagefind.js`);
  await pagefind.options({ baseUrl: "/manual/" }); // It guesses that only from its usual folder.
  const { results } = await pagefind.search(query);
  return new URL((await results[0]?.data())?.url ?? "", location).pathname;
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    manual = bench.scratch / "www" / "manual"
    shutil.copytree(PYTHON_DOCS, manual, ignore_dangling_symlinks=True, symlinks=True)
    pagefind: Command = [sys.executable, "-m", "pagefind", "--site", manual]
    _seconds([HUSHFIND, "build", manual / "distributing", "--out", bench.scratch / "warm"])
    theirs = _seconds(pagefind)
    _seconds([*pagefind, "--root-selector", "[role=main]", "--output-subdir", "main"])
    ours = _seconds([HUSHFIND, "build", manual, "--out", manual / "find"])
    yield Figure("Static, build, seconds", ours[0], "Pagefind", theirs[0], 1)
    yield Figure("Static, build, CPU seconds", ours[1], "Pagefind", theirs[1], 1)
    (manual / "blank.html").write_text('<link rel="icon" href="data:,">')
    with closing(Site()) as site:
        listed = inventory(site, "py:module").items()
        modules = {name: {u.replace(site.origin, "/manual") for u in urls} for name, urls in listed}
    with _serving(manual.parent, log := bench.scratch / "requests.log") as url:
        with chromium_page() as page:
            yield from _in_chromium(page, f"{url}/manual", manual / "find", modules)
        requests = asyncio.run(_in_firefox(f"{url}/manual", bench.scratch, log))
        yield Figure("Static, requests of a second search in Firefox", requests, at_most=0)


def _seconds(command: Command) -> tuple[float, float]:
    """Return the time that a command takes, by the clock and on the processor."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, sum(after[:2]) - sum(before[:2])


@contextmanager
def _serving(folder: Path, log: Path) -> Iterator[str]:
    port = free_port()
    command = [sys.executable, "-u", "-m", "http.server", "-b", HOST, "-d", str(folder), str(port)]
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            next(server.stdout or iter(()))  # It says that it is serving.
            yield f"http://{HOST}:{port}"
        finally:
            server.terminate()


def _in_chromium(page: Page, url: str, out: Path, modules: Answers) -> Iterator[Figure]:
    responses: list[Response] = []
    page.context.on("response", lambda response: responses.append(response))

    def taken() -> tuple[int, float]:
        """Return the requests and megabytes since the last call."""
        sizes = [int(response.headers.get("content-length", 0)) for response in responses]
        responses.clear()
        return len(sizes), sum(sizes) / 1e6

    def first_share(script: str, *before: str) -> float:
        asked = ((page.evaluate(script, [*before, n] if before else n), n) for n in modules)
        return 100 * sum(first in modules[name] for first, name in asked) / len(modules)

    page.goto(f"{url}/blank.html")
    taken()
    page.evaluate(THEIRS, ["pagefind", FIRST_QUERY])
    their_first = taken()
    page.evaluate(THEIRS, ["pagefind", SECOND_QUERY])
    their_second = taken()
    default, tuned = first_share(THEIRS, "pagefind"), first_share(THEIRS, "main")
    taken()

    # The first file after the index is held back, so the results cannot have used any later one.
    held: list[Route] = []
    vocabulary = json.loads((out / "hushfind.json").read_text())["vocabulary"]["name"]
    page.route(f"**/*{vocabulary[:16]}*", lambda route: held.append(route))
    page.goto(f"{url}/{out.name}/#q={FIRST_QUERY}")
    page.wait_for_selector(".hushfind-hit")
    first = taken()
    held[0].continue_()
    page.wait_for_selector("[aria-busy=false]")
    rest = taken()
    page.evaluate(OURS, SECOND_QUERY)
    peer = "Pagefind"
    yield Figure("Static, MB to the first result", first[1], peer, their_first[1], 2, at_most=2)
    yield Figure("Static, requests to the first result", first[0], peer, their_first[0])
    yield Figure("Static, MB in all", first[1] + rest[1], decimals=2)
    second = taken()[0]
    yield Figure("Static, requests of a second search", second, peer, their_second[0], at_most=0)
    share, measured = first_share(OURS), f"Static, {len(modules)} modules first, %"
    yield Figure(measured, share, peer, default, 1, at_least=default)
    yield Figure(measured, share, "On main parts", tuned, 1, at_least=tuned)


async def _in_firefox(url: str, folder: Path, log: Path) -> int:
    async with firefox(folder, {}) as tab:
        await tab.goto(f"{url}/find/#q={FIRST_QUERY}")
        await tab.shows("[aria-busy=false] .hushfind-title", "JSON encoder and decoder")
        before = log.read_text().count("\n")
        await tab.evaluate(f"({OURS})({json.dumps(SECOND_QUERY)})")
        await tab.shows(".hushfind-title", "Event Loop")
        return log.read_text().count("\n") - before
