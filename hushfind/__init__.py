"""The search engine, `Client`, and what every side agrees on. It imports no hub, fetcher or app.

Each module of the engine's folders has a JavaScript twin at the same path in `web/engine`. The
Python one explains the formats and the constants.
"""

from typing import TYPE_CHECKING

from hushfind.errors import HushfindError

if TYPE_CHECKING:
    from hushfind.client import Client
    from hushfind.client.asynchronous import AsyncClient

__all__ = ["AsyncClient", "Client", "HushfindError", "__version__"]
__version__ = "0.2.0.dev0"


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a worker's processes do not pay for the client.
    if name == "Client":
        from hushfind.client import Client

        return Client
    if name == "AsyncClient":
        from hushfind.client.asynchronous import AsyncClient

        return AsyncClient
    raise AttributeError(f"module 'hushfind' has no attribute {name!r}")
