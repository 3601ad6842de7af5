"""Keeps a child process running until the task that does so is cancelled."""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable

STOP_SECONDS = 8

log = logging.getLogger(__name__)


async def keep_running(name: str, target: Callable[..., None], *arguments: object) -> None:
    """Run a function in a child, and again whenever that ends. `name` is for the log."""
    while True:
        process = multiprocessing.get_context("spawn").Process(target=target, args=arguments)
        process.start()
        try:
            while process.is_alive():
                await asyncio.sleep(1)
        finally:
            process.terminate()
            await asyncio.to_thread(process.join, STOP_SECONDS)
            process.kill()
        log.warning("%s ended with code %s. Starting another.", name, process.exitcode)
