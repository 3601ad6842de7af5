"""The words that a document can be related to: those that several documents really have.

A search finds a word by its family, so the commonest form stands for the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.analysis.content_words import MAX_CODES, WORD, code_of, word_of
from hushfind.hub.analysis.stemming import stem
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.index.postings import Ints

MIN_DOCUMENTS = 3
MAX_WORDS = 20_000
READ_LENGTH = 20_000  # In characters, from the start of a document.

Uses = NDArray[np.uint16]  # A row of places among the candidates, and a row of counts.
_Form = tuple[str, str]  # A word and its stem.
_NONE = -1


class Candidates:
    """The commonest words of some texts, each of which is given with its language."""

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        commonest: dict[str, str] = {}  # By stem.
        for (word, family), count in sorted(_forms(texts), key=lambda item: (-item[1], item[0])):
            if count >= MIN_DOCUMENTS and len(commonest) < MAX_WORDS:
                commonest.setdefault(family, word)
        self._places = {family: place for place, family in enumerate(commonest)}
        self._tokens = TokenCache()
        self.words = list(commonest.values())

    def uses(self, text: str, language: str) -> Uses:
        """Return which of them a text has, in the order of their first use, and how often."""
        places = _numbered(text, language, self._tokens, lambda f: self._places.get(f[1], _NONE))
        found, firsts, counts = np.unique(places, return_index=True, return_counts=True)
        return np.array([found, counts], np.uint16).take(firsts.argsort(), axis=1)


def _forms(texts: Iterable[tuple[str, str]]) -> list[tuple[_Form, int]]:
    """Return each form with the number of texts that have it."""
    numbers, counts, tokens = dict[_Form, int](), Counter[int](), TokenCache()
    for text, language in texts:
        own = _numbered(text, language, tokens, lambda f: numbers.setdefault(f, len(numbers)))
        counts.update(set(own.tolist()))
    return [(form, counts[number]) for form, number in numbers.items()]


def _numbered(text: str, language: str, tokens: TokenCache, number: Callable[[_Form], int]) -> Ints:
    """Return the numbers of a text's words. Stop words and numbers are left out."""

    def read(token: str) -> int:
        if not code_of(token) & WORD:
            return _NONE
        return number((word := word_of(token).lower(), stem(word, language)))

    if len(tokens) > MAX_CODES:
        tokens.clear()
    numbers = tokens.look_up(text[:READ_LENGTH].replace("-", " "), read, language)[1]
    return numbers.compress(numbers != _NONE)
