"""The connection to SQLite or MySQL. What `write` did is on disk when it returns.

Work is handed over as a plain function of a connection, so a whole transaction costs one switch
of thread on SQLite. On MySQL the same function runs over aiomysql.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, TypeVarTuple, cast, overload

from sqlalchemy import Executable, Select, Table, bindparam, event, inspect, select
from sqlalchemy.engine import URL, Connection, Engine, Row, create_engine
from sqlalchemy.exc import DatabaseError, InterfaceError, NoResultFound, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine

from hushfind.errors import DamagedError, InputError, UnavailableError
from hushfind.hub.storage import row_cache
from hushfind.hub.storage.sql_lock import SqlLock
from hushfind.sql.migrating import migrate
from hushfind.sql.rows import R, TypedTable
from hushfind.sql.tables import state

# SQLite takes 32,766 parameters in one statement.
KEYS_PER_STATEMENT = 5000
READERS = 8
LONG_READERS = 2
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "busy_timeout=30000", "secure_delete=ON")

P = ParamSpec("P")
T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Work = Callable[Concatenate[Connection, P], T]
Values = dict[str, Any]  # Columns by name.


class _Pool:
    """A share of the connections, kept for one kind of work so that no other kind can stall it."""

    def __init__(self, engine: Engine | AsyncEngine, size: int) -> None:
        self._engine = engine
        self.threads = ThreadPoolExecutor(size, "sql")  # For SQLite.
        self._places = asyncio.Semaphore(size)  # For MySQL.

    async def run(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return `work(connection, ...)`, done in one transaction."""
        if isinstance(self._engine, Engine):
            call = partial(_transact, self._engine, work, *args, **kwargs)
            return await asyncio.get_running_loop().run_in_executor(self.threads, call)
        async with self._places, self._engine.begin() as connection:
            return await connection.run_sync(work, *args, **kwargs)


