"""Blind search for `Client`. What it sends depends on the snapshot, never on the words."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from hushfind.blind.query_session import QuerySession
from hushfind.blind.rounds import read_round
from hushfind.errors import DamagedError, NotFoundError
from hushfind.query.parser import Query
from hushfind.snapshot.files import Files
from hushfind.snapshot.reader import Snapshot
from hushfind.snapshot.tables import Pages, Table
from hushfind.spelling.amendment import amend
from hushfind.spelling.vocabulary import Vocabulary
from hushfind.transport import Transport
from hushfind.wire.search import SearchRequest, SearchResult

HITS_PER_ROUND = 10
MAX_TERMS_IN_A_TICK = 48  # More could not be ranked in time, and the round would leave late.


class BlindSearcher:
    """Keeps the last search, so that its next page or round builds on what was read."""

    def __init__(self, transport: Transport, cache: Path, refresh_seconds: float) -> None:
        self._transport, self._files = transport, Files(transport, cache)
        self._refresh_seconds = refresh_seconds
        self._snapshot: Snapshot | None = None
        self.vocabulary: Vocabulary | None = None  # The snapshot's.
        self._incomplete = False
        self._fresh_until = 0.0
        self._last: tuple[Snapshot, SearchRequest, Callable[[], QuerySession]] | None = None

    def search(self, query: Query, rounds: int | None = None) -> SearchResult:
        """Return a page of results. `rounds` are of postings and of cards, where those are tables.

        By default there is one of postings, and one of cards for each ten results.
        """
        try:
            result = self._search(self.snapshot(), query, rounds)
        except NotFoundError:  # The snapshot was retired under us.
            self._fresh_until = 0
            result = self._search(self.snapshot(), query, rounds)
        result.incomplete = self._incomplete
        return result

    def snapshot(self) -> Snapshot:
        """Return the current snapshot. Where a search sends a round anyway, it always asks."""
        kept = self._snapshot if time.monotonic() < self._fresh_until else None
        if kept and not (kept.card_tables or kept.postings_tables):
            return kept
        manifest = self._files.manifest()
        if not self._snapshot or self._snapshot.described != manifest.segments:
            vocabulary = Vocabulary(manifest.segments, self._files.fetch)
            self._snapshot = Snapshot(manifest.segments, self._files.fetch)
            self.vocabulary = vocabulary
            self._files.keep_only(manifest.segments)
        self._incomplete = manifest.incomplete
        self._fresh_until = time.monotonic() + self._refresh_seconds
        return self._snapshot

    def _search(self, snapshot: Snapshot, query: Query, rounds: int | None) -> SearchResult:
        offset, limit = query.request.offset, query.request.limit
        asked = query.request.model_copy(update={"offset": 0, "limit": 1})
        has_rounds, vocabulary = snapshot.card_tables or snapshot.postings_tables, self.vocabulary
        # How long spelling takes depends on the words, so it is left for the first round's tick.
        amended = cache(lambda: amend(shortened(query) if has_rounds else query, vocabulary))

        def begin() -> QuerySession:
            return QuerySession(snapshot, amended().query.request)

        resumed = self._last and self._last[:2] == (snapshot, asked) and self._last[2]
        session = resumed or cache(begin)
        # An error drops what was read but not the query, or the next page's rounds would show it.
        self._last = (snapshot, asked, cache(begin))
        damage: list[DamagedError] = []
        read = partial(self._round, snapshot.work, damage)
        # More postings can change the order, which must not happen between two pages of results.
        if snapshot.postings_tables and not (resumed and offset):
            for _ in range(rounds or 1):
                pages = read(snapshot.postings_tables, lambda: session().postings_wanted())
                session().take_postings(pages)
        if snapshot.card_tables:
            for _ in range(rounds or -(-limit // HITS_PER_ROUND)):
                pages = read(snapshot.card_tables, lambda: session().cards_wanted(offset, limit))
                session().take_cards(pages)
        if damage:
            raise damage[0]
        result = session().result(offset, limit)
        self._last = (snapshot, asked, session)
        return amended().label(result)

    def _round(
        self,
        work: int,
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

        return read_round(self._transport, tables, work, choose)


def shortened(query: Query) -> Query:
    """Return the query without the words and phrases that are past the limit."""
    clauses, room = [], MAX_TERMS_IN_A_TICK
    for clause in query.request.clauses:
        if kept := [choice for choice in clause.any if (room := room - len(choice.terms)) >= 0]:
            clauses.append(clause.model_copy(update={"any": kept}))
    request = query.request.model_copy(update={"clauses": clauses})
    return replace(query, request=request, truncated=query.truncated or room < 0)
