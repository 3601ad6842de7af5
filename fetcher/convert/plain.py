"""Plain text to a document. Its first line serves as the title, if it is short enough for one."""

import re

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.wire.documents import Document

# Logs keep their colour codes, DOS ends a file with Ctrl-Z, and joined files keep their BOMs.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff]")


def convert_plain(source: SourceFile) -> Conversion:
    lines = list(filter(None, map(tidy, source.decode().splitlines())))
    first = next((line for line in lines if any(map(str.isalnum, line))), "")
    title = choose_title(None, source, first if len(first) <= MAX_TITLE_LENGTH else None)
    return Conversion(Document(title=title, text=join_lines(lines), type="text"))


def tidy(text: str) -> str:
    """Return text as one line, with single spaces and no control characters."""
    return " ".join(_CONTROLS.sub(" ", text).split())
