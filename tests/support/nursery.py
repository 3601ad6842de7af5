"""Commands as real processes that start at once, for runs that kill them again and again.

Each is forked from a server that has the libraries loaded, and so are their own children.
"""

import multiprocessing
import os
import sys
from contextlib import suppress
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from hushfind.app.cli import main
from hushfind.processes import when_parent_dies
from tests.support.running import environment

PRELOADED = [
    __name__,
    "tests.support.preloaded",
    "hushfind.app.services",
    "hushfind.app.commands.tree",
    "hushfind.fetcher.worker",
    "sqlalchemy.dialects.mysql",
    "aiomysql",
    "uvloop",
]

_CONTEXT = multiprocessing.get_context("forkserver")
_SERVER = forkserver.ForkServer()  # Not the shared one, which may be running without these.
_SERVER.set_forkserver_preload(PRELOADED)


class Command:
    """A command that keeps running. `constants` replaces some of its own, by their full names."""

    def __init__(self, log, *arguments, constants=(), **settings):
        self.log, self.settings = Path(log), settings
        self._arguments, self._constants = list(map(str, arguments)), dict(constants)
        self.process = None

    def start(self):
        _SERVER.ensure_running()
        server = {k: v for k, v in vars(_SERVER).items() if k.endswith(("_address", "_authkey"))}
        told = (self._arguments, environment(**self.settings), self._constants, self.log, server)
        self.process = _CONTEXT.Process(target=_run, args=told)
        with patch.object(forkserver, "connect_to_new_process", _SERVER.connect_to_new_process):
            self.process.start()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.join()
            self.process.close()
            self.process = None

    @property
    def has_ended_by_itself(self):
        return self.process is not None and not self.process.is_alive()

    @property
    def output(self):
        with suppress(FileNotFoundError):
            return self.log.read_text()
        return ""


def _run(arguments, variables, constants, log, server):
    when_parent_dies(lambda: os._exit(1))
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ.clear()
    os.environ.update(variables)
    vars(forkserver._forkserver).update(server, ensure_running=lambda: None)
    multiprocessing.get_context = lambda method: _CONTEXT
    for name, value in constants.items():
        patch(name, value).start()
    sys.argv = ["hushfind", *arguments]
    main()
