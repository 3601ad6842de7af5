"""Memory and disk.

The hub's own memory is what it and its children hold apart from files, sampled twice a second.
Disk is whole blocks, of the data folder and of the servers' folders. Snapshots that have been
replaced are left out, as they go within ten minutes.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil
from redis import Redis

from hushfind.hub.index.stores import Stores
from hushfind.hub.postings import codec
from hushfind.hub.snapshot.store import RECORD, PublishedSnapshot
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Hushfind

DISK = "Disk, kB a page"
KEYS_AT_ONCE = 2000


@contextmanager
def watching_memory(hushfind: Hushfind) -> Iterator[Callable[[], Figure]]:
    done, samples = Event(), [0]

    def watch() -> None:
        hub = psutil.Process(hushfind.pid)
        while not done.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                held = [each.memory_info() for each in (hub, *hub.children(recursive=True))]
                samples.append(sum(each.rss - each.shared for each in held))

    (watcher := Thread(target=watch)).start()
    try:
        yield lambda: Figure("Hub's own memory at its peak, MB", max(samples) / 1e6, at_most=1000)
    finally:
        done.set()
        watcher.join()


def stored(hushfind: Hushfind, pages: int) -> Iterator[Figure]:
    if url := hushfind.environment.get("HUSHFIND_REDIS_URL"):
        with Redis.from_url(url) as redis:
            redis.execute_command("BGSAVE", "SCHEDULE")
            each = redis.info("memory")["used_memory"] / count_postings(hushfind, url)
            while redis.info("persistence")["rdb_bgsave_in_progress"]:
                Event().wait(0.5)
        yield Figure("Redis, bytes a posting", each, decimals=2, at_most=5)
    snapshots = hushfind.data / "snapshots"
    published = PublishedSnapshot.model_validate_json((snapshots / RECORD).read_bytes())
    parts = {name: disk((hushfind.data / name).rglob("*")) for name in ("documents", "index")}
    parts["snapshot"] = disk(snapshots / name for name in published.file_names())
    servers = (path for folder in hushfind.server_folders for path in folder.rglob("*"))
    parts["databases"] = disk(hushfind.data.glob("*.sqlite3*")) + disk(servers)
    for name, size in parts.items():
        yield Figure(f"Disk, {name}, kB a page", size / pages / 1000, decimals=2)
    yield Figure(DISK, sum(parts.values()) / pages / 1000, decimals=2)


def disk(paths: Iterable[Path]) -> int:
    return sum(path.lstat().st_blocks * 512 for path in paths)


def count_postings(hushfind: Hushfind, redis_url: str) -> int:
    identity = json.loads((hushfind.data / "hub.json").read_text())["identity"]
    (cards,) = (hushfind.data / "index").glob("*.cards")
    with closing(Stores(cards.parent, identity, redis_url).open(int(cards.stem))) as store:
        keys = store.keys().tolist()
        batches = (
            store.read(keys[n : n + KEYS_AT_ONCE]) for n in range(0, len(keys), KEYS_AT_ONCE)
        )
        return sum(len(codec.decode_many(list(batch.values()))[0]) for batch in batches)
