"""Plain text to a document. Its first line serves as the title, if it is short enough for one."""

from hushfind.fetcher.conversion import Conversion, Source, join_lines
from hushfind.wire.documents import Document

MAX_TITLE_LENGTH = 200


def convert_plain(source: Source) -> Conversion:
    lines = [" ".join(words) for line in source.decode().splitlines() if (words := line.split())]
    first = next((line for line in lines if any(map(str.isalnum, line))), "")
    title = first if len(first) <= MAX_TITLE_LENGTH else ""
    return Conversion(Document(title=title, text=join_lines(lines), type="text"))
