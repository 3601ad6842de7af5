"""Running heads and feet, page numbers, download stamps and watermarks.

A page offers the lines nearest to its edges. Most are then known by coming again on other pages.
A wrong guess costs no word, but makes an edit to that line minor, so a line in doubt stays put.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from pypdfium2 import raw

from hushfind.fetcher.convert.pdf.layer import Layer, PrintedLine, body_size

EDGE_SHARE = 0.2  # Of the page's height.
SIDE_SHARE = 0.1  # Of its width.
MIN_EDGE_POINTS = 36
MAX_ROWS = 4
MAX_LENGTH = 300
SAME_PLACE_POINTS = 5
NEIGHBOURS = 2  # Heads may alternate between left and right pages.
MIN_CROWDED_PAGES = 3
MIN_SLANTED_SIZE, MIN_LEVEL_SIZE = 20, 36  # Of a watermark.
FOLIO_GAP_EMS = 4

_PAGE = r"(?:page|p\.|seite|p[aá]gina|p[aá]g\.|strona|sida|side|blz\.|стр\.)"
PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*(?P<word>{_PAGE} ?|第 ?)?(?P<number>\d{{1,4}}|[ivx]{{1,6}})"
    r"(?P<total> ?(?:of|de|sur|von|di|van|/) ?\d+| ?[页頁])?[-–—\]) ]*",
    re.IGNORECASE,
)
_NAMED_PAGE = re.compile(rf"(?:^|\s){_PAGE} ?(\d{{1,4}})(?: \w{{2,3}} \d+)?$", re.IGNORECASE)
_STAMP = re.compile(
    r"\W*(?:(?:this )?(?:content|copy|document|article|file|pdf) (?:was )?)?"
    r"(?:(?:downloaded|printed|retrieved|accessed|generated|exported|licensed)"
    r"(?::| (?:by|from|on|at|to|for|via)\b| \d)|(?:download|print) date"
    r"|téléchargé|imprimé (?:le|par)|consulté le|généré le|heruntergeladen"
    r"|(?:aus)?gedruckt (?:am|von)"
    r"|abgerufen|descargado|impreso (?:el|por)|scaricato|stampato (?:il|da)|gedownload|baixado)",
    re.IGNORECASE,
)
# Enough in small print at the very edge: a time, an IP address, or a number and a word for copying.
_STAMP_SIGN = re.compile(
    r"(?=.*\b20\d\d\b).*\b\d\d?:\d\d\b|.*(?:\bIP\b\D*|\(|\b(?:from|by) )\d{1,3}(?:\.\d{1,3}){3}\b"
    r"|(?=.*\d).*\b(?:download|printed|print-?out|retrieved|accessed|copy (?:for|of|\w+ to)\b"
    r"|téléchargé|imprimé|abruf|abgerufen|ausdruck|(?:aus)?gedruckt|druckdatum|descarga|impreso)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,9}")
_ROMAN = re.compile(r"^[ivx]+\b|\b[ivx]+$")
_FOLIO = re.compile(r"^\d{1,5}(?= +\S)|(?<=\S )\d{1,5}$")
# The number in a heading or a sentence may keep step with the pages by chance.
_HEADING_OR_SENTENCE = re.compile(
    r"(?:§|art\.|article|artikel|section|chapter|chapitre|part|schedule|exhibit|annexe?|appendix"
    r"|rule|table|figure|question|item) ?\d+\b\D*|\d+[.)] \D*|\d+\D*\.|(?:\S+ ){3,}[^\W\d]{2,}\.",
    re.IGNORECASE,
)


class EdgeLine(NamedTuple):
    """A line near the top or the foot of a page."""

    line: PrintedLine
    distance: float
    """From the top, or as a negative number from the foot."""
    is_apart: bool
    """It is further from the next line than the lines of the text are from each other."""
    is_small: bool
    is_large: bool
    has_folio: bool
    """It has a number far from its words, where a page number would be."""


Rows = list[list[EdgeLine]]  # From an edge inwards.


def is_stamp(text: str) -> bool:
    """Say whether a line tells who fetched the file, or when."""
    return len(text) <= MAX_LENGTH and bool(_STAMP.match(text))


def find_overprints(layer: Layer) -> Iterator[PrintedLine]:
    """Yield the watermarks, and the lines that run up or down a side margin."""
    for line in layer.lines:
        if 10 < line.degrees % 90 < 80:
            is_found = line.size >= MIN_SLANTED_SIZE or is_stamp(line.text)
        elif 45 < line.degrees % 180 < 135:
            x = layer.x(line.start)
            is_found = min(x, layer.width - x) < SIDE_SHARE * layer.width or is_stamp(line.text)
        else:
            is_found = line.size >= MIN_LEVEL_SIZE and _is_faint(layer, line)
        if is_found:
            yield line


def find_edges(
    lines: list[PrintedLine], height: float, layer: Layer | None = None, on_scan: bool = False
) -> list[Rows]:
    """Return the lines at the top of a page, and those at its foot."""
    size, ordered = body_size(lines), sorted(lines, key=lambda line: -line.baseline)
    edges = []
    for side, origin in ((ordered, height), (ordered[::-1], 0)):
        grouped = groupby(side, lambda line: round(line.baseline))
        rows = [list(row) for _, row in islice(grouped, MAX_ROWS + 2)]
        gaps = [abs(a[0].baseline - b[0].baseline) for a, b in pairwise(rows)] + [0, 0]
        found: Rows = []
        for at, row in enumerate(rows[:MAX_ROWS]):
            usual_gap = min(2.6 * size, max(1.6 * size, 1.3 * gaps[at + 1]))
            is_apart = on_scan or gaps[at] > usual_gap
            distance = origin - row[0].baseline
            if abs(distance) > max(MIN_EDGE_POINTS, EDGE_SHARE * height):
                break
            sizes = [(line, line.size < 0.9 * size, line.size > 1.15 * size) for line in row]
            found.append(
                [
                    EdgeLine(line, distance, is_apart, small, large, _has_folio(layer, line))
                    for line, small, large in sizes
                ]
            )
        edges.append(found)
    return edges


def running_lines(pages: list[list[Rows]]) -> list[list[PrintedLine]]:
    """Return, for each page, those of the lines at its edges that are no part of its text."""
    repeats = _Repeats(pages)
    return [
        list(dict.fromkeys(line for rows in edges for line in _peeled(rows, page, repeats)))
        for page, edges in enumerate(pages)
    ]


class _Repeats:
    """Knows on which pages a line comes again, with its numbers the same or keeping step."""

    def __init__(self, pages: list[list[Rows]]) -> None:
        self.page_count = len(pages)
        self._by_wording = defaultdict[str, dict[int, list[EdgeLine]]](dict)
        self._folios = defaultdict[int, list[EdgeLine]](list)
        for page, edges in enumerate(pages):
            for edge in (edge for rows in edges for row in rows for edge in row):
                self._by_wording[_wording(edge)].setdefault(page, []).append(edge)
                if edge.has_folio or PAGE_NUMBER.fullmatch(edge.line.text):
                    self._folios[page].append(edge)

    def pages_with(self, edge: EdgeLine) -> dict[int, list[EdgeLine]]:
        return self._by_wording[_wording(edge)]

    def comes_again(self, edge: EdgeLine, page: int) -> bool:
        alike, text = self.pages_with(edge), edge.line.text
        may_count = not edge.is_large and (
            edge.has_folio or not _HEADING_OR_SENTENCE.fullmatch(text)
        )
        numbers = _numbers(_NUMBER, edge)
        if len(numbers) > 2 and not any(map(str.isalpha, text)):
            return False  # It is a part of a table.
        for near in {*range(page - NEIGHBOURS, page + NEIGHBOURS + 1)} - {page}:
            steps = {0, near - page} if may_count else {0}
            for other in alike.get(near, []):
                pairs = zip(numbers, _numbers(_NUMBER, other), strict=False)
                if _is_level(edge, other) and all(b - a in steps for a, b in pairs):
                    return True
            for other in self._folios.get(near, []) if edge.has_folio and may_count else []:
                expected = {number + near - page for number in _numbers(_FOLIO, edge)}
                if _is_level(edge, other) and expected.intersection(_numbers(_NUMBER, other)):
                    return True
        return False


def _peeled(rows: Rows, page: int, repeats: _Repeats) -> Iterator[PrintedLine]:
    """Yield lines from an edge inwards, until the text begins."""
    crowded: list[EdgeLine] = []  # They come again, but may be the first lines of the text.
    for row in rows:
        known = [edge for edge in row if _is_known(edge, page)]
        again = [edge for edge in row if edge not in known and repeats.comes_again(edge, page)]
        yield from (edge.line for edge in known)
        crowded += again
        if len(known) + len(again) < len(row):
            break
        if row[0].is_apart:
            yield from (edge.line for edge in crowded)
            crowded = []
    else:
        crowded = crowded if len(crowded) == 1 else []  # The pages are alike all through.
    for edge in crowded:
        # The headings of a table's columns are such lines, so the first of them stays.
        alike = repeats.pages_with(edge)
        is_usual = len(alike) >= max(MIN_CROWDED_PAGES, repeats.page_count / 2)
        if PAGE_NUMBER.fullmatch(edge.line.text) or (is_usual and page != next(iter(alike))):
            yield edge.line


def _is_known(edge: EdgeLine, page: int) -> bool:
    """Say whether a line shows by itself that it is a stamp or a page's number."""
    text = edge.line.text
    if number := PAGE_NUMBER.fullmatch(text):
        return bool(number["word"]) or (edge.is_apart and number["number"] == str(page + 1))
    if not (edge.is_apart or edge.is_small):
        return False
    named = _NAMED_PAGE.search(text)
    is_outermost = edge.is_small and edge.is_apart and abs(edge.distance) < 40
    has_sign = is_outermost and _STAMP_SIGN.match(text[:MAX_LENGTH])
    return is_stamp(text) or bool(has_sign or (named and int(named[1]) == page + 1))


