"""The part of OCR that opens the file, and so runs in a child: pages as straight, grey pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.images import draft_image, draw_image_page
from hushfind.fetcher.convert.ocr.rules import without_rules
from hushfind.fetcher.convert.pdf.coverage import Box
from hushfind.fetcher.convert.pdf.draft import Draft
from hushfind.fetcher.convert.pdf.file import draw_pdf_page
from hushfind.fetcher.convert.pdf.reading import draft_pdf
from hushfind.system import memory

MAX_PIXELS = 8_000_000  # Nearly 300 dots an inch for A4. Tesseract's memory grows with it.
MAX_SIDE_PIXELS = 30_000  # Tesseract's coordinates have 16 bits.
MAX_SKEW_DEGREES = 15
SKETCH_PIXELS = 600
BORDER_PIXELS = 20


class View(NamedTuple):
    """What is drawn for OCR: a page or a figure on it, without the text that is known already."""

    page: int
    box: Box | None = None
    with_text: bool = False


@contextmanager
def _returning_memory() -> Iterator[None]:
    """Glibc would keep a page's freed bitmaps, some 60 MB, while Tesseract needs the room."""
    try:
        yield
    finally:
        memory.release()


@_returning_memory()
def draft_of(source: SourceFile) -> Draft:
    return draft_pdf(source) if _is_pdf(source) else draft_image(source)


@_returning_memory()
def save_page(source: SourceFile, view: View, clockwise_degrees: int, picture: Path) -> None:
    """Write a page as a PGM file, turned as asked and then straightened."""
    if _is_pdf(source):
        page = draw_pdf_page(source, view.page, MAX_PIXELS, view.box, view.with_text)
    else:
        page = draw_image_page(source, view.page, MAX_PIXELS)
    if view.box:  # Tesseract misses letters that touch the edge.
        page = ImageOps.expand(page, BORDER_PIXELS, "white")
    page = page.rotate(-clockwise_degrees, expand=True)
    if abs(skew := _skew_degrees(page)) > 1:  # Tesseract copes with less.
        page = page.rotate(skew, Image.Resampling.BILINEAR, expand=True, fillcolor="white")
    page.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
    without_rules(page).save(picture, "PPM")


def _is_pdf(source: SourceFile) -> bool:
    return b"%PDF-" in source.head(1029)  # Viewers allow 1,024 bytes before it.


def _skew_degrees(page: Image.Image) -> int:
    """Return the anticlockwise turn that best lines the ink up, in rows or else in columns."""
    sketch = ImageOps.invert(page.reduce(max(1, max(page.size) // SKETCH_PIXELS)))
    angles = sorted(range(-MAX_SKEW_DEGREES, MAX_SKEW_DEGREES + 1), key=abs)
    return max(angles, key=lambda angle: _projection_score(sketch.rotate(angle)))


def _projection_score(sketch: Image.Image) -> int:
    """Return how sharply dark and light rows, or columns, alternate."""
    shapes = (1, sketch.height), (sketch.width, 1)
    profiles = (sketch.resize(shape, Image.Resampling.BOX).tobytes() for shape in shapes)
    return max(sum((a - b) ** 2 for a, b in pairwise(profile)) for profile in profiles)
