"""OCR of whole documents, a page at a time, on the cores that other work can spare.

Documents take turns page by page. A page that cannot be read costs only itself, and is noted.
"""

import asyncio
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.ocr import tesseract
from hushfind.fetcher.convert.ocr.packs import SCRIPT_LANGUAGES, LanguagePacks
from hushfind.fetcher.convert.ocr.pictures import View, draft_of, save_page
from hushfind.fetcher.convert.ocr.tesseract import PageText, TesseractError
from hushfind.fetcher.convert.pdf.draft import Draft
from hushfind.fetcher.failures import FetchError
from hushfind.language import guess_language
from hushfind.system.processes import ProcessDiedError, ProcessPool

DRAFT_TIMEOUT_SECONDS = 600
DRAW_TIMEOUT_SECONDS = 120
MEMORY_BYTES = 2_000_000_000
GOOD_CONFIDENCE = 70
MIN_FIGURE_CONFIDENCE = 45  # Most figures are photographs and drawings.

T = TypeVar("T")


class OcrReader:
    """Reads as many pages at once as there are cores, less one, however many documents it has."""

    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool
        self._pages_at_once = max(1, (os.cpu_count() or 1) - 1)
        self._cores = asyncio.Semaphore(self._pages_at_once)

    async def read(self, source: SourceFile, on_progress: Callable[[int], None]) -> Conversion:
        """Return a PDF or picture in full. `on_progress` is told how many `ocr_pages` are done."""
        try:
            packs = LanguagePacks(await tesseract.installed_packs(), source.languages)
        except TesseractError as error:
            raise FetchError("ocr-failed", f"{error}. Reinstall it.", retry=True) from None
        draft = await _in_child(self._pool, DRAFT_TIMEOUT_SECONDS, draft_of, source)
        job = _Job(self._pool, source, draft, packs, on_progress)
        indexes = iter(sorted(draft.unread))
        async with asyncio.TaskGroup() as tasks:
            for _ in range(self._pages_at_once):
                tasks.create_task(self._work(job, indexes))
        return await job.finish()

    async def _work(self, job: "_Job", indexes: Iterator[int]) -> None:
        for index in indexes:
            async with self._cores:
                await job.read_page(index)


@dataclass
class _Job:
    pool: ProcessPool
    source: SourceFile
    draft: Draft
    packs: LanguagePacks
    on_progress: Callable[[int], None]
    done: int = 0
    faults: list[str] = field(default_factory=list)

    async def read_page(self, index: int) -> None:
        try:
            # By way of a file, so that this process never holds the megabytes of a picture.
            with TemporaryDirectory(prefix="hushfind-ocr-") as folder:
                await self._read(index, Path(folder, "page.pgm"))
        except (FetchError, TesseractError, TimeoutError) as error:
            cause = error.failure.detail if isinstance(error, FetchError) else str(error)
            self.faults.append(f"Page {index + 1}: {cause or 'It took too long.'}")
        self.draft.unread.remove(index)
        self.done += 1
        self.on_progress(self.done)

    async def finish(self) -> Conversion:
        self.draft.note = self.packs.note or self.draft.note
        if self.faults:
            summary = f"OCR failed on {len(self.faults):,} of {self.done:,} pages."
            error = FetchError("ocr-failed", f"{summary} Try a new scan. {self.faults[0]}")
            if not any(page.lines for page in self.draft.pages):
                raise error
            self.draft.note = error.failure
        return await _in_child(self.pool, DRAFT_TIMEOUT_SECONDS, self.draft.finish, self.source)

    async def _read(self, index: int, picture: Path) -> None:
        for box in self.draft.figures.get(index, []):
            reading = await self._best_reading(View(index, box), picture)
            if reading.confidence >= MIN_FIGURE_CONFIDENCE:
                self.draft.add_figure(index, reading.paragraphs)
        if index not in self.draft.figures:
            view = View(index, with_text=index in self.draft.suspect)
            reading = await self._best_reading(view, picture)
            is_sure = bool(reading.lines) and reading.confidence >= GOOD_CONFIDENCE
            self.draft.fill(index, reading.lines, tesseract.PAGE_POINTS, is_sure)

    async def _best_reading(self, view: View, picture: Path) -> PageText:
        """Most pages are upright and in the expected language, and so are read only once."""
        await self._draw(view, picture)
        packs = self.packs.chosen
        reading = await tesseract.recognise(picture, packs)
        if reading.confidence < GOOD_CONFIDENCE:
            degrees, script = await tesseract.detect_layout(picture)
            self.packs.adapt(SCRIPT_LANGUAGES.get(script or ""))
            if degrees:
                await self._draw(view, picture, degrees)
                packs = self.packs.chosen
                reading = await self._reread(picture, reading)
        self.packs.adapt(guess_language(" ".join(reading.paragraphs)))
        return reading if packs == self.packs.chosen else await self._reread(picture, reading)

    async def _reread(self, picture: Path, earlier: PageText) -> PageText:
        later = await tesseract.recognise(picture, self.packs.chosen)
        return later if later.paragraphs and later.confidence >= earlier.confidence else earlier

    async def _draw(self, view: View, picture: Path, clockwise_degrees: int = 0) -> None:
        page = self.source, view, clockwise_degrees, picture
        await _in_child(self.pool, DRAW_TIMEOUT_SECONDS, save_page, *page)


async def _in_child(
    pool: ProcessPool, seconds: int, function: Callable[..., T], *args: object
) -> T:
    try:
        return await pool.run(function, *args, timeout_seconds=seconds, memory_bytes=MEMORY_BYTES)
    except (TimeoutError, MemoryError) as error:
        limits = f"{seconds} seconds or {MEMORY_BYTES / 1e9:g} GB of memory"
        detail = f"Preparing it for OCR took over {limits}. Scan it at a lower resolution."
        raise FetchError("too-complex", detail) from error
    except ProcessDiedError as error:
        detail = "Preparing it for OCR crashed. Check the file, and the worker's free memory."
        raise FetchError("crash", detail, retry=True) from error
