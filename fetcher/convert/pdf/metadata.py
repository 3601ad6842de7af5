"""What a PDF says about itself. A value that makes no sense is passed over."""

import re
from contextlib import suppress
from datetime import date
from itertools import groupby, islice

from pypdfium2 import PdfDocument, raw

from hushfind.fetcher.convert.conversion import LANGUAGE_TAG, label
from hushfind.fetcher.convert.pdf.draft import Bookmark, Draft
from hushfind.fetcher.convert.pdf.margins import PAGE_NUMBER, is_stamp
from hushfind.fetcher.convert.pdf.sheet import Sheet
from hushfind.fetcher.convert.pdf.strings import get_string
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH

MAX_BOOKMARKS = 50_000
MAX_LEVEL = 9
MAX_HEADLINE_LINES = 200

_DATE = re.compile(r"(?:D:)?((?:19|20)\d\d)-?(\d\d)?-?(\d\d)?")


def describe(pdf: PdfDocument) -> Draft:
    """Return a draft that has everything but its pages."""
    language = get_string(raw.FPDFCatalog_GetLanguage, pdf)
    return Draft(
        "pdf",
        outline=_outline(pdf),
        has_attachments=pdf.count_attachments() > 0,
        title=label(get_string(raw.FPDF_GetMetaText, pdf, b"Title")),
        author=label(get_string(raw.FPDF_GetMetaText, pdf, b"Author")),
        language=language if LANGUAGE_TAG.fullmatch(language) else None,
        published=_day(get_string(raw.FPDF_GetMetaText, pdf, b"CreationDate")),
    )


def headline(sheet: Sheet) -> str | None:
    """Return the first of the runs of lines that are set in the page's largest type."""
    lines = [
        line
        for line in sheet.lines[:MAX_HEADLINE_LINES]
        if not (line in sheet.overprints or is_stamp(line.text) or PAGE_NUMBER.fullmatch(line.text))
    ]
    numbers = sheet.line_numbers.cuts if sheet.line_numbers and sheet.line_numbers.is_sure else []
    runs = (list(run) for _, run in groupby(lines, lambda line: round(line.size)))
    wordy = (run for run in runs if sum(map(str.isalpha, "".join(each.text for each in run))) > 3)
    run = max(wordy, key=lambda run: round(run[0].size), default=[])
    largest = " ".join(sheet.part(numbers + sheet.cuts(run, keep=True)).lines)
    if len(largest) > MAX_TITLE_LENGTH:  # Nothing stands out from the body.
        largest = next(iter(sheet.part(numbers + sheet.cuts(lines, keep=True)).lines), "")
    return label(largest) if len(largest) <= MAX_TITLE_LENGTH else None


def _outline(pdf: PdfDocument) -> dict[int, list[Bookmark]]:
    found: dict[int, list[Bookmark]] = {}
    for bookmark in islice(pdf.get_toc(), MAX_BOOKMARKS):
        target = bookmark.get_dest()
        if target and (index := target.get_index()) is not None:
            title = get_string(raw.FPDFBookmark_GetTitle, bookmark)
            found.setdefault(index, []).append(Bookmark(title, min(bookmark.level + 1, MAX_LEVEL)))
    return found


def _day(text: str) -> date | None:
    if parts := _DATE.match(text):
        with suppress(ValueError):
            return date(*map(int, parts.groups("1")))
    return None
