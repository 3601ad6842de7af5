"""Headers, footers and comments, which are left out of search but still compared."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import olefile

from hushfind.fetcher.convert.office.package import Package, local_name
from hushfind.fetcher.convert.outline import Outline

_PARAGRAPHS = frozenset({"p", "text"})  # A comment on a cell or a slide is a `text`.
_GAPS = frozenset({"tab", "br", "s", "line-break"})
_UNSEEN = frozenset({"delText", "instrText", "posOffset", "align", "Fallback", "page-number"})
_OPEN_DOCUMENT_MARGIN = re.compile("(header|footer)(-left|-first)?")
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*|[\x00-\x08\x14\x15]")


def add_margins(outline: Outline, package: Package) -> None:
    """Add those of a Word or OpenDocument file. A damaged one does not cost the body."""
    with suppress(ParseError):
        parts = sorted(package.related(package.main_part, "header", "footer"))
        margins = [package.tree(part) for part in parts]
        for master in package.tree("styles.xml").iterfind("{*}master-styles/*"):
            margins += (m for m in master if _OPEN_DOCUMENT_MARGIN.fullmatch(local_name(m)))
        outline.set_aside((text for each in margins for text in paragraphs(each)), navigation=True)
    add_comments(outline, package, package.main_part)


def add_comments(outline: Outline, package: Package, part: str) -> None:
    """Add the comments on a Word document, a sheet or a slide."""
    for comments in package.related(part, "comments"):
        with suppress(ParseError):
            outline.set_aside(paragraphs(package.tree(comments)))


def paragraphs(element: Element) -> Iterator[str]:
    if local_name(element) in _PARAGRAPHS:
        yield "".join(_pieces(element))
    else:
        for child in element:
            yield from paragraphs(child)


def _pieces(element: Element) -> Iterator[str]:
    if (name := local_name(element)) not in _UNSEEN:
        yield " " if name in _GAPS else element.text or ""
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""


def add_legacy_margins(outline: Outline, content: bytes) -> None:
    """Add those of a doc file, whose text follows the body and the footnotes ([MS-DOC] 2.3)."""
    with suppress(OSError, struct.error, LookupError), olefile.OleFileIO(content) as file:
        stream = _stream(file, "WordDocument")
        table = _stream(file, "1Table" if stream[0x0B] & 2 else "0Table")
        body, footnotes, margins, _, comments = struct.unpack_from("<5I", stream, 0x4C)
        first = body + footnotes
        for start, length in ((first, margins), (first + margins, comments)):
            text = "".join(_legacy_text(stream, table, start, start + min(length, len(stream))))
            outline.set_aside(_FIELD_CODE.sub(" ", text).split("\r"), navigation=start == first)


def _stream(file: Any, name: str) -> bytes:
    return bytes(file.openstream(name).read())  # The stubs ask for bytes, the library for text.


def _legacy_text(stream: bytes, table: bytes, start: int, end: int) -> Iterator[str]:
    """Yield a range of characters from the pieces that hold it ([MS-DOC] 2.4.1)."""
    (at,) = struct.unpack_from("<I", stream, 0x1A2)
    while table[at] == 1:  # Formatting comes before the table of pieces.
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = struct.unpack_from("<I", table, at + 1)[0] // 12
    bounds = sorted(struct.unpack_from(f"<{count + 1}I", table, at + 5))
    for number, (low, high) in enumerate(pairwise(bounds)):
        if low < end and start < high:
            (place,) = struct.unpack_from("<I", table, at + 11 + 4 * count + 8 * number)
            is_narrow = place & 1 << 30
            size, place = (1, (place ^ is_narrow) // 2) if is_narrow else (2, place)
            first, last = (place + size * (n - low) for n in (max(low, start), min(high, end)))
            yield stream[first:last].decode("cp1252" if is_narrow else "utf-16-le", "replace")
