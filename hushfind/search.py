"""One search, from a hashed request to a page of results.

It ranks at once but reads no text by itself: it says which cards it wants, and whoever runs it
supplies them. The hub reads them from disk, a blind client a round at a time. A document whose
phrases have not been checked is never a hit. `web/blind/results.js` is the same in JavaScript.
"""

from collections.abc import Callable
from urllib.parse import quote

import numpy as np

from hushfind.cards import Card
from hushfind.filters import Filters
from hushfind.lexicon import Lexicon
from hushfind.matches import Find, Matcher, find
from hushfind.ranking import Ranking, passage_scores
from hushfind.selection import Selection
from hushfind.snippets import detail_rows, merge_marks, snippet
from hushfind.urls import is_folder_url
from hushfind.wire.search import Hit, PageMap, SearchRequest, SearchResult, Word

MAX_READS = 5000  # For one page of results.
COUNTING_READS = 300  # After the page is full, to make the counts exact.


class Search:
    """Keeps what it has read, so that later pages and further rounds build on it."""

    def __init__(self, lexicon: Lexicon, request: SearchRequest, find: Find = find) -> None:
        self.cards: dict[int, Card] = {}
        self._lexicon = lexicon
        self._catalogue = catalogue = lexicon.catalogue
        self._selection = selection = Selection(lexicon, request)
        self._filters = Filters(lexicon, request)
        # Checks change these two.
        self._matching = selection.matching.copy() if selection.checks else selection.matching
        self._unchecked = np.zeros(len(catalogue), bool)
        for check in selection.checks:
            self._unchecked |= check.applies & self._matching
        self._kept = self._filters.kept
        ranked = self._kept(selection.matching)
        self._ranking = Ranking(lexicon, selection.words, ranked, selection.first_class(ranked))
        self._shown: dict[int, int] = {}  # By document, the passage to show.
        self._holds: dict[tuple[int, int], bool] = {}
        phrases = [
            phrase for check in selection.checks if check.required for phrase in check.phrases
        ]
        self._matcher = Matcher(selection.words, phrases, find)

    def run(self, read: Callable[[int], Card], offset: int, limit: int) -> SearchResult:
        """Return a page of results, where any card can be read at once."""
        most = len(self.cards) + MAX_READS
        while len(self.cards) < most and (wanted := self.wanted(offset, limit)):
            self.supply({passage: read(passage) for passage in wanted})
        most = len(self.cards) + COUNTING_READS
        while wanted := self.wanted_for_counts(most - len(self.cards)):
            self.supply({passage: read(passage) for passage in wanted})
        return self.result(offset, limit)

    def wanted(self, offset: int, limit: int) -> list[int]:
        """Return the passages to read next for a page of results: at most one a document."""
        documents = self._ranking.best(self._matching, offset + limit)
        useful = self._unchecked[documents]
        useful[offset:] = True
        passages = (self._next_passage(document) for document in documents[useful].tolist())
        return [passage for passage in passages if passage not in self.cards]

    def wanted_for_counts(self, most: int) -> list[int]:
        """Return passages that would settle further documents: results first, then facets."""
        if most <= 0 or not self._selection.checks:
            return []
        outside = self._filters.only_counted(self._unchecked)
        inside = self._ranking.best(self._unchecked, most)
        documents = np.append(inside, np.flatnonzero(outside))
        return [self._next_passage(document) for document in documents[:most].tolist()]

    def likeliest(self, most: int) -> list[int]:
        """Return the passages with the best odds of adding a match, wherever they rank."""
        check = next((check for check in self._selection.checks if check.required), None)
        if check is None:
            return []
        useful = self._kept(self._unchecked)[check.documents]
        useful &= ~np.isin(check.passages, list(self.cards))
        # A document's passages are checked in order, so only its first unread one can settle it.
        places = np.flatnonzero(useful)[np.diff(check.documents[useful], prepend=0) > 0]
        best = places[np.argsort(-check.odds[places], kind="stable")[:most]]
        return list(check.passages[best].tolist())

    def supply(self, cards: dict[int, Card]) -> None:
        """Take in cards, and settle the documents that they can."""
        self.cards.update(cards)
        for document in self._catalogue.document_of[list(cards)].tolist():
            if self._unchecked[document] and self._check(document) is None:
                self._unchecked[document] = False

    def result(self, offset: int, limit: int) -> SearchResult:
        """Return as much of a page as the cards so far allow."""
        unchecked = self._unchecked if self._selection.checks else None
        settled = self._matching if unchecked is None else self._matching & ~unchecked
        hits = []
        for document in self._ranking.best(settled, offset + limit)[offset:].tolist():
            if (passage := self._next_passage(document)) not in self.cards:
                break
            hits.append(self._hit(document, passage, self._ranking.score(document)))
        words = [
            Word(
                term=f"{w.term:012x}",
                documents=w.entry.documents,
                shortened_by=w.shortened_by,
                partial=w.entry.partial,
            )
            for w in self._selection.words
        ]
        return SearchResult(
            hits=hits,
            total=int(np.count_nonzero(self._kept(self._matching))),
            unchecked=0 if unchecked is None else int(np.count_nonzero(self._kept(unchecked))),
            words=words,
            facets=self._filters.counts(self._matching, unchecked),
            partial=self._lexicon.partial,
        )

    def _next_passage(self, document: int) -> int:
        """Return the passage that a document needs: one to check, or else the one to show."""
        if self._unchecked[document] and (passage := self._check(document)) is not None:
            return passage
        if document not in self._shown:
            passages = self._passages(document)
            scores = passage_scores(self._selection.words, passages)
            self._shown[document] = passages.start + int(scores.argmax())
        return self._shown[document]

    def _check(self, document: int) -> int | None:
        """Go through a document's phrases. Return the first card that is lacking, if one is."""
        for index, check in enumerate(self._selection.checks):
            if not check.applies[document]:
                continue
            found = False
            for passage in check.passages_in(document):
                if passage not in self.cards:
                    return passage
                if (index, passage) not in self._holds:
                    self._holds[index, passage] = self._matcher.holds(
                        self.cards[passage], check.phrases
                    )
                if found := self._holds[index, passage]:
                    self._shown.setdefault(document, passage)
                    break
            if found != check.required:
                self._matching[document] = False
                break
        return None

    def _passages(self, document: int) -> slice:
        first = int(self._catalogue["first"][document])
        return slice(first, first + int(self._catalogue["passages"][document]))

    def _hit(self, document: int, passage: int, score: int) -> Hit:
        catalogue, words, card = self._catalogue, self._selection.words, self.cards[passage]
        spans = self._matcher.spans(f"{card.text} {card.tail}")
        detail = detail_rows(card, spans, len(words))
        if not spans and card.description:
            card = card._replace(text=card.description, tail="", headings=[], section=("", ""))
            spans = self._matcher.spans(card.text)
        shown = snippet(card, spans, [word.entry.idf for word in words])
        page = int(catalogue.pages[passage])
        fragment = f"page={page}" if page else _escaped(shown.anchor)
        link = f"api/v1/file?url={_escaped(card.url)}" if is_folder_url(card.url) else card.url
        own = self._passages(document)
        return Hit(
            url=card.url,
            link=f"{link}#{fragment}" if fragment and "#" not in link else link,
            preview=f"api/v1/preview?url={_escaped(card.url)}" if card.preview else None,
            title=card.title,
            title_marks=merge_marks(self._matcher.spans(card.title)),
            snippet=shown.text,
            marks=shown.marks,
            section=shown.section or None,
            page=page or None,
            author=card.author or None,
            published=catalogue.published(document),
            site=catalogue.value("site", document),
            type=catalogue.value("type", document),
            language=catalogue.value("lang", document) or None,
            category=catalogue.value("category", document) or None,
            score=score,
            missing=self._selection.missing(document),
            map=PageMap(
                # A cell's low hex digit is its count.
                rows=[word.entry.tally.cells[own].tobytes().hex()[1::2] for word in words],
                shown=passage - own.start,
                detail=detail,
                pages=catalogue.pages[own].tolist() if page else None,
            ),
        )


def _escaped(text: str) -> str:
    return quote(text, safe="!'()*")  # As JavaScript's encodeURIComponent.
