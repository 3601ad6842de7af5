"""One query on one snapshot: which pages each round should read, and what they add up to.

Taking pages in costs the same whatever they hold. All work that depends on the words is left for
the next choice of pages, or for the result.
"""

import math
from collections.abc import Collection, Iterable
from itertools import chain, takewhile
from operator import itemgetter

import numpy.ma  # noqa: F401  NumPy would load it for a first phrase, inside the tick.

from hushfind.index.cards import Card
from hushfind.index.postings import pair_term
from hushfind.results.answers import VERBS
from hushfind.results.execution import COUNTING_READS, Search
from hushfind.search import bm25
from hushfind.search.more_like_this import like_terms
from hushfind.search.phrases import pair_terms
from hushfind.search.term_reader import TermReader
from hushfind.snapshot.reader import KnownLists, Snapshot
from hushfind.snapshot.records import Records
from hushfind.snapshot.tables import Pages, Table
from hushfind.wire.search import SearchRequest, SearchResult
from hushfind.wire.snapshot import READS_PER_ROUND

PASSAGES_IN_A_ROUND = 5 * READS_PER_ROUND  # More than its reads, since cards share pages.
CARDS_IN_A_TICK = 12  # Of a downloaded segment. The others wait until the rounds have left.

Need = Collection[int]  # The terms of one word, pair or place.


class QuerySession:
    """Serves one page of results. It keeps what it has read, so further rounds build on that."""

    def __init__(self, snapshot: Snapshot, request: SearchRequest) -> None:
        self._snapshot, self._request = snapshot, request
        self._known = KnownLists(snapshot)
        self._pages: dict[Table, Pages] = {table: {} for table in snapshot.card_tables}
        self._awaited: set[int] = set()  # The passages whose pages have been asked for.
        self._search: Search | None = None

    def postings_wanted(self) -> list[list[int]]:
        """Return the pages to read of each table of postings."""
        needs, spare = self._needs(self._term_reader())
        return [self._share_out(each, needs, spare) for each in self._known.records]

    def take_postings(self, read: list[Pages]) -> None:
        """Take what a round has read."""
        for records, pages in zip(self._known.records, read, strict=True):
            records.pages |= pages
        self._search = None

    def cards_wanted(self, offset: int, limit: int) -> list[list[int]]:
        """Return the pages to read of each table of cards: those of as many passages as fit."""
        chosen: dict[Table, set[int]] = {table: set() for table in self._pages}
        for passage in self._wanted(offset, limit, CARDS_IN_A_TICK):
            table, start, end, _ = self._snapshot.locate(passage)
            if isinstance(table, Table):
                pages = chosen[table] | set(table.pages_of(start, end)) - self._pages[table].keys()
                if len(pages) <= READS_PER_ROUND:
                    chosen[table] = pages
                    self._awaited.add(passage)
        return list(map(sorted, chosen.values()))

    def take_cards(self, read: list[Pages]) -> None:
        """Take what a round has read."""
        for known, pages in zip(self._pages.values(), read, strict=True):
            known |= pages

    def result(self, offset: int, limit: int, more: int = 0) -> SearchResult:
        """Return as much of a page as the rounds so far allow. Asking changes no later round.

        It checks only so many of the cards that are at hand, and as many again for each of `more`.
        """
        search = self._ranked()
        with search.trial():
            for _ in range(1 + more):
                if self._pages:
                    self._wanted(offset, limit, COUNTING_READS)
                else:
                    search.read_all(lambda each: self._at_hand([each])[each], offset, limit)
            return search.result(offset, limit)

    def _term_reader(self) -> TermReader:
        return TermReader(self._snapshot.catalogue, self._snapshot.families, self._known)

    def _ranked(self) -> Search:
        if not self._search:
            self._search = Search(self._term_reader(), self._request)
        return self._search

    def _needs(self, term_reader: TermReader) -> tuple[list[Need], list[Need]]:
        """Return what the query needs, and what it may turn out to."""
        request = self._request
        places = [int(each.value, 16) for each in request.filters if each.facet == "site"]
        needs: list[Need] = [[place] for place in (*places, *like_terms(request.like))]
        spare: list[Need] = []
        if subject := tuple(int(term, 16) for term in request.subject):
            needs += [[term] for term in (*pair_terms(subject), *subject)]
            spare += [[pair_term(subject[-1], verb)] for verb in VERBS] + [[v] for v in VERBS]
        for choice in (choice for clause in request.all_clauses() for choice in clause.any):
            terms = tuple(int(term, 16) for term in choice.terms)
            if len(terms) > 1:
                needs += [[term] for term in (*pair_terms(terms), *terms)]
                continue
            family = term_reader.family(terms[0], choice.exact)
            needs.append([*family, *(int(form, 16) for form in choice.forms)])
            unread = self._known.unread(family)
            # Other forms matter only if the word is absent, and until then get spare reads.
            may_be_absent = unread <= len(self._known.records)
            if may_be_absent and not term_reader.stats(terms[0], choice.exact).frequencies.seen:
                others = filter(None, [choice.instead, *choice.shorter])
                forms = (term_reader.family(int(each, 16), choice.exact) for each in others)
                (spare if unread else needs).extend(forms)
        return needs, spare

    def _share_out(self, records: Records, needs: list[Need], spare: list[Need]) -> list[int]:
        """Rare words come first and whole, the rarest first. The others share by their weights."""
        turns: list[tuple[float, int]] = []
        for terms in needs:
            pages, unread = _one_round(records.lacking(terms)), self._known.unread(terms)
            is_rare = 2 * len(pages) <= READS_PER_ROUND
            idf = bm25.idf(unread, self._snapshot.catalogue.live_count)
            turns += [
                (-1 / (1 + unread) if is_rare else (1 + place) / math.sqrt(idf), page)
                for place, page in enumerate(pages)
            ]
        wanted = (page for _, page in sorted(turns, key=itemgetter(0)))
        return _one_round(chain(wanted, *map(records.lacking, spare)))

    def _wanted(self, offset: int, limit: int, room: int) -> list[int]:
        """Give the search what was read and `room` more cards, and return what it wants next."""
        search = self._ranked()
        search.supply(self._at_hand(self._awaited.difference(search.cards)))
        while True:
            page = search.wanted(offset, limit) + search.wanted_for_copies(offset, limit)
            counts = search.wanted_for_counts(PASSAGES_IN_A_ROUND)
            wanted = search.looking_ahead(list(dict.fromkeys(page + counts)), PASSAGES_IN_A_ROUND)
            if not (cards := self._at_hand(wanted, room)):
                return wanted
            search.supply(cards)
            room -= len(cards)

    def _at_hand(self, passages: Iterable[int], most: float = math.inf) -> dict[int, Card]:
        """Return those of the cards that need no round."""
        cards: dict[int, Card] = {}
        for passage in takewhile(lambda _: len(cards) < most, passages):
            source, start, end, line = self._snapshot.locate(passage)
            if isinstance(source, bytes):
                cards[passage] = Card.inflate(source[start:end], line)
            elif (data := source.stretch(self._pages[source], start, end)) is not None:
                cards[passage] = Card.inflate(data, line)
        return cards


def _one_round(pages: Iterable[int]) -> list[int]:
    """Return as many different pages as a round reads."""
    found: dict[int, None] = {}
    for page in pages:
        found[page] = None
        if len(found) == READS_PER_ROUND:
            break
    return list(found)
