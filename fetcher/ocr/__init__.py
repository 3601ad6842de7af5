"""Reading pictures of text with the tesseract program. Start at `reader`."""

from hushfind.fetcher.ocr.reader import Reader
from hushfind.fetcher.ocr.tesseract import has_tesseract

__all__ = ["Reader", "has_tesseract"]
