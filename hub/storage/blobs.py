"""Content-addressed storage of documents and originals: zstd blobs named by their SHA-256.

Content is checked against its name when it is read. An older version may be kept as one of the
`deltas`. In a local folder, small files move into `packs`; a bucket wastes no blocks, and has none.
"""

import hashlib
import io
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, BinaryIO

import zstandard

from hushfind.errors import DamagedError, DamagedFileError, InputError, TooLargeError
from hushfind.hub.storage import deltas, packs
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.durable import in_threads
from hushfind.hub.storage.packs import DELTA, PACK, WHOLE
from hushfind.wire.work import MAX_DOWNLOAD_BYTES

IN_FLIGHT_SECONDS = 600  # How long after a file is written the row that names it may come.
MAX_DELTA_BYTES = 64_000_000  # Of content and base together.

_STEP_BYTES = 1 << 16


def content_name(content: bytes) -> str:
    """Return the name that content is stored under."""
    return hashlib.sha256(content).hexdigest()


def blob_name(site: int, name: str, suffix: str = WHOLE) -> str:
    """Return where in the store a site's content is kept, unless it is in a pack."""
    return f"{site}/{name[:2]}/{name}{suffix}"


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


class BlobBatch:
    """Content that waits to be stored. Each method returns the name that it will have."""

    def __init__(self) -> None:
        self.blobs: dict[str, bytes | IO[bytes]] = {}
        self._compressor = zstandard.ZstdCompressor()

    def add(self, site: int, content: bytes) -> str:
        name = content_name(content)
        self.blobs[blob_name(site, name)] = self._compressor.compress(content)
        return name

    def add_packed(self, site: int, packed: BinaryIO) -> str:
        """Add content that is already compressed, without holding it in memory."""
        digest = hashlib.sha256()
        for chunk in unpack(packed, MAX_DOWNLOAD_BYTES):
            digest.update(chunk)
        packed.seek(0)
        self.blobs[blob_name(site, digest.hexdigest())] = packed
        return digest.hexdigest()


