"""How alike two documents are, by their words."""

import re

from hushfind.hub.documents.store import fingerprint
from hushfind.wire.documents import Document

REWRITTEN = 0.3  # With less of its words left, a page may be an error page.
COLLAPSED, SHORT_CHARACTERS = 0.2, 200

_WORD = re.compile(r"\w+")
_VARYING = re.compile(r"[\d/]")  # An error page's time, request id or echoed path.


def share_kept(before: Document, after: Document) -> float:
    """Return how much of one document's vocabulary the other has."""
    old, new = (set(_WORD.findall(each.text.lower())) for each in (before, after))
    return len(old & new) / len(old) if old else 1


def has_collapsed(before: Document, after: Document) -> bool:
    """Say whether a page has shrunk to little."""
    return len(before.text) > SHORT_CHARACTERS and len(after.text) < COLLAPSED * len(before.text)


def is_rewritten(before: Document, after: Document) -> bool:
    """Say whether few of a page's words are left."""
    return share_kept(before, after) < REWRITTEN


def template_hash(document: Document) -> str:
    """Return a hash that is the same whenever a site serves one error page."""
    words = (
        w for w in f"{document.title} {document.text[:20_000]}".split() if not _VARYING.search(w)
    )
    return f"{fingerprint(' '.join(words)):x}"
