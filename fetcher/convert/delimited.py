"""CSV and TSV to a document, a line for each row.

The separator is told from the rows, since a spreadsheet writes whichever its country uses.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.plain import tidy
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.wire.documents import MAX_TEXT_LENGTH, Document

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
    lines = (tidy(_KEPT_AS_TEXT.sub(r"\1", " ".join(row))) for row in _rows(text, separator))
    document = Document(
        title=choose_title(None, source, _caption(text[:SAMPLE_LENGTH], separator)),
        text=join_lines(list(filter(None, lines))),
        type="csv",
    )
    return Conversion(document)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _even_rows(sample: str, separator: str) -> int:
    """Return how many rows the separator cuts into the same number of cells."""
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _caption(sample: str, separator: str) -> str | None:
    """Return the cell that stands alone above the table, if one does."""
    filled = ([cell for cell in map(tidy, row) if cell] for row in _rows(sample, separator))
    rows = list(islice(filter(None, filled), 10))
    if rows and len(rows[0]) == 1 < max(map(len, rows)) and len(rows[0][0]) <= MAX_TITLE_LENGTH:
        return rows[0][0]
    return None
