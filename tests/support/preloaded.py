"""All that a hub, a fetcher and their children load, for fork servers. It fills numba's cache."""

import gc
from importlib import import_module

from hushfind.fetcher import parcel
from hushfind.hub import blocks, compiled
from hushfind.hub.analysis import analyse
from hushfind.hub.scanner import Scanner
from hushfind.hub.snapshots import kernel
from hushfind.hub.traits import traits
from hushfind.wire.documents import Document

for name in ("history.examination", "snapshots.cutting"):
    import_module(f"hushfind.hub.{name}")
import_module("redis")
blocks.decode(b"")
blocks.encode(analyse(None, []).lists, 0)
Scanner().find("a", frozenset())
traits(Document(text="sea otters eat urchins. " * 9))
for module in (compiled, kernel, parcel):
    module.warm_up()
gc.freeze()  # Or each child's collector would walk over all this, and so copy it.
