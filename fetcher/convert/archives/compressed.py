"""A gzip, bzip2, xz or Zstandard file, which is read as the one file that it holds."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, Any
from urllib.parse import quote, unquote

from hushfind.fetcher.convert.allowance import MAX_DEPTH, Allowance, too_deep
from hushfind.fetcher.convert.archives.members import explained
from hushfind.fetcher.convert.archives.unpacking import filled
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.failures import FetchError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

open_zstd = zstd.open

_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": open_zstd,
}
_ENDING = re.compile(r"\.(gz|gzip|bz2|xz|zst)$", re.IGNORECASE)


def convert_compressed(source: SourceFile) -> Conversion:
    allowance = source.allowance or Allowance(source.size)
    faults: list[FetchError] = []
    layers = 0
    try:
        while opener := _opener(source):
            if (layers := layers + 1) > MAX_DEPTH:
                raise too_deep()
            source = filled(_within(source, allowance), _chunks(source, opener, allowance, faults))
        conversion = convert(source)
    except FetchError as error:
        raise next(iter(faults), error) from None
    if not conversion.document:  # What a tar holds before the damage is still good.
        return replace(conversion, inner=_then(conversion.inner, faults))
    if faults:
        raise faults[0]
    allowance.keep(source.size)
    if conversion.ocr_pages:  # OCR starts from stored bytes, so they must be stored unpacked.
        return Conversion(inner=[InnerFile(source.file_name or "", source.open)])
    return conversion


def _opener(source: SourceFile) -> Callable[[IO[bytes]], Any] | None:
    head = source.head(16)
    return next((each for magic, each in _OPENERS.items() if re.match(magic, head)), None)


def _within(source: SourceFile, allowance: Allowance) -> SourceFile:
    folder, _, last = source.url.partition("#")[0].partition("?")[0].rpartition("/")
    name = _ENDING.sub("", source.file_name or unquote(last))
    url = f"{folder}/{quote(name)}"
    return replace(source, url=url, content_type="", file_name=name, allowance=allowance)


def _chunks(
    source: SourceFile,
    opener: Callable[[IO[bytes]], Any],
    allowance: Allowance,
    faults: list[FetchError],
) -> Iterator[bytes]:
    try:
        with source.open() as file, opener(file) as stream:
            yield from allowance.chunks(stream.read1)  # `read` would lose what precedes a fault.
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        faults.append(explained(error))


def _then(files: Iterable[InnerFile], faults: list[FetchError]) -> Iterator[InnerFile]:
    yield from files
    if faults:
        raise faults[0]
