"""Finds a query's words and phrases in text, knowing only their hashes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from operator import itemgetter

from hushfind.analysis.compounds import SHORTEST_COMPOUND, has_part, part_terms
from hushfind.analysis.raw_tokens import BETWEEN_TOKENS, HashedTerm, token_terms, word_count
from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.index.cards import Card
from hushfind.search.phrases import Phrase
from hushfind.search.term_reader import QueryTerm

Span = tuple[int, int, int]  # Start, end, and which of the query's words.
Find = Callable[[str, frozenset[int]], list[HashedTerm]]

_START = itemgetter(3)
_NAME = re.compile(r"[A-Z]{2,}|(?<=[A-Za-zé] )[A-Z]")  # As in `UN` and `vitamin D`.


def find(text: str, wanted: frozenset[int]) -> list[HashedTerm]:
    """Return the wanted terms of the text, in order."""
    found, words, offset, parts = [], 0, 0, part_terms(wanted)
    for chunk in BETWEEN_TOKENS.split(text):
        terms = token_terms(chunk)
        for term, position, width, start, end in terms:
            if term in wanted:
                found.append((term, words + position, width, offset + start, offset + end))
            if parts and end - start >= SHORTEST_COMPOUND:
                place = words + position, width, offset + start, offset + end
                found += [(part, *place) for part in parts if has_part(chunk[start:end], part)]
        words, offset = words + word_count(terms), offset + len(chunk) + 1
    return found


class Highlighter:
    """Marks what one query looks for."""

    def __init__(self, words: list[QueryTerm], phrases: list[Phrase], find: Find) -> None:
        self._phrases, self._find = phrases, find
        self._exact = {word.term: index for index, word in enumerate(words)}
        self._alone: dict[int, list[int]] = {term: [] for phrase in phrases for term in phrase}
        stop_words = {
            index
            for index, word in enumerate(words)
            if word.term in UNMARKED_TERMS and not word.quoted and word.term not in self._alone
        }
        says_more = any(
            word.stats.documents for at, word in enumerate(words) if at not in stop_words
        )
        self._unmarked = stop_words if says_more else set()
        for index, word in enumerate(words):
            for term in word.stats.terms if word.alone else ():
                self._alone.setdefault(term, []).append(index)
        self._wanted = frozenset(self._alone)

    def spans(self, texts: list[str]) -> list[list[Span]]:
        """Return each text's matches in order. A phrase's words count only where all of it stands.

        The texts are read as one, which takes much less time.
        """
        found, spans, first, offset = self._find("  ".join(texts), self._wanted), [], 0, 0
        for text in texts:
            last = bisect_left(found, offset + len(text) + 1, first, key=_START)
            spans.append(self._spans(found[first:last], offset))
            first, offset = last, offset + len(text) + 2
        return spans

    def _spans(self, found: list[HashedTerm], offset: int) -> list[Span]:
        alone = self._alone
        spans = [
            (a - offset, b - offset, word) for term, _, _, a, b in found for word in alone[term]
        ]
        for terms in occurrences(found, self._phrases) if self._phrases else ():
            spans += [(a - offset, b - offset, self._exact[term]) for term, _, _, a, b in terms]
        return sorted(set(spans))

    def without_stop_words(self, text: str, spans: list[Span]) -> list[Span]:
        """Leave out stop words, unless they are names, were quoted or are all that was found."""
        if not (unmarked := self._unmarked):
            return spans
        return [s for s in spans if s[2] not in unmarked or _NAME.fullmatch(text, s[0], s[1])]

    def holds(self, card: Card, phrases: list[Phrase]) -> bool:
        """Say whether any of the phrases starts in the passage."""
        return self._starts_in(card.text, card.tail, phrases)

    def describes(self, card: Card, phrases: list[Phrase]) -> bool:
        """Say whether any of the phrases stands in the title, or in what describes the document."""
        return any(self._starts_in(text, "", phrases) for text in (card.title, *card.about()))

    def _starts_in(self, text: str, tail: str, phrases: list[Phrase]) -> bool:
        found = self._find(f"{text} {tail}", frozenset[int]().union(*phrases))
        return any(terms[0][3] < len(text) for terms in occurrences(found, phrases))


def occurrences(found: list[HashedTerm], phrases: list[Phrase]) -> Iterator[list[HashedTerm]]:
    """Yield the terms of each place where one of the phrases stands."""
    by_place = {term[:2]: term for term in found}
    for phrase in phrases:
        for position in [term[1] for term in found if term[0] == phrase[0]]:
            terms = []
            for wanted in phrase:
                if not (term := by_place.get((wanted, position))):
                    break
                terms.append(term)
                position += term[2]
            else:
                yield terms
