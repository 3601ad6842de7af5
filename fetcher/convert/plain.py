"""Plain text to a document. Its first line serves as the title, if it is short enough for one."""

import re
from itertools import accumulate

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.structure.plain import with_structure
from hushfind.wire.documents import Document

# Logs keep their colour codes, DOS ends a file with Ctrl-Z, and joined files keep their BOMs.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff]")


def convert_plain(source: SourceFile) -> Conversion:
    document = typed_document(source.decode())
    first = _tidy(next((x for x in document.text.split("\n") if any(map(str.isalnum, x))), ""))
    document.title = choose_title(None, source, first if len(first) <= MAX_TITLE_LENGTH else None)
    return Conversion(document)


def convert_code(source: SourceFile) -> Conversion:
    """Read source code, settings or a log, whose first line is no title."""
    document = typed_document(source.decode())
    document.title = choose_title(None, source, None)
    return Conversion(document)


def typed_document(text: str, kind: str = "text") -> Document:
    """Return an untitled document, with the tables and lists that are typed out in the text."""
    # Indents and blank lines show the structure, so they are taken out only once it is found.
    typed = join_lines(without_controls(text).splitlines())
    document = with_structure(Document(text=typed, type=kind))
    lines = document.text.split("\n")
    shown = list(map(_tidy, lines))
    for table in document.tables:
        for row in range(table.first, table.end):
            shown[row] = "\t".join(map(_tidy, lines[row].split("\t"))) if shown[row] else ""
    places = [0, *accumulate(map(bool, shown))]
    for table in document.tables:
        table.first, table.end = places[table.first], places[table.end]
    for listing in document.lists:
        listing.items, listing.end = [places[item] for item in listing.items], places[listing.end]
    document.text = "\n".join(filter(None, shown))
    return document


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _tidy(text: str) -> str:
    return " ".join(text.split())
