"""CSV and TSV to a document that is one table.

The separator is told from the rows, since a spreadsheet writes whichever its country uses.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.outline import Outline
from hushfind.fetcher.convert.plain import without_controls
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.wire.documents import MAX_TEXT_LENGTH

SEPARATORS = "\t;,|"
"""The first wins a tie: commas are common within the cells of the other kinds."""
SAMPLE_LENGTH = 65_536

_DECLARATION = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*[\r\n]', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'(?<!\S)="([^"]*)"')  # ="00501" stops Excel dropping the zeros.


def convert_delimited(source: SourceFile) -> Conversion:
    csv.field_size_limit(MAX_TEXT_LENGTH)
    text = source.decode()
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _even_rows(text[:SAMPLE_LENGTH], each))
    outline = Outline()
    outline.add_table(list(map(_cell, row)) for row in _rows(text, separator))
    title = choose_title(None, source, _caption(outline))
    return Conversion(outline.document(title=title, type="csv"))


def _cell(text: str) -> str:
    return without_controls(_KEPT_AS_TEXT.sub(r"\1", text) if "=" in text else text)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _even_rows(sample: str, separator: str) -> int:
    """Return how many rows the separator cuts into the same number of cells."""
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _caption(outline: Outline) -> str | None:
    """Return the cell that stands alone above the table, if one does."""
    if not outline.tables or not outline.tables[-1].first:
        return None
    first = outline.lines[0].strip()
    return first if "\t" not in first and len(first) <= MAX_TITLE_LENGTH else None