def _wording(edge: EdgeLine) -> str:
    return "".join(_NUMBER.sub("0", _ROMAN.sub("", edge.line.text)).split())


def _numbers(pattern: re.Pattern[str], edge: EdgeLine) -> list[int]:
    return list(map(int, pattern.findall(edge.line.text)))


def _is_level(edge: EdgeLine, other: EdgeLine) -> bool:
    return abs(edge.distance - other.distance) < SAME_PLACE_POINTS


def _has_folio(layer: Layer | None, line: PrintedLine) -> bool:
    if not (layer and (number := _FOLIO.search(line.text))):
        return False
    if number.start():
        left, right = number.start() - 2, number.start()
    else:
        left, right = number.end() - 1, len(line.text) - len(line.text[number.end() :].lstrip())
    return layer.x(line.start + right) - layer.x(line.start + left) > FOLIO_GAP_EMS * line.size


def _is_faint(layer: Layer, line: PrintedLine) -> bool:
    """Say whether a line is translucent or pale. White is the colour of a title on a cover."""
    parts = [ctypes.c_uint() for _ in "rgba"]
    if not raw.FPDFText_GetFillColor(layer.textpage, layer.index(line.start), *parts):
        return False
    *colour, opacity = (part.value for part in parts)
    return opacity < 180 or 150 < min(colour) < 250
