"""Compiled code is cached, and the cache follows what it takes from other files."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
INNER = """from hushfind.hub.compilation.jit import njit
from pond.limits import LIMIT
@njit(inline="always")
def inner(): return LIMIT + {}
"""
OUTER = """from hushfind.hub.compilation.jit import njit
from pond import parts
@njit()
def outer(): return parts.inner()
"""
RUN = "from pond.whole import outer; print(outer(), len(outer.stats.cache_hits))"


def test_a_change_in_another_file_is_compiled_and_no_change_is_not(tmp_path):
    (package := tmp_path / "pond").mkdir()
    (package / "whole.py").write_text(OUTER)

    def run(limit, added):
        (package / "limits.py").write_text(f"LIMIT = {limit}")
        (package / "parts.py").write_text(INNER.format(added))
        printed = subprocess.check_output([sys.executable, "-B", "-c", RUN], cwd=tmp_path)
        return tuple(map(int, printed.split()))

    assert [run(10, 1), run(10, 1), run(10, 2), run(20, 2)] == [(11, 0), (11, 1), (12, 0), (22, 0)]


def test_no_function_uses_numbas_own_cache():
    sources = {file.name: file.read_text("utf-8") for file in ROOT.glob("hub/**/*.py")}

    assert [name for name, source in sources.items() if "cache=True" in source] == ["jit.py"]
