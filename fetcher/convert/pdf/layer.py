"""A page's text layer, and where its lines are printed.

PDFium is asked about one character of each line, and about others only where the text gives cause.
Positions are in points, with the page turned so that most of its text is upright.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from pypdfium2 import PdfPage, raw

PDFIUM_HYPHEN = "\ufffe"  # Stands for a hyphen and the line break after it.
SAME_BASELINE_POINTS = 0.5

_LINE = re.compile(rf"[^\s{PDFIUM_HYPHEN}][^\r\n{PDFIUM_HYPHEN}]*")
_LETTERS = re.compile(r"[^\W\d]{2}")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class PrintedLine(NamedTuple):
    """A line as it is printed. It starts at an offset in its page's text."""

    text: str
    start: int
    baseline: float
    """Its height above the foot of the page."""
    size: float
    degrees: int = 0
    """How far it is turned from upright."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Layer:
    """Offsets count the characters of `text`. Indexes are PDFium's own."""

    def __init__(self, page: PdfPage) -> None:
        self.page, self.textpage = page, page.get_textpage()
        self._handle, self._matrix = self.textpage.raw, raw.FS_MATRIX()
        self.text: str = self.textpage.get_text_range(errors="replace")
        self._is_direct = len(self.text) == self.textpage.count_chars()
        # PDFium counts UTF-16 units, and these take two.
        self._astral = [] if self._is_direct else [m.start() for m in _ASTRAL.finditer(self.text)]
        self._astral_units = [offset + count for count, offset in enumerate(self._astral)]
        found, lengths = self._settings(), defaultdict[int, int](int)
        for text, _, degrees, _, _, _ in found:
            lengths[degrees] += len(text)
        upright = 90 * round(max(lengths, key=lengths.__getitem__, default=0) / 90)
        self._cos, self._sin = (round(f(math.radians(upright))) for f in (math.cos, math.sin))
        left, bottom, right, top = page.get_bbox()
        self._left, edge = sorted((self._x(left, bottom), self._x(right, top)))
        self._foot = 0.0
        self._foot, head = sorted((self._y(left, bottom), self._y(right, top)))
        self.width, self.height = edge - self._left, head - self._foot
        cos, sin, foot = self._cos, self._sin, self._foot
        self.lines = [
            PrintedLine(text, start, y * cos - x * sin - foot, size, (degrees - upright) % 360)
            for text, start, degrees, x, y, size in found
        ]

    def index(self, offset: int) -> int:
        if self._is_direct:
            return offset
        units = offset + bisect_left(self._astral, offset)
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, units))

    def offset(self, index: int) -> int:
        units = int(raw.FPDFText_GetTextIndexFromCharIndex(self._handle, index))
        return units - bisect_left(self._astral_units, units)

    def baseline(self, offset: int) -> float:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, self.index(offset), matrix)
        return self._y(matrix.e, matrix.f)

    def size(self, offset: int) -> float:
        index, matrix = self.index(offset), self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return self._size(index)

    def x(self, offset: int) -> float:
        """Return how far the middle of a character is from the left edge."""
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, self.index(offset), box)
        return self._x((box.left + box.right) / 2, (box.bottom + box.top) / 2) - self._left

    def _settings(self) -> list[tuple[str, int, int, float, float, float]]:
        """Return each line, its offset, its direction, a point on its baseline and its size."""
        found, matrix, search = [], self._matrix, _LETTERS.search
        for match in _LINE.finditer(self.text):
            line, start = match[0].rstrip(), match.start()
            # Letters are set as most of their line is. A mark or a number may not be.
            letters = search(line, len(line) // 2) or search(line)
            index = self.index(start + letters.start() if letters else start)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            degrees = round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360
            found.append((line, start, degrees, matrix.e, matrix.f, self._size(index)))
        return found

    def _size(self, index: int) -> float:
        """Return the size of the character whose matrix was last asked for."""
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return scale * math.fabs(raw.FPDFText_GetFontSize(self._handle, index))

    def _x(self, x: float, y: float) -> float:
        return x * self._cos + y * self._sin

    def _y(self, x: float, y: float) -> float:
        return y * self._cos - x * self._sin - self._foot


def body_size(lines: list[PrintedLine]) -> float:
    """Return the size of the main text: the largest that a fair part of the page is set in."""
    remaining = sum(len(line.text) for line in lines) / 4
    for line in sorted(lines, key=lambda each: -each.size):
        if (remaining := remaining - len(line.text)) <= 0:
            return line.size
    return 0
