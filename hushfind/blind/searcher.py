"""Blind search for `Client`. What it sends depends on the snapshot, never on the words."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hushfind.blind.files import Files
from hushfind.blind.inquiry import Inquiry
from hushfind.blind.rounds import read_round
from hushfind.blind.snapshot import Snapshot
from hushfind.blind.tables import Pages, Table
from hushfind.errors import DamagedError, InputError, NotFoundError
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
        self._last: tuple[Snapshot, SearchRequest, Inquiry] | None = None

    def search(self, request: SearchRequest, rounds: int | None = None) -> SearchResult:
        """Return a page of results. `rounds` are of postings and of cards, where those are tables.

        By default there is one of postings, and one of cards for each ten results.
        """
        try:
            result = self._search(self.snapshot(), request, rounds)
        except NotFoundError:  # The snapshot was retired under us.
            self._fresh_until = 0
            result = self._search(self.snapshot(), request, rounds)
        result.incomplete = self._incomplete
        return result

    def snapshot(self) -> Snapshot:
        """Return the current snapshot. Where a search sends a round anyway, it always asks."""
        kept = self._snapshot if time.monotonic() < self._fresh_until else None
        if kept and not (kept.card_tables or kept.postings_tables):
            return kept
        try:
            answer = self._transport.send("GET snapshot", most_bytes=MAX_MANIFEST_BYTES)
            manifest = checked(Manifest, answer)
        except NotFoundError:
            raise
        except InputError as error:
            raise DamagedError(f"The site's snapshot was refused. {error}") from None
        if not self._snapshot or self._snapshot.described != manifest.segments:
            self._snapshot = Snapshot(manifest.segments, self._files.fetch)
            self._files.keep_only([file for each in manifest.segments for file in each.files()])
        self._incomplete = manifest.incomplete
        self._fresh_until = time.monotonic() + self._refresh_seconds
        return self._snapshot

    def _search(
        self, snapshot: Snapshot, request: SearchRequest, rounds: int | None
    ) -> SearchResult:
        offset, limit = request.offset, request.limit
        query = request.model_copy(update={"offset": 0, "limit": 1})
        resumed = self._last and self._last[:2] == (snapshot, query) and self._last[2]
        inquiry = resumed or Inquiry(snapshot, query)
        # An error drops what was read but not the query, or the next page's rounds would show it.
        self._last = (snapshot, query, Inquiry(snapshot, query))
        damage: list[DamagedError] = []
        read = partial(self._round, len(snapshot.catalogue.pages), damage)
        # More postings can change the order, which must not happen between two pages of results.
        if snapshot.postings_tables and not (resumed and offset):
            for _ in range(rounds or 1):
                inquiry.take_postings(read(snapshot.postings_tables, inquiry.postings_wanted))
        if snapshot.card_tables:
            wanted = partial(inquiry.cards_wanted, offset, limit)
            for _ in range(rounds or -(-limit // HITS_PER_ROUND)):
                inquiry.take_cards(read(snapshot.card_tables, wanted))
        if damage:
            raise damage[0]
        result = inquiry.result(offset, limit)
        self._last = (snapshot, query, inquiry)
        return result

    def _round(
        self,
        passage_count: int,
        damage: list[DamagedError],
        tables: list[Table],
        wanted: Callable[[], list[list[int]]],
    ) -> list[Pages]:
        """Damage is only noted: stopping for it would tell a server which page it had spoiled."""

        def choose() -> list[list[int]]:
            try:
                return wanted()
            except DamagedError as error:
                damage.append(error)
                return [[] for _ in tables]

        return read_round(self._transport, tables, passage_count, choose)
