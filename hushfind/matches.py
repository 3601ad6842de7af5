"""Finds a query's words and phrases in text, knowing only their hashes.

`web/matches.js` is the same in JavaScript.
"""

from collections.abc import Iterator
from itertools import accumulate, compress, count
from operator import not_

from hushfind.cards import Card
from hushfind.chunks import chunk_hashes, chunk_terms, word_count
from hushfind.phrases import Phrase
from hushfind.ranking import Sought

Span = tuple[int, int, int]  # Start, end, and which of the query's words.
_Found = dict[tuple[int, int], tuple[int, int, int]]  # (hash, position): (width, start, end)


class Matcher:
    """Marks what one query looks for."""

    def __init__(self, words: list[Sought], phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._exact = {word.term: index for index, word in enumerate(words)}
        self._alone: dict[int, list[int]] = {}
        for index, word in enumerate(words):
            for term in word.entry.terms if word.alone else ():
                self._alone.setdefault(term, []).append(index)
        self._wanted = frozenset(self._alone).union(*phrases)

    def spans(self, text: str) -> list[Span]:
        """Return every match in order. A phrase's words count only where all of it stands."""
        found = _find(text, self._wanted)
        spans = {
            (start, end, index)
            for (term, _), (_, start, end) in found.items()
            for index in self._alone.get(term, ())
        }
        for phrase in self._phrases:
            for places in _phrase_places(found, phrase):
                spans.update((*at, self._exact[t]) for t, at in zip(phrase, places, strict=True))
        return sorted(spans)


def holds(card: Card, phrases: list[Phrase]) -> bool:
    """Say whether any of the phrases starts in the passage, or stands in what describes it."""
    wanted = frozenset[int]().union(*phrases)
    texts = [(f"{card.text} {card.tail}", len(card.text))]
    texts += [(text, len(text)) for text in (card.title, *card.about())]
    for text, end in texts:
        found = _find(text, wanted)
        if any(at[0][0] < end for phrase in phrases for at in _phrase_places(found, phrase)):
            return True
    return False


def _find(text: str, wanted: frozenset[int]) -> _Found:
    """Locate the wanted terms. Positions tell only whether two words are neighbours."""
    chunks = text.replace("\n", " ").split(" ")
    hashes = list(map(chunk_hashes, chunks))
    lengths = [0, *accumulate(map(len, chunks))]
    found: _Found = {}
    base, previous = 0, -1
    for index in compress(count(), map(not_, map(wanted.isdisjoint, hashes))):
        base += any(hashes[previous + 1 : index])
        terms, offset, previous = chunk_terms(chunks[index]), lengths[index] + index, index
        for term, position, width, start, end in terms:
            if term in wanted:
                found[term, base + position] = (width, offset + start, offset + end)
        base += word_count(terms)
    return found


def _phrase_places(found: _Found, phrase: Phrase) -> Iterator[list[tuple[int, int]]]:
    for first, position in found:
        if first != phrase[0]:
            continue
        places = []
        for term in phrase:
            if (term, position) not in found:
                break
            width, start, end = found[term, position]
            places.append((start, end))
            position += width
        else:
            yield places
