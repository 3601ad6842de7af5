"""How alike two documents are, by their words, and whether a page is still itself."""

import re

from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.wire.documents import Document

REWRITTEN = 0.3  # With less of its words left, a page may be an error page.
COLLAPSED, SHORT_CHARACTERS = 0.2, 200
NOTICE_CHARACTERS = 500  # A page that has collapsed to less may be a passing fault.

_WORD = re.compile(r"\w+")
_VARYING = re.compile(r"[\d/]")  # An error page's time, request id or echoed path.
_ADDRESS = re.compile(r"(?<!\w)/\S*")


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


def is_replaced(before: Document, after: Document) -> bool:
    """Say whether a page may have given way to an error page. None is a PDF or an office file."""
    may_be_error = after.type in ("html", "text") or not after.text
    return may_be_error and (has_collapsed(before, after) or is_rewritten(before, after))


def names(document: Document) -> list[set[str]]:
    """Return the words of what a page calls itself: its title, first heading and first line."""
    lines = document.text.split("\n")
    heading = [lines[each.line] for each in document.headings[:1] if each.line < len(lines)]
    found = (_ADDRESS.sub("", each.lower()) for each in (document.title, *heading, lines[0]))
    return [words for each in found if (words := set(_WORD.findall(each)))]


def has_name(document: Document, name: set[str]) -> bool:
    """Say whether a page calls itself by a name, perhaps with more words."""
    return any(name <= each for each in names(document))


def added_text(before: Document, after: Document) -> str:
    """Return the lines that a page had nowhere before, without its title."""
    had = {*before.text.split("\n"), *(line for part in before.clutter for line in part.lines)}
    added = "\n".join(line for line in after.text.split("\n") if line not in had)
    return added.replace(before.title, "").strip()


def template_hash(document: Document) -> str:
    """Return a hash that is the same whenever a site serves one error page."""
    return wording_hash(f"{document.title} {document.text[:20_000]}")


def wording_hash(text: str) -> str:
    """Return a hash of a text's words, without its numbers and addresses."""
    return f"{fingerprint(' '.join(w for w in text.split() if not _VARYING.search(w))):x}"
