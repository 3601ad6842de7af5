"""Names a document by what it says, so that any difference a reader could see makes a version."""

import hashlib
from bisect import bisect_left

from pydantic_core import to_json

from hushfind.wire.documents import Document, Span


def digest(document: Document) -> str:
    """Return a SHA-256 in hex of the title, the text and its structure, white space aside.

    Anchors, page breaks, metadata and the site's ignore selectors do not count.
    """
    lines = document.text.split("\n")
    shown = [_tidied(line) for line in lines]
    for table in document.tables:
        for row in range(table.first, min(table.end, len(lines))):
            shown[row] = "\t".join(map(_tidied, lines[row].split("\t"))).rstrip()
    filled = [number for number, line in enumerate(shown) if line]

    def place(line: int) -> int:
        return bisect_left(filled, line)

    parts = [
        _tidied(document.title),
        [shown[number] for number in filled],
        [(place(heading.line), heading.level) for heading in document.headings],
        [(place(table.first), place(table.end), table.header_rows) for table in document.tables],
        [(place(c.line), c.column, c.rows, c.columns) for t in document.tables for c in t.merged],
        [
            (list(map(place, each.items)), place(each.end), each.ordered, each.markers)
            for each in document.lists
        ],
        [(place(span.line), *_extent(lines, span)) for span in document.struck],
        [(place(link.line), _tidied(link.text), link.target) for link in document.links],
        [text for part in document.clutter for text in map(_tidied, part.lines) if text],
        [
            (_tidied(p.lines[s.line]), *_extent(p.lines, s))
            for p in document.clutter
            for s in p.struck
        ],
        [(_tidied(link.text), link.target) for part in document.clutter for link in part.links],
    ]
    return hashlib.sha256(to_json(parts)).hexdigest()


def _extent(lines: list[str], span: Span) -> list[int]:
    """Return where a span starts and ends, counting no white space."""
    return [len("".join(lines[span.line][:edge].split())) for edge in (span.start, span.end)]


def _tidied(text: str) -> str:
    if text.isprintable() and "  " not in text:  # Nearly all text, and much quicker.
        return text.strip()
    return " ".join(text.split())
