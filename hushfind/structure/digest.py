"""Names a document by what it says, so that any difference a reader could see makes a version."""

import hashlib
import json
from bisect import bisect_left

from hushfind.wire.documents import Document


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

    def column(line: int, offset: int) -> int:
        return len("".join(lines[line][:offset].split())) if line < len(lines) else 0

    parts = [
        _tidied(document.title),
        [shown[number] for number in filled],
        [(place(heading.line), heading.level) for heading in document.headings],
        [(place(table.first), place(table.end), table.header_rows) for table in document.tables],
        [
            (list(map(place, each.items)), place(each.end), each.ordered, each.markers)
            for each in document.lists
        ],
        [
            (place(span.line), column(span.line, span.start), column(span.line, span.end))
            for span in document.struck
        ],
        [(place(link.line), _tidied(link.text), link.target) for link in document.links],
        [text for part in document.clutter for text in map(_tidied, part.lines) if text],
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _tidied(text: str) -> str:
    return " ".join(text.split())
