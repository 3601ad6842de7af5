"""A silent MySQL is given up, but a slow one is not."""

import asyncio
import signal

import pytest
from sqlalchemy import func, select

from hushfind.errors import UnavailableError
from hushfind.hub.storage.database import Database


@pytest.fixture
async def database(tmp_path, mariadb):
    url = mariadb.start().new_database()
    opened = Database(f"{url}?read_timeout=0.05&connect_timeout=2", tmp_path / "unused")
    yield opened
    await opened.close()


async def test_a_statement_may_outlast_the_timeout_while_the_server_works_on_it(database):
    assert await database.rows(select(func.sleep(0.3))) == [(0,)]


async def test_a_frozen_server_is_given_up_and_used_again_once_it_answers(database, mariadb):
    await database.rows(select(1))
    mariadb.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(UnavailableError, match="stopped answering"):
            await asyncio.wait_for(database.rows(select(func.sleep(1))), 60)
    finally:
        mariadb.process.send_signal(signal.SIGCONT)

    assert await database.rows(select(1)) == [(1,)]
