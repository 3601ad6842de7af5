"""The connection to SQLite or MySQL. What `write` did is on disk when it returns.

Work is handed over as a plain function of a connection, so a whole transaction costs one switch
of thread on SQLite. On MySQL the same function runs over aiomysql.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Row,
    Table,
    bindparam,
    create_engine,
    delete,
    event,
    insert,
    make_url,
    select,
    update,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, InterfaceError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from hushfind.errors import DamagedError, InputError, UnavailableError
from hushfind.sql.tables import state

# SQLite takes 32,766 parameters in one statement.
KEYS_PER_STATEMENT = 5000

P = ParamSpec("P")
T = TypeVar("T")
Record = Row[*tuple[Any, ...]]


class Database:
    """Writes take turns, so a function can read, decide and write without a race."""

    _engine: Engine | AsyncEngine

    def __init__(self, server_url: str | None, file: Path) -> None:
        self._turn = asyncio.Lock()
        self._threads = ThreadPoolExecutor(4, "sql")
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
            url = URL.create("sqlite", database=str(file))
            self._engine = create_engine(url, hide_parameters=True, pool_use_lifo=True)
            event.listen(self._engine, "connect", _prepare_sqlite)

    async def open(self, identity: int, has_documents: bool) -> None:
        """Bring the tables up to date, and check that they belong with the data folder."""
        await self.write(_migrate)
        known = (await self.read(read_state)).get("identity")
        if known is None and has_documents:  # They would be deleted as belonging to nothing.
            raise InputError(
                f"The data folder holds documents, but the tables in {self._name} are empty. Set "
                "HUSHFIND_DATABASE_URL as it was. To move a hub, use `backup` and `restore`."
            )
        if known not in (None, identity):
            raise InputError(
                f"The tables in {self._name} belong to another data folder, which holds their "
                "documents. Pass that folder as --data, or use an empty database."
            )
        await self.write(write_state, identity=identity)

    async def close(self) -> None:
        """Close every connection."""
        await asyncio.to_thread(self._threads.shutdown)
        if isinstance(self._engine, Engine):
            self._engine.dispose()
        else:
            await self._engine.dispose()

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Return `work(connection, ...)`, which sees what has been committed."""
        try:
            if isinstance(self._engine, Engine):
                call = partial(_transact, self._engine, work, *args, **kwargs)
                return await asyncio.get_running_loop().run_in_executor(self._threads, call)
            async with self._engine.begin() as connection:
                return await connection.run_sync(work, *args, **kwargs)
        except (OperationalError, InterfaceError) as error:
            cause = str(error.orig.args[-1] if error.orig else error).rstrip(".")
            raise UnavailableError(f"Cannot use {self._name}: {cause}. {self._remedy}") from error
        except DatabaseError as error:
            if type(error) is not DatabaseError:
                raise
            raise DamagedError(
                f"{self._name} is damaged: {error.orig}. Restore a backup."
            ) from error

    async def read_at_once(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `read`, but every query sees the tables as they were at the first."""

        def frozen(connection: Connection) -> T:
            sqlite = connection.dialect.name == "sqlite"
            connection.exec_driver_sql(
                "BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            return work(connection, *args, **kwargs)

        return await self.read(frozen)

    async def forget_deleted(self) -> None:
        """Empty SQLite's journal of deleted rows. MySQL's logs are its operator's."""
        if isinstance(self._engine, Engine):
            await self.write(
                lambda sql: sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            )

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Return `work(connection, ...)`, whose changes are kept all together or not at all."""
        async with self._turn:
            writing = asyncio.ensure_future(self.read(work, *args, **kwargs))
            try:
                return await asyncio.shield(writing)
            except asyncio.CancelledError:
                await asyncio.wait([writing])  # The turn lasts as long as the transaction.
                raise

    async def rows(self, query: Executable) -> list[Record]:
        """Return the rows of one query."""
        return await self.read(lambda connection: list(connection.execute(query)))


def get(connection: Connection, table: Table, key: object) -> Record | None:
    """Return the row with this id, if there is one."""
    return connection.execute(_by_id(table)["get"], {"key": key}).first()


def one(connection: Connection, table: Table, key: object) -> Record:
    """Return the row with this id, which must exist."""
    return connection.execute(_by_id(table)["get"], {"key": key}).one()


def add(connection: Connection, table: Table, /, **values: object) -> int:
    """Insert a row, and return the id that the database gave it."""
    return connection.execute(_by_id(table)["add"], values).lastrowid


def change(connection: Connection, table: Table, key: object, /, **values: object) -> None:
    """Set columns of the row with this id."""
    connection.execute(_by_id(table)["change"], values | {"key": key})


def drop(connection: Connection, table: Table, key: object) -> None:
    """Delete the row with this id."""
    connection.execute(_by_id(table)["drop"], {"key": key})


def read_state(connection: Connection) -> dict[str, int]:
    """Return the hub's single numbers."""
    return {row.name: row.value for row in connection.execute(select(state))}


def write_state(connection: Connection, /, **values: int) -> None:
    """Set some of the hub's single numbers."""
    connection.execute(delete(state).where(state.c.name.in_(values)))
    connection.execute(insert(state), [{"name": k, "value": v} for k, v in values.items()])


@cache
def _by_id(table: Table) -> dict[str, Executable]:
    """Building a statement costs more than running it, so the commonest are built once."""
    this = table.c.id == bindparam("key")
    return {
        "get": select(table).where(this),
        "add": insert(table),
        "change": update(table).where(this),
        "drop": delete(table).where(this),
    }


def _transact(engine: Engine, work: Callable[..., T], *args: object, **kwargs: object) -> T:
    with engine.begin() as connection:
        return work(connection, *args, **kwargs)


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
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "busy_timeout=30000",
        "secure_delete=ON",
    ):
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