class Database:
    """Writes take turns, so a function can read, decide and write without a race."""

    _engine: Engine | AsyncEngine

    def __init__(self, server_url: str | None, file: Path) -> None:
        self._turn = asyncio.Lock()
        self._lock: SqlLock | None = None
        connections = READERS + LONG_READERS + 1
        if server_url:
            from hushfind.hub.storage import mysql  # A hub on SQLite is spared its driver.

            self._engine = mysql.open_engine(server_url, connections)
            self._name = f"MySQL at {self._engine.url.host}:{self._engine.url.port or 3306}"
            self._remedy = "Start it, or correct HUSHFIND_DATABASE_URL."
        else:
            self._name, self._remedy = str(file), "Check the disk's free space and permissions."
            url = URL.create("sqlite", database=str(file))
            self._engine = create_engine(
                url, hide_parameters=True, pool_use_lifo=True, pool_size=connections
            )
            event.listen(self._engine, "connect", _prepare_sqlite)
        self._readers = _Pool(self._engine, READERS)
        self._long_readers = _Pool(self._engine, LONG_READERS)
        self._writer = _Pool(self._engine, 1)

    async def lock(self) -> bool:
        """Try to become the one hub that writes. All writes then go through the lock's holder."""
        assert isinstance(self._engine, AsyncEngine)
        with _cancellable(), self._errors():
            self._lock = await SqlLock.take(self._engine, self._turn)
        return self._lock is not None

    async def require_lock(self) -> None:
        """As `lock`, for a job that cannot follow."""
        if not await self.lock():
            raise InputError(
                f"A hub is running on {self._name}. Reach it with --url, or stop every hub first."
            )

    async def keep_lock(self) -> None:
        """Return once the lock is lost."""
        assert self._lock
        await self._lock.lost.wait()

    async def open(self, identity: int, has_documents: bool) -> None:
        """Check that the tables belong with the data folder, and bring them up to date."""
        known = await self.read(_identity)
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
        await self.write(migrate)
        if known is None:
            await self.write(write_state, identity=identity)

    async def close(self) -> None:
        """Close every connection."""
        for pool in (self._readers, self._long_readers, self._writer):
            await asyncio.to_thread(pool.threads.shutdown)
        if self._lock:
            await self._lock.release()
        if isinstance(self._engine, Engine):
            self._engine.dispose()
        else:
            await self._engine.dispose()

    async def read(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return `work(connection, ...)`, which sees what has been committed."""
        with _cancellable(), self._errors():
            return await self._readers.run(work, *args, **kwargs)

    async def read_at_once(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `read`, but every query sees the tables as they were at the first.

        It may take long, so it uses none of the connections that other reads wait for.
        """

        def frozen(connection: Connection) -> T:
            sqlite = connection.dialect.name == "sqlite"
            connection.exec_driver_sql(
                "BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            return work(connection, *args, **kwargs)

        with _cancellable(), self._errors():
            return await self._long_readers.run(frozen)

    async def forget_deleted(self) -> None:
        """Empty SQLite's journal of deleted rows. MySQL's logs are its operator's."""
        if isinstance(self._engine, Engine):
            await self.write(
                lambda sql: sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            )

    async def write(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return `work(connection, ...)`, whose changes are kept all together or not at all."""
        async with self._turn:
            writing = asyncio.ensure_future(self._write(work, *args, **kwargs))
            try:
                return await asyncio.shield(writing)
            except asyncio.CancelledError:
                await asyncio.wait([writing])  # The turn lasts as long as the transaction.
                raise

    @overload
    async def rows(self, query: Select[*Ts]) -> list[Row[*Ts]]: ...
    @overload
    async def rows(self, query: Executable, row_type: type[R]) -> list[R]: ...
    async def rows(self, query: Executable, row_type: object = None) -> list[Any]:
        """Return the rows of one query. Give their type if they are from one table."""
        return await self.read(lambda connection: list(connection.execute(query)))

    async def _write(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if not self._lock:
            with _cancellable(), self._errors():
                return await self._writer.run(work, *args, **kwargs)
        with self._errors():
            async with self._lock.transaction() as connection:
                return await connection.run_sync(work, *args, **kwargs)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OperationalError, InterfaceError) as error:
            cause = str(error.orig.args[-1] if error.orig else error).rstrip(".")
            raise UnavailableError(f"Cannot use {self._name}: {cause}. {self._remedy}") from error
        except DatabaseError as error:
            if type(error) is not DatabaseError:
                raise
            raise DamagedError(
                f"{self._name} is damaged: {error.orig}. Restore a backup."
            ) from error


class ReadOnlyDatabase(Database):
    """The database of a follower, which refuses to write."""

    async def write(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        raise UnavailableError("Only the hub that leads writes. Try again shortly.")


def fetch_all(connection: Connection, query: Executable, _: type[R], /, **bound: object) -> list[R]:
    """Return a query's rows as rows of one table. They have only the columns that it selects."""
    return cast("list[R]", connection.execute(query, bound).all())


def fetch_first(
    connection: Connection, query: Executable, _: type[R], /, **bound: object
) -> R | None:
    """Return the first row that `fetch_all` would, if there is one."""
    return cast("R | None", connection.execute(query, bound).first())


def get(connection: Connection, table: TypedTable[P, R], key: object) -> R | None:
    """Return the row with this id, if there is one."""
    return cast("R | None", row_cache.look_up(connection, table.c.id, key))


def get_all(
    connection: Connection, table: TypedTable[P, R], keys: Sequence[object]
) -> dict[Any, R]:
    """Return those of a few rows that exist, by id."""
    rows = connection.execute(_by_id(table)["get_all"], {"keys": keys})
    return {row.id: cast("R", row) for row in rows}


def one(connection: Connection, table: TypedTable[P, R], key: object) -> R:
    """Return the row with this id, which must exist."""
    if (row := get(connection, table, key)) is None:
        raise NoResultFound(f"{table.name} has no row {key}")
    return row


def add(connection: Connection, table: TypedTable[P, R], /, *_: P.args, **values: P.kwargs) -> int:
    """Insert a row, and return the id that the database gave it."""
    return connection.execute(_by_id(table)["add"], values).lastrowid


def change(
    connection: Connection, table: TypedTable[P, R], key: object, /, *_: P.args, **values: P.kwargs
) -> None:
    """Set columns of the row with this id."""
    connection.execute(_by_id(table)["change"], {**values, "key": key})


def drop(connection: Connection, table: Table, key: object) -> None:
    """Delete the row with this id."""
    connection.execute(_by_id(table)["drop"], {"key": key})


def read_state(connection: Connection) -> dict[str, int]:
    """Return the hub's single numbers."""
    return {row.name: row.value for row in connection.execute(select(state))}


def write_state(connection: Connection, /, **values: int) -> None:
    """Set some of the hub's single numbers."""
    connection.execute(state.delete().where(state.c.name.in_(values)))
    connection.execute(state.insert(), [{"name": k, "value": v} for k, v in values.items()])


def take(connection: Connection, name: str, count: int) -> int:
    """Raise a counter, and return what it was."""
    before = read_state(connection).get(name, 0)
    write_state(connection, **{name: before + count})
    return before


@cache
def _by_id(table: Table) -> dict[str, Executable]:
    """Building a statement costs more than running it, so the commonest are built once."""
    this = table.c.id == bindparam("key")
    return {
        "get_all": select(table).where(table.c.id.in_(bindparam("keys", expanding=True))),
        "add": table.insert(),
        "change": table.update().where(this).execution_options(by_id=True),
        "drop": table.delete().where(this).execution_options(by_id=True),
    }


@contextmanager
def _cancellable() -> Iterator[None]:
    """Raise a cancellation that aiomysql has swallowed, as it may while it connects."""
    task = asyncio.current_task()
    before = task.cancelling() if task else 0
    try:
        yield
    finally:
        if task and task.cancelling() > before:
            raise asyncio.CancelledError


def _transact(engine: Engine, work: Callable[..., T], *args: object, **kwargs: object) -> T:
    with engine.begin() as connection:
        return work(connection, *args, **kwargs)


def _identity(connection: Connection) -> int | None:
    """Return which data folder the tables belong with, whatever their revision."""
    has_state = inspect(connection).has_table(state.name)
    return read_state(connection).get("identity") if has_state else None


def _prepare_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in _SQLITE_PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
