"""A page's links and struck text, from its annotations and from the lines that are drawn on it."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from pypdfium2 import PdfPage, PdfTextPage, raw

from hushfind.fetcher.convert.conversion import label
from hushfind.fetcher.convert.pdf.paragraphs import Places
from hushfind.wire.documents import MAX_URL_LENGTH, Link, Struck

MAX_STROKE_HEIGHT = 2.5  # In points.
MIN_STROKE_WIDTH = 4
MIN_STRUCK_SHARE = 0.7  # A line that mostly crosses blank paper belongs to a chart or a table.
STROKE_HEIGHTS = (0.12, 0.5)  # Above the baseline, as a share of the height of a line of type.


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2


def find_links(page: PdfPage, layer: PdfTextPage, places: Places) -> Iterator[Link]:
    """Yield the links that lead out of the file. Those within it move with every new page."""
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        if target := _target(page, raw.FPDFLink_GetAction(link)):
            raw.FPDFLink_GetAnnotRect(link, area)
            box = _box((area.left, area.right), (area.bottom, area.top))
            index = _character_in(layer, box, box.top - box.bottom)
            line = places.line(_offset(layer, index)) if index >= 0 else 0
            inset = (box.top - box.bottom) / 4  # The box may touch the lines above and below.
            text = layer.get_text_bounded(box.left, box.bottom + inset, box.right, box.top - inset)
            yield Link(line=line, text=label(text) or "", target=target[:MAX_URL_LENGTH])


def find_struck(page: PdfPage, layer: PdfTextPage, places: Places) -> list[Struck]:
    crossed = [_crossed(layer, box, box.top - box.bottom) for box in _strike_outs(page)]
    crossed += (_crossed_by_stroke(layer, box) for box in _strokes(page))
    ranges = [(_offset(layer, each[0]), _offset(layer, each[-1]) + 1) for each in crossed if each]
    return [Struck(line=line, start=start, end=end) for line, start, end in places.spans(ranges)]


def _target(page: PdfPage, action: object) -> str:
    if not action:
        return ""
    buffer = ctypes.create_string_buffer(16 * MAX_URL_LENGTH)
    if not raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer)):
        raw.FPDFAction_GetFilePath(action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _strike_outs(page: PdfPage) -> Iterator[_Box]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        try:
            if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
                quad = raw.FS_QUADPOINTSF()
                for part in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                    raw.FPDFAnnot_GetAttachmentPoints(annotation, part, quad)
                    yield _box(
                        (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                    )
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _strokes(page: PdfPage) -> Iterator[_Box]:
    """Yield the thin level lines. Word processors print struck text as such a line over it."""
    edges = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    count = raw.FPDFPage_CountObjects(page)
    for item in map(raw.FPDFPage_GetObject, repeat(page.raw), range(count)):
        if (
            raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_PATH
            and raw.FPDFPageObj_GetBounds(item, *edges)
            and top.value - bottom.value <= MAX_STROKE_HEIGHT
            and right.value - left.value >= MIN_STROKE_WIDTH
        ):
            yield _Box(left.value, bottom.value, right.value, top.value)


def _crossed_by_stroke(layer: PdfTextPage, stroke: _Box) -> range:
    """Return the characters that a line strikes, or none if it underlines them or is a rule."""
    if (index := _character_in(layer, stroke, 0)) < 0:
        return range(0)
    x, baseline, letter = ctypes.c_double(), ctypes.c_double(), _letter(layer, index)
    raw.FPDFText_GetCharOrigin(layer, index, x, baseline)
    low, high = (baseline.value + share * (letter.top - letter.bottom) for share in STROKE_HEIGHTS)
    if not low <= stroke.middle <= high or not (crossed := _crossed(layer, stroke, 0)):
        return range(0)
    width = _letter(layer, crossed[-1]).right - _letter(layer, crossed[0]).left
    return crossed if width >= MIN_STRUCK_SHARE * (stroke.right - stroke.left) else range(0)


def _crossed(layer: PdfTextPage, box: _Box, reach: float) -> range:
    """Return the characters that the level line through a box passes through."""

    def is_crossed(index: int) -> bool:
        letter = _letter(layer, index)
        centre = (letter.left + letter.right) / 2
        return box.left <= centre <= box.right and letter.bottom <= box.middle <= letter.top

    def last_crossed(indexes: range) -> int:
        last = indexes.start
        for index in indexes:
            if is_crossed(index):
                last = index
            elif raw.FPDFText_IsGenerated(layer, index) != 1:  # A space that PDFium adds.
                break
        return last

    if (found := _character_in(layer, box, reach)) < 0 or not is_crossed(found):
        return range(0)
    last = last_crossed(range(found, layer.count_chars()))
    return range(last_crossed(range(found, -1, -1)), last + 1)


def _character_in(layer: PdfTextPage, box: _Box, reach: float) -> int:
    """Return the index of the character nearest to the centre of a box, or a negative number."""
    centre, width = (box.left + box.right) / 2, box.right - box.left
    return int(raw.FPDFText_GetCharIndexAtPos(layer.raw, centre, box.middle, width, reach))


def _letter(layer: PdfTextPage, index: int) -> _Box:
    return _Box(*layer.get_charbox(index, loose=True))


def _offset(layer: PdfTextPage, index: int) -> int:
    return int(raw.FPDFText_GetTextIndexFromCharIndex(layer, index))


def _box(xs: tuple[float, ...], ys: tuple[float, ...]) -> _Box:
    return _Box(min(xs), min(ys), max(xs), max(ys))
