"""Meaning: fills in each document's `related`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hushfind.hub.holdups import Holdup
from hushfind.settings import Settings

if TYPE_CHECKING:
    from hushfind.hub.hub import Hub


class Meaning:
    def __init__(self, hub: "Hub", settings: Settings, clock: Callable[[], float]) -> None:
        self.holdup = Holdup("Finding related words")

    async def run(self) -> None: ...

    async def catch_up(self) -> None: ...

    async def close(self) -> None: ...
