"""Reports made ready to send.

`convert_and_pack` runs in a child process and does all the work that grows with a page, so the
worker's event loop only moves bytes.
"""

from dataclasses import dataclass

import zstandard

from hushfind.fetcher.conversion import Conversion, Source
from hushfind.fetcher.directives import rules_for_us
from hushfind.fetcher.download import Body
from hushfind.fetcher.formats import Format
from hushfind.wire.work import MAX_LINKS, Failure, Report

NOINDEX = Failure(
    reason="noindex", detail="The page asks not to be indexed. Only its owner can change that."
)
EMPTY = Failure(
    reason="empty", detail="The page has no text. Check in a browser whether it needs JavaScript."
)


@dataclass(frozen=True)
class Parcel:
    """The parts of a report request, each compressed."""

    report: bytes
    original: bytes | None = None


@dataclass(frozen=True)
class Download:
    """A response that waits to be converted."""

    url: str
    content_type: str
    directives: list[str]
    format: Format
    body: Body


def pack(report: Report, original: bytes | None = None) -> Parcel:
    compress = zstandard.ZstdCompressor(write_checksum=True).compress
    packed = compress(report.model_dump_json(exclude_defaults=True).encode())
    return Parcel(packed, None if original is None else compress(original))


def warm_up() -> None:
    """Do nothing: to call this, a child process has to import the converters."""


def convert_and_pack(report: Report, download: Download) -> Parcel:
    """Complete the report with what the download holds."""
    source = Source(download.url, download.content_type, download.body.read())
    conversion = download.format.convert(source)
    _complete(report, conversion, rules_for_us(download.directives + conversion.directives))
    return pack(report, source.content if report.document else None)


def _complete(report: Report, conversion: Conversion, rules: set[str]) -> None:
    report.canonical = conversion.canonical
    if "nofollow" not in rules:
        report.links = conversion.links[:MAX_LINKS]
    if conversion.document is None:
        report.redirect = conversion.redirect
    elif "noindex" in rules:
        report.failure = NOINDEX
    elif not conversion.document.text:
        report.failure = EMPTY
    else:
        report.document = conversion.document
