"""A page's links and struck text, from its annotations.

Lines drawn through text are not looked for: that makes reading a PDF about a fifth slower.
"""

import ctypes
from collections.abc import Iterator
from typing import NamedTuple

from pypdfium2 import PdfPage, PdfTextPage, raw

from hushfind.fetcher.convert.conversion import label
from hushfind.fetcher.convert.pdf.annotations import each_annotation
from hushfind.fetcher.convert.pdf.layer import Layer
from hushfind.wire.documents import MAX_LABEL_LENGTH, MAX_URL_LENGTH, Link


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2


def find_links(layer: Layer) -> Iterator[tuple[int, Link]]:
    """Yield the links that lead out of the file, with their offsets.

    Those within it move with every new page.
    """
    page = layer.page
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        if target := _target(page, raw.FPDFLink_GetAction(link)):
            raw.FPDFLink_GetAnnotRect(link, area)
            box = _box((area.left, area.right), (area.bottom, area.top))
            text, index = _text_in(layer.textpage, box), _character_in(layer.textpage, box)
            offset = layer.offset(index) if index >= 0 else -1
            yield offset, Link(line=0, text=text, target=target[:MAX_URL_LENGTH])


def find_struck(layer: Layer) -> list[tuple[int, int]]:
    crossed = [_crossed(layer.textpage, box) for box in _strike_outs(layer.page)]
    return [(layer.offset(each[0]), layer.offset(each[-1]) + 1) for each in crossed if each]


def _target(page: PdfPage, action: object) -> str:
    if not action or raw.FPDFAction_GetType(action) == raw.PDFACTION_GOTO:
        return ""
    buffer = ctypes.create_string_buffer(16 * MAX_URL_LENGTH)
    if not raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer)):
        raw.FPDFAction_GetFilePath(action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _text_in(layer: PdfTextPage, box: _Box) -> str:
    height = box.top - box.bottom  # The box may touch the lines above and below.
    edges = (box.left, box.top - height / 4, box.right, box.bottom + height / 10)
    buffer = (ctypes.c_ushort * MAX_LABEL_LENGTH)()
    raw.FPDFText_GetBoundedText(layer, *edges, buffer, len(buffer))
    text = bytes(buffer).decode("utf-16-le", "ignore").partition("\0")[0]
    return label(text.replace("\x02", "-")) or ""  # PDFium's hyphen at the end of a line.


def _strike_outs(page: PdfPage) -> Iterator[_Box]:
    for subtype, annotation in each_annotation(page):
        if subtype == raw.FPDF_ANNOT_STRIKEOUT:
            quad = raw.FS_QUADPOINTSF()
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, part, quad)
                yield _box(
                    (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                )


def _crossed(layer: PdfTextPage, box: _Box) -> range:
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

    if (found := _character_in(layer, box)) < 0 or not is_crossed(found):
        return range(0)
    last = last_crossed(range(found, layer.count_chars()))
    return range(last_crossed(range(found, -1, -1)), last + 1)


def _character_in(layer: PdfTextPage, box: _Box) -> int:
    """Return the index of the character nearest to the centre of a box, or a negative number."""
    centre, reach = (box.left + box.right) / 2, (box.right - box.left, box.top - box.bottom)
    return int(raw.FPDFText_GetCharIndexAtPos(layer.raw, centre, box.middle, *reach))


def _letter(layer: PdfTextPage, index: int) -> _Box:
    return _Box(*layer.get_charbox(index, loose=True))


def _box(xs: tuple[float, ...], ys: tuple[float, ...]) -> _Box:
    return _Box(min(xs), min(ys), max(xs), max(ys))
