"""One search, from a hashed request to a page of results.

It ranks at once but reads no text by itself: it says which cards it wants, and whoever runs it
supplies them. The hub reads them from disk, a blind client a round at a time. A page stops at
the first document whose phrases have not been checked, so more cards only ever add to its end.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile

import numpy as np

from hushfind.index.cards import Card
from hushfind.index.postings import Flags, Ints
from hushfind.results.answers import Answers
from hushfind.results.explanation import explain
from hushfind.results.highlighter import Find, Highlighter, find
from hushfind.results.hits import Presenter
from hushfind.results.pinpoint import Pinpoint
from hushfind.results.settling import Settler, Spot
from hushfind.search.connectors import Level
from hushfind.search.filters import Filters
from hushfind.search.headings import find_headings
from hushfind.search.matcher import Check, Matcher
from hushfind.search.ranking import Ranking, passage_scores
from hushfind.search.term_reader import TermReader
from hushfind.wire.search import Copy, SearchRequest, SearchResult, Word

MAX_READS = 5000  # For one page of results.
COUNTING_READS = 300  # After the page is full, to make the counts exact.
MAX_COPIES = 5  # For one hit.


class Search:
    """Keeps what it has read, so that further rounds build on it."""

    def __init__(self, term_reader: TermReader, request: SearchRequest, find: Find = find) -> None:
        self.cards: dict[int, Card] = {}
        self._term_reader = term_reader
        self._catalogue = catalogue = term_reader.catalogue
        self._matcher = matcher = Matcher(term_reader, request)
        find_headings(term_reader, request, matcher.words)
        self._filters = Filters(term_reader, request)
        # Checks change these two.
        self._matching = matcher.matching.copy() if matcher.reads_text else matcher.matching
        self._unchecked = np.zeros(len(catalogue), bool)
        for check in matcher.checks:
            self._unchecked |= check.applies & ~check.certain & self._matching
        self._settler = matcher.conditions and Settler(term_reader, matcher.conditions, find)
        if matcher.tree:
            self._unchecked |= (matcher.tree.levels == Level.IN_DOUBT) & self._matching
        self._kept = self._filters.kept
        self._ranked = ranked = self._kept(matcher.eligible)
        first, precedence = self._kept(matcher.first_class), self._precedence(request)
        self._ranking = Ranking(term_reader, matcher.words, ranked, first, precedence)
        self._pinpoint = Pinpoint(term_reader, request, ranked)
        self._shown: dict[int, int] = {}  # By document, the passage to show.
        self._focuses: dict[int, int | None] = {}  # By passage, where a connector holds in it.
        self._supplied: Counter[int] = Counter()  # By document, how many cards.
        self._highlighter = Highlighter(matcher.words, matcher.phrases, find)
        self._presenter = Presenter(catalogue, matcher, self._highlighter)
        among = ranked & self._matching if request.subject else ranked
        self._answers = Answers(term_reader, request, matcher.words, self._highlighter, among)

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
        useful = self._unchecked[documents]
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

    def wanted_for_counts(self, most: int) -> list[int]:
        """Return passages that would settle further documents: results first, then facets."""
        if most <= 0 or not self._matcher.reads_text:
            return []
        outside = self._filters.only_counted(self._unchecked)
        inside = self._ranking.best(self._unchecked, most, collapse=False)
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
            lacking = self._check(document) if self._unchecked[document] else []
            others = [each for each in lacking if each != passage][:most]
            soon += [passage, *others[: self._supplied[document]]]
            later += others
        return list(dict.fromkeys(soon + later))[:most]

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Forget afterwards the cards that are supplied meanwhile, and all that they settled."""
        read = self.cards.copy(), self._supplied.copy(), self._shown.copy()
        settled = self._matching.copy(), self._unchecked.copy()
        try:
            yield
        finally:
            self.cards, self._supplied, self._shown = read
            self._matching, self._unchecked = settled

    def supply(self, cards: dict[int, Card]) -> None:
        """Take in cards, and settle the documents that they can."""
        self.cards.update(cards)
        for document in self._catalogue.document_of[list(cards)].tolist():
            self._supplied[document] += 1
            if self._unchecked[document] and not self._check(document):
                self._unchecked[document] = False

    def result(self, offset: int, limit: int) -> SearchResult:
        """Return as much of a page as the cards so far allow."""
        unchecked = self._unchecked if self._matcher.reads_text else None
        settled = self._matching if unchecked is None else self._matching & ~unchecked
        leading = self._leading(offset + limit)
        # Until a document is checked, the places of all that follow it are unknown.
        documents = leading[~np.logical_or.accumulate(self._unchecked[leading])][offset:]
        shown = list(
            takewhile(self.cards.__contains__, map(self._next_passage, documents.tolist()))
        )
        scores = list(map(self._ranking.score, documents.tolist()))
        explained = explain(self._catalogue, self._matcher.words, documents, scores)
        copies = list(map(self._listed, documents.tolist()))
        cards = {each: self.cards[each] for each in shown}
        hits = self._presenter.hits(
            cards, explained, copies, self._pinpoint.lines(cards), self._focuses
        )
        total = self._count(self._matching)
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
        checks = self._matching, self._unchecked
        return SearchResult(
            hits=hits,
            pending=len(leading[offset:]) - len(hits),
            total=total,
            unchecked=0 if unchecked is None else total - self._count(settled),
            words=words,
            dated=bool(np.any(self._ranked & self._catalogue.dated)),
            facets=self._filters.counts(self._matching, unchecked),
            partial=self._term_reader.partial,
            **self._answers.of_page(self.cards, shown, checks, offset, limit),
        )

    def _leading(self, count: int) -> Ints:
        """Return the best of the documents that match or still may."""
        return self._pinpoint.lead(self._ranking.best, self._matching, count)

    def _next_passage(self, document: int) -> int:
        """Return the passage that a document needs: one to check, or else the one to show."""
        if self._unchecked[document] and (lacking := self._check(document)):
            return lacking[0]
        if passage := self._pinpoint.passage(document):
            return passage
        if document not in self._shown and (passage := self._choose_spot(document)):
            return passage
        if document not in self._shown and (passage := self._choose_phrase(document)):
            return passage
        if document not in self._shown:
            passages = self._catalogue.bounds(document)
            scores = passage_scores(self._matcher.words, passages)
            self._shown[document] = passages.start + int(scores.argmax())
        return self._shown[document]

    def _check(self, document: int) -> list[int]:
        """Go through a document's checks. Return the cards lacking for the first in doubt."""
        for check in self._matcher.checks:
            if not check.applies[document]:
                continue
            passages = check.passages_in(document)
            read = [each for each in passages if each in self.cards]
            found = (
                check.certain[document]
                or any(self._holds(check, each) for each in read)
                or any(self._highlighter.describes(self.cards[e], check.phrases) for e in read[:1])
            )
            if not found and len(read) < len(passages):
                return [each for each in passages if each not in self.cards]
            if found != check.required:
                self._matching[document] = False
                return []
        if self._settler and (tree := self._matcher.tree):
            if isinstance(verdict := self._settler.verdict(tree, document, self.cards), list):
                return verdict
            self._matching[document] &= verdict
        return []

    def _choose_spot(self, document: int) -> int:
        """Show where a result's connectors hold. Return a card that it lacks, or 0."""
        tree = self._matcher.tree
        found = self._settler and tree and self._settler.to_show(tree, document, self.cards)
        if isinstance(found, Spot) and found.offset is not None:
            self._shown[document], self._focuses[found.passage] = found
        return found if isinstance(found, int) else 0

    def _choose_phrase(self, document: int) -> int:
        """Show a result's likeliest passage that holds a phrase. Return a card that it lacks, or 0.

        If only its title or description has the phrase, its first passage is shown.
        """
        for check in self._matcher.checks:
            if check.required and check.applies[document]:
                for passage, is_sure in check.passages_in(document).items():
                    if not is_sure and passage not in self.cards:
                        return passage
                    if is_sure or self._holds(check, passage):
                        self._shown[document] = passage
                        return 0
                self._shown[document] = self._catalogue.bounds(document).start
                break
        return 0

    def _holds(self, check: Check, passage: int) -> bool:
        if passage not in check.verdicts:
            check.verdicts[passage] = self._highlighter.holds(self.cards[passage], check.phrases)
        return check.verdicts[passage]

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

    def _copies(self, document: int) -> list[int]:
        if not len(self._catalogue.copies):
            return []
        own = self._catalogue.copies_of(document)
        own = own[self._ranked[own] & self._matching[own] & ~self._unchecked[own]]
        return list(own[:MAX_COPIES].tolist())

    def _listed(self, document: int) -> list[Copy]:
        firsts = {copy: self._catalogue.bounds(copy).start for copy in self._copies(document)}
        return [self._presenter.copy(copy, self.cards.get(first)) for copy, first in firsts.items()]
