"""MySQL's named lock, which one hub holds.

The holder writes through the connection that has the lock, and through no other. So the server
itself sees to it that a hub that has lost the lock commits nothing more.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from hushfind.errors import UnavailableError

SILENCE_SECONDS = 20  # After this the server drops a holder that is frozen or cut off.
PING_SECONDS = 1


class SqlLock:
    """The lock of the leading hub. Once `lost`, it is never held again."""

    def __init__(self, connection: AsyncConnection, turn: asyncio.Lock) -> None:
        self._connection, self._turn = connection, turn
        self.lost = asyncio.Event()
        self._pinging = asyncio.create_task(self._ping())

    @classmethod
    async def take(cls, engine: AsyncEngine, turn: asyncio.Lock) -> Self | None:
        """Return the lock, unless another has it. Hold `turn` for each transaction."""
        connection = await engine.connect()
        try:
            ask = "SELECT GET_LOCK(%s, 0)"
            if not (await connection.exec_driver_sql(ask, (_name(engine),))).scalar():
                await connection.close()
                return None
            await connection.exec_driver_sql(f"SET SESSION wait_timeout = {SILENCE_SECONDS}")
            await connection.commit()
        except BaseException:
            await _drop(connection)
            raise
        return cls(connection, turn)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """Yield the connection, with a transaction begun."""
        if self.lost.is_set():  # SQLAlchemy would connect again, without the lock.
            raise UnavailableError("This hub no longer leads. Try again shortly.")
        try:
            async with self._connection.begin():
                yield self._connection
        finally:
            if self._connection.invalidated:
                self.lost.set()

    async def release(self) -> None:
        """Give the lock up, between two transactions."""
        async with self._turn:
            self.lost.set()
            self._pinging.cancel()
            await asyncio.wait([self._pinging])
            await _drop(self._connection)

    async def _ping(self) -> None:
        with suppress(Exception):  # Whatever failed, the lock cannot be relied on.
            while True:
                await asyncio.sleep(PING_SECONDS)
                async with self._turn, self.transaction() as connection:
                    await connection.exec_driver_sql("DO 0")
        self.lost.set()


def _name(engine: AsyncEngine) -> str:
    """Names are shared by a server's databases, and have 64 characters at most."""
    return f"hushfind {hashlib.sha256(str(engine.url.database).encode()).hexdigest()[:32]}"


async def _drop(connection: AsyncConnection) -> None:
    if not connection.closed:
        await connection.invalidate()  # Or the pool would keep it, and the lock with it.
        await connection.close()
