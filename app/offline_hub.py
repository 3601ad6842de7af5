"""Maintains a hub that is not running, by opening it for one job with no port and no worker."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from hushfind.errors import InputError
from hushfind.hub.hub import Hub, open_hub
from hushfind.hub.maintenance import restore as restoring
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.system.archives import backup_file
from hushfind.system.data_folder import DataFolder
from hushfind.wire.operating import Check


def check(settings: Settings) -> Check:
    """Check the hub on the data folder."""

    async def job() -> Check:
        async with _opened(settings) as hub:
            return await hub.checker.check()

    return asyncio.run(job())


def back_up(settings: Settings, path: Path) -> None:
    """Write a backup of the hub on the data folder."""

    async def job() -> None:
        async with _opened(settings) as hub, aclosing(await hub.backup()) as chunks:
            with backup_file(path) as file:
                async for chunk in chunks:
                    file.write(chunk)

    asyncio.run(job())


def restore(settings: Settings, path: Path) -> Check:
    """Fill the data folder from a backup, build its index, and check it."""
    restoring.check_header(path)
    with occupy(DataFolder(settings.data), settings.s3_url) as home:
        asyncio.run(restoring.restore(settings, home, path))
    return check(settings)


@asynccontextmanager
async def _opened(settings: Settings) -> AsyncIterator[Hub]:
    if not (folder := DataFolder(settings.data)).identity.exists():
        raise InputError(f"{folder.path} holds no hub. Pass its folder as --data.")
    with occupy(folder, settings.s3_url) as home:
        # The command may lack the hub's model, which must not be taken for turning that off.
        async with open_hub(settings, home) as hub, hub.meaning.turn:
            yield hub
