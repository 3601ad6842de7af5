"""A ZIP archive to its files."""

import bz2
import copy
import lzma
import struct
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import accumulate, pairwise
from typing import IO, cast
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipFile, ZipInfo

from hushfind.fetcher.convert.allowance import MAX_RATIO, Allowance
from hushfind.fetcher.convert.archives import members
from hushfind.fetcher.convert.archives.compressed import open_zstd
from hushfind.fetcher.convert.archives.zip_names import name_of
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.failures import FetchError

DEFLATE64, ZSTANDARD, XZ = 9, 93, 95
ENCRYPTED_FLAG, LZMA_END_FLAG = 1, 2
UNIX = 3
HEADER_BYTES = 30
SPARED_BYTES = 1_000_000  # Of a bomb's tightly packed files, as the smallest may be honest.


def convert_zip(source: SourceFile) -> Conversion:
    return members.holding(zip_files(source))


def zip_files(source: SourceFile) -> Iterator[InnerFile]:
    with source.open() as file, ZipFile(file) as archive:
        entries = archive.infolist()
        refused = _bombs(entries, source.allowance or Allowance(source.size)) | _overlaps(entries)
        for each in entries:
            mode = each.external_attr >> 16 if each.create_system == UNIX else 0
            read = partial(_open, archive, each, refused.get(each))
            yield from members.entry(name_of(each, source.languages), mode, each.file_size, read)


def _bombs(entries: list[ZipInfo], allowance: Allowance) -> dict[ZipInfo, FetchError]:
    """If not all can fit, refuse the tightly packed ones, so that they do not crowd out others."""
    if sum(each.file_size for each in entries) <= allowance.room:
        return {}
    tight = [each for each in entries if each.file_size > MAX_RATIO * each.compress_size]
    tight.sort(key=lambda each: each.file_size)
    totals = zip(tight, accumulate(each.file_size for each in tight), strict=True)
    return {each: allowance.refusal() for each, total in totals if total > SPARED_BYTES}


def _overlaps(entries: list[ZipInfo]) -> dict[ZipInfo, FetchError]:
    return {
        each: members.damaged("it overlaps another file")
        for each, following in pairwise(sorted(entries, key=lambda each: each.header_offset))
        if each.header_offset + HEADER_BYTES + each.compress_size > following.header_offset
    }


def _open(archive: ZipFile, entry: ZipInfo, refusal: FetchError | None) -> IO[bytes]:
    method = entry.compress_type
    if refusal:
        raise refusal
    if entry.flag_bits & ENCRYPTED_FLAG:
        raise members.locked()
    if method in (ZIP_STORED, ZIP_DEFLATED):
        return archive.open(entry)
    # `zipfile` unpacks the others with no bound on memory: a kilobyte of bzip2 can be a gigabyte.
    if method == ZIP_BZIP2:
        return bz2.open(_packed(archive, entry))
    if method == ZSTANDARD:
        return cast(IO[bytes], open_zstd(_packed(archive, entry)))
    if method == XZ:
        return lzma.open(_packed(archive, entry))
    if method == ZIP_LZMA:  # Its header is rewritten as that of an .lzma file.
        packed = _packed(archive, entry).read()
        size = struct.pack("<q", -1 if entry.flag_bits & LZMA_END_FLAG else entry.file_size)
        return lzma.open(BytesIO(packed[4:9] + size + packed[9:]), format=lzma.FORMAT_ALONE)
    raise members.unknown_method("Deflate64" if method == DEFLATE64 else f"ZIP method {method}")


def _packed(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    stored = copy.copy(entry)
    stored.compress_type, stored.file_size = ZIP_STORED, entry.compress_size
    del stored.CRC  # It is that of the unpacked bytes.
    return archive.open(stored)
