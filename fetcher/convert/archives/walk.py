"""Converts the files within a file, and those within them. Each is read, or has a reason why not.

No name from an archive is ever used as a path on disk.
"""

import hashlib
import logging
import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from hushfind.fetcher.convert.allowance import MAX_DEPTH, MAX_FILES, Allowance
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.file_names import MAX_NAME_LENGTH
from hushfind.fetcher.convert.formats import check_head, convert
from hushfind.fetcher.failures import FetchError
from hushfind.wire.work import Failure

MEMORY_BYTES = 16_000_000  # A larger file waits on disk.
REST = "…"
"""The name that stands for the rest of an archive, where its files cannot be listed."""

_TOO_DEEP = Failure(
    reason="too-deep",
    detail=f"It lies over {MAX_DEPTH} files deep. If you trust it, unpack it into a folder.",
)
_TOO_MANY = Failure(
    reason="too-many-files",
    detail=f"Only the first {MAX_FILES:,} files within a file are read. Split it, or unpack it"
    " into a folder.",
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Member:
    """An inner file, with either its source and conversion or a failure."""

    path: tuple[str, ...]
    """A name for each level of nesting. A name includes its folders, as in `2024/order.pdf`."""
    source: SourceFile | None = None
    """Its bytes may be on disk, and then last only until the next member is asked for."""
    conversion: Conversion | None = None
    """It has no document if the file only holds others. Its `inner` is the walk's to read."""
    failure: Failure | None = None


def walk(source: SourceFile, conversion: Conversion) -> Iterator[Member]:
    """Yield every file within a converted one, each before those that it holds."""
    return _Walk(source).within(source, conversion, ())


class _Walk:
    def __init__(self, outermost: SourceFile) -> None:
        self._allowance = Allowance(outermost.size)
        self._files = 0

    def within(
        self, outer: SourceFile, conversion: Conversion, path: tuple[str, ...]
    ) -> Iterator[Member]:
        names = _Names()
        try:
            for inner in conversion.inner:
                self._files += 1
                if self._files > MAX_FILES:
                    yield Member((*path, REST), failure=_TOO_MANY)
                    return
                yield from self._read(outer, inner, (*path, names.unique(inner.name)))
        except Exception as error:
            yield Member((*path, REST), failure=_failure(error))

    def _read(self, outer: SourceFile, inner: InnerFile, path: tuple[str, ...]) -> Iterator[Member]:
        if len(path) > MAX_DEPTH:
            yield Member(path, failure=_TOO_DEEP)
            return
        with ExitStack() as cleanup:
            try:
                source = self._unpack(outer, inner, cleanup)
                conversion = convert(source)
            except Exception as error:
                yield Member(path, failure=_failure(error))
                return
            yield Member(path, source, conversion)
            yield from self.within(source, conversion, path)

    def _unpack(self, outer: SourceFile, inner: InnerFile, cleanup: ExitStack) -> SourceFile:
        name = _tidy(inner.name)
        url = f"{outer.url.partition('#')[0].partition('?')[0]}/{quote(name)}"

        def source(data: bytes | Path) -> SourceFile:
            return SourceFile(
                url,
                inner.content_type,
                data,
                languages=outer.languages,
                ignore_selectors=outer.ignore_selectors,
                file_name=posixpath.basename(name),
                allowance=self._allowance,
            )

        self._allowance.check(inner.stated_size)
        with inner.open() as stream:
            chunks, start = self._allowance.chunks(stream), bytearray()
            while len(start) < MEMORY_BYTES and (chunk := next(chunks, b"")):
                start += chunk
            if not start:
                raise FetchError("empty-file", "It is empty.")
            unpacked = source(bytes(start))
            if len(start) >= MEMORY_BYTES:
                check_head(unpacked)  # A video is not unpacked only to be refused.
                path = Path(cleanup.enter_context(TemporaryDirectory(prefix="hushfind-")), "file")
                with path.open("wb") as file:
                    file.write(start)
                    file.writelines(chunks)
                unpacked = source(path)
        self._allowance.keep(unpacked.size)
        return unpacked


class _Names:
    """Numbers a name that comes again, as in `order (2).pdf`."""

    def __init__(self) -> None:
        self._uses = Counter([REST])

    def unique(self, given: str) -> str:
        name = first = _tidy(given)
        stem, ending = posixpath.splitext(first)
        while self._uses[name]:
            self._uses[first] += 1
            name = f"{stem} ({self._uses[first]}){ending}"
        self._uses[name] += 1
        return name


def _tidy(name: str) -> str:
    """Return a name that is printable, relative, and neither empty nor long."""
    shown = "".join(filter(str.isprintable, " ".join(name.replace("\\", "/").split())))
    name = "/".join(part for part in shown.split("/") if part.strip(". ")) or "unnamed"
    if len(name) > MAX_NAME_LENGTH:
        name = f"{hashlib.sha256(name.encode()).hexdigest()[:8]}…{name[9 - MAX_NAME_LENGTH :]}"
    return name


def _failure(error: Exception) -> Failure:
    """Libraries raise all sorts on damaged bytes, and none may cost the files beside them."""
    if isinstance(error, FetchError):
        return error.failure
    logger.debug("An inner file could not be read.", exc_info=error)
    cause = str(error)[:200] or type(error).__name__
    detail = f"It is broken or cut short ({cause}). Check that it opens, and pack it again."
    return FetchError("damaged", detail).failure
