"""A process loads only the heavy libraries that it uses."""

import subprocess
import sys

import pytest

CONVERTERS = {"pypdfium2", "PIL", "anydoc", "archi", "oxmsg"}
HUB = {"numba", "llvmlite", "sqlalchemy", "hushfind.hub"}
SERVERS = {"aiomysql", "redis", "alembic"}
PROCESSES = {
    "a command": (
        "from hushfind.app.commands.tree import command_tree; command_tree()",
        {*HUB, *CONVERTERS, "playwright", "numpy", "aiohttp", "apprise", "hushfind.fetcher"},
    ),
    "a hub": (
        "import hushfind.app.services",
        {*CONVERTERS, *SERVERS, "playwright", "aiohttp", "httpx2", "hushfind.fetcher"},
    ),
    "a worker, and its child once it has read a page": (
        "import hushfind.app.server.local_worker, hushfind.fetcher.worker as w; w.warm_up()",
        {*HUB, *CONVERTERS, "playwright", "numpy"},
    ),
}


@pytest.mark.parametrize("process", PROCESSES)
def test_a_process_loads_no_library_that_only_others_use(process):
    code, unused = PROCESSES[process]
    command = [sys.executable, "-P", "-c", f"{code}\nimport sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    assert "hushfind.wire" in loaded
    assert unused.intersection(loaded) == set()
