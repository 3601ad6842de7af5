"""Opening a PDF, walking through its pages in bounded memory, and drawing them."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager

from PIL import Image
from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from hushfind.fetcher.convert import screenshots
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf.coverage import Box, Drawing
from hushfind.fetcher.convert.pdf.draft import check_page_count
from hushfind.fetcher.failures import FetchError

BATCH_BYTES = 16_000_000
BATCH_PAGES = 200
POINTS_PER_INCH = 72
OCR_DPI = 300


def damaged() -> FetchError:
    detail = "This PDF is damaged or cut short. If a PDF viewer opens it, save a new copy."
    return FetchError("damaged", detail)


@contextmanager
def open_pdf(source: SourceFile) -> Iterator[PdfDocument]:
    """Open a PDF where it lies. One that has only an owner password opens like any other."""
    try:
        with closing(PdfDocument(source.data)) as pdf:
            check_page_count(len(pdf))
            yield pdf
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            # PDFium's last error would stick to a later file of no pages, which sets none.
            raw.FPDF_LoadMemDocument64(b"", 0, None)
            detail = "This PDF needs a password or key. To search it, supply an unlocked copy."
            raise FetchError("locked", detail) from None
        raise damaged() from None


def each_page(source: SourceFile, count: int) -> Iterator[PdfPage | None]:
    """Yield every page, or None for a broken one. A page is good until the next is asked for."""
    # PDFium keeps every stream that it has met, pictures too, until the file is closed.
    step = max(1, min(BATCH_PAGES, count * BATCH_BYTES // source.size))
    for start in range(0, count, step):
        with open_pdf(source) as pdf:
            if pdf.get_formtype() != raw.FORMTYPE_XFA_FULL:
                pdf.init_forms()
            yield from _pages(pdf, range(start, min(start + step, count)))


def _pages(pdf: PdfDocument, indexes: range) -> Iterator[PdfPage | None]:
    previous = None
    for index in indexes:
        try:
            page = pdf[index]
        except PdfiumError:
            page = None
        if page is None or min(page.get_size()) <= 0:
            yield None
            continue
        if previous is not None:
            previous.close()  # Not sooner, or the fonts that the two share would be parsed again.
        previous = page
        yield page


def preview(page: PdfPage) -> bytes:
    """Return a screenshot, drawing no more of the page than it will show."""
    width, height = page.get_size()
    scale = screenshots.WIDTH / width
    below = max(0, height - screenshots.MAX_HEIGHT / scale)
    return screenshots.small_webp(page.render(scale=scale, crop=(0, below, 0, 0)).to_pil())


def draw_pdf_page(
    source: SourceFile, index: int, max_pixels: int, box: Box | None, with_text: bool
) -> Image.Image:
    """Return a page, or a box of it, in shades of grey, as finely as OCR can use."""
    with open_pdf(source) as pdf:
        page = pdf[index]
        for item in [] if with_text else Drawing(page).texts:
            raw.FPDFPageObj_SetIsActive(item, False)
        if box:  # Its pixels are then the same wherever on a page it is.
            page.set_cropbox(*box)
        scale = min(OCR_DPI / POINTS_PER_INCH, math.sqrt(max_pixels / math.prod(page.get_size())))
        image: Image.Image = page.render(scale=scale, grayscale=True, draw_annots=not box).to_pil()
        return image.copy()  # The original is a view of PDFium's memory.
