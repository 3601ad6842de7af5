"""Writes CSV whose cells a spreadsheet takes as text, whatever was crawled."""

import csv
import io
import re
from collections.abc import Iterable

MAX_CELL_LENGTH = 32_000  # Excel's limit is 32,767.

_CONTROLS = re.compile("[\x00-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"[=+\-@＝＋－＠]")
# Where semicolons separate cells, one in the text starts a cell.
_BEFORE_FORMULA = re.compile(r";(?=[ \"]*[=+\-@])")


def header(names: Iterable[str]) -> str:
    """Return the first line. Its byte order mark tells a spreadsheet that the file is UTF-8."""
    return "\ufeff" + lines([names])


def lines(rows: Iterable[Iterable[object]]) -> str:
    """Return a line for each row. Its crawled text must have been through `cell` or `address`."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue()


def cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula, or reading `45-106` as a date."""
    text = " ".join(_CONTROLS.sub(" ", text).split())
    text = text if len(text) <= MAX_CELL_LENGTH else f"{text[:MAX_CELL_LENGTH]} …"
    text = _BEFORE_FORMULA.sub(";'", text)
    is_numeric = text and not any(map(str.isalpha, text))
    return f"'{text}" if _FORMULA.match(text) or is_numeric else text


def address(url: str) -> str:
    """Keep a part of an address from being a formula, in a way that leaves it an address."""
    return _BEFORE_FORMULA.sub("%3B", url)
