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
    # Indents and blank lines show the structure, so they are taken out only once it is found.
    typed = join_lines(without_controls(source.decode()).splitlines())
    document = with_structure(Document(text=typed, type="text"))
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
    first = _tidy(next((line for line in shown if any(map(str.isalnum, line))), ""))
    document.title = choose_title(None, source, first if len(first) <= MAX_TITLE_LENGTH else None)
    document.text = "\n".join(filter(None, shown))
    return Conversion(document)


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _tidy(text: str) -> str:
    return " ".join(text.split())
