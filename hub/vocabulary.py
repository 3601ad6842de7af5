"""The distinct chunks and spellings that a process has analysed, numbered.

Reading a chunk costs a hundred times what looking it up does, so this outlives a batch.
"""

from array import array
from functools import cache

import numpy as np
import Stemmer

from hushfind.chunks import PUNCTUATION
from hushfind.postings import Ints
from hushfind.terms import (
    LINE_END_HYPHEN,
    document_terms,
    fold,
    normalise,
    original_offsets,
    term_hash,
)

MAX_TERMS = 350_000
GAP = 0  # A chunk of one word and no term, which keeps a phrase from running on.

_NOT_IN_WORDS = frozenset("0123456789._-/+#")  # Citations and names have no family.


class Spellings(dict[str, int]):
    """Numbers terms, and words as they were written before folding."""

    def __init__(self) -> None:
        self.hashes = array("q")
        self._texts: list[str] = []
        self._stems: dict[str, dict[int, int]] = {}

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self._texts)
        self._texts.append(text)
        self.hashes.append(term_hash(text))
        return number

    def stems(self, numbers: list[int], language: str) -> list[int]:
        """Return the hash of each word's stem, or 0 where it is its own or has none."""
        known, stemmer = self._stems.setdefault(language, {}), stemmer_of(language)
        for number in set(numbers).difference(known):
            word = self._texts[number]
            stem = stemmer.stemWord(word) if stemmer and _NOT_IN_WORDS.isdisjoint(word) else word
            known[number] = term_hash(fold(stem)) if stem != word else 0
        return [known[number] for number in numbers]


class Vocabulary(dict[str, int]):
    """Maps a chunk to its number, reading it on first sight."""

    def __init__(self) -> None:
        self.spellings = Spellings()
        self._word_counts = array("q", [1])
        self._bounds = array("q", [0, 0])  # Where each chunk's terms begin.
        self._terms = array("i")  # For each: folded spelling, written spelling, position, width.

    def __missing__(self, chunk: str) -> int:
        spellings, core = self.spellings, chunk.strip(PUNCTUATION)
        if core.isascii() and core.isalnum():  # Most are one plain word.
            term = spellings[core.lower()]
            self[chunk] = number = self._add([term, term, 0, 1])
            return number
        folded = fold(chunk)
        offsets = None if folded == chunk.lower() else original_offsets(chunk, folded)
        rows: list[int] = []
        for text, position, width, start, end in document_terms(folded):
            term = written = spellings[text]
            if offsets:  # Stemmers need the accents that folding takes off.
                word = chunk[offsets[start] : offsets[end]].replace(LINE_END_HYPHEN, "")
                written = spellings[normalise(word).lower()]
            rows += (term, written, position, width)
        self[chunk] = number = self._add(rows)
        return number

    def add_name(self, name: str) -> int:
        """Number a chunk that is one term, whatever it holds."""
        if (key := f" {name}") not in self:  # No chunk of text has a space.
            self[key] = self._add([self.spellings[name], self.spellings[""], 0, 1])
        return self[key]

    def is_full(self) -> bool:
        """Say whether it is time to start afresh."""
        return max(self._bounds[-1], len(self)) > MAX_TERMS

    def arrays(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each chunk's word count and first term, the terms, and each spelling's hash."""
        words, bounds, terms, hashes = (
            np.asarray(memoryview(numbers))
            for numbers in (self._word_counts, self._bounds, self._terms, self.spellings.hashes)
        )
        return words, bounds, terms.reshape(-1, 4), hashes

    def _add(self, rows: list[int]) -> int:
        self._terms.fromlist(rows)
        self._word_counts.append(rows[-2] + 1 if rows else 0)
        self._bounds.append(len(self._terms) // 4)
        return len(self._word_counts) - 1


_current = Vocabulary()


def current_vocabulary() -> Vocabulary:
    """Return this process's vocabulary, for one batch at a time."""
    global _current
    if _current.is_full():
        _current = Vocabulary()
    return _current


@cache
def stemmer_of(language: str) -> "Stemmer.Stemmer | None":
    """Return a language's Snowball stemmer, if there is one. English is the default."""
    try:
        return Stemmer.Stemmer({"": "en", "nb": "no", "nn": "no"}.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None
