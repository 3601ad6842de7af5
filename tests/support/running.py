"""Hushfind as users run it: a real process on a scratch folder, driven by its own client."""

import os
import re
import secrets
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hushfind import Client
from tests.support.nursery import Forked

COMMAND = [sys.executable, "-m", "hushfind.app"]


def environment(**settings):
    """Return this process's environment with no Hushfind setting but those given."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("HUSHFIND_")}
    inherited |= {k: v for k, v in os.environ.items() if k == "HUSHFIND_CACHE"}
    own = {f"HUSHFIND_{name.upper()}": str(value) for name, value in settings.items()}
    return inherited | own | {"COLUMNS": "200"}


def hushfind(*arguments, input=None, **settings):
    """Run a command to its end."""
    with TemporaryDirectory() as folder:
        stdout, stderr, stdin = (Path(folder, name) for name in ("out", "err", "in"))
        stdin.write_text(input or "")
        process = Forked(arguments, environment(**settings), stdout, stderr, stdin)
        try:
            status = process.wait(300)
        finally:
            process.kill()
        return subprocess.CompletedProcess(
            arguments, status, *map(Path.read_text, (stdout, stderr))
        )


def eventually(condition, seconds=60):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return value


class Process:
    """A command that keeps running. All that it prints is in `output`.

    Unless it is `forked`, it is started as a shell would start it, and `constants` do not apply.
    """

    def __init__(self, log, *arguments, forked=True, **settings):
        self.forked, self.constants = forked, {}
        self.log, self.arguments, self.settings = Path(log), arguments, settings
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def output(self):
        return self.log.read_text()

    def _launch(self):
        with self.log.open("wb") as log:
            if self.forked:
                told = (self.arguments, environment(**self.settings), self.log, self.log)
                return Forked(*told, constants=self.constants)
            return subprocess.Popen(
                [*COMMAND, *map(str, self.arguments)],
                env=environment(**self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start(self):
        self.process = self._launch()
        try:
            eventually(lambda: self._address() or self.process.poll() is not None)
        except AssertionError:
            self.kill()
            raise
        assert self.process.poll() is None, self.output
        self.url = self._address()
        return self

    def _address(self):
        found = re.search(r"(?:running at|Working for) (http\S+?)/?\s", self.output)
        return found and found[1]

    def stop(self):
        """Press Ctrl-C, which reaches the whole process group, and return the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Running(Process):
    """`hushfind up`, or `hushfind hub`, with a client that is signed in."""

    def __init__(self, data, *sources, command="up", **settings):
        self.data = Path(data)
        self.data.parent.mkdir(parents=True, exist_ok=True)
        log = self.data.with_suffix(".log")
        super().__init__(log, command, *sources, **{"data": self.data, "port": 0} | settings)
        self.client = None

    def start(self):
        super().start()
        if self.client:
            self.client.close()
        self.client = Client((self.data / "hub.url").read_text(), self.token("admin"))
        return self

    def stop(self):
        self.client.close()
        return super().stop()

    def token(self, role):
        """Return a token from the data folder, or a new worker's."""
        if role == "worker":
            return self.client.add_worker(f"worker-{secrets.token_hex(4)}").token
        return (self.data / f"{role}.token").read_text().strip()

    def run(self, *arguments, **options):
        """Run another command against this hub."""
        return hushfind(*arguments, data=self.data, **options)

    def push(self, documents):
        self.client.push(documents)
        self.client.flush()

    def crawl(self, url, **options):
        site = self.client.add_site(url, **options)
        self.client.wait()
        return self.client.site(site.id)

    def clear(self):
        for site in self.client.sites():
            self.client.remove_site(site.id)
        self.client.flush()

    def found(self, query, mode="hashed", **options):
        """Return the URLs that a search gives, best first."""
        return [hit.url for hit in self.client.search(query, mode, **options).hits]


class Command:
    """A command that is killed again and again, and not waited for. Its log runs on."""

    def __init__(self, log, *arguments, constants=(), **settings):
        self.log, self.settings = Path(log), settings
        self._arguments, self._constants = arguments, constants
        self.process = None

    def start(self):
        told = (self._arguments, environment(**self.settings), self.log, self.log)
        self.process = Forked(*told, constants=self._constants)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    @property
    def has_ended_by_itself(self):
        return self.process is not None and self.process.poll() is not None

    @property
    def output(self):
        return self.log.read_text() if self.log.exists() else ""
