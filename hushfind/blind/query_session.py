"""One query on one snapshot: which pages each round should read, and what they add up to.

Taking pages in costs the same whatever they hold. All work that depends on the words is left for
the next choice of pages, or for the result.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile

import numpy.ma  # noqa: F401  NumPy would load it for a first phrase, inside the tick.

from hushfind.blind.needs import pages_wanted
from hushfind.index.cards import Card
from hushfind.results.execution import COUNTING_READS, Search
from hushfind.search.term_reader import TermReader
from hushfind.snapshot.reader import KnownLists, Snapshot
from hushfind.snapshot.tables import Pages, Table
from hushfind.wire.results import SearchResult
from hushfind.wire.search import SearchRequest
from hushfind.wire.snapshot import READS_PER_ROUND

PASSAGES_IN_A_ROUND = 5 * READS_PER_ROUND  # More than its reads, since cards share pages.
CARDS_IN_A_TICK = 12  # Of a downloaded segment. The others wait until the rounds have left.


class QuerySession:
    """Serves one page of results. It keeps what it has read, so further rounds build on that."""

    def __init__(self, snapshot: Snapshot, request: SearchRequest) -> None:
        self._snapshot, self._request = snapshot, request
        self.known = KnownLists(snapshot)
        self._pages: dict[Table, Pages] = {table: {} for table in snapshot.card_tables}
        self._awaited: dict[int, None] = {}  # The passages whose pages were asked for, in order.
        self._search: Search | None = None

    def postings_wanted(self) -> list[list[int]]:
        """Return the pages to read of each table of postings."""
        return pages_wanted(self.term_reader(), self.known, self._request)

    def take_postings(self, read: list[Pages]) -> None:
        """Take what a round has read."""
        for records, pages in zip(self.known.records, read, strict=True):
            records.pages |= pages
        if any(read):  # Ranking again means checking every card again, inside one tick.
            self._search = None

    def cards_wanted(self, offset: int, limit: int) -> list[list[int]]:
        """Return the pages to read of each table of cards for a page of results."""
        return self.pages_for(self.wanted(partial(_for_page, offset, limit), CARDS_IN_A_TICK))

    def pages_for(self, passages: list[int]) -> list[list[int]]:
        """Return the pages to read of each table of cards: those of as many passages as fit."""
        chosen: dict[Table, set[int]] = {table: set() for table in self._pages}
        for passage in passages:
            table, start, end, _ = self._snapshot.locate(passage)
            if isinstance(table, Table):
                pages = chosen[table] | set(table.pages_of(start, end)) - self._pages[table].keys()
                if len(pages) <= READS_PER_ROUND:
                    chosen[table] = pages
                    self._awaited[passage] = None
        return list(map(sorted, chosen.values()))

    def take_cards(self, read: list[Pages]) -> None:
        """Take what a round has read."""
        for known, pages in zip(self._pages.values(), read, strict=True):
            known |= pages

    def result(self, offset: int, limit: int, more: int = 0) -> SearchResult:
        """Return as much of a page as the rounds so far allow. Asking changes no later round.

        It checks only so many of the cards that are at hand, and as many again for each of `more`.
        """
        search = self.ranked()
        with search.trial():
            for _ in range(1 + more):
                if self._pages:
                    self.wanted(partial(_for_page, offset, limit), COUNTING_READS)
                else:
                    search.read_all(lambda each: self.at_hand([each])[each], offset, limit)
            return search.result(offset, limit)

    def term_reader(self) -> TermReader:
        """Return a reader of the postings that have been read."""
        snapshot, known = self._snapshot, self.known
        known.open()
        return TermReader(snapshot.catalogue, known.families, known, snapshot.large_documents)

    def ranked(self) -> Search:
        """Return the search of the postings that have been read."""
        if not self._search:
            self._search = Search(self.term_reader(), self._request)
        return self._search

    def wanted(self, lacking: Callable[[Search], list[int]], room: float) -> list[int]:
        """Give the search what was read and `room` more cards, and return what it wants next."""
        search = self.ranked()
        # After ranking again it lacks those of every round, which are too many for one tick.
        read = (passage for passage in self._awaited if passage not in search.cards)
        search.supply(self.at_hand(read, max(room, PASSAGES_IN_A_ROUND)))
        while True:
            wanted = search.looking_ahead(list(dict.fromkeys(lacking(search))), PASSAGES_IN_A_ROUND)
            if not (cards := self.at_hand(wanted, room)):
                return wanted
            search.supply(cards)
            room -= len(cards)

    def at_hand(self, passages: Iterable[int], most: float = math.inf) -> dict[int, Card]:
        """Return those of the cards that need no round."""
        cards: dict[int, Card] = {}
        for passage in takewhile(lambda _: len(cards) < most, passages):
            source, start, end, line = self._snapshot.locate(passage)
            if isinstance(source, bytes):
                cards[passage] = Card.inflate(source[start:end], line)
            elif (data := source.stretch(self._pages[source], start, end)) is not None:
                cards[passage] = Card.inflate(data, line)
        self._snapshot.passages_by_url.update((card.url, at) for at, card in cards.items())
        return cards


def _for_page(offset: int, limit: int, search: Search) -> list[int]:
    page = search.wanted(offset, limit) + search.wanted_for_copies(offset, limit)
    return page + search.wanted_for_counts(PASSAGES_IN_A_ROUND)
