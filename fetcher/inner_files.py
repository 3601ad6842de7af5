"""Packs the files within a file for its report, one at a time, so that memory holds only one."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import unquote, urlsplit

import zstandard

from hushfind.fetcher.convert.archives.walk import Member, walk
from hushfind.fetcher.convert.conversion import Conversion, SourceFile, label
from hushfind.fetcher.convert.file_names import ending_of
from hushfind.urls import DOCUMENT_ENDINGS
from hushfind.wire.documents import Document
from hushfind.wire.work import MAX_INNER_BYTES, MAX_REPORT_BYTES, Failure, InnerReport

_NO_ROOM = Failure(
    reason="too-large",
    detail=f"With the files before it, it is over {MAX_INNER_BYTES / 1e6:g} MB compressed, or its"
    f" own text is over {MAX_REPORT_BYTES / 1e6:g} MB. Unpack what holds it into a folder.",
)

Objection = Callable[[Conversion], Failure | None]


def with_document(source: SourceFile, conversion: Conversion) -> Conversion:
    """Give a file that only holds others a document with no text, which its name finds."""
    if conversion.document or conversion.redirect:
        return conversion
    name = source.file_name or unquote(PurePosixPath(urlsplit(source.url).path).name)
    ending = ending_of(source.url, source.file_name)
    kind = ending if ending in DOCUMENT_ENDINGS else "archive"
    document = Document(title=label(name) or "", text="", type=kind, structured=True)
    return replace(conversion, document=document)


def pack_inner_files(
    source: SourceFile, conversion: Conversion, objection: Objection
) -> tuple[list[InnerReport], bytes | Path | None]:
    """Return what became of each inner file, and the `inner` part that holds those that were read.

    `objection` says why a conversion is not to be stored.
    """
    if not conversion.inner:
        return [], None
    path = source.data.with_suffix(".inner") if isinstance(source.data, Path) else None
    with path.open("w+b") if path else io.BytesIO() as part:
        reports = [_pack(member, part, objection) for member in walk(source, conversion)]
        return reports, part.getvalue() if isinstance(part, io.BytesIO) else path


def _pack(member: Member, part: BinaryIO, objection: Objection) -> InnerReport:
    path = list(member.path)
    if not (member.source and member.conversion):
        return InnerReport(path=path, failure=member.failure)
    conversion = with_document(member.source, member.conversion)
    if (failure := objection(conversion)) or not conversion.document:
        return InnerReport(path=path, failure=failure)
    text = conversion.document.model_dump_json(exclude_defaults=True).encode()
    compressor, start = zstandard.ZstdCompressor(write_checksum=True), part.tell()
    document_bytes = part.write(compressor.compress(text))
    with member.source.open() as original:
        _, original_bytes = compressor.copy_stream(original, part)
    if part.tell() > MAX_INNER_BYTES or len(text) > MAX_REPORT_BYTES:
        part.truncate(part.seek(start))
        return InnerReport(path=path, failure=_NO_ROOM)
    return InnerReport(
        path=path,
        document_bytes=document_bytes,
        original_bytes=original_bytes,
        ocr_pages=conversion.ocr_pages,
        note=conversion.note,
    )
