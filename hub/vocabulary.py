"""The distinct chunks that a process has analysed, numbered, with their terms and stems.

Reading a chunk costs a hundred times what looking it up does, so this outlives a batch.
"""

from array import array
from functools import cache

import numpy as np
import Stemmer

from hushfind.chunks import HashedTerm, read_chunk, word_count
from hushfind.postings import Ints
from hushfind.terms import LINE_END_HYPHEN, fold, normalise, term_hash

MAX_TERMS = 600_000
GAP = 0  # A chunk of one word and no term, which keeps a phrase from running on.

_NOT_IN_WORDS = frozenset("0123456789._-/+#")  # Citations and names have no family.


class Vocabulary(dict[str, int]):
    """Maps a chunk to its number, reading it on first sight."""

    def __init__(self) -> None:
        self.word_counts = array("q", [1])
        self._texts = [""]
        self._bounds = array("q", [0, 0])  # Where each chunk's terms begin.
        self._terms = array("q")  # The fields of each, flat.
        self._stems: dict[str, dict[int, tuple[int, ...]]] = {}

    def __missing__(self, chunk: str) -> int:
        self[chunk] = number = self.add(chunk, read_chunk(chunk))
        return number

    def add(self, chunk: str, terms: list[HashedTerm]) -> int:
        """Give a number to a chunk with these terms."""
        self._texts.append(chunk)
        self.word_counts.append(word_count(terms))
        for term in terms:
            self._terms.extend(term)
        self._bounds.append(self._bounds[-1] + len(terms))
        return len(self._texts) - 1

    def is_full(self) -> bool:
        """Say whether it is time to start afresh."""
        return max(self._bounds[-1], len(self)) > MAX_TERMS

    def arrays(self) -> tuple[Ints, Ints, Ints]:
        """Return each chunk's word count and first term, and a row for each term, uncopied."""
        words, bounds, terms = (
            np.frombuffer(numbers, np.int64)
            for numbers in (self.word_counts, self._bounds, self._terms)
        )
        return words, bounds, terms.reshape(-1, len(HashedTerm._fields))

    def stems(self, numbers: set[int], language: str) -> list[int]:
        """Return word hash, stem hash, word hash and so on, for the chunks' words."""
        if not (stemmer := _stemmer(language)):
            return []
        known = self._stems.setdefault(language, {})
        for number in numbers.difference(known):
            known[number] = self._stem(number, stemmer)
        return [each for number in numbers for each in known[number]]

    def _stem(self, number: int, stemmer: Stemmer.Stemmer) -> tuple[int, ...]:
        pairs: list[int] = []
        size = len(HashedTerm._fields)
        for at in range(self._bounds[number] * size, self._bounds[number + 1] * size, size):
            term, _, _, start, end = self._terms[at : at + size]
            # Stemmers need the accents that folding takes off.
            word = self._texts[number][start:end].lower()
            word = word if word.isascii() else normalise(word.replace(LINE_END_HYPHEN, ""))
            if _NOT_IN_WORDS.isdisjoint(word) and (stem := stemmer.stemWord(word)) != word:
                pairs += (term, term_hash(fold(stem)))
        return tuple(pairs)


_current = Vocabulary()


def current_vocabulary() -> Vocabulary:
    """Return this process's vocabulary, for one batch at a time."""
    global _current
    if _current.is_full():
        _current = Vocabulary()
    return _current


@cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer({"": "en", "nb": "no", "nn": "no"}.get(language, language), 0)
    except KeyError:
        return None
