"""The snapshots being served: the current one, and recent ones that visitors may be using."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from hushfind.blind.rounds import round_name, tables_by_round
from hushfind.errors import NotFoundError, UnavailableError
from hushfind.hub.snapshot.builder import Base
from hushfind.hub.snapshot.files import table_file_bytes
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.durable import write_durably
from hushfind.hub.storage.local_store import LocalStore
from hushfind.wire.snapshot import BlindTable, Manifest

GRACE_SECONDS = 600  # How long a replaced snapshot is still served.
MAX_KEPT = 40
MAX_KEPT_BYTES = 300_000_000  # Of the tables that only they have. The newest is kept regardless.
PATIENCE_SECONDS = 20  # How long a visitor waits for the first snapshot.
RECORD = "current.json"  # Holds the current snapshot.
STEP_BYTES = 1 << 22

_RETIRED = "That snapshot has been retired. Fetch /api/v1/snapshot again."


class Source(BaseModel):
    """What a snapshot was built from. When this differs from the index, another is due."""

    generation: int
    progress: tuple[int, int, int]
    labels: dict[int, str]
    incomplete: bool
    choices: DownloadSettings
    withdrawals: int  # The snapshot holds no text of the first so many withdrawals.


class PublishedSnapshot(BaseModel):
    """A published snapshot."""

    manifest: Manifest
    source: Source
    base: Base
    recent_rows_file: str | None = None

    def tables(self) -> list[BlindTable]:
        """Return the tables that are read blindly."""
        return [table for segment in self.manifest.segments for table in segment.tables()]

    def rows_files(self) -> list[str]:
        """Return the files that list each segment's documents."""
        return [self.base.rows_file, *filter(None, [self.recent_rows_file])]

    def file_names(self) -> set[str]:
        """Return all that it has on disk."""
        served = {file.name for segment in self.manifest.segments for file in segment.files()}
        return {*served, *(f"{table.name}.table" for table in self.tables()), *self.rows_files()}


@dataclass
class _Kept:
    snapshot: PublishedSnapshot
    until: float


class SnapshotStore:
    """Owns the snapshots folder. Nothing is served that no snapshot here names."""

    def __init__(self, folder: Path, max_kept_bytes: int = MAX_KEPT_BYTES) -> None:
        self.folder, self._max_kept_bytes = folder, max_kept_bytes
        self.current: PublishedSnapshot | None = None
        self._record = folder / RECORD
        self._older: list[_Kept] = []
        self._stamps: list[object] = []

    def open(self) -> None:
        """Take up the last run's snapshot, if every file of it is sound. This blocks."""
        self.folder.mkdir(exist_ok=True)
        with suppress(OSError):
            if (snapshot := read_record(LocalStore(self.folder))) and self.is_sound(snapshot):
                self.current, self._stamps = snapshot, self._stamp(snapshot)

    async def manifest(self) -> Manifest:
        """Return the current manifest, waiting a while if there is none yet."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not self.current:
                    await asyncio.sleep(0.1)
                return self.current.manifest
        raise UnavailableError("The site is preparing its snapshot. Try again in a minute.")

    def is_sound(self, snapshot: PublishedSnapshot) -> bool:
        """Say whether every file of a snapshot matches its name. This blocks."""
        return all(matches_name(LocalStore(self.folder), name) for name in snapshot.file_names())

    def put(self, snapshot: PublishedSnapshot, now: float) -> None:
        """Make a snapshot the current one. Those that may hold withdrawn text go at once."""
        write_durably(self._record, snapshot.model_dump_json().encode())
        if self.current:
            self._older = [*self._older, _Kept(self.current, now + GRACE_SECONDS)][-MAX_KEPT:]
        withdrawals = snapshot.source.withdrawals
        self._older = [k for k in self._older if k.snapshot.source.withdrawals == withdrawals]
        self.current, self._stamps = snapshot, self._stamp(snapshot)
        while len(self._older) > 1 and self._surplus_bytes() > self._max_kept_bytes:
            del self._older[0]

    def retire(self, site_ids: set[int]) -> None:
        """Stop serving every snapshot that holds any site but these."""
        self._older = [k for k in self._older if k.snapshot.source.labels.keys() <= site_ids]
        if self.current and not self.current.source.labels.keys() <= site_ids:
            self.current = None
            self._record.unlink(missing_ok=True)

    def clear(self) -> None:
        """Stop serving every snapshot."""
        self.current, self._older = None, []
        self._record.unlink(missing_ok=True)

    def sweep(self, now: float) -> None:
        """Delete what is no longer served. No snapshot may be being built."""
        self._older = [kept for kept in self._older if kept.until > now]
        wanted = {self._record.name}.union(*(each.file_names() for each in self._served()))
        for path in self.folder.iterdir():
            if path.name not in wanted:
                with suppress(PermissionError):  # On Windows, while a request has it open.
                    path.unlink()

    def is_intact(self) -> bool:
        """Say whether there is a current snapshot, and nothing has touched its files."""
        return bool(self.current and self._stamps == self._stamp(self.current))

    def file(self, name: str) -> Path:
        """Return a file that is being served."""
        path = self.folder / name
        if (
            "." not in name
            and any(name in e.file_names() for e in self._served())
            and path.exists()
        ):
            return path
        raise NotFoundError(_RETIRED)

    def tables(self, name: str) -> list[BlindTable]:
        """Return the tables of a round that is being served."""
        for snapshot in self._served():
            for tables in tables_by_round(snapshot.manifest.segments):
                if round_name(tables) == name:
                    return tables
        raise NotFoundError(_RETIRED)

    def _surplus_bytes(self) -> int:
        """Return the size of the tables that only the older snapshots need."""
        sizes = {t.name: table_file_bytes(t) for e in self._older for t in e.snapshot.tables()}
        own = {table.name for table in self.current.tables()} if self.current else set()
        return sum(size for name, size in sizes.items() if name not in own)

    def _served(self) -> list[PublishedSnapshot]:
        return [*filter(None, [self.current]), *(kept.snapshot for kept in self._older)]

    def _stamp(self, snapshot: PublishedSnapshot) -> list[object]:
        paths = (self.folder / name for name in sorted(snapshot.file_names()))
        return [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def read_record(store: BlobStore) -> PublishedSnapshot | None:
    """Return the snapshot that is current in a folder or bucket. This blocks."""
    with suppress(FileNotFoundError, ValidationError):
        return PublishedSnapshot.model_validate_json(store.read(RECORD))
    return None


def matches_name(store: BlobStore, name: str, stored_as: str = "") -> bool:
    """Say whether a file is there, and is what a snapshot means by this name. This blocks."""
    digest = hashlib.sha256()
    with suppress(FileNotFoundError), store.open(stored_as or name)[0] as file:
        while chunk := file.read(STEP_BYTES):
            digest.update(chunk)
        return digest.hexdigest() == name.partition(".")[0]
    return False
