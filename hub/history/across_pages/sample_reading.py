"""Reads the documents of a site's sample. This runs in a child."""

from functools import partial

from hushfind.hub.history import stamps
from hushfind.hub.history.findings import Case, Rules, hunks_between, load
from hushfind.hub.history.summary import signature
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore


def read_evidence(folder: BlobStore, cases: list[Case]) -> tuple[stamps.Evidence, ...]:
    """Return the evidence of stamps in the documents as they were, and as they are."""
    read = partial(load, ContentStore(folder))
    as_they_were = (read(case.previous) or read(case.version) for case in cases)
    as_they_are = (read(case.version) for case in cases)
    return tuple(stamps.evidence(filter(None, each)) for each in (as_they_were, as_they_are))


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
