"""Stored versions as the bytes that the API answers with. For large ones this runs in a child."""

from functools import partial
from typing import NamedTuple

from hushfind.hub.history.alignment.dates import undated
from hushfind.hub.history.classification import STAMP, classify
from hushfind.hub.history.diff import diff
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.wire.changes import Hunk
from hushfind.wire.documents import Document
from hushfind.wire.versions import Diff

Stored = tuple[int, str]  # A site's id, and the name of content that it has.


class DiffCase(NamedTuple):
    """What a diff is made from, besides the versions."""

    head: str  # A `Diff` with its address and dates, as JSON.
    whole: bool
    seen_at: float
    ignore: tuple[str, ...]
    # A site's evidence of its stamps passes, so the log says what they were at the time.
    is_minor: bool = False
    news_sections: frozenset[str] | None = None  # None if the log has no entry for the two.


def version_json(folder: BlobStore, version: Stored) -> bytes:
    """Return a version with every field, as the stored form leaves out defaults."""
    return _load(folder, version).model_dump_json().encode()


def version_type(folder: BlobStore, version: Stored) -> bytes:
    """Return a version's type, such as `pdf`."""
    return _load(folder, version).type.encode()


def diff_json(folder: BlobStore, old: Stored | None, new: Stored | None, case: DiffCase) -> bytes:
    """Return the comparison of two versions. None is the empty document."""
    before, after = (_load(folder, each) if each else None for each in (old, new))
    title = next((each.title for each in (after, before) if each), "")
    pieces, sections = diff(before, after, case.whole, partial(_classified, case))
    compared = {"title": title, "pieces": pieces, "sections": sections}
    return (
        Diff.model_validate_json(case.head).model_copy(update=compared).model_dump_json().encode()
    )


def _classified(case: DiffCase, hunks: list[Hunk]) -> list[Hunk]:
    hunks = classify(hunks, case.seen_at, ignore=case.ignore)
    for hunk in hunks:
        named = case.news_sections
        was_minor = case.is_minor or (
            named is not None and hunk.section and hunk.section not in named
        )
        is_dated = list(map(undated, hunk.removed)) == list(map(undated, hunk.added))
        if was_minor and is_dated and hunk.kind == "text":
            hunk.minor = hunk.minor or STAMP
    return hunks


def _load(folder: BlobStore, version: Stored) -> Document:
    return Document.model_validate_json(ContentStore(folder).read(*version))
