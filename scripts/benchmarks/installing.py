"""The client-only package beside the full one: size, import time, and how soon commands end.

Pip installs each from this checkout's last commit, by a git URL, into an empty environment. Size is
that of all the files that it adds, bytecode included. The full package then serves this manual, and
the client searches it blindly, with and without `await`. A time is the least of seven runs, in
processor seconds. A command's includes starting Python, and the import's does not.
"""

import os
import resource
import sys
import venv
from collections.abc import Iterator, Mapping
from pathlib import Path

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError, Command, run, serving
from tests.support.services import HOST

ROOT = Path(__file__).parents[2]
RUNS = 7
IMPORT = """
import time
start = time.process_time()
from hushfind import Client
print(time.process_time() - start)
"""
SEARCH = """
import asyncio, sys
from hushfind import AsyncClient, Client

async def awaited():
    async with AsyncClient(sys.argv[1]) as client:
        return await client.search("blind reads", mode="blind")

with Client(sys.argv[1]) as client:
    for result in (client.search("blind reads", mode="blind"), asyncio.run(awaited())):
        print(result.hits[0].url)
"""


def measure(bench: Bench) -> Iterator[Figure]:
    ours = ("HUSHFIND_", "PYTHONPATH")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    environment |= {f"HUSHFIND_{name}": str(bench.folder()) for name in ("DATA", "CACHE")}
    environment["PYTHONSAFEPATH"] = "1"  # Or the checkout would stand in for what was installed.
    address = f"git+{ROOT.as_uri()}@{run(['git', '-C', ROOT, 'rev-parse', 'HEAD']).strip()}"
    client = install(f"{address}#subdirectory=deploy/client", bench.folder(), environment)
    full = install(address, bench.folder(), environment)
    sizes = megabytes(client), megabytes(full)
    yield Figure("Client-only package, MB", sizes[0], "full", sizes[1], at_most=150)
    seconds = min(float(run([client / "python", "-c", IMPORT], environment)) for _ in range(RUNS))
    yield Figure("Importing Client, s", seconds, decimals=2, at_most=0.3)

    with serving([full / "hushfind", "up", ROOT / "docs"], environment) as (port, _):
        run([client / "hushfind", "wait"], environment)
        for words in ("--help", "status", "search blind reads"):
            times = [
                least_seconds([each / "hushfind", *words.split()], environment)
                for each in (client, full)
            ]
            yield Figure(f"hushfind {words}, s", times[0], "full", times[1], decimals=2)
        search: Command = [client / "python", "-c", SEARCH, f"http://{HOST}:{port}"]
        plain, awaited = run(search, environment).split()
        if plain != awaited or "blind" not in plain:
            raise BenchError(f"The clients found {plain} and {awaited}.")


def install(address: str, folder: Path, environment: Mapping[str, str]) -> Path:
    """Return the new environment's folder of programs."""
    venv.create(folder, symlinks=True)
    pip: Command = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    run([*pip, "install", address], environment)
    return folder / "bin"


def megabytes(programs: Path) -> float:
    return sum(file.lstat().st_size for file in programs.parent.rglob("*") if file.is_file()) / 1e6


def least_seconds(command: Command, environment: Mapping[str, str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(RUNS):
        before = spent()
        run(command, environment)
        times.append(spent() - before)
    return min(times)
