"""Whether a page needs OCR, judged by its text layer and by what else covers it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pypdfium2 import PdfPage, raw

MAX_STAMP_LENGTH = 600  # More text than this is the page's own, whatever else is on it.
MIN_PICTURE_SHARE = 0.3
MIN_TEXTLESS_PICTURE_SHARE = 0.05
MIN_OUTLINE_SEGMENTS = 1000  # Some fifty letters, drawn as shapes.
SAMPLE_LENGTH = 2000

# A font that does not say which letters it draws yields its own codes instead.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SYMBOLS = re.compile(r"""[!"#$%&'()*+]""")
_LOWER_CASE = re.compile("[a-z]")


def is_garbled(text: str) -> bool:
    """Say whether a text layer holds a font's codes rather than letters."""
    sample = text[:SAMPLE_LENGTH]
    if len(_UNMAPPED.findall(sample)) > max(3, len(sample) / 8):
        return True
    # Subset fonts number their letters from "!" up, and seldom get as far as "a".
    symbols = _SYMBOLS.findall(sample)
    crowded = len(symbols) > len(sample) / 3 and len(set(symbols)) > 7
    return crowded and len(_LOWER_CASE.findall(sample)) < len(sample) / 20


def needs_ocr(page: PdfPage, text: str) -> bool:
    """Say whether the page shows words that its text layer lacks."""
    if is_garbled(text):
        return True
    length = len(text.strip())
    if length > MAX_STAMP_LENGTH:
        return False
    marks = _Marks()
    marks.add(raw.FPDFPage_GetObject(page, at) for at in range(raw.FPDFPage_CountObjects(page)))
    share = marks.picture_area / math.prod(page.get_size())
    if not length:
        return share >= MIN_TEXTLESS_PICTURE_SHARE or marks.segments >= MIN_OUTLINE_SEGMENTS
    return share >= MIN_PICTURE_SHARE and not marks.hidden_text


@dataclass
class _Marks:
    """What is drawn on a page. Hidden text is what an earlier OCR leaves."""

    picture_area: float = 0
    segments: int = 0
    hidden_text: bool = False

    def add(self, objects: Iterable[object], magnification: float = 1) -> None:
        for item in objects:
            match raw.FPDFPageObj_GetType(item):
                case raw.FPDF_PAGEOBJ_TEXT:
                    mode = raw.FPDFTextObj_GetTextRenderMode(item)
                    self.hidden_text |= mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
                case raw.FPDF_PAGEOBJ_PATH:
                    self.segments += raw.FPDFPath_CountSegments(item)
                case raw.FPDF_PAGEOBJ_IMAGE:
                    self.picture_area += magnification * _unit_area(item)
                case raw.FPDF_PAGEOBJ_FORM:
                    count = raw.FPDFFormObj_CountObjects(item)
                    parts = (raw.FPDFFormObj_GetObject(item, at) for at in range(count))
                    self.add(parts, magnification * _unit_area(item))


def _unit_area(item: object) -> float:
    """Return the area that an object's matrix gives to a unit square, such as a picture is."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))
