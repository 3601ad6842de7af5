"""Converts a capture as a download is converted, and packs it for the hub. This runs in a child."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import zstandard

from hushfind.fetcher.convert.conversion import Conversion
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.sitemaps import may_be_list, read_list
from hushfind.fetcher.encoded_report import Download, pack_conversion
from hushfind.fetcher.failures import FetchError
from hushfind.wire.work import MAX_INNER_BYTES, InnerReport, Report


class Packed(NamedTuple):
    """A capture's files, and the frames that they name."""

    files: list[InnerReport]
    frames: list[bytes | Path]
    notes: list[str]
    """The reasons for whatever it lacks."""


def convert_capture(download: Download, read: Conversion | None = None) -> Packed:
    """Pack a capture, with what OCR has `read` of it. Raise a `FetchError` if it is no document."""
    source = download.source
    if may_be_list(source) and read_list(source):
        raise FetchError("list", "It is a sitemap or a feed.")
    conversion = replace(convert(source), links=[], anchors={}, images=[])
    if read:
        conversion = replace(read, inner=conversion.inner)
    report = Report(lease="", status=200)
    encoded = pack_conversion(report, download, conversion)
    if report.failure:
        raise FetchError(report.failure.reason, report.failure.detail)
    if not (report.document and encoded.original):
        raise FetchError("redirect", "It only leads to another page.")
    text = report.document.model_dump_json(exclude_defaults=True).encode()
    packed, original = (
        zstandard.ZstdCompressor(write_checksum=True).compress(text),
        encoded.original,
    )
    size = len(original) if isinstance(original, bytes) else original.stat().st_size
    if size > MAX_INNER_BYTES:
        raise FetchError("too-large", f"It is over {MAX_INNER_BYTES / 1e6:g} MB compressed.")
    sizes = {"document_bytes": len(packed), "original_bytes": size, "ocr_pages": report.ocr_pages}
    own = InnerReport.model_validate({"path": [""], "note": report.note} | sizes)
    files = [own, *report.inner]
    notes = [why.reason for each in files if (why := each.failure or each.note)]
    notes += ["needs-ocr" for each in files if each.ocr_pages]
    notes += ["needs-browser"] * conversion.needs_browser
    frames = [packed, original, encoded.inner or b""]
    return Packed([each for each in files if each.document_bytes], frames, notes)
