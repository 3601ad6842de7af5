"""Answers blind rounds in threads, one for each core."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hushfind.errors import UnavailableError
from hushfind.hub.snapshot import pir_kernel
from hushfind.hub.snapshot.files import map_table
from hushfind.wire.snapshot import BlindTable

THREADS = os.cpu_count() or 1


class Rounds:
    """The threads that answer rounds."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS, "rounds")

    async def answer(self, table: BlindTable, path: Path, queries: bytes) -> bytes:
        """Return the answers to a round of the table that is in this file."""
        run = asyncio.get_running_loop().run_in_executor
        return await run(self.threads, _answer, table, path, queries)


def _answer(table: BlindTable, path: Path, queries: bytes) -> bytes:
    try:
        blocks, matrices = map_table(path, table)
    except (FileNotFoundError, ValueError):
        raise UnavailableError(f"The table {table.name} is being replaced. Try again.") from None
    return pir_kernel.answer(blocks, matrices, queries)
