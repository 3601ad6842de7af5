"""PDF to a document, page by page. Start at `reading`. Pictures of text are left to `ocr`."""

from hushfind.fetcher.convert.conversion import Conversion, Source
from hushfind.fetcher.convert.pdf.reading import draft_pdf


def convert_pdf(source: Source) -> Conversion:
    """Return the text layer, and say how many pages still need OCR."""
    return draft_pdf(source).finish(source)
