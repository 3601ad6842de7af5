"""A whole list of results, read in steps. A step's rounds follow from its size, never the words.

Rounds go on after the list has ended, and stop at their number where it has not. Rows are made only
afterwards, since the time that takes would show between two rounds.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, takewhile
from operator import not_

from hushfind.blind.query_session import CARDS_IN_A_TICK, PASSAGES_IN_A_ROUND, QuerySession
from hushfind.blind.rounds import HITS_PER_ROUND, Rounds
from hushfind.results.execution import Search
from hushfind.snapshot.reader import Snapshot
from hushfind.wire.results import SearchResult
from hushfind.wire.search import SearchRequest

MIN_POSTINGS_ROUNDS = 2
HITS_PER_POSTINGS_ROUND = 100


class Listing:
    """Keeps its snapshot and all that it has read, so no document is checked twice."""

    def __init__(
        self,
        snapshot: Snapshot,
        rounds: Rounds,
        request: Callable[[], SearchRequest],
        finish: Callable[[SearchResult], SearchResult],
        offset: int,
    ) -> None:
        """`request` is first called inside a tick. `finish` is given each step's result."""
        self._snapshot, self._rounds = snapshot, rounds
        self._request, self._finish = request, finish
        self._skipped = self._taken = self._end = offset
        self._ready = 0  # How many results, from the first, lack no card.
        self._is_ordered = False  # All postings that the order rests on have been read.

    def read(self, size: int) -> Iterator[tuple[int, int]]:
        """Make the rounds for so many more results. Yield how many are made, and of how many."""
        snapshot, self._end = self._snapshot, self._taken + size
        size, self._skipped = size + self._skipped, 0
        postings = MIN_POSTINGS_ROUNDS + math.ceil(size / HITS_PER_POSTINGS_ROUND)
        postings *= bool(snapshot.postings_tables)
        cards = math.ceil(size / HITS_PER_ROUND) * bool(snapshot.card_tables)
        for made in range(postings + cards):
            yield made, postings + cards
            if made < postings:
                self._read_postings()
            else:
                pages = self._rounds.read(snapshot.work, snapshot.card_tables, self._cards)
                self._session.take_cards(pages)

    def take(self) -> SearchResult:
        """Return the rows that the step has made ready. There are none while it is `partial`."""
        self._rounds.raise_damage()
        self._session.wanted(self._lacking, math.inf)
        count = max(0, min(self._ready, self._end) - self._taken)
        result = self._session.ranked().result(self._taken, count)
        if result.partial:
            result.hits, self._is_ordered = [], False
        self._taken += len(result.hits)
        return self._finish(result)

    @cached_property
    def _session(self) -> QuerySession:
        return QuerySession(self._snapshot, self._request())

    def _read_postings(self) -> None:
        tables = self._snapshot.postings_tables

        def choose() -> list[list[int]]:
            return [[] for _ in tables] if self._is_ordered else self._session.postings_wanted()

        pages = self._rounds.read(self._snapshot.work, tables, choose)
        if not self._is_ordered:
            self._session.take_postings(pages)
            self._ready = 0

    def _cards(self) -> list[list[int]]:
        return self._session.pages_for(self._session.wanted(self._lacking, CARDS_IN_A_TICK))

    def _lacking(self, search: Search) -> list[int]:
        """Pass the results that are ready, and return what the next ones lack."""
        self._is_ordered = not search.is_partial
        while self._is_ordered and self._ready < self._end:
            rows = search.wanted_for_rows(self._ready, PASSAGES_IN_A_ROUND)
            self._ready += len(list(takewhile(not_, rows)))
            if any(rows) or not rows:
                return list(chain(*rows))
        return []
