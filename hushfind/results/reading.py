"""Reads within one document: the text around a place, and the passages that a query matches."""

from collections.abc import Callable

import numpy as np

from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.index.card_sections import Kind
from hushfind.index.cards import Card
from hushfind.index.postings import Field
from hushfind.results.highlighter import Find, Highlighter, find
from hushfind.results.locations import Locator, heading_line
from hushfind.results.snippets import marked
from hushfind.search.matcher import Matcher
from hushfind.search.phrases import candidates
from hushfind.search.term_reader import TermReader
from hushfind.wire.reading import Excerpt, Passage, PassageSection, ReadRequest
from hushfind.wire.search import SearchRequest

PASSAGES_BEFORE = 2
PASSAGES_AFTER = 5
MAX_CHECKED = 300  # Passages, in one step of seeking.
MAX_QUOTE_CHECKS = 24


class _Marker:
    """Marks one query's words in one document. Passages are counted from the document's first."""

    def __init__(
        self, term_reader: TermReader, request: SearchRequest, document: int, find: Find
    ) -> None:
        self._matcher = matcher = Matcher(term_reader, request)
        self._term_reader, self._own = term_reader, term_reader.catalogue.bounds(document)
        self._highlighter = Highlighter(matcher.words, matcher.phrases, find)

    def candidates(self) -> list[int]:
        """Return the passages that may have a mark, in order."""
        own, words = self._own, self._matcher.words
        telling = [each for each in words if each.quoted or each.term not in UNMARKED_TERMS]
        possible = np.zeros(own.stop - own.start, bool)
        for word in telling or words:
            if word.alone:
                possible |= word.stats.common or word.stats.frequencies.cells[own] > 0
        if self._matcher.phrases:
            starts, _ = candidates(self._term_reader, self._matcher.phrases)
            possible[starts[(own.start <= starts) & (starts < own.stop)] - own.start] = True
        return np.flatnonzero(possible).tolist()

    def marked(self, card: Card) -> tuple[str, list[tuple[int, int]]]:
        """Return a card's text as it is shown, with its marks."""
        text, highlighter = f"{card.text} {card.tail}", self._highlighter
        spans = highlighter.without_stop_words(text, *highlighter.spans([text]))
        return marked(card.text, [span for span in spans if span[1] <= len(card.text)])


class DocumentReader:
    """Answers one request. `read` returns the card of any passage of the index."""

    def __init__(
        self,
        term_reader: TermReader,
        read: Callable[[int], Card],
        document: int,
        request: ReadRequest,
        find: Find = find,
    ) -> None:
        own = term_reader.catalogue.bounds(document)
        self._term_reader, self._document, self._request = term_reader, document, request
        self._first, self._count, self._find = own.start, own.stop - own.start, find
        self._card: Callable[[int], Card] = lambda index: read(own.start + index)
        self._marker = request.search and _Marker(term_reader, request.search, document, find)

    def excerpt(self) -> Excerpt:
        """Return what the request asks for."""
        start, seek, marker = self._request.passage, self._request.seek, self._marker
        if not seek:
            return self._around(self._place())
        if not marker:
            return Excerpt(passages=[])
        if seek == "previous":
            ahead = [each for each in reversed(marker.candidates()) if each <= start]
        else:
            ahead = [each for each in marker.candidates() if each >= start]
        resume = ahead[MAX_CHECKED] if len(ahead) > MAX_CHECKED else None
        found = (each for each in ahead[:MAX_CHECKED] if marker.marked(self._card(each))[1])
        if seek == "all":
            return Excerpt(passages=list(map(self._passage, found)), resume=resume)
        target = next(found, None)
        return Excerpt(passages=[], resume=resume) if target is None else self._around(target)

    def _place(self) -> int:
        """Return the passage with the quote, or else with the label, or else the one named."""
        request, labelled = self._request, self._labelled()
        named = min(request.passage, self._count - 1)
        likely = named if labelled is None else labelled
        if request.quote:
            marker = _Marker(self._term_reader, request.quote, self._document, self._find)
            nearest = sorted(marker.candidates(), key=lambda each: abs(each - likely))
            for each in [named, likely, *nearest[:MAX_QUOTE_CHECKS]]:
                if marker.marked(self._card(each))[1]:
                    return each
        return likely

    def _labelled(self) -> int | None:
        for term in self._request.labels:
            indexes = self._term_reader.postings(int(term, 16), Field.LABEL).passages.tolist()
            own = [at for each in indexes if 0 <= (at := each - self._first) < self._count]
            if own:
                return int(min(own, key=lambda each: abs(each - self._request.passage)))
        return None

    def _around(self, target: int) -> Excerpt:
        end = min(target + PASSAGES_AFTER + 1, self._count)
        indexes = range(max(0, target - PASSAGES_BEFORE), end)
        return Excerpt(passages=list(map(self._passage, indexes)), target=target)

    def _passage(self, index: int) -> Passage:
        catalogue, card = self._term_reader.catalogue, self._card(index)
        page = int(catalogue.pages[self._first + index])
        locator = Locator(card, page, catalogue.value("type", self._document))
        location = locator.locate(0)
        text, marks = self._marker.marked(card) if self._marker else marked(card.text, [])
        headings = {heading_line(locator.lines, section) for section in locator.sections}
        headings |= {line for line, _ in card.headings}
        return Passage(
            index=index,
            count=self._count,
            page=page or None,
            url=card.url,
            link=location.link,
            title=card.title,
            language=catalogue.value("lang", self._document) or None,
            text=text,
            marks=marks,
            headings=sorted(line for line in headings if line is not None),
            section=location.section or None,
            sections=[
                PassageSection(
                    first=each.first,
                    end=each.end,
                    label=each.label,
                    heading=each.heading,
                    subsection=each.kind == Kind.SUBSECTION,
                )
                for each in locator.sections
            ],
        )
