"""One search, from a hashed request to a page of results.

It ranks at once but reads no text by itself: it says which cards it wants, and whoever runs it
supplies them. The hub reads them from disk, a blind client a round at a time. A page stops at
the first document whose phrases have not been checked, so more cards only ever add to its end.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy as shallow_copy
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from hushfind.index.cards import Card
from hushfind.index.postings import Flags, Ints
from hushfind.results.answers import Answers
from hushfind.results.definitions import as_defined
from hushfind.results.explanation import explain
from hushfind.results.highlighter import Find, Highlighter, find
from hushfind.results.hits import Presenter
from hushfind.results.passage_choice import PassageChooser
from hushfind.results.pinpoint import Pinpoint
from hushfind.results.settling import Spot
from hushfind.results.verification import Verifier
from hushfind.search.filters import Filters
from hushfind.search.headings import find_headings
from hushfind.search.matcher import Matcher
from hushfind.search.ranking import Ranking
from hushfind.search.term_reader import TermReader
from hushfind.wire.results import Copy, SearchResult, Word
from hushfind.wire.search import SearchRequest

MAX_READS = 5000  # For one page of results.
COUNTING_READS = 300  # After the page is full, to make the counts exact.
MAX_COPIES = 5  # For one hit.


@dataclass
class _State:
    """All that changes as cards are supplied. A trial works on a copy of every field."""

    matching: Flags
    unchecked: Flags
    cards: dict[int, Card] = field(default_factory=dict)  # By passage.
    supplied: Counter[int] = field(default_factory=Counter)  # By document, how many cards.
    shown: dict[int, Spot] = field(default_factory=dict)  # By document.


class Search:
    """Keeps what it has read, so that further rounds build on it."""

    def __init__(self, term_reader: TermReader, request: SearchRequest, find: Find = find) -> None:
        request = as_defined(term_reader, request)
        self._term_reader = term_reader
        self._catalogue = catalogue = term_reader.catalogue
        self._matcher = matcher = Matcher(term_reader, request)
        find_headings(term_reader, request, matcher.words)
        self._filters = Filters(term_reader, request)
        self._highlighter = Highlighter(matcher.words, matcher.phrases, find)
        self._verifier = Verifier(term_reader, matcher, self._highlighter, find)
        matching = matcher.matching.copy() if matcher.reads_text else matcher.matching
        self._state = _State(matching, self._verifier.in_doubt())
        self._kept = self._filters.kept
        self._ranked = ranked = self._kept(matcher.eligible)
        first, precedence = self._kept(matcher.first_class), self._precedence(request)
        self._ranking = Ranking(term_reader, matcher.words, ranked, first, precedence)
        self._pinpoint = Pinpoint(term_reader, request, ranked)
        self._chooser = PassageChooser(catalogue, matcher, self._pinpoint, self._verifier)
        self._presenter = Presenter(catalogue, matcher, self._highlighter)
        among = ranked & self._state.matching if request.subject else ranked
        self._answers = Answers(term_reader, request, matcher.words, self._highlighter, among)

    @property
    def cards(self) -> dict[int, Card]:
        """Return the cards that have been supplied, by passage."""
        return self._state.cards

    @property
    def is_partial(self) -> bool:
        """Say whether some postings are unread, so that the order can still change."""
        return self._term_reader.partial

    def run(self, read: Callable[[int], Card], offset: int, limit: int) -> SearchResult:
        """Return a page of results, where any card can be read at once."""
        self.read_all(read, offset, limit)
        return self.result(offset, limit)

    def read_all(self, read: Callable[[int], Card], offset: int, limit: int) -> None:
        """Read all that a page of results needs, and some more for its counts."""
        most = len(self.cards) + MAX_READS
        while len(self.cards) < most and (wanted := self.wanted(offset, limit)):
            self.supply({passage: read(passage) for passage in wanted})
        self.supply({passage: read(passage) for passage in self.wanted_for_copies(offset, limit)})
        most = len(self.cards) + COUNTING_READS
        while wanted := self.wanted_for_counts(most - len(self.cards)):
            self.supply({passage: read(passage) for passage in wanted})

    def wanted(self, offset: int, limit: int) -> list[int]:
        """Return the passages to read next for a page of results, and for its answer."""
        documents = self._leading(offset + limit)
        useful = self._state.unchecked[documents]
        useful[offset:] = True
        passages = [self._next_passage(document) for document in documents[useful].tolist()]
        passages = self._answers.with_sources(passages, offset, limit)
        return [passage for passage in dict.fromkeys(passages) if passage not in self.cards]

    def wanted_for_copies(self, offset: int, limit: int) -> list[int]:
        """Return the passages that would give the addresses of the results' near copies."""
        if not len(self._catalogue.copies):
            return []
        documents = self._leading(offset + limit)[offset:]
        copies = (copy for document in documents.tolist() for copy in self._copies(document))
        firsts = (self._catalogue.bounds(copy).start for copy in copies)
        return [passage for passage in firsts if passage not in self.cards]

    def wanted_for_rows(self, offset: int, limit: int) -> list[list[int]]:
        """Return for each result the passages that it lacks to be listed with its near copies."""
        rows = []
        for document in self._leading(offset + limit)[offset:].tolist():
            passages = [self._next_passage(document)]
            for copy in self._possible_copies(document)[:MAX_COPIES].tolist():
                first = self._catalogue.bounds(copy).start
                passages.append(self._next_passage(copy) if self._state.unchecked[copy] else first)
            rows.append([each for each in passages if each not in self.cards])
        return rows

    def wanted_for_counts(self, most: int) -> list[int]:
        """Return passages that would settle further documents: results first, then facets."""
        if most <= 0 or not self._matcher.reads_text:
            return []
        outside = self._filters.only_counted(self._state.unchecked)
        inside = self._ranking.best(self._state.unchecked, most, collapse=False)
        documents = np.append(inside, np.flatnonzero(outside))
        return [self._next_passage(document) for document in documents[:most].tolist()]

    def looking_ahead(self, wanted: list[int], most: int) -> list[int]:
        """Return the first passages that are wanted, with those that may be needed after them.

        One document in doubt holds up a page. So it gets one more passage for each that it has had,
        and its others come last, for reads that are to spare.
        """
        soon, later = [], []
        for passage in wanted[:most]:
            document = int(self._catalogue.document_of[passage])
            lacking = self._check(document) if self._state.unchecked[document] else []
            others = [each for each in lacking if each != passage][:most]
            soon += [passage, *others[: self._state.supplied[document]]]
            later += others
        return list(dict.fromkeys(soon + later))[:most]

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Forget afterwards the cards that are supplied meanwhile, and all that they settled."""
        before = self._state
        self._state = _State(*map(shallow_copy, vars(before).values()))
        try:
            yield
        finally:
            self._state = before

    def supply(self, cards: dict[int, Card]) -> None:
        """Take in cards, and settle the documents that they can."""
        self.cards.update(cards)
        for document in self._catalogue.document_of[list(cards)].tolist():
            self._state.supplied[document] += 1
            if self._state.unchecked[document] and not self._check(document):
                self._state.unchecked[document] = False

    def result(self, offset: int, limit: int) -> SearchResult:
        """Return as much of a page as the cards so far allow."""
        unchecked = self._state.unchecked if self._matcher.reads_text else None
        settled = self._state.matching if unchecked is None else self._state.matching & ~unchecked
        leading = self._leading(offset + limit)
        # Until a document is checked, the places of all that follow it are unknown.
        documents = leading[~np.logical_or.accumulate(self._state.unchecked[leading])][offset:]
        shown = list(
            takewhile(self.cards.__contains__, map(self._next_passage, documents.tolist()))
        )
        scores = list(map(self._ranking.score, documents.tolist()))
        explained = explain(self._catalogue, self._matcher.words, documents, scores)
        copies = list(map(self._listed, documents.tolist()))
        cards = {each: self.cards[each] for each in shown}
        focuses = dict(self._state.shown.values())
        hits = self._presenter.hits(cards, explained, copies, self._pinpoint.lines(cards), focuses)
        total = self._count(self._state.matching)
        words = [
            Word(
                term=f"{w.term:012x}",
                documents=w.stats.documents,
                shortened_by=w.shortened_by,
                corrected=w.corrected,
                common=w.stats.common,
                partial=w.stats.partial,
            )
            for w in self._matcher.words
        ]
        checks = self._state.matching, self._state.unchecked
        return SearchResult(
            hits=hits,
            pending=len(leading[offset:]) - len(hits),
            total=total,
            unchecked=0 if unchecked is None else total - self._count(settled),
            words=words,
            dated=bool(np.any(self._ranked & self._catalogue.dated)),
            facets=self._filters.counts(self._state.matching, unchecked),
            partial=self._term_reader.partial,
            **self._answers.of_page(self.cards, shown, checks, offset, limit),
        )

    def _leading(self, count: int) -> Ints:
        """Return the best of the documents that match or still may."""
        return self._pinpoint.lead(self._ranking.best, self._state.matching, count)

    def _next_passage(self, document: int) -> int:
        """Return the passage that a document needs: one to check, or else the one to show."""
        if self._state.unchecked[document] and (lacking := self._check(document)):
            return lacking[0]
        shown = self._state.shown
        if document not in shown:
            if isinstance(choice := self._chooser.choose(document, self.cards), int):
                return choice
            shown[document] = choice
        return shown[document].passage

    def _check(self, document: int) -> list[int]:
        """Rule a document out if its text does. Return the cards that it lacks to be settled."""
        if isinstance(verdict := self._verifier.verdict(document, self.cards), list):
            return verdict
        self._state.matching[document] &= verdict
        return []

    def _precedence(self, request: SearchRequest) -> Ints | None:
        if request.sort == "date" or (request.tab == "news" and not request.sort):
            return self._catalogue["published"]
        return None if self._matcher.words else self._filters.likeness

    def _count(self, among: Flags) -> int:
        """Count those of the marked documents that the filters keep, near copies as one."""
        kept, copies = self._kept(among), self._catalogue.copies
        if not len(copies):
            return int(np.count_nonzero(kept))
        groups = self._catalogue.originals(copies[kept[copies]])
        return int(np.count_nonzero(kept)) - len(groups) + len(np.unique(groups))

    def _possible_copies(self, document: int) -> Ints:
        if not len(self._catalogue.copies):
            return self._catalogue.copies
        own = self._catalogue.copies_of(document)
        return own[self._ranked[own] & self._state.matching[own]]

    def _copies(self, document: int) -> list[int]:
        if not len(own := self._possible_copies(document)):
            return []
        return list(own[~self._state.unchecked[own]][:MAX_COPIES].tolist())

    def _listed(self, document: int) -> list[Copy]:
        firsts = {copy: self._catalogue.bounds(copy).start for copy in self._copies(document)}
        return [self._presenter.copy(copy, self.cards.get(first)) for copy, first in firsts.items()]
