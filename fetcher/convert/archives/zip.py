"""A ZIP archive to its files."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile


def convert_zip(source: SourceFile) -> Conversion:
    return Conversion(inner=_files(source))


def _files(source: SourceFile) -> Iterator[InnerFile]:
    with source.open() as file, ZipFile(file) as archive:
        for entry in archive.infolist():
            if not entry.filename.endswith("/"):
                yield InnerFile(entry.filename, partial(archive.open, entry), "", entry.file_size)
