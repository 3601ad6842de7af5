"""Commands as real processes that start at once, which saves five seconds on each hub.

Each is forked from a server that has the libraries loaded. So are all their descendants, which
get their output, environment and process group as if they had been spawned.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from multiprocessing import context, forkserver
from unittest.mock import patch

from hushfind.app.cli import main
from hushfind.system.processes import when_parent_dies

PRELOADED = [
    *(__name__, "hushfind.app.services", "hushfind.app.offline_hub"),
    *("hushfind.app.commands.tree", "hushfind.blind.searcher", "hushfind.fetcher.worker"),
    *("sqlalchemy.dialects.mysql", "sqlalchemy.dialects.sqlite", "aiomysql", "uvloop", "httpcore2"),
    *("alembic.command", "alembic.config", "hushfind.sql.repeatable", "rich.markdown"),
    *("anyio._backends._asyncio", "anyio.streams.stapled", "rich._emoji_codes"),
    *("typer._adapters", "typer._click.decorators", "tests.support.preloaded"),
]

_SERVER = forkserver.ForkServer()  # Not the shared one, which may be running without these.
_SERVER.set_forkserver_preload(PRELOADED)


class Forked:
    """As `subprocess.Popen`. `constants` replaces some of the command's, by their full names."""

    def __init__(self, arguments, variables, stdout, stderr, stdin=os.devnull, constants=()):
        _SERVER.ensure_running()
        server = {k: v for k, v in vars(_SERVER).items() if k.endswith(("_address", "_authkey"))}
        self._arguments = list(map(str, arguments))
        told = (self._arguments, stdin, dict(constants))
        self._process = _Heir(target=_run, args=told)
        self._process.heritage = (variables, stdout, stderr, server, 0)
        with patch.object(forkserver, "connect_to_new_process", _SERVER.connect_to_new_process):
            self._process.start()
        multiprocessing.process._children.discard(self._process)  # Or pytest would wait for it.
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._arguments, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class _Heir(context.ForkServerProcess):
    heritage = None

    def __init__(self, **options):
        super().__init__(**options)
        self.heritage = _Heir.heritage

    def run(self):
        variables, stdout, stderr, server, group = self.heritage
        os.setpgid(0, group)
        _Heir.heritage = (variables, stdout, stderr, server, os.getpgrp())
        for number, path in ((1, stdout), (2, stderr)):
            with open(path, "ab") as file:  # noqa: PTH123
                os.dup2(file.fileno(), number)
        os.environ.clear()
        os.environ.update(variables)
        vars(forkserver._forkserver).update(server, ensure_running=lambda: None)
        multiprocessing.get_context = lambda method: _Context()
        super().run()


class _Context(context.ForkServerContext):
    Process = _Heir


def _run(arguments, stdin, constants):
    when_parent_dies(lambda: os._exit(1))
    for name, value in constants.items():
        patch(name, value).start()
    with open(stdin) as sys.stdin:  # noqa: PTH123
        sys.argv = ["hushfind", *arguments]
        main()
