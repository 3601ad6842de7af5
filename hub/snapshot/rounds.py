"""Answers blind rounds in threads, one for each core. A round that is alone uses them all."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hushfind.blind.rounds import round_name
from hushfind.errors import UnavailableError
from hushfind.hub.snapshot.files import map_table
from hushfind.hub.snapshot.pir import kernel
from hushfind.wire.snapshot import BlindTable

THREADS = os.cpu_count() or 1


class Rounds:
    """The threads that answer rounds."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS, "rounds")

    async def answer(self, tables: list[BlindTable], folder: Path, reads: bytes) -> bytes:
        """Return the answers to a round of tables that are in this folder."""
        return await asyncio.to_thread(self._answer, tables, folder, reads)

    def _answer(self, tables: list[BlindTable], folder: Path, reads: bytes) -> bytes:
        try:
            mapped = [map_table(folder / f"{table.name}.table", table) for table in tables]
        except (FileNotFoundError, ValueError):
            name = round_name(tables)
            raise UnavailableError(f"The table {name} is being replaced. Try again.") from None
        return kernel.answer(mapped, reads, self.threads.map)
