"""What 1,000 slow visitors cost another visitor, and the servers, through `hushfind serve`.

On the laws, 500 download the snapshot's largest file and 500 upload rounds, each at 256 kbit/s and
each starting again when done. They run in a process of their own on the same machine. The other
visitor fetches the page with its scripts and styles, one file after another, and searches blindly
with `Client`. Memory is the resident size of the hub and the site. Their children are left
out, as the import's child leaves meanwhile and would hide growth, and no request here starts one.
"""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from statistics import median

import psutil

from hushfind import Client
from hushfind.app.server.connections import limits_for_this_process
from hushfind.app.site.pages import web_files
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import HUSHFIND, LAWS, Bench, BenchError, plain_words, serving
from tests.support.crowd import Crowd
from tests.support.services import HOST

VISITORS = 500  # Of each kind.
BYTES_PER_SECOND = 32_000
SETTLING_SECONDS = 5
MEASURING_SECONDS = 10


def measure(bench: Bench) -> Iterator[Figure]:
    lines = bench.sample("laws/queries.txt").read_text(encoding="utf-8").splitlines()
    queries = list(map(plain_words, lines[:5]))
    with bench.hushfind("hub") as hub:
        hub.load(bench.sample(LAWS))
        environment = {**hub.environment, "HUSHFIND_URL": hub.url}
        with (
            serving([HUSHFIND, "serve"], environment) as (port, pid),
            Client(f"http://{HOST}:{port}", cache=bench.folder()) as client,
        ):
            client.search(queries[0], "blind")
            usual_page, usual_search, _ = visit(port, client, queries, [hub.pid, pid])
            usual_bytes = resident_bytes(hub.pid, pid)
            yield Figure("Alone: the page, median ms", usual_page)
            yield Figure("Alone: a blind search, median ms", usual_search)
            for name, one_address in (("Crowd", False), ("Crowd at one address", True)):
                context = multiprocessing.get_context("spawn")
                pipe, far_end = context.Pipe()
                crowd = context.Process(target=throng, args=(client.url, one_address, far_end))
                crowd.start()
                try:
                    far_end.close()
                    pipe.recv()
                    page, search, peak = visit(port, client, queries, [hub.pid, pid])
                    pipe.send("stop")
                    failures, kbits = pipe.recv()
                finally:
                    crowd.kill()
                    crowd.join()
                yield Figure(f"{name}: the page, median ms", page, at_most=2 * usual_page)
                yield Figure(f"{name}: a blind search, median ms", search, at_most=2 * usual_search)
                yield Figure(f"{name}: MB of growth", (peak - usual_bytes) / 1e6, at_most=499)
                yield Figure(f"{name}: refused or cut off", failures, at_most=0)
                yield Figure(f"{name}: kbit/s that each got", kbits, at_least=230)


def throng(url: str, one_address: bool, pipe: Connection) -> None:
    """Be the crowd until told to stop. Then report its failures and its mean speed."""
    limits_for_this_process()  # A thousand sockets are past the usual limit on open files.
    with Crowd(url, VISITORS, VISITORS, BYTES_PER_SECOND, one_address) as crowd:
        time.sleep(SETTLING_SECONDS)
        started, before = time.monotonic(), sum(each.moved_bytes for each in crowd.visitors)
        pipe.send("ready")
        pipe.recv()
        moved = sum(each.moved_bytes for each in crowd.visitors) - before
        kbits = moved * 8 / 1000 / (time.monotonic() - started) / len(crowd.visitors)
        pipe.send((crowd.failures, kbits))


def visit(
    port: int, client: Client, queries: list[str], pids: list[int]
) -> tuple[float, float, int]:
    """Return the median milliseconds of the page and of a search, and the servers' peak bytes."""
    code = (path for path in web_files() if path.endswith((".js", ".css")))
    paths = ["/", *(path for path in code if "/admin" not in path), "/api/v1/collection"]
    pages, searches, peak = [], [], 0
    until = time.monotonic() + MEASURING_SECONDS
    while time.monotonic() < until:
        for query in queries:
            started = time.perf_counter()
            fetch(port, paths)
            loaded = time.perf_counter()
            client.search(query, "blind")
            pages.append(loaded - started)
            searches.append(time.perf_counter() - loaded)
            peak = max(peak, resident_bytes(*pids))
    return 1000 * median(pages), 1000 * median(searches), peak


def resident_bytes(*pids: int) -> int:
    return sum(psutil.Process(pid).memory_info().rss for pid in pids)


def fetch(port: int, paths: list[str]) -> None:
    with closing(HTTPConnection(HOST, port, timeout=60)) as connection:
        for path in paths:
            connection.request("GET", path, headers={"accept-encoding": "gzip"})
            response = connection.getresponse()
            response.read()
            if response.status != 200:
                raise BenchError(f"{path} was answered with {response.status}.")
