"""Blind search for `Client`. What it sends depends on the snapshot, never on the words."""

import time
from pathlib import Path

from hushfind.blind.files import Files
from hushfind.blind.rounds import passages_to_read, read_round
from hushfind.blind.snapshot import Snapshot
from hushfind.cards import Card
from hushfind.errors import DamagedError, InputError, NotFoundError
from hushfind.search import Search
from hushfind.transport import Transport
from hushfind.wire import checked
from hushfind.wire.search import SearchRequest, SearchResult
from hushfind.wire.snapshot import Manifest

MAX_MANIFEST_BYTES = 100_000
HITS_PER_ROUND = 10


class BlindSearcher:
    """Keeps the last search, so that its next page or round builds on what was read."""

    def __init__(self, transport: Transport, cache: Path, refresh_seconds: float) -> None:
        self._transport, self._files = transport, Files(transport, cache)
        self._refresh_seconds = refresh_seconds
        self._snapshot: Snapshot | None = None
        self._incomplete = False
        self._fresh_until = 0.0
        self._last: tuple[Snapshot, SearchRequest, Search] | None = None

    def search(self, request: SearchRequest, rounds: int | None = None) -> SearchResult:
        """Return a page of results. By default there is one round for each ten asked for."""
        rounds = rounds or -(-request.limit // HITS_PER_ROUND)
        try:
            result = self._search(self.snapshot(), request, rounds)
        except NotFoundError:  # The snapshot was retired under us.
            self._fresh_until = 0
            result = self._search(self.snapshot(), request, rounds)
        result.incomplete = self._incomplete
        return result

    def snapshot(self) -> Snapshot:
        """Return the current snapshot. Where a search sends a round anyway, it always asks."""
        if self._snapshot and not self._snapshot.table and time.monotonic() < self._fresh_until:
            return self._snapshot
        try:
            answer = self._transport.send("GET snapshot", most_bytes=MAX_MANIFEST_BYTES)
            manifest = checked(Manifest, answer)
        except NotFoundError:
            raise
        except InputError as error:
            raise DamagedError(f"The site's snapshot was refused. {error}") from None
        (segment,) = manifest.segments
        if not self._snapshot or self._snapshot.segment != segment:
            self._snapshot = Snapshot(segment, self._files.fetch)
            self._files.keep_only(segment.files())
        self._incomplete = manifest.incomplete
        self._fresh_until = time.monotonic() + self._refresh_seconds
        return self._snapshot

    def _search(self, snapshot: Snapshot, request: SearchRequest, rounds: int) -> SearchResult:
        offset, limit = request.offset, request.limit
        if not snapshot.table:
            return self._resume(snapshot, request).run(snapshot.card, offset, limit)
        cards: dict[int, Card] = {}
        damage = None

        def choose() -> list[int]:
            search = self._resume(snapshot, request)
            search.supply(cards)
            return passages_to_read(search, offset, limit)

        for _ in range(rounds):
            try:
                cards = read_round(self._transport, snapshot, snapshot.table, choose)
            except DamagedError as error:
                damage = error  # Stopping now would tell a server which page it had spoiled.
        if damage:
            raise damage
        search = self._resume(snapshot, request)
        search.supply(cards)
        return search.result(offset, limit)

    def _resume(self, snapshot: Snapshot, request: SearchRequest) -> Search:
        query = request.model_copy(update={"offset": 0, "limit": 1})
        if not self._last or self._last[:2] != (snapshot, query):
            self._last = (snapshot, query, Search(snapshot.lexicon, query))
        return self._last[2]
