"""The parts that answer visitors. The hub that leads and each follower have these."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable

from hushfind.errors import DamagedFileError
from hushfind.hub.auth import Auth
from hushfind.hub.crawl.sites.summaries import Summaries
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.index.searcher import Searcher
from hushfind.hub.index.stores import Stores
from hushfind.hub.snapshot.pir import kernel
from hushfind.hub.snapshot.rounds import Rounds
from hushfind.hub.snapshot.store import SnapshotStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import Database
from hushfind.hub.storage.home import Home
from hushfind.settings import Settings
from hushfind.wire.operating import Health


class Node(ABC):
    """All that a visitor's request may use."""

    auth: Auth
    searcher: Searcher

    def __init__(
        self, settings: Settings, home: Home, database: Database, clock: Callable[[], float]
    ) -> None:
        self.settings, self.home, self.database, self.clock = settings, home, database, clock
        self.blobs = ContentStore(home.documents)
        shared = home.bucket if settings.is_shared else None
        self.stores = Stores(home.folder.index, home.identity, settings.redis_url, shared)
        self.snapshots, self.rounds = SnapshotStore(home.folder.snapshots), Rounds()
        self.doc_store = DocumentStore(database, self.blobs, settings.public, clock)
        self.summaries = Summaries(database, self.doc_store)

    @abstractmethod
    async def health(self) -> Health:
        """Raise `UnavailableError` unless this node works."""

    @abstractmethod
    async def is_crawling(self) -> bool:
        """Say whether search results may still change."""

    @abstractmethod
    async def mend(self, damage: DamagedFileError) -> str:
        """Have a damaged file fetched again if it can be. Return its name with the remedy."""

    async def warm_up(self) -> None:
        """Load the compiled code that the first searches would otherwise wait for."""
        await self.searcher.warm_up()
        await asyncio.to_thread(kernel.warm_up)

    def close_threads(self) -> None:
        """End the threads that answer searches."""
        self.rounds.threads.shutdown()
        self.searcher.close()
