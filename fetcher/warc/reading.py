"""From web archives to the hub: spool every record, then convert and send the captures by date.

Converters work ahead, on a few captures at once, while a batch is on its way.
"""

import asyncio
import shutil
import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import IO

import zstandard

from hushfind.errors import InputError
from hushfind.fetcher.capacity import machine_capacity
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.file_names import download_name
from hushfind.fetcher.convert.ocr.program import has_tesseract
from hushfind.fetcher.convert.ocr.reader import OcrReader
from hushfind.fetcher.encoded_report import Download
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.fetch import in_child
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.warc.packing import Packed, convert_capture
from hushfind.fetcher.warc.records import read_records
from hushfind.fetcher.warc.spool import Spool, Spooled
from hushfind.fetcher.warc.tally import Tally
from hushfind.system.processes import ProcessPool
from hushfind.transport import Transport
from hushfind.urls import resolve
from hushfind.wire.captures import Capture, Captures, Outcomes
from hushfind.wire.documents import MAX_URL_LENGTH

BATCH_CAPTURES, BATCH_BYTES = 200, 8_000_000
AHEAD_PER_CONVERTER = 4
STORED = ("new", "changed", "unchanged", "removed")


def import_archives(paths: Sequence[Path], hub: Transport, tell: Callable[[str], None]) -> Tally:
    """Store what the files hold, and `tell` how far that has come. The caller flushes the hub."""
    tally = Tally()
    try:
        with (
            TemporaryDirectory(prefix="hushfind-") as folder,
            closing(Spool(Path(folder), tally)) as spool,
        ):
            for path in paths:
                tell(f"Reading {path.name}")
                try:
                    for record in read_records(path):
                        spool.add(record)
                except InputError as error:
                    tally.faults.append(str(error))
            asyncio.run(_Import(spool, hub, tally, tell).run())
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(
            f"Cannot write temporary files in {gettempdir()} ({error}). "
            "Set TMPDIR to a folder with as much room as the archives take, and import them again."
        ) from None
    return tally


class _Batch:
    """Captures on their way to the hub, each with the reason to give if it says nothing new."""

    def __init__(self) -> None:
        self.captures: list[Capture] = []
        self.reasons: list[str] = []
        self.files: IO[bytes] = TemporaryFile()  # noqa: SIM115

    @property
    def is_full(self) -> bool:
        return len(self.captures) >= BATCH_CAPTURES or self.files.tell() >= BATCH_BYTES

    def add(self, capture: Capture, reason: str, frames: Sequence[bytes | Path] = ()) -> None:
        self.captures.append(capture)
        self.reasons.append(reason)
        for frame in frames:
            if isinstance(frame, bytes):
                self.files.write(frame)
            else:
                with frame.open("rb") as file:
                    shutil.copyfileobj(file, self.files)

    def send(self, hub: Transport) -> Outcomes:
        listed = Captures(captures=self.captures).model_dump_json(exclude_defaults=True)
        self.files.seek(0)
        parts = {"captures": zstandard.compress(listed.encode()), "files": self.files}
        with self.files:
            answer = hub.send("POST captures", files=parts, timeout=None)
        return Outcomes.model_validate_json(answer)


class _Import:
    def __init__(
        self, spool: Spool, hub: Transport, tally: Tally, tell: Callable[[str], None]
    ) -> None:
        self._spool, self._hub, self._tally, self._tell = spool, hub, tally, tell
        self._converters = machine_capacity().converters
        self._pool = ProcessPool(self._converters)
        self._batch = _Batch()
        self._sending: asyncio.Task[None] | None = None
        self._ahead: deque[tuple[Spooled, Body, asyncio.Task[Packed | FetchError]]] = deque()

    async def run(self) -> None:
        async with AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._pool.close)
            cleanup.callback(self._abandon)
            for spooled in self._spool.by_date():
                body = Body()
                self._ahead.append((spooled, body, asyncio.create_task(self._read(spooled, body))))
                if len(self._ahead) >= AHEAD_PER_CONVERTER * self._converters:
                    await self._take_next()
            while self._ahead:
                await self._take_next()
            await self._send()
            if self._sending:
                await self._sending

    def _abandon(self) -> None:
        self._batch.files.close()
        for _, body, task in self._ahead:
            task.cancel()
            body.close()

    async def _read(self, spooled: Spooled, body: Body) -> Packed | FetchError:
        url, _, (status, headers, directives), start, _ = spooled
        if start is None:
            return FetchError("redirect" if status < 400 else f"http-{status}", "It had gone.")
        name = download_name(headers.get("content-disposition", ""))
        try:
            self._spool.read(spooled, body)
            source = SourceFile(url, headers.get("content-type", ""), body.data(), file_name=name)
            download = Download(source, directives)
            packed = await in_child(self._pool, body.size, convert_capture, download)
            if packed.files[0].ocr_pages and has_tesseract():
                read = await OcrReader(self._pool).read(source, lambda _: None)
                packed = await in_child(self._pool, body.size, convert_capture, download, read)
        except FetchError as error:
            return error
        except OSError:
            raise
        except Exception as error:  # One file that a converter fails on must not end the import.
            return FetchError("worker-error", type(error).__name__)
        return packed

    async def _take_next(self) -> None:
        spooled, body, task = self._ahead[0]
        read, (url, at, head, start, _) = await task, spooled
        capture = Capture(url=url, captured=datetime.fromtimestamp(at, UTC))
        if isinstance(read, Packed):
            capture.files, capture.headers = read.files, head.headers
            self._batch.add(capture, "", read.frames)
            for reason in read.notes:
                self._tally.note(reason, url)
        elif start is None or read.failure.reason in ("noindex", "soft-404"):
            capture.noindex = read.failure.reason == "noindex"
            if head.status < 400 and start is None:
                target = resolve(head.headers.get("location", ""), url) or url
                capture.redirect = target[:MAX_URL_LENGTH]
            self._batch.add(capture, read.failure.reason)
        else:
            self._tally.leave_out(read.failure.reason, url)
        body.close()
        self._ahead.popleft()
        self._tell(f"Importing the captures of {capture.captured:%Y-%m-%d}")
        if self._batch.is_full:
            await self._send()

    async def _send(self) -> None:
        """Start sending the batch, once the one before it is stored."""
        if self._sending:
            await self._sending
        if self._batch.captures:
            self._sending, self._batch = asyncio.create_task(self._store(self._batch)), _Batch()

    async def _store(self, batch: _Batch) -> None:
        outcomes = (await asyncio.to_thread(batch.send, self._hub)).outcomes
        for capture, reason, outcome in zip(batch.captures, batch.reasons, outcomes, strict=True):
            if outcome in STORED:
                self._tally.stored[outcome] += 1
            else:
                self._tally.leave_out(reason if outcome == "not-held" else outcome, capture.url)
