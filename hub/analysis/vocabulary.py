"""Numbers the distinct raw tokens that a process has analysed, and keeps their terms and stems.

Analysing a token costs a hundred times what looking it up does, so this outlives a batch.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from hushfind.analysis.compounds import part_term
from hushfind.analysis.raw_tokens import TRAILING_PUNCTUATION, plain_word, written_terms
from hushfind.analysis.terms import LINE_END_HYPHEN, fold, normalise, term_hash
from hushfind.hub.analysis.stemming import stem
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.hub.analysis.word_forms import compound_parts, irregular_forms, spelled_out_stem
from hushfind.index.postings import Ints

MAX_TERMS = 550_000
GAP = 0  # A token of one word and no term, which keeps a phrase from running on.
NO_LANGUAGE = "und"  # Undetermined, so its words have no other forms.

_NOT_IN_WORDS = frozenset("0123456789._-/+#")  # Citations and names have no family.
# Hashes: a term, its stem or 0, its other stems, and each of its parts as term, stem and word.
_Word = tuple[int, int, Sequence[int], Sequence[tuple[int, int, int]]]


class Vocabulary:
    """A token has a number for each language, as its stems may differ."""

    def __init__(self) -> None:
        self._tokens, self._names = TokenCache(TRAILING_PUNCTUATION, joins=True), dict[str, int]()
        self._word_counts = array("i", [1])
        self._bounds = array("i", [0, 0])  # Where each token's terms begin.
        self._hashes = array("q")  # For each term: its own, and its stem's or 0.
        self._places = array("i")  # For each term: position and width.
        self._links = array("q")

    def numbers(self, text: str, language: str) -> Ints:
        """Return the numbers of a text's tokens."""
        return self._tokens.look_up(text, partial(self._read, language), language)[1]

    def numbers_of_all(self, texts: list[str], language: str) -> tuple[Ints, Ints]:
        """Return the numbers of some texts' tokens, and where each text's end among them."""
        # No token goes on across two spaces.
        read, whole = partial(self._read, language), "  ".join(texts)
        tokens, numbers = self._tokens.look_up(whole, read, language)
        ends = np.cumsum([len(text) + 2 for text in texts])
        return numbers.astype(np.int32), tokens.bounds[:, 0].searchsorted(ends)

    def name_number(self, name: str) -> int:
        """Number a token that is one term, whatever it holds."""
        if name not in self._names:
            self._names[name] = self._add([term_hash(name), 0], [0, 1])
        return self._names[name]

    def is_full(self, most: int) -> bool:
        """Say whether it has used up its memory. A name takes about as much as three terms."""
        return max(self._bounds[-1], len(self._bounds)) + 3 * len(self._names) > most

    def arrays(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each token's word count and first term, and each term's hashes and place."""
        words, bounds, hashes, places = (
            np.asarray(memoryview(numbers))
            for numbers in (self._word_counts, self._bounds, self._hashes, self._places)
        )
        return words, bounds, hashes.reshape(-1, 2), places.reshape(-1, 2)

    def links(self) -> Ints:
        """Return the rows of terms, each with the hash of one more stem that it has."""
        return np.asarray(memoryview(self._links)).reshape(-1, 2)

    def _read(self, language: str, token: str) -> int:
        hashes, places = list[int](), list[int]()
        if word := plain_word(token).lower():
            self._read_term(language, word, word, (0, 1), hashes, places)
            return self._add(hashes, places)
        for text, position, width, start, end in written_terms(token):
            written = text
            if not token.isascii():  # Stemmers need the accents that folding takes off.
                word = normalise(token[start:end].replace(LINE_END_HYPHEN, "")).lower()
                written = word if fold(word) == text else text
            self._read_term(language, text, written, (position, width), hashes, places)
        return self._add(hashes, places)

    def _read_term(
        self,
        language: str,
        text: str,
        written: str,
        place: tuple[int, int],
        hashes: list[int],
        places: list[int],
    ) -> None:
        """Add a term to `hashes` and `places`, and one for each part if it is a compound."""
        row = self._bounds[-1] + len(hashes) // 2
        term, stemmed, forms, parts = _analysed(language, text, written)
        hashes += (term, stemmed)
        places += place
        for form in forms:
            self._links.extend((row, form))
        for term, stemmed, word in parts:
            if term not in hashes:  # Its other spelling may have had it.
                self._links.extend((row := row + 1, word))
                hashes += (term, stemmed)
                places += place

    def _add(self, hashes: list[int], places: list[int]) -> int:
        self._hashes.fromlist(hashes)
        self._places.fromlist(places)
        self._word_counts.append(places[-2] + 1 if places else 0)
        self._bounds.append(len(self._places) // 2)
        return len(self._word_counts) - 1


@lru_cache(maxsize=20_000)  # A word comes in many tokens: `fee`, `Fee`, `fee)`, `late-fee`.
def _analysed(language: str, text: str, written: str) -> _Word:
    if language == NO_LANGUAGE or not _NOT_IN_WORDS.isdisjoint(written):
        return term_hash(text), 0, (), ()
    stemmed, forms = stem(written, language), irregular_forms(written, language)
    forms += filter(None, [spelled_out_stem(written, language)])
    parts = compound_parts(written, language)
    return (
        term_hash(text),
        term_hash(fold(stemmed)) if stemmed != written else 0,
        [term_hash(fold(form)) for form in forms],
        [
            (part_term(part), term_hash(fold(stem(part, language))), term_hash(part))
            for part in parts
        ],
    )


_current = Vocabulary()


def current_vocabulary(most: int = MAX_TERMS) -> Vocabulary:
    """Return this process's vocabulary, for one batch at a time. A full one is replaced."""
    global _current
    if _current.is_full(most):
        _current = Vocabulary()
    return _current
