"""A silent or dead MySQL is given up, but a slow one is not."""

import asyncio
import signal

import pytest
from sqlalchemy import event, func, select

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


async def test_a_server_that_dies_just_after_a_commit_leaves_no_traceback(
    database, mariadb, caplog
):
    def die(*_):
        mariadb.stop()

    def ask(connection):
        event.listen(connection.engine, "reset", die, once=True)  # As the pool takes it back.
        return connection.scalar(select(1))

    assert await database.read(ask) == 1
    with pytest.raises(UnavailableError, match="Cannot use MySQL"):
        await database.rows(select(1))
    mariadb.start()
    assert await database.rows(select(1)) == [(1,)]
    assert "Traceback" not in caplog.text
