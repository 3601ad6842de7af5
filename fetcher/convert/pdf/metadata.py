"""What a PDF says about itself. A value that makes no sense is passed over."""

import ctypes
import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import groupby, islice

from pypdfium2 import PdfDocument, PdfTextPage, raw

from hushfind.fetcher.convert.conversion import LANGUAGE_TAG, label
from hushfind.fetcher.convert.pdf.draft import Bookmark, Draft
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH

MAX_BOOKMARKS = 50_000
MAX_LEVEL = 9
MAX_HEADLINE_LINES = 200

_DATE = re.compile(r"(?:D:)?((?:19|20)\d\d)-?(\d\d)?-?(\d\d)?")
_LINE = re.compile(r"\S[^\r\n]*")


def describe(pdf: PdfDocument) -> Draft:
    """Return a draft that has everything but its pages."""
    language = _string(raw.FPDFCatalog_GetLanguage, pdf)
    return Draft(
        "pdf",
        outline=_outline(pdf),
        title=label(_string(raw.FPDF_GetMetaText, pdf, b"Title")),
        author=label(_string(raw.FPDF_GetMetaText, pdf, b"Author")),
        language=language if LANGUAGE_TAG.fullmatch(language) else None,
        published=_day(_string(raw.FPDF_GetMetaText, pdf, b"CreationDate")),
    )


def headline(layer: PdfTextPage, text: str) -> str | None:
    """Return the first of the runs of lines that are set in the page's largest type."""
    lines = islice(_LINE.finditer(text), MAX_HEADLINE_LINES)
    runs = [
        (size, " ".join(paragraphs("\n".join(line[0] for line in run))))
        for size, run in groupby(lines, lambda line: _type_size(layer, sum(line.span()) // 2))
    ]
    wordy = (run for run in runs if sum(map(str.isalpha, run[1])) > 3)
    _, largest = max(wordy, key=lambda run: run[0], default=(0, ""))
    if len(largest) > MAX_TITLE_LENGTH:  # Nothing stands out from the body.
        largest = next(iter(paragraphs(text)), "")
    return label(largest) if len(largest) <= MAX_TITLE_LENGTH else None


def _type_size(layer: PdfTextPage, offset: int) -> int:
    index = raw.FPDFText_GetCharIndexFromTextIndex(layer, offset)
    index -= raw.FPDFText_IsGenerated(layer, index) == 1  # A space that PDFium adds has no size.
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    return round(float(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d))


def _outline(pdf: PdfDocument) -> dict[int, list[Bookmark]]:
    found: dict[int, list[Bookmark]] = {}
    for bookmark in islice(pdf.get_toc(), MAX_BOOKMARKS):
        target = bookmark.get_dest()
        if target and (index := target.get_index()) is not None:
            title = _string(raw.FPDFBookmark_GetTitle, bookmark)
            found.setdefault(index, []).append(Bookmark(title, min(bookmark.level + 1, MAX_LEVEL)))
    return found


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's getters of text. pypdfium2's own raise on half a surrogate pair."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return buffer.raw.decode("utf-16-le", errors="ignore").replace("\0", "")


def _day(text: str) -> date | None:
    if parts := _DATE.match(text):
        with suppress(ValueError):
            return date(*map(int, parts.groups("1")))
    return None
