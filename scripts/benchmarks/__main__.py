"""Run the benchmarks named, or the usual ones, and print a table. Exits 1 on a missed target."""

import argparse
import os
import platform
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from scripts.benchmarks import (
    agreement,
    amendments,
    blind,
    chores,
    connectors,
    crawl,
    crowd,
    documents,
    faults,
    headings,
    history,
    importing,
    installing,
    kernel,
    latency,
    leasing,
    memory,
    pinpoint,
    quality,
    recrawl,
    rendering,
    scale,
    signals,
    similar,
    spelling,
    static,
    tick,
    web_archive,
    whole,
)
from scripts.benchmarks.figures import HEADER
from scripts.benchmarks.harness import Bench, BenchError
from tests.support.needs import SHARED_DATA

BENCHMARKS = {
    "quality": quality,
    "signals": signals,
    "headings": headings,
    "similar": similar,
    "pinpoint": pinpoint,
    "latency": latency,
    "import": importing,
    "crawl": crawl,
    "warc": web_archive,
    "recrawl": recrawl,
    "leasing": leasing,
    "documents": documents,
    "rendering": rendering,
    "blind": blind,
    "tick": tick,
    "whole": whole,
    "static": static,
    "crowd": crowd,
    "kernel": kernel,
    "history": history,
    "amendments": amendments,
    "agreement": agreement,
    "connectors": connectors,
    "spelling": spelling,
    "chores": chores,
    "install": installing,
    "memory": memory,
    "faults": faults,
    "scale": scale,
}
ONLY_BY_NAME = ("chores", "install", "memory", "faults", "scale")


def parse_arguments() -> argparse.Namespace:
    summaries = (f"  {name:11}{str(m.__doc__).splitlines()[0]}" for name, m in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="\n".join(["benchmarks:", *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--servers", action="store_true", help="run on MariaDB and Redis")
    parser.add_argument(
        "--data", type=Path, default=SHARED_DATA, help="the collections (default: ../shared/data)"
    )
    parser.add_argument(
        "--pages", type=int, nargs="+", default=[7500, 75_000, 750_000], help="the sizes for scale"
    )
    parser.add_argument("--plots", type=Path, metavar="SVG", help="where scale draws its figures")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="where scale keeps its pages and its peer's index"
    )
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    return arguments


def describe_machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}, "
        f"load {psutil.getloadavg()[0]:.1f}"
    )


def run(name: str, arguments: argparse.Namespace) -> bool:
    """Print one benchmark's rows, and return whether it ran and met its targets."""
    met = True
    with TemporaryDirectory(prefix="hushfind-bench-") as scratch:
        try:
            options = (arguments.servers, arguments.pages, arguments.plots, arguments.keep)
            bench = Bench(arguments.data.resolve(), Path(scratch), *options)
            for figure in BENCHMARKS[name].measure(bench):
                print(figure.row(), flush=True)
                met &= figure.met
        except (BenchError, pytest.skip.Exception) as error:  # A missing server is a skip.
            print(f"Could not run {name}: {error}", file=sys.stderr)
            return False
    return met


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwind, so that servers stop.
    arguments = parse_arguments()
    deployment = "MariaDB and Redis" if arguments.servers else "Embedded"
    print(f"{deployment}; {describe_machine()}\n\n{HEADER}", flush=True)
    names = arguments.names or [name for name in BENCHMARKS if name not in ONLY_BY_NAME]
    outcomes = [run(name, arguments) for name in names]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
