"""The media types that can be converted, each with its converter and its size limit."""

import mimetypes
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from hushfind.fetcher.conversion import Conversion, Source
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.html.page import convert_html, convert_xhtml
from hushfind.fetcher.plain import convert_plain


@dataclass(frozen=True)
class Format:
    convert: Callable[[Source], Conversion]
    max_bytes: int


FORMATS = {
    "text/html": Format(convert_html, max_bytes=64_000_000),
    "application/xhtml+xml": Format(convert_xhtml, max_bytes=64_000_000),
    "text/plain": Format(convert_plain, max_bytes=50_000_000),
}


def format_of(content_type: str, url: str) -> Format:
    """Return the format that a Content-Type header names. Without one, the address decides."""
    media_type = (
        content_type.partition(";")[0].partition(",")[0].strip().lower()
        or mimetypes.guess_type(urlsplit(url).path)[0]
        or "text/html"
    )
    if media_type not in FORMATS:
        detail = f"Hushfind cannot read {media_type[:100]}. To search it, import its text."
        raise FetchError("unsupported-type", detail)
    return FORMATS[media_type]
