"""Stored versions as the bytes that the API answers with. For large ones this runs in a child."""

from hushfind.hub.history.diff import diff
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.wire.changes import Diff
from hushfind.wire.documents import Document

Stored = tuple[int, str]  # A site's id, and the name of content that it has.


def version_json(folder: BlobStore, version: Stored) -> bytes:
    """Return a version with every field, as the stored form leaves out defaults."""
    return _load(folder, version).model_dump_json().encode()


def version_type(folder: BlobStore, version: Stored) -> bytes:
    """Return a version's type, such as `pdf`."""
    return _load(folder, version).type.encode()


def diff_json(
    folder: BlobStore, old: Stored | None, new: Stored | None, url: str, whole: bool
) -> bytes:
    """Return the comparison of two versions. None is the empty document."""
    before, after = (_load(folder, each) if each else None for each in (old, new))
    title = next((each.title for each in (after, before) if each), "")
    return Diff(url=url, title=title, pieces=diff(before, after, whole)).model_dump_json().encode()


def _load(folder: BlobStore, version: Stored) -> Document:
    return Document.model_validate_json(ContentStore(folder).read(*version))
