"""Answers: every definition of a phrase, or the sentence that best fits a question.

Both are quoted from cards that a search has read.
"""

from typing import Literal, TypedDict

from hushfind.index.cards import Card
from hushfind.index.postings import Flags
from hushfind.results.definitions import Definitions
from hushfind.results.highlighter import Highlighter
from hushfind.results.locations import line_at, locate
from hushfind.results.sentences import sentences, weights_of
from hushfind.results.snippets import marked
from hushfind.search.term_reader import QueryTerm, TermReader
from hushfind.wire.results import Answer
from hushfind.wire.search import SearchRequest

SOURCES_PER_HIT = 10  # A page of ten results has the definitions of a hundred passages.
EARLY_SOURCES = 8  # These are read before the hits, which leaves a round room for a few of those.
ANSWERING_HITS = 5
MAX_LENGTH = 900


class Answered(TypedDict, total=False):
    """The fields of a `SearchResult` that hold answers."""

    answer: Answer | None
    definitions: list[Answer]
    definitions_pending: int
    definitions_later: int


class Answers:
    """Answers one query from the documents that are marked in `among`."""

    def __init__(
        self,
        term_reader: TermReader,
        request: SearchRequest,
        words: list[QueryTerm],
        highlighter: Highlighter,
        among: Flags,
    ) -> None:
        self._catalogue, self._request = term_reader.catalogue, request
        self._words, self._highlighter = words, highlighter
        self._definitions = Definitions(term_reader, request, words, among)

    def with_sources(self, passages: list[int], offset: int, limit: int) -> list[int]:
        """Return the passages that a page's hits need with those of its definitions, in turn."""
        sources = self._sources(offset, limit)
        return sources[:EARLY_SOURCES] + passages + sources[EARLY_SOURCES:]

    def of_page(
        self,
        cards: dict[int, Card],
        shown: list[int],
        checks: tuple[Flags, Flags],
        offset: int,
        limit: int,
    ) -> Answered:
        """Return a page's answers. `checks` mark the documents that match, and the unchecked."""
        (matching, unchecked), document_of = checks, self._catalogue.document_of
        sources = [each for each in self._sources(offset, limit) if matching[document_of[each]]]
        read = [each for each in sources if each in cards and not unchecked[document_of[each]]]
        quotes = [
            self._quote("definition", passage, cards[passage], *stretch)
            for passage in read
            for stretch in self._definitions.stretches(cards[passage])
        ]
        is_question, pending = self._request.question, len(sources) - len(read)
        if not (quotes or pending):
            if offset or is_question:
                return {"answer": None if offset else self._sentence(cards, shown)}
            if not (self._request.subject and self._definitions.is_whole):
                return {}
        later = len(self._definitions.passages) - SOURCES_PER_HIT * (offset + limit)
        return {
            "answer": quotes[0].model_copy() if quotes and not offset else None,
            "definitions": quotes,
            "definitions_pending": pending,
            "definitions_later": max(0, later),
        }

    def _sources(self, offset: int, limit: int) -> list[int]:
        first = SOURCES_PER_HIT * offset
        return self._definitions.passages[first : first + SOURCES_PER_HIT * limit]

    def _sentence(self, cards: dict[int, Card], shown: list[int]) -> Answer | None:
        """Return the best sentence of the first hits. Among equals the first wins."""
        weights = weights_of(self._words)
        found = [
            (quote, passage)
            for passage in shown[:ANSWERING_HITS]
            for spans in self._highlighter.spans([cards[passage].whole_text])
            for quote in sentences(cards[passage], spans, weights, self._request.expects)
        ]
        if not found:
            return None
        quote, passage = max(found, key=lambda each: each[0].worth)
        return self._quote("sentence", passage, cards[passage], quote.start, quote.end)

    def _quote(
        self,
        kind: Literal["definition", "sentence"],
        passage: int,
        card: Card,
        start: int,
        end: int,
    ) -> Answer:
        catalogue, highlighter = self._catalogue, self._highlighter
        document, text = int(catalogue.document_of[passage]), quoted(card, start, end)
        text, marks = marked(text, highlighter.without_stop_words(text, *highlighter.spans([text])))
        page, file_type = int(catalogue.pages[passage]), catalogue.value("type", document)
        location = locate(card, line_at(card, start), page, file_type)
        return Answer(
            kind=kind,
            text=text,
            marks=marks,
            url=card.url,
            link=location.link,
            title=card.title,
            label=location.label or None,
            section=location.section or None,
            language=catalogue.value("lang", document) or None,
        )


def quoted(card: Card, start: int, end: int) -> str:
    """Return a stretch of a card's text and tail, saying so where it is cut short."""
    whole = card.whole_text
    text = whole[start:end].strip()
    if len(text) > MAX_LENGTH:
        return f"{text[:MAX_LENGTH].rpartition(' ')[0]} …"
    return f"{text} …" if card.tail and end >= len(whole) and not text.endswith(".") else text
