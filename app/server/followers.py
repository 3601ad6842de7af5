"""Runs hubs that follow: one that takes over when it gets the lock, and a hub's own children."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from starlette.types import ASGIApp, Receive, Scope, Send

from hushfind.app.server.hub_app import hub_app
from hushfind.app.server.leader_proxy import LeaderProxy
from hushfind.app.server.listener import Listener, run, serving, stop_signal
from hushfind.app.server.supervision import keep_running
from hushfind.app.terminal import output
from hushfind.errors import HushfindError
from hushfind.hub.cluster.follower import Follower
from hushfind.hub.hub import Hub
from hushfind.hub.jobs.failures import JobStatus
from hushfind.hub.jobs.scheduler import in_background
from hushfind.hub.node import Node
from hushfind.hub.storage.database import Database
from hushfind.hub.storage.home import Home
from hushfind.settings import Settings
from hushfind.system.processes import when_parent_dies

TRY_SECONDS = 1
RETRY_SECONDS = 3  # After a failure, so that a hub in better health gets the lock first.

Leading = Callable[[Database], AbstractAsyncContextManager[Hub]]

log = logging.getLogger(__name__)


class Candidate:
    """An application that follows, and leads for as long as it holds the lock."""

    def __init__(self, settings: Settings, follower: Follower, app: ASGIApp, leading: Leading):
        self._settings, self._leading = settings, leading
        self._follower, self._followers_app = follower, app
        self.hub: Node = follower
        self._app = app
        self._following: asyncio.Task[None] | None = None
        self.settled = asyncio.Event()  # It has begun to lead or to follow.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    async def run(self) -> None:
        """Run for ever. Only a failure before it has settled ends it."""
        status = JobStatus("Taking the lead")
        try:
            while True:
                if not self.settled.is_set():
                    await self._try_to_lead()
                    continue
                self._follow()
                await asyncio.sleep(RETRY_SECONDS)
                with status.noted():
                    await self._try_to_lead()
        finally:
            await self._stop_following()

    async def _try_to_lead(self) -> None:
        database = Database(self._settings.database_url, self._follower.home.folder.database)
        try:
            while not await self._lock(database):
                if not self.settled.is_set():  # So that its first request can be passed on.
                    with suppress(HushfindError):  # The follower says why.
                        await self._follower.look()
                self._follow()
                await asyncio.sleep(TRY_SECONDS)
            await self._stop_following()
            async with self._leading(database) as hub:
                self.hub, self._app = hub, hub_app(hub, self._settings)
                self._follower.take_over(None)
                log.warning("This hub leads.")
                self.settled.set()
                try:
                    await database.keep_lock()
                    log.warning("This hub has lost the lock, and follows.")
                finally:
                    self._follower.take_over(hub)
                    self.hub, self._app = self._follower, self._followers_app
                    hub.leasing.close()
        finally:
            await database.close()

    async def _lock(self, database: Database) -> bool:
        try:
            return await database.lock()
        except HushfindError:
            if not self.settled.is_set():
                raise
            return False  # The follower says why.

    def _follow(self) -> None:
        self._following = self._following or asyncio.create_task(self._follower.run())
        self.settled.set()

    async def _stop_following(self) -> None:
        if following := self._following:
            self._following = None
            following.cancel()
            await asyncio.wait([following])


@asynccontextmanager
async def as_candidate(
    settings: Settings, home: Home, leading: Leading
) -> AsyncIterator[Candidate]:
    """Be one of several hubs for the length of the block."""
    async with _follower(settings, home) as (follower, app):
        candidate = Candidate(settings, follower, app, leading)
        async with in_background(candidate.run()) as task:
            async with in_background(candidate.settled.wait()) as settled:
                await asyncio.wait([task, settled], return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                task.result()
            yield candidate


@asynccontextmanager
async def children(
    settings: Settings, home: Home, listener: Listener, parent: str
) -> AsyncIterator[None]:
    """Have the other processes answer on this one's port for the length of the block."""
    arguments = (settings, home, listener, parent)
    tasks = [
        asyncio.create_task(keep_running("A server process", _child, *arguments))
        for _ in range(settings.processes - 1)
    ]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def _child(settings: Settings, home: Home, listener: Listener, parent: str) -> None:
    async def serve() -> None:
        stop = stop_signal()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent says when.
        when_parent_dies(lambda: os._exit(1))
        async with (
            _follower(settings, home, parent) as (follower, app),
            in_background(follower.run()),
        ):
            await follower.warm_up()
            gc.freeze()
            async with serving(app, listener):
                await stop.wait()

    output.start_logging()
    run(serve())


@asynccontextmanager
async def _follower(
    settings: Settings, home: Home, parent: str = ""
) -> AsyncIterator[tuple[Follower, ASGIApp]]:
    follower = Follower(settings, home, parent)
    proxy = LeaderProxy(follower)
    try:
        yield follower, hub_app(follower, settings, proxy.answer)
    finally:
        await proxy.close()
        await follower.close()
