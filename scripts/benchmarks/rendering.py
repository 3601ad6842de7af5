"""Memory of a worker over 300 renders, what it leaves running, and the size of screenshots.

The site is a script-built application whose pages fetch their text from the Python manual. Memory
is the worker's with all its children, as proportional set size (PSS, so Linux only). It has
levelled off if the peak of the run's second half is little above that of the first.
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from statistics import fmean
from typing import Any
from urllib.request import urlopen

import psutil

from scripts.benchmarks.documents import find_worker, watching_memory
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import STOP_SECONDS, Bench, BenchError, Hushfind
from tests.support.needs import PYTHON_DOCS, program
from tests.support.site import Site

RENDERS = 300
MAX_GROWTH = 1.15
SHELL = """<link rel=stylesheet href=/_static/pydoctheme.css><main class=body></main><script>
fetch("/rendering");
fetch("/library/%s").then(async (response) => {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const content = page.querySelector("[role=main]");
  content.querySelectorAll("a, img").forEach((node) => node.replaceWith(node.textContent));
  document.querySelector("main").append(content, "Colophon");
});
</script>"""


def measure(bench: Bench) -> Iterator[Figure]:
    program("chromium", "chromium-browser")
    with closing(application()) as site, bench.hushfind() as hushfind:
        worker = find_worker(hushfind)
        started: set[psutil.Process] = set()

        def note_children(request: Any) -> None:
            with suppress(psutil.NoSuchProcess):
                started.update(worker.children(recursive=True))
            request.answer(status=204)

        site.routes["/rendering"] = note_children
        with watching_memory(worker) as megabytes:
            hushfind.run("site", "add", site.url("/app/"))
            hushfind.run("wait")
        kilobytes = fmean(screenshot_sizes(hushfind)) / 1000
    _, left = psutil.wait_procs(started, timeout=STOP_SECONDS)
    half = len(megabytes) // 2
    growth = max(megabytes[half:]) / max(megabytes[:half])

    yield Figure(f"Worker over {RENDERS} renders, peak PSS MB", max(megabytes), at_most=900)
    yield Figure("Peak of second half over first", growth, decimals=2, at_most=MAX_GROWTH)
    yield Figure("Processes left after stopping", sum(map(is_alive, left)), at_most=0)
    yield Figure("Page screenshot, mean kB", kilobytes, decimals=1, at_most=15)


def application() -> Site:
    names = sorted(file.name for file in PYTHON_DOCS.glob("library/*.html"))[:RENDERS]
    if len(names) < RENDERS:
        raise BenchError(f"{PYTHON_DOCS} is missing. Install Debian's python3.11-doc.")
    site = Site(folder=PYTHON_DOCS)
    site.serve("/app/", "".join(f"<li><a href={name}>{name}</a>" for name in names))
    for name in names:
        site.serve(f"/app/{name}", SHELL % name)
    return site


def screenshot_sizes(hushfind: Hushfind) -> Iterator[int]:
    """Yield the sizes of a sample of the previews, once every page proves to be rendered."""
    with hushfind.client() as client:
        result = client.search("colophon", mode="hashed", limit=50)
    if result.total != RENDERS or not all(hit.preview for hit in result.hits):
        raise BenchError(
            f"{result.total} of {RENDERS} pages were rendered, or previews are missing"
        )
    for hit in result.hits:
        with urlopen(str(hit.preview)) as preview:
            yield len(preview.read())


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
