"""Documents and originals on disk or in a bucket: zstd files named by their content's SHA-256.

A file is whole and synced before its name exists, and is checked against that name when read.
An older version may be one of the `deltas` instead. On disk, once a folder has many small files
they move into one of the `packs`.
"""

import hashlib
import io
import time
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import zstandard

from hushfind.errors import DamagedError, DamagedFileError, InputError, TooLargeError
from hushfind.hub.storage import deltas, packs
from hushfind.hub.storage.bucket import REQUESTS_AT_ONCE, BucketPath, Place, remove_tree
from hushfind.hub.storage.durable import write_all_durably, write_durably
from hushfind.wire.work import MAX_DOWNLOAD_BYTES

DELTA, PACK = ".delta", ".pack"
PACKED_BYTES = 16_384  # The largest file that goes in a pack. There it never becomes a delta.
PACKED_AT_ONCE = 8
PACKING_THREADS = 8
IN_FLIGHT_SECONDS = 600  # How long after a file is written the row that names it may come.
MAX_DELTA_BYTES = 64_000_000  # Of content and base together.

_STEP_BYTES = 1 << 16


def content_name(content: bytes) -> str:
    """Return the name that content is stored under."""
    return hashlib.sha256(content).hexdigest()


def unpack(packed: BinaryIO, most_bytes: int) -> Iterable[bytes]:
    """Yield the content of a zstd stream that someone else made, up to a limit."""
    reader = zstandard.ZstdDecompressor().stream_reader(packed, closefd=False)
    try:
        while chunk := reader.read(_STEP_BYTES):
            if reader.tell() > most_bytes:
                raise TooLargeError(f"This unpacks to more than {most_bytes:,} bytes, the limit.")
            yield chunk
    except zstandard.ZstdError as error:
        raise InputError(f"This must be compressed with zstd: {error}.") from error


