"""Converts the files within a file, at any depth. Each is read, or has a reason why not."""

import hashlib
import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from hushfind.fetcher.convert.allowance import MAX_DEPTH, MAX_FILES, Allowance, too_deep
from hushfind.fetcher.convert.archives.members import explained
from hushfind.fetcher.convert.archives.unpacking import filled
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.file_names import MAX_NAME_LENGTH
from hushfind.fetcher.convert.formats import convert
from hushfind.wire.work import Failure

REST = "…"
"""The name that stands for the rest of an archive, where its files cannot be listed."""

_TOO_MANY = Failure(
    reason="too-many-files",
    detail=f"Only the first {MAX_FILES:,} files within a file are read. Split it, or unpack it"
    " into a folder.",
)


@dataclass(frozen=True)
class Member:
    """An inner file, with either its source and conversion or a failure."""

    path: tuple[str, ...]
    """A name for each level of nesting. A name includes its folders, as in `2024/order.pdf`."""
    source: SourceFile | None = None
    """Its bytes may be on disk, and then last as long as this object."""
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
            yield Member((*path, REST), failure=explained(error).failure)

    def _read(self, outer: SourceFile, inner: InnerFile, path: tuple[str, ...]) -> Iterator[Member]:
        if len(path) > MAX_DEPTH:
            yield Member(path, failure=too_deep().failure)
            return
        try:
            source = self._unpack(outer, inner)
            conversion = convert(source)
        except Exception as error:
            yield Member(path, failure=explained(error).failure)
            return
        yield Member(path, source, conversion)
        yield from self.within(source, conversion, path)

    def _unpack(self, outer: SourceFile, inner: InnerFile) -> SourceFile:
        name = _tidy(inner.name)
        blank = SourceFile(
            f"{outer.url.partition('#')[0].partition('?')[0]}/{quote(name)}",
            inner.content_type,
            b"",
            languages=outer.languages,
            ignore_selectors=outer.ignore_selectors,
            file_name=posixpath.basename(name),
            allowance=self._allowance,
        )
        with inner.open() as stream:
            self._allowance.check(inner.stated_size)
            source = filled(blank, self._allowance.chunks(stream.read))
        self._allowance.keep(source.size)
        return source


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
