"""Slow work on the tables holds up only its own kind."""

import asyncio
import threading

import pytest
from sqlalchemy.util import await_only

from hushfind.hub.storage.database import Database, read_state, write_state

STALLED = 40
PATIENCE_SECONDS = 20


@pytest.fixture
async def database(tmp_path, deployment):
    opened = Database(deployment.get("database_url"), tmp_path / "tables")
    await opened.open(1, has_documents=False)
    yield opened
    await opened.close()


@pytest.fixture
async def stall(database):
    """Starts many reads that each hold their connection until the test has ended."""
    ended, tasks = threading.Event(), []

    def hold(connection):
        while not ended.is_set():
            if connection.dialect.name == "sqlite":
                ended.wait()
            else:
                await_only(asyncio.sleep(0.02))

    async def start(read):
        tasks.extend(asyncio.create_task(read(hold)) for _ in range(STALLED))
        await asyncio.sleep(0)

    yield start
    ended.set()
    await asyncio.gather(*tasks)


async def test_slow_reads_hold_up_no_write(database, stall):
    await stall(database.read)

    await asyncio.wait_for(database.write(write_state, answer=42), PATIENCE_SECONDS)

    assert (await database.write(read_state))["answer"] == 42


async def test_backups_hold_up_no_read(database, stall):
    await stall(database.read_at_once)

    assert await asyncio.wait_for(database.read(read_state), PATIENCE_SECONDS) == {"identity": 1}
