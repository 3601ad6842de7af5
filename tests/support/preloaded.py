"""All that the children of a hub or a fetcher load, for the fork server of `quick_children`."""

from importlib import import_module

from hushfind.fetcher import parcel
from hushfind.hub import blocks

for name in ("analysis", "history.examination", "snapshots.cutting"):
    import_module(f"hushfind.hub.{name}")
import_module("redis")
blocks.decode(b"")
parcel.warm_up()
