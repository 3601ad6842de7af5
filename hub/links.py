"""The link graph: fills in each document's `links` and `anchors`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hushfind.hub.holdups import Holdup

if TYPE_CHECKING:
    from hushfind.hub.hub import Hub


class LinkGraph:
    def __init__(self, hub: "Hub", clock: Callable[[], float]) -> None:
        self.holdup = Holdup("Weighing links")

    async def run(self) -> None: ...

    async def catch_up(self) -> None: ...
