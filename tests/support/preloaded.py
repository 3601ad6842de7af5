"""All that a hub, a fetcher and their children load, for fork servers. It fills numba's cache."""

from importlib import import_module

from hushfind.fetcher import parcel
from hushfind.hub import blocks, compiled
from hushfind.hub.analysis import analyse
from hushfind.hub.scanner import Scanner
from hushfind.hub.snapshots import kernel

for name in ("history.examination", "snapshots.cutting"):
    import_module(f"hushfind.hub.{name}")
import_module("redis")
blocks.decode(b"")
blocks.encode(analyse(None, []).lists, 0)
Scanner().find("a", frozenset())
for module in (compiled, kernel, parcel):
    module.warm_up()