class ContentStore:
    """The content of all sites. Every method blocks."""

    def __init__(self, store: BlobStore) -> None:
        self.store = store
        self._ahead: dict[tuple[int, str], bytes] = {}

    def write(self, site: int, content: bytes) -> str:
        """Store content and return its name."""
        with self.batch() as batch:
            return batch.add(site, content)

    @contextmanager
    def batch(self) -> Iterator[BlobBatch]:
        """Store all that is added within the block, at its end."""
        yield (batch := BlobBatch())
        self.store.write_all(batch.blobs)

    def read(self, site: int, name: str) -> bytes:
        """Return content, or raise `DamagedError` if it is not what was stored."""
        return self._ahead.pop((site, name), None) or b"".join(self.chunks(site, name))

    def read_ahead(self, wanted: Iterable[tuple[int, str]]) -> None:
        """Fetch from a bucket, many at once, what will be read next."""

        def fetch(which: tuple[int, str]) -> None:
            with suppress(DamagedError):
                self._ahead[which] = self.read(*which)

        if not self.store.path:
            in_threads(fetch, set(wanted))

    def chunks(self, site: int, name: str) -> Iterator[bytes]:
        """Yield content in pieces. Damage shows only after the last."""
        digest = hashlib.sha256()
        with suppress(FileNotFoundError, InputError, zstandard.ZstdError):
            for chunk in self._stored(site, name):
                digest.update(chunk)
                yield chunk
        if digest.hexdigest() != name:
            pack = _pack_name(site, name)
            likely = pack if self.store.exists(pack) else blob_name(site, name)
            raise DamagedFileError(site, name, f"documents/{self._holder(site, name) or likely}")

    def verify(self, site: int, name: str) -> int:
        """Read content through, and return its size."""
        return sum(map(len, self.chunks(site, name)))

    def size(self, site: int) -> int:
        """Return the bytes of a site's files."""
        return (self.store / str(site)).size()

    def site_ids(self) -> set[int]:
        """Return the sites that have files."""
        return {int(name) for name in self.store.children() if name.isdigit()}

    def shrink(self, contents: Iterable[tuple[int, str, str]]) -> None:
        """Given each one's site, name and base, keep contents as deltas where that is much smaller.

        A base must be whole, which keeps deltas from ever forming a cycle.
        """
        made, size = dict[tuple[int, str], bytes](), 0
        for site, name, base in contents:
            if (site, base) not in made and (delta := self._delta(site, name, base)):
                made[site, name], size = delta, size + len(delta)
            if size > MAX_DELTA_BYTES:
                self._replace(made)
                made, size = {}, 0
        self._replace(made)

    def _replace(self, made: dict[tuple[int, str], bytes]) -> None:
        self.store.write_all({blob_name(*which, DELTA): delta for which, delta in made.items()})
        for which in made:
            self.store.delete(blob_name(*which))

    def _delta(self, site: int, name: str, base: str) -> bytes | None:
        if name == base or self._packed(site, name):
            return None
        with suppress(FileNotFoundError, DamagedError):
            whole, other = (self.store.stat(blob_name(site, each)) for each in (name, base))
            if max(whole.size, other.size) > MAX_DELTA_BYTES // 2:
                return None
            content, dictionary = self.read(site, name), self.read(site, base)
            if len(content) + len(dictionary) > MAX_DELTA_BYTES:
                return None
            delta = deltas.delta(content, dictionary, base)
            if 2 * len(delta) < whole.size and deltas.undo(delta, dictionary) == content:
                return delta
        return None

    def collect(
        self, site: int, wanted: set[str], grace_seconds: float, urgent: Container[str] = ()
    ) -> None:
        """Delete a site's content unless it is wanted, or is the base of a delta that is.

        A file is written before the row that names it, so a recent one is spared unless `urgent`.
        """
        store = self.store / str(site)
        loose = [file for file in store.list() if "/" in file]
        bases = {}
        for file in loose:
            if file.endswith(DELTA) and not store.exists(file.removesuffix(DELTA) + WHOLE):
                with store.open(file)[0] as delta:
                    bases[_stem(file)] = deltas.base_name(delta.read(deltas.NAME_BYTES))
        kept, pending = set[str](), list(wanted)
        while pending:
            if (name := pending.pop()) not in kept:
                kept.add(name)
                pending += [bases[name]] if name in bases else []
        for file in loose:
            with suppress(FileNotFoundError):
                if (name := _stem(file)) not in kept and (
                    name in urgent
                    or abs(time.time() - store.stat(file).modified_at) > grace_seconds
                ):
                    store.delete(file)
        for pack in list(store.path.glob(f"*{PACK}")) if store.path else ():
            members = packs.members(pack)  # Each had its row when it was packed.
            if not members.keys() <= kept:
                packs.write(pack, {name: members[name] for name in members.keys() & kept})

    def pack(self, site: int, wanted: Container[str], min_files: int) -> None:
        """Move a site's small files into packs, wherever enough wanted ones share a folder."""
        if path := (self.store / str(site)).path:
            in_threads(lambda each: packs.pack_folder(each, wanted, min_files), path.glob("??"))

    def remove_site(self, site: int) -> None:
        """Delete every file of a site."""
        (self.store / str(site)).clear()

    def _packed(self, site: int, name: str) -> bytes | None:
        if self.store.path:
            with suppress(FileNotFoundError):
                return packs.member(self.store.path / _pack_name(site, name), name)
        return None

    def _stored(self, site: int, name: str) -> Iterator[bytes]:
        try:
            file, _ = self.store.open(blob_name(site, name))
        except FileNotFoundError:
            if packed := self._packed(site, name):
                yield from unpack(io.BytesIO(packed), MAX_DOWNLOAD_BYTES)
                return
            delta = self.store.read(blob_name(site, name, DELTA))
            if self._holder(site, base := deltas.base_name(delta)):  # Else the delta is blamed.
                yield deltas.undo(delta, self.read(site, base))
        else:
            with file:
                yield from unpack(file, MAX_DOWNLOAD_BYTES)

    def _holder(self, site: int, name: str) -> str | None:
        """Return the name of the blob that holds content: whole, in a pack, or as a delta."""
        if self.store.exists(whole := blob_name(site, name)):
            return whole
        if self._packed(site, name):
            return _pack_name(site, name)
        return delta if self.store.exists(delta := blob_name(site, name, DELTA)) else None


def _pack_name(site: int, name: str) -> str:
    return f"{site}/{name[:2]}{PACK}"


def _stem(blob: str) -> str:
    return blob.rpartition("/")[2].partition(".")[0]
