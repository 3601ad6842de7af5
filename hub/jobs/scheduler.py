"""Runs each background job again and again, in a task of its own."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any

from hushfind.hub.jobs.failures import JobStatus

Step = Callable[[], Awaitable[object]]


@dataclass
class Job:
    """A step that is repeated, with a pause of `seconds` after each run."""

    name: str  # As in "NAME is held up."
    step: Step
    seconds: float
    retry_seconds: float | None = None  # The pause after a failure, if that differs.
    retry_step: Step | None = None  # What to run after a failure, if that differs.
    starts_with_pause: bool = False
    is_essential: bool = True  # While it fails, the hub is unhealthy.
    woken: asyncio.Event = field(default_factory=asyncio.Event)  # Setting this ends the pause.
    stop_lock: asyncio.Lock | None = None  # The job is not cancelled while this is held.

    def __post_init__(self) -> None:
        self.status = JobStatus(self.name)

    async def run_once(self) -> None:
        """Run the step. A failure goes to the log and to `status`, and is not raised."""
        with self.status.noted():
            await (self.retry_step if self.retry_step and self.status.problem else self.step)()

    async def repeat(self) -> None:
        """Run the step and pause, until cancelled."""
        if self.starts_with_pause:
            await self._pause()
        while True:
            await self.run_once()
            await self._pause()

    async def _pause(self) -> None:
        seconds = self.retry_seconds if self.retry_seconds and self.status.problem else self.seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):  # `wait_for` can swallow a cancellation.
                await self.woken.wait()
        self.woken.clear()


class Scheduler:
    """Starts and stops some jobs together, and knows which of them fail."""

    def __init__(self, *jobs: Job) -> None:
        self.jobs = jobs

    @property
    def problem(self) -> str | None:
        """Why the first of the failing jobs fails."""
        return next(filter(None, (job.status.problem for job in self.jobs)), None)

    @property
    def is_healthy(self) -> bool:
        """No essential job is failing."""
        return not any(job.status.problem for job in self.jobs if job.is_essential)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Run the jobs for the length of the block."""
        async with AsyncExitStack() as stack:
            # A job with a stop lock stops last, as the others may be holding that lock.
            for job in sorted(self.jobs, key=lambda job: not job.stop_lock):
                await stack.enter_async_context(in_background(job.repeat(), job.stop_lock))
            yield


@asynccontextmanager
async def in_background(
    work: Coroutine[Any, Any, object], stop_lock: asyncio.Lock | None = None
) -> AsyncIterator[asyncio.Task[object]]:
    """Run a task for the length of the block, then cancel it and wait for its end."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        async with stop_lock or nullcontext():
            task.cancel()
            await asyncio.wait([task])
