"""Searches a hub's tables as a blind client does, but takes their pages straight from its disk."""

from hushfind.blind.query_session import QuerySession
from hushfind.hub.snapshot.files import map_table
from hushfind.query.parser import parse
from hushfind.snapshot.reader import Snapshot


class OpenTables:
    """The snapshot that a hub has published."""

    def __init__(self, folder, segments):
        self.folder = folder
        self.snapshot = Snapshot(segments, lambda file: (folder / file.name).read_bytes())

    @classmethod
    async def of(cls, hub):
        await hub.publisher.flush()
        return cls(hub.snapshots.folder, (await hub.snapshots.manifest()).segments)

    def pages(self, table, numbers=None):
        """Return some of a table's pages, or all."""
        blocks = map_table(self.folder / f"{table.shape.name}.table", table.shape).blocks
        numbers = range(table.shape.pages) if numbers is None else numbers
        return {page: blocks[page // 2048, :, page % 2048].tobytes() for page in numbers}

    def search(self, query, more=0):
        """Return the first page of results after a search, and so many presses of "More"."""
        snapshot, session = self.snapshot, QuerySession(self.snapshot, parse(query).request)
        for _ in range(1 + more):
            wanted = session.postings_wanted()
            session.take_postings(list(map(self.pages, snapshot.postings_tables, wanted)))
            wanted = session.cards_wanted(0, 10)
            session.take_cards(list(map(self.pages, snapshot.card_tables, wanted)))
        return session.result(0, 10, more)
