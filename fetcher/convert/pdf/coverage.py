"""What a page shows besides its text layer: a scan, letters drawn as shapes, or figures."""

import ctypes
import math
from collections.abc import Iterator
from itertools import compress, repeat
from typing import NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw
from xxhash import xxh3_64_intdigest

MAX_STAMP_LENGTH = 600  # More text than this is the page's own, whatever else is on it.
MIN_PICTURE_SHARE = 0.3
MIN_TEXTLESS_PICTURE_SHARE = 0.05
MIN_OUTLINE_SEGMENTS = 1000  # Some fifty letters, drawn as shapes.
MIN_FIGURE_POINTS = 60, 12  # Its longer and its shorter side.
MIN_FIGURE_AREA = 3000
MIN_FIGURE_PIXELS = 100
MAX_LOGO_POINTS = 200, 100
LOGO_EDGE_SHARE = 0.2
MAX_FIGURES = 8  # More on one page are read as one.

Box = tuple[float, float, float, float]  # Left, bottom, right and top.


class Figure(NamedTuple):
    """Pictures that touch. Some programs cut a picture into strips."""

    box: Box
    checksum: int


class Drawing:
    """The objects on a page."""

    def __init__(self, page: PdfPage) -> None:
        self._page = page
        self._items: list[object] = []
        self._kinds: list[int] = []
        self._pictures: list[tuple[object, Box]] = []
        numbers = range(raw.FPDFPage_CountObjects(page))
        self._add(list(map(raw.FPDFPage_GetObject, repeat(page.raw), numbers)), PdfMatrix())

    @property
    def texts(self) -> Iterator[object]:
        return _of_kind(raw.FPDF_PAGEOBJ_TEXT, self._items, self._kinds)

    def is_scan(self, text: str) -> bool:
        """Say whether the page's words are pictures or shapes, but for a stamp."""
        if (length := len(text.strip())) > MAX_STAMP_LENGTH:
            return False
        share = sum(_area(box) for _, box in self._pictures) / math.prod(self._page.get_size())
        if length:
            return share >= MIN_PICTURE_SHARE and not self._has_hidden_text()
        paths = _of_kind(raw.FPDF_PAGEOBJ_PATH, self._items, self._kinds)
        segments = sum(map(raw.FPDFPath_CountSegments, paths))
        return share >= MIN_TEXTLESS_PICTURE_SHARE or segments >= MIN_OUTLINE_SEGMENTS

    def shows_letters(self) -> bool:
        """Say whether any of its text leaves ink. A space has no height."""
        for item in self.texts:
            left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(item, *bounds)
            if min(right.value - left.value, top.value - bottom.value) > 1:
                return True
        return False

    def figures(self) -> list[Figure]:
        """Return the pictures that could hold words and have not been read before."""
        groups = [(box, items) for box, items in self._touching() if self._may_hold_words(box)]
        if not groups or self._has_hidden_text():
            return []
        found = [
            Figure(box, hash(tuple(map(_checksum, items))))
            for box, items in groups
            if sum(map(_longer_side_pixels, items)) >= MIN_FIGURE_PIXELS
        ]
        if len(found) <= MAX_FIGURES:
            return found
        return [Figure(_around(*(each.box for each in found)), hash(tuple(found)))]

    def _add(self, items: list[object], matrix: PdfMatrix) -> None:
        kinds = list(map(raw.FPDFPageObj_GetType, items))
        self._items += items
        self._kinds += kinds
        for item in _of_kind(raw.FPDF_PAGEOBJ_IMAGE, items, kinds):
            self._pictures.append((item, _matrix(item).multiply(matrix).on_rect(0, 0, 1, 1)))
        for item in _of_kind(raw.FPDF_PAGEOBJ_FORM, items, kinds):
            numbers = range(raw.FPDFFormObj_CountObjects(item))
            parts = [raw.FPDFFormObj_GetObject(item, at) for at in numbers]
            self._add(parts, _matrix(item).multiply(matrix))

    def _has_hidden_text(self) -> bool:
        """Hidden text is what an earlier OCR leaves."""
        return raw.FPDF_TEXTRENDERMODE_INVISIBLE in map(
            raw.FPDFTextObj_GetTextRenderMode, self.texts
        )

    def _touching(self) -> Iterator[tuple[Box, list[object]]]:
        """Yield the runs of pictures in which each touches those before it, as far as they show."""
        runs: list[tuple[Box, list[object]]] = []
        for item, box in self._pictures:
            if runs and min(_sides(_common(runs[-1][0], box))) > -1:
                runs[-1] = _around(runs[-1][0], box), runs[-1][1]
            else:
                runs.append((box, []))
            runs[-1][1].append(item)
        return ((_common(box, self._page.get_bbox()), items) for box, items in runs)

    def _may_hold_words(self, box: Box) -> bool:
        width, height = _sides(box)
        _, bottom, _, top = self._page.get_bbox()
        is_at_edge = min(top - box[1], box[3] - bottom) < LOGO_EDGE_SHARE * (top - bottom)
        is_logo = is_at_edge and width < MAX_LOGO_POINTS[0] and height < MAX_LOGO_POINTS[1]
        longer, shorter = MIN_FIGURE_POINTS
        is_large = max(width, height) >= longer and min(width, height) >= shorter
        return is_large and width * height >= MIN_FIGURE_AREA and not is_logo


def _of_kind(kind: int, items: list[object], kinds: list[int]) -> Iterator[object]:
    return compress(items, map(kind.__eq__, kinds) if kind in kinds else ())


def _matrix(item: object) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return PdfMatrix.from_raw(matrix)


def _checksum(picture: object) -> int:
    buffer = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(picture, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(picture, buffer, len(buffer))
    return xxh3_64_intdigest(memoryview(buffer))


def _longer_side_pixels(picture: object) -> int:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(picture, width, height)
    return max(width.value, height.value)


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def _area(box: Box) -> float:
    return math.prod(_sides(box))


def _around(*boxes: Box) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _common(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
