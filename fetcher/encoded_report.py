"""Builds a report from a download, and compresses it for sending.

`convert_and_pack` runs in a child process and does all the work that grows with a file, so the
worker's event loop only moves bytes.
"""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import zstandard

from hushfind.fetcher.convert import error_pages
from hushfind.fetcher.convert.conversion import Conversion, SourceFile, Template
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.robots_directives import rules_for_us
from hushfind.fetcher.convert.sitemaps import read_list
from hushfind.fetcher.inner_files import pack_inner_files, with_document
from hushfind.wire.work import MAX_ANCHORED_LINKS, MAX_LINKS, Failure, Render, Report, Showing

MAX_FEEDS = 20
SMALL_BYTES = 500_000
NOINDEX = Failure(
    reason="noindex", detail="The page asks not to be indexed. Only its owner can change that."
)
EMPTY = Failure(reason="empty", detail="It has no text. Open it to see whether it should.")


@dataclass(frozen=True)
class EncodedReport:
    """The parts of a report request. All but the screenshot are compressed."""

    report: bytes
    original: bytes | Path | None = None
    screenshot: bytes | None = None
    is_page: bool = False  # HTML, which a browser could show.
    needs_browser: bool = False
    template: Template | None = None
    scripts_add: bool = False
    inner: bytes | Path | None = None

    @property
    def is_small(self) -> bool:
        """It is all in memory, and may wait there for others."""
        if self.inner or isinstance(self.original, Path):
            return False
        return len(self.report) + len(self.original or b"") <= SMALL_BYTES


@dataclass(frozen=True)
class Download:
    """What waits to be converted."""

    source: SourceFile
    directives: list[str]
    render: Render = "never"
    may_be_list: bool = False


def pack(report: Report) -> EncodedReport:
    """Compress a report."""
    text = report.model_dump_json(exclude_defaults=True)
    return EncodedReport(_compressor().compress(text.encode()))


def warm_up() -> None:
    """Have a child process import the commonest converter."""
    convert(SourceFile("http://localhost/", "text/html", b"<p>"))


def convert_and_pack(report: Report, download: Download) -> EncodedReport:
    """Complete the report with what the download holds."""
    source = download.source
    if download.may_be_list and (listed := read_list(source)):
        report.entries, report.is_feed = listed.entries, listed.is_feed
        return pack(report)
    return pack_conversion(report, download, convert(source))


def pack_conversion(report: Report, download: Download, conversion: Conversion) -> EncodedReport:
    """Complete the report with what was made of the download."""
    source = download.source
    conversion = with_document(source, conversion)
    rules = rules_for_us(download.directives + conversion.directives)
    complete(report, conversion, rules)
    document = conversion.document
    is_page = bool(document and document.type == "html" and "noindex" not in rules)
    wanted = download.render == "always" or (download.render == "auto" and conversion.needs_browser)
    report.needs_browser = is_page and wanted
    if conversion.template and download.render == "auto":
        report.template = conversion.template.name
    if report.status:  # A file in a folder has no status, and is never an error page.
        error_pages.check_wall(source, document)
        if not (report.needs_browser and conversion.needs_browser):
            error_pages.check_soft_error(document)
    original = inner = None
    if report.document:
        original = _compressed(source.data)
        report.inner, inner = pack_inner_files(source, conversion, _inner_objection)
    return EncodedReport(
        pack(report).report,
        original,
        conversion.screenshot,
        is_page,
        report.needs_browser,
        inner=inner,
    )


def convert_and_pack_image(report: Report, source: SourceFile, showing: Showing) -> EncodedReport:
    """Complete the report with an image that a page shows. Its bytes are not kept."""
    from hushfind.fetcher.convert import thumbnails  # Loaded when needed, as converters are.

    report.document = thumbnails.convert_shown(source, showing)
    return pack(report)


def complete(report: Report, conversion: Conversion, rules: set[str]) -> None:
    """Put a conversion in a report, as far as the page's rules for crawlers allow."""
    document = conversion.document
    report.canonical = conversion.canonical
    report.nofollow = (conversion.nofollow + conversion.links * ("nofollow" in rules))[:MAX_LINKS]
    if "nofollow" not in rules:
        report.links = conversion.links[:MAX_LINKS]
        report.embedded = conversion.embedded[:MAX_LINKS]
        report.feeds = conversion.feeds[:MAX_FEEDS]
        texts = conversion.link_texts
        report.link_texts = {url: texts[url] for url in report.links if url in texts}
        report.anchors = dict(islice(conversion.anchors.items(), MAX_ANCHORED_LINKS))
    if document is None:
        report.redirect = conversion.redirect
    elif failure := _objection(conversion, rules):
        report.failure = failure
    else:  # A file with no text can still be found by its name.
        report.document = document
        report.ocr_pages, report.note = conversion.ocr_pages, conversion.note
        report.images = [] if "noimageindex" in rules else conversion.images


def _objection(conversion: Conversion, rules: set[str]) -> Failure | None:
    if not (document := conversion.document):
        return None
    if "noindex" in rules:
        return NOINDEX
    return EMPTY if not document.text and document.type == "html" else None


def _inner_objection(conversion: Conversion) -> Failure | None:
    return _objection(conversion, rules_for_us(conversion.directives))


def _compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(write_checksum=True)


def _compressed(data: bytes | Path) -> bytes | Path:
    if isinstance(data, bytes):
        return _compressor().compress(data)
    with data.open("rb") as plain, data.with_suffix(".zst").open("wb") as packed:
        _compressor().copy_stream(plain, packed)
    return data.with_suffix(".zst")
