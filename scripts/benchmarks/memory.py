"""The memory of an idle hub, and a worker's crawl under a hard cap.

The hub runs alone. Its own memory is what it and all its children hold apart from files. PSS adds
their share of mapped files, such as libraries and the index, which the system can take back. It is
measured three times: when new, after it has taken in the Python manual and the text PDFs and been
searched in both modes, and after a restart and the same searches. Each time it is first left alone
for 75 seconds, as its children stay for a minute after their last work.

The worker and its children are in a control group with no swap, which counts their cached files
too. Making one needs root. It runs with default settings, and no conversion may fail.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from hushfind.system.processes import KEEP_SECONDS
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import HUSHFIND, Bench, BenchError, Hushfind
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site

HUB_MB = 150
WORKER_MB = 400
NO_TEXT = ("scan-", "user-password")
IDLE_SECONDS = KEEP_SECONDS + 15
QUERIES = (
    "context manager",
    '"event loop"',
    "dictionery",
    "pathl*",
    "regulation OR act",
    "zipfile",
)


def measure(bench: Bench) -> Iterator[Figure]:
    if not PYTHON_DOCS.exists():
        raise BenchError(f"{PYTHON_DOCS} is missing. Install Debian's python3.11-doc.")
    folder = bench.sample("documents")
    pdfs = [file.name for file in folder.glob("*.pdf") if not file.name.startswith(NO_TEXT)]
    with (
        bench.hushfind("hub") as hub,
        closing(Site(folder=PYTHON_DOCS)) as manual,
        closing(Site(folder=folder)) as library,
    ):
        yield from idle(hub, "new")
        library.serve("/", html="".join(f'<p><a href="{name}">{name}</a></p>' for name in pdfs))
        with capped_worker(hub) as group:
            hub.run("site", "add", manual.url("/index.html"))
            hub.run("site", "add", library.url("/"))
            hub.run("wait")
            yield from group_figures(group)
        yield from crawl_figures(hub, len(pdfs))
        search(hub)
        yield from idle(hub, "after work")
    with bench.hushfind("hub", data=hub.data) as restarted:
        search(restarted)
        yield from idle(restarted, "restarted and searched")


def search(hub: Hushfind) -> None:
    with hub.client() as client:
        for query in QUERIES:
            client.search(query, "blind")
            client.search(query, "hashed")


def idle(hub: Hushfind, when: str) -> Iterator[Figure]:
    time.sleep(IDLE_SECONDS)
    process = psutil.Process(hub.pid)
    held = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
    own = sum(each.rss - each.shared + each.swap for each in held)
    yield Figure(f"Idle hub, {when}, own MB", own / 1e6, at_most=HUB_MB)
    yield Figure(f"Idle hub, {when}, PSS MB", sum(each.pss for each in held) / 1e6)
    yield Figure(f"Idle hub, {when}, processes", len(held))


def crawl_figures(hub: Hushfind, pdfs: int) -> Iterator[Figure]:
    with hub.operator() as client:
        pages, files = (client.search(f"type:{kind}", "hashed").total for kind in ("html", "pdf"))
        troubles = client.status().troubles
    yield Figure("Capped worker, HTML pages", pages)
    yield Figure("Capped worker, PDFs", files, at_least=pdfs)
    failed = sum(each.reason in ("crash", "ocr-failed", "too-complex") for each in troubles)
    yield Figure("Capped worker, failed conversions", failed, at_most=0)


def group_figures(group: Path) -> Iterator[Figure]:
    peak = int((group / "memory.max_usage_in_bytes").read_text())
    events = dict(map(str.split, (group / "memory.oom_control").read_text().splitlines()))
    yield Figure("Capped worker, peak MB", peak / 1e6, at_most=WORKER_MB)
    yield Figure("Capped worker, processes killed", int(events["oom_kill"]), at_most=0)


@contextmanager
def capped_worker(hub: Hushfind) -> Iterator[Path]:
    """Run a worker in a new control group within this process's own, and give its folder."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = {controller: path for _, controller, path in lines}
    if "memory" not in own:
        raise BenchError("The cap needs version 1 of the memory controller.")
    group = Path(f"/sys/fs/cgroup/memory{own['memory']}/hushfind-bench-{os.getpid()}")
    try:
        group.mkdir()
    except OSError as error:
        raise BenchError(f"Cannot make a control group: {error}. Run this as root.") from None
    try:
        (group / "memory.limit_in_bytes").write_text(str(WORKER_MB * 10**6))
        (group / "memory.swappiness").write_text("0")
        enter = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(group / "cgroup.procs")]
        with subprocess.Popen([*enter, str(HUSHFIND), "worker"], env=hub.environment) as worker:
            try:
                yield group
            finally:
                children = psutil.Process(worker.pid).children(recursive=True)
                worker.terminate()
                worker.wait()
                psutil.wait_procs(children, timeout=10)
    finally:
        group.rmdir()
