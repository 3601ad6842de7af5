"""The connection to SQLite or MySQL. What a `write` block did is on disk when it ends."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, delete, event, insert, make_url, select
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from hushfind.errors import InputError, UnavailableError
from hushfind.sql.tables import state

# SQLite takes 32,766 parameters in one statement.
KEYS_PER_STATEMENT = 5000


class Database:
    """Writes take turns, so a block can read, decide and write without a race."""

    def __init__(self, server_url: str | None, file: Path) -> None:
        self._turn = asyncio.Lock()
        if server_url:
            url = _mysql_url(server_url)
            self._name = f"MySQL at {url.host}:{url.port or 3306}"
            self._remedy = "Start it, or correct HUSHFIND_DATABASE_URL."
            self._engine = create_async_engine(
                url,
                hide_parameters=True,
                isolation_level="READ COMMITTED",
                pool_recycle=600,
                connect_args={"connect_timeout": 5, "charset": "utf8mb4"},
            )
        else:
            self._name, self._remedy = str(file), "Check the disk's free space and permissions."
            url = URL.create("sqlite+aiosqlite", database=str(file))
            self._engine = create_async_engine(url, hide_parameters=True)
            event.listen(self._engine.sync_engine, "connect", _prepare_sqlite)

    async def open(self, identity: int) -> None:
        """Bring the tables up to date, and check that they belong with the data folder."""
        async with self.write() as connection:
            await connection.run_sync(_migrate)
            owner = (await read_state(connection)).get("identity", identity)
            if owner != identity:
                raise InputError(
                    f"The tables in {self._name} belong to another data folder, which holds their "
                    "documents. Pass that folder as --data, or use an empty database."
                )
            await write_state(connection, identity=identity)

    async def close(self) -> None:
        """Close every connection."""
        await self._engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """Lend a connection that sees what has been committed."""
        try:
            async with self._engine.connect() as connection:
                yield connection
        except (OperationalError, InterfaceError) as error:
            cause = str(error.orig.args[-1] if error.orig else error).rstrip(".")
            raise UnavailableError(f"Cannot use {self._name}: {cause}. {self._remedy}") from error

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """Lend a connection whose changes are kept all together or not at all."""
        async with self._turn, self.read() as connection, connection.begin():
            yield connection


async def read_state(connection: AsyncConnection) -> dict[str, int]:
    """Return the hub's single numbers."""
    return {row.name: row.value for row in await connection.execute(select(state))}


async def write_state(connection: AsyncConnection, **values: int) -> None:
    """Set some of the hub's single numbers."""
    await connection.execute(delete(state).where(state.c.name.in_(values)))
    await connection.execute(insert(state), [{"name": k, "value": v} for k, v in values.items()])


def _mysql_url(text: str) -> URL:
    try:
        url = make_url(text).set(drivername="mysql+aiomysql")
    except (ArgumentError, ValueError):
        url = None
    if not (url and url.database):
        raise InputError("Write HUSHFIND_DATABASE_URL as mysql://user:password@host/database.")
    return url


def _prepare_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "busy_timeout=30000"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")  # The driver starts none for CREATE TABLE.
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "hushfind.sql:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise InputError(
            f"The tables come from a newer release ({error}). Upgrade Hushfind."
        ) from error
