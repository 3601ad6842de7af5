"""Child processes for work that may hang, crash or hold the interpreter for long.

A call that overruns, is cancelled or kills its process costs that call only: the child is ended
and the next call gets a new one. Children ignore Ctrl-C, and leave when their parent dies.
Functions, arguments and results travel by pickle, so a function must be importable by name.
"""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

import psutil

from hushfind.errors import HushfindError
from hushfind.system import memory
from hushfind.system.garbage import collect_seldom

MEMORY_WATCH_SECONDS = 0.1
IDLE_SECONDS = 2
KEEP_SECONDS = 60  # For a child that holds much, and takes a second or two to start.

T = TypeVar("T")


class ProcessDiedError(HushfindError):
    """The child ended before it answered: it crashed, or the system killed it."""


class ProcessPool:
    """Runs up to `size` calls at once, in children that are started on demand and kept.

    Those in the `background` give way to the machine's other work. Given `keep_seconds`, idle
    children are ended once no call has returned for so long.
    """

    def __init__(
        self, size: int, background: bool = False, keep_seconds: float | None = None
    ) -> None:
        self.size, self._background, self._keep_seconds = size, background, keep_seconds
        self._retirement: asyncio.TimerHandle | None = None
        self._slots = asyncio.Semaphore(size)
        # Pipes block, and not every system's event loop can watch them.
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="process-pool")
        self._children: set[_Child] = set()
        self._idle: list[_Child] = []

    @property
    def is_vacant(self) -> bool:
        """It has no child, and none is about to start."""
        return not (self._children or self._slots.locked())

    async def run(
        self,
        function: Callable[..., T],
        *args: object,
        timeout_seconds: float | None = None,
        memory_bytes: int | None = None,
    ) -> T:
        """Return `function(*args)` or raise what it raised. Waiting for a child is not timed.

        Raises TimeoutError, MemoryError or ProcessDiedError if the child gives no answer.
        """
        loop = asyncio.get_running_loop()
        async with self._slots:
            child = self._take()
            try:
                async with asyncio.timeout(timeout_seconds):
                    result, error = await loop.run_in_executor(
                        self._threads, child.call, function, args, memory_bytes
                    )
            except BaseException:
                self._discard(child)
                raise
            self._idle.append(child)
        if self._retirement:
            self._retirement.cancel()
        if self._keep_seconds is not None:
            self._retirement = loop.call_later(self._keep_seconds, self.retire_idle)
        if error is not None:
            raise error
        return cast(T, result)

    @asynccontextmanager
    async def lent(self) -> AsyncIterator[None]:
        """Wait for a turn, and leave it unused for the length of the block, with no idle child."""
        async with self._slots:
            self.retire_idle()
            yield

    def retire_idle(self) -> None:
        """End the children that have no call, which frees their memory."""
        while self._idle:
            self._discard(self._idle.pop())

    async def close(self) -> None:
        """End every child. Calls in progress raise ProcessDiedError."""
        self.retire_idle()
        for child in list(self._children):
            self._discard(child)
        await asyncio.to_thread(self._threads.shutdown)

    def _take(self) -> "_Child":
        while self._idle:
            child = self._idle.pop()
            if child.process.is_alive():
                return child
            self._discard(child)
        child = _Child(self._background)
        self._children.add(child)
        return child

    def _discard(self, child: "_Child") -> None:
        self._children.discard(child)
        child.process.kill()
        child.process.join()


def when_parent_dies(action: Callable[[], object]) -> None:
    """Call `action` from a thread once the parent is gone, if this is a multiprocessing child."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        action()

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()


class _Child:
    def __init__(self, background: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, background), daemon=True)
        self.process.start()
        far_end.close()

    def call(
        self, function: Callable[..., object], args: object, memory_bytes: int | None
    ) -> tuple[Any, Exception | None]:
        try:
            self._pipe.send((function, args))
            while memory_bytes and not self._pipe.poll(MEMORY_WATCH_SECONDS):
                if psutil.Process(self.process.pid).memory_info().rss > memory_bytes:
                    raise MemoryError
            result, error = self._pipe.recv()
        except (EOFError, OSError, psutil.Error) as cause:
            raise ProcessDiedError(
                "A child process ended without answering. It crashed, or memory ran out."
            ) from cause
        return result, error


def _serve(pipe: Connection, background: bool) -> None:
    if background and sys.platform != "win32":
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    memory.tune()
    when_parent_dies(lambda: os._exit(1))
    try:
        while True:
            pipe.send(_attempt(*pipe.recv()))
            if not pipe.poll(IDLE_SECONDS):
                memory.release()
    except (EOFError, ConnectionError):
        return  # The parent has gone.


def _attempt(function: Callable[..., object], args: Any) -> tuple[object, Exception | None]:
    try:
        return function(*args), None
    except Exception as error:
        # Pickle keeps notes but drops tracebacks.
        error.add_note(
            "In the child process:\n" + "".join(traceback.format_tb(error.__traceback__))
        )
        return None, error
