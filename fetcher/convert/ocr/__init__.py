"""Reading pictures of text with the tesseract program. Start at `reader`."""

from hushfind.fetcher.convert.ocr.reader import Reader
from hushfind.fetcher.convert.ocr.tesseract import has_tesseract

__all__ = ["Reader", "has_tesseract"]
