"""How alike two documents are, by their words."""

import re

from hushfind.hub.library import fingerprint
from hushfind.wire.documents import Document

_WORD = re.compile(r"\w+")
_VARYING = re.compile(r"[\d/]")  # An error page's time, request id or echoed path.


def share_kept(before: Document, after: Document) -> float:
    """Return how much of one document's vocabulary the other has."""
    old, new = (set(_WORD.findall(each.text.lower())) for each in (before, after))
    return len(old & new) / len(old) if old else 1


def shape(document: Document) -> str:
    """Return what is the same for every showing of one error page."""
    words = (
        w for w in f"{document.title} {document.text[:20_000]}".split() if not _VARYING.search(w)
    )
    return f"{fingerprint(' '.join(words)):x}"
