"""Reads the documents of a site's sample. This runs in a child."""

from hushfind.hub.history import stamps
from hushfind.hub.history.findings import Case, Rules, hunks_between, load
from hushfind.hub.history.summary import signature
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore


def read_dates(folder: BlobStore, cases: list[Case]) -> dict[str, stamps.Dates]:
    """Return the dates in the documents as they were and as they are, by content."""
    blobs = ContentStore(folder)
    versions = {each.content: each for c in cases for each in (c.previous, c.version) if each}
    read = ((name, load(blobs, version)) for name, version in versions.items())
    return {name: stamps.dates_of(document) for name, document in read if name and document}


def read_edits(
    folder: BlobStore, rules: Rules, cases: list[Case]
) -> dict[int, tuple[str, frozenset[int]]]:
    """Return each document's type and the signatures of its last edits, by its version's id."""
    blobs, found = ContentStore(folder), {}
    for _, version, previous, *_ in cases:
        if new := load(blobs, version):
            old = load(blobs, previous)
            hunks = hunks_between(old, new, version.seen_at, rules) if old else []
            found[version.id] = (new.type, frozenset(map(signature, hunks)))
    return found