class Blobs:
    """The files of all sites. Every method blocks."""

    def __init__(self, folder: Place) -> None:
        self.folder = folder
        self._ahead: dict[tuple[int, str], bytes] = {}

    def path(self, site: int, name: str) -> Place:
        """Return where content is kept."""
        return self.folder / f"{site}/{name[:2]}/{name}.zst"

    def write(self, site: int, content: bytes) -> str:
        """Store content and return its name."""
        name = content_name(content)
        write_durably(self.path(site, name), zstandard.compress(content))
        return name

    def write_all(self, contents: Iterable[tuple[int, bytes]]) -> list[str]:
        """Store much content, each with its site, faster than `write` would. Return the names."""
        names, files, compressor = [], {}, zstandard.ZstdCompressor()
        for site, content in contents:
            names.append(content_name(content))
            files[self.path(site, names[-1])] = compressor.compress(content)
        write_all_durably(files)
        return names

    def write_packed(self, site: int, packed: BinaryIO) -> str:
        """Store content that is already compressed, without holding it in memory."""
        digest = hashlib.sha256()
        for chunk in unpack(packed, MAX_DOWNLOAD_BYTES):
            digest.update(chunk)
        packed.seek(0)
        write_durably(self.path(site, digest.hexdigest()), packed)
        return digest.hexdigest()

    def read(self, site: int, name: str) -> bytes:
        """Return content, or raise `DamagedError` if it is not what was stored."""
        return self._ahead.pop((site, name), None) or b"".join(self.chunks(site, name))

    def read_ahead(self, wanted: Iterable[tuple[int, str]]) -> None:
        """Fetch from a bucket, many at once, what will be read next."""

        def fetch(which: tuple[int, str]) -> None:
            with suppress(DamagedError):
                self._ahead[which] = self.read(*which)

        if isinstance(self.folder, BucketPath):
            with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
                list(threads.map(fetch, set(wanted)))

    def chunks(self, site: int, name: str) -> Iterator[bytes]:
        """Yield content in pieces. Damage shows only after the last."""
        digest = hashlib.sha256()
        with suppress(FileNotFoundError, InputError, zstandard.ZstdError):
            for chunk in self._stored(site, name):
                digest.update(chunk)
                yield chunk
        if digest.hexdigest() != name:
            pack = self._pack_of(site, name)
            path = self._file(site, name) or (pack if pack.exists() else self.path(site, name))
            within = "" if path.suffix == PACK else f"{name[:2]}/"
            raise DamagedFileError(site, name, f"documents/{site}/{within}{path.name}")

    def verify(self, site: int, name: str) -> int:
        """Read content through, and return its size."""
        return sum(map(len, self.chunks(site, name)))

    def size(self, site: int) -> int:
        """Return the bytes of a site's files."""
        if isinstance(self.folder, BucketPath):
            return sum(status.st_size for _, status in (self.folder / str(site)).walk())
        total = 0
        for path in (*(self.folder / str(site)).glob("*/*"), *self._packs(site)):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total

    def site_ids(self) -> set[int]:
        """Return the sites that have files."""
        return {int(path.name) for path in self.folder.glob("*") if path.name.isdigit()}

    def shrink(self, site: int, name: str, base: str) -> None:
        """Keep content as a delta from other content, if that is much smaller.

        The base must be whole, which is what keeps deltas from ever forming a ring.
        """
        whole, other = self.path(site, name), self.path(site, base)
        with suppress(FileNotFoundError, DamagedError):
            if (
                name == base
                or self._packed(site, name)
                or max(whole.stat().st_size, other.stat().st_size) > MAX_DELTA_BYTES // 2
            ):
                return
            content, dictionary = self.read(site, name), self.read(site, base)
            if len(content) + len(dictionary) > MAX_DELTA_BYTES:
                return
            delta = deltas.delta(content, dictionary, base)
            if 2 * len(delta) < whole.stat().st_size and deltas.undo(delta, dictionary) == content:
                write_durably(whole.with_suffix(DELTA), delta)
                whole.unlink()

    def collect(
        self, site: int, wanted: set[str], grace_seconds: float, urgent: Container[str] = ()
    ) -> None:
        """Delete a site's files but the wanted, their bases, and recent loose ones not urgent."""
        files = list[Place]((self.folder / str(site)).glob("*/*"))
        bases = {}
        for path in files:
            if path.suffix == DELTA and not path.with_suffix(".zst").exists():
                with path.open("rb") as file:
                    bases[path.stem] = deltas.base_name(file.read(deltas.NAME_BYTES))
        kept, pending = set[str](), list(wanted)
        while pending:
            if (name := pending.pop()) not in kept:
                kept.add(name)
                pending += [bases[name]] if name in bases else []
        for path in files:
            # A report's files are written before the row that names them.
            with suppress(FileNotFoundError):
                if path.stem not in kept and (
                    path.stem in urgent or abs(time.time() - path.stat().st_mtime) > grace_seconds
                ):
                    path.unlink()
        for pack in self._packs(site):
            members = packs.members(pack)  # Each had its row when it was packed.
            if not members.keys() <= kept:
                write_durably(pack, packs.packed({n: members[n] for n in members.keys() & kept}))

    def pack(self, site: int, wanted: Container[str]) -> None:
        """Move a site's small files into packs, wherever many of the wanted share a folder."""
        if isinstance(self.folder, Path):
            # Deleting a file mostly waits for the disk, most of all where that is told at once.
            with ThreadPoolExecutor(PACKING_THREADS) as threads:
                list(threads.map(partial(_pack, wanted), (self.folder / str(site)).glob("??")))

    def remove_site(self, site: int) -> None:
        """Delete every file of a site."""
        remove_tree(self.folder / str(site))

    def _packs(self, site: int) -> list[Path]:
        own = self.folder / str(site)
        return list(own.glob(f"*{PACK}")) if isinstance(own, Path) else []

    def _pack_of(self, site: int, name: str) -> Place:
        return self.folder / f"{site}/{name[:2]}{PACK}"

    def _packed(self, site: int, name: str) -> bytes | None:
        if isinstance(pack := self._pack_of(site, name), Path):
            with suppress(FileNotFoundError):
                return packs.member(pack, name)
        return None

    def _stored(self, site: int, name: str) -> Iterator[bytes]:
        path = self.path(site, name)
        try:
            file = path.open("rb")
        except FileNotFoundError:
            if packed := self._packed(site, name):
                yield from unpack(io.BytesIO(packed), MAX_DOWNLOAD_BYTES)
                return
            delta = path.with_suffix(DELTA).read_bytes()
            if self._file(site, base := deltas.base_name(delta)):  # Else this is the damaged one.
                yield deltas.undo(delta, self.read(site, base))
        else:
            with file:
                yield from unpack(file, MAX_DOWNLOAD_BYTES)

    def _file(self, site: int, name: str) -> Place | None:
        whole = self.path(site, name)
        if whole.exists():
            return whole
        if self._packed(site, name):
            return self._pack_of(site, name)
        delta = whole.with_suffix(DELTA)
        return delta if delta.exists() else None


def _pack(wanted: Container[str], folder: Path) -> None:
    paths = {path.name: path for path in folder.iterdir()}
    whole = (n for n in paths if n[64:] == ".zst" and n[:64] + DELTA not in paths)
    own = (paths[name] for name in whole if name[:64] in wanted)
    small = [path for path in own if path.stat().st_size <= PACKED_BYTES]
    if len(small) < PACKED_AT_ONCE:
        return
    pack = folder.with_suffix(PACK)
    members = packs.members(pack) if pack.exists() else {}
    write_durably(pack, packs.packed(members | {e.stem: e.read_bytes() for e in small}))
    for path in small:
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
