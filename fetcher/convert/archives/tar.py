"""A tar archive to its files."""

import stat
import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO, cast

from hushfind.fetcher.convert.archives.members import damaged, entry, holding, unread
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.decoding import decode


def convert_tar(source: SourceFile) -> Conversion:
    return holding(_files(source))


def _files(source: SourceFile) -> Iterator[InnerFile]:
    # Without `ignore_zeros`, a damaged header would end the archive in silence.
    with (
        source.open() as file,
        tarfile.open(fileobj=file, mode="r:", ignore_zeros=True, encoding="utf-8") as archive,
    ):
        expected = 0
        while member := archive.next():
            if member.offset > expected:
                yield from _lost(file, expected)
            expected = archive.offset
            name = decode(member.name.encode(errors="surrogateescape"))
            yield from entry(name, _mode(member), member.size, partial(_open, archive, member))
        yield from _lost(file, expected)


def _lost(file: IO[bytes], offset: int) -> Iterator[InnerFile]:
    """Yield a file for the header that was skipped here, if it is more than padding."""
    file.seek(offset)
    block = file.read(tarfile.BLOCKSIZE)
    if any(block) and block[156:157] != tarfile.XGLTYPE:
        name = decode(block[: tarfile.LENGTH_NAME].partition(b"\0")[0])
        yield unread(name, damaged("its header cannot be read"))


def _mode(member: tarfile.TarInfo) -> int:
    if member.issym() or member.islnk():
        return stat.S_IFLNK
    return stat.S_IFDIR if member.isdir() else stat.S_IFIFO if member.isdev() else stat.S_IFREG


def _open(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(member))
