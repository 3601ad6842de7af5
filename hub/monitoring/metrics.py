"""The hub's state for Prometheus. Nothing here knows of a search, not even that there was one."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, generate_latest

from hushfind.wire.operating import Overview
from hushfind.wire.sites import Status


def exposition(status: Status, overview: Overview) -> bytes:
    """Return the metrics in Prometheus's text format."""
    registry = CollectorRegistry()

    def single(name: str, meaning: str, value: float) -> None:
        Gauge(f"hushfind_{name}", meaning, registry=registry).set(value)

    def labelled(name: str, meaning: str, labels: str, rows: Iterable[tuple[object, ...]]) -> None:
        gauge = Gauge(f"hushfind_{name}", meaning, labels.split(), registry=registry)
        for *values, number in rows:
            gauge.labels(*values).set(number)  # type: ignore[arg-type]

    single("documents", "Documents that can be found.", status.documents)
    single("unindexed_documents", "Changes that the index has not seen.", status.unindexed)
    single("damaged_documents", "Documents with a damaged file.", status.damaged)
    single("rebuilding", "1 while the index is being rebuilt.", status.rebuilding)
    single("held_up", "1 while indexing, publishing or the log fails.", bool(status.problem))
    single("disk_free_bytes", "Free space for the data folder.", overview.free_bytes)
    if snapshot := overview.snapshot:
        published = snapshot.published.timestamp()
        single("snapshot_timestamp_seconds", "When the snapshot was cut.", published)
        single("snapshot_bytes", "What a first visit downloads.", snapshot.first_visit_bytes)
    fetched = Counter("hushfind_fetches", "URLs that workers reported on.", registry=registry)
    fetched.inc(overview.samples[-1].fetched)
    states = ((s.id, s.label, *count) for s in status.sites for count in s.urls)
    labelled("urls", "URLs by state.", "site label state", states)
    healthy = ((s.id, s.label, s.health == "ok") for s in status.sites)
    labelled("site_healthy", "1 while a site answers as it should.", "site label", healthy)
    seen = ((w.name, w.seen.timestamp() if w.seen else 0) for w in overview.workers)
    labelled("worker_seen_timestamp_seconds", "When a worker last called.", "worker", seen)
    return generate_latest(registry)
