"""What every benchmark needs: its data, a scratch folder, and a real `hushfind up` to measure.

Hushfind is driven only as a user would drive it, with its default settings unless a benchmark
says otherwise. Every process started here has ended by the time its block is left.
"""

import json
import lzma
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any

from hushfind import Client
from hushfind.system.data_folder import DataFolder
from tests.support.services import HOST, MariaDB, Redis, free_port

HUSHFIND = Path(sys.executable).with_name("hushfind")
SEARCH_PATH = "/api/v1/search"
LAWS = "laws/current.jsonl.xz"
PATIENCE_SECONDS = 4 * 3600
START_SECONDS = 90
STOP_SECONDS = 20

Command = Sequence[str | Path]


class BenchError(Exception):
    """A benchmark could not be run, or its result would mean nothing."""


class Connection:
    """A lean keep-alive HTTP client, so that timings are mostly the server's."""

    def __init__(self, port: int) -> None:
        self._http = HTTPConnection(HOST, port, timeout=START_SECONDS)

    def search(self, body: bytes) -> bytes:
        self._http.request("POST", SEARCH_PATH, body, {"Content-Type": "application/json"})
        response = self._http.getresponse()
        answer = response.read()
        if response.status != 200:
            raise BenchError(f"a search was answered with {response.status}: {answer[:200]!r}")
        return answer

    def close(self) -> None:
        self._http.close()


@dataclass
class Hushfind:
    """A running `hushfind up`, or a hub alone."""

    port: int
    pid: int
    environment: Mapping[str, str]
    server_folders: list[Path]

    @property
    def data(self) -> Path:
        return Path(self.environment["HUSHFIND_DATA"])

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def client(self) -> Client:
        """Return a visitor with an empty cache."""
        return Client(self.url, cache=mkdtemp(dir=self.data))

    def operator(self) -> Client:
        return Client(self.url, DataFolder(self.data).read_token("admin"))

    def run(self, *arguments: str | Path) -> str:
        return run([HUSHFIND, *arguments], self.environment)

    def load(self, file: Path) -> None:
        """Import a file, and return once all of it is searchable."""
        self.run("import", file)
        self.run("wait")


@dataclass
class Bench:
    """What one benchmark is handed."""

    data: Path
    scratch: Path
    servers: bool
    pages: Sequence[int] = ()
    plots: Path | None = None
    keep: Path | None = None

    def sample(self, name: str) -> Path:
        if not (self.data / name).exists():
            raise BenchError(f"{self.data / name} is missing. Name the data folder with --data.")
        return self.data / name

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    @contextmanager
    def hushfind(self, command: str = "up", **settings: object) -> Iterator[Hushfind]:
        """Start an empty Hushfind, on servers of its own if those were asked for."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HUSHFIND_")}
        environment["HUSHFIND_DATA"] = str(self.folder())
        environment |= {f"HUSHFIND_{name.upper()}": str(each) for name, each in settings.items()}
        folders = [self.folder(), self.folder()] if self.servers else []
        with ExitStack() as stack:
            if self.servers:
                mariadb = stack.enter_context(MariaDB(folders[0]))
                environment["HUSHFIND_DATABASE_URL"] = mariadb.new_database()
                environment["HUSHFIND_REDIS_URL"] = stack.enter_context(Redis(folders[1])).url
            port, pid = stack.enter_context(serving([HUSHFIND, command], environment))
            yield Hushfind(port, pid, environment, folders)


def run(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Run a command to its end, and return what it printed."""
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    if done.returncode:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@contextmanager
def serving(
    command: Command, environment: Mapping[str, str] | None = None
) -> Iterator[tuple[int, int]]:
    """Run a server that takes `--port`, and give its port and process id once it answers."""
    port = free_port()
    command = [*command, "--port", str(port)]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise BenchError(f"{command[0]} did not start:\n{log.read()}")
                time.sleep(0.1)
            yield port, process.pid
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()


def _answers(port: int) -> bool:
    with closing(Connection(port)) as connection:
        try:
            connection.search(b'{"terms": ["000000000000"]}')
        except (OSError, BenchError):
            return False
    return True


def read_laws(bench: Bench) -> Iterator[dict[str, Any]]:
    with lzma.open(bench.sample(LAWS)) as lines:
        yield from map(json.loads, lines)


def plain_words(prose: str) -> str:
    """Take out what any engine would read as syntax: quotes, signs, filters and a capital OR."""
    return " ".join(word.lstrip("+-") for word in re.split(r'[\s:"“”«»]+', prose.lower()))
