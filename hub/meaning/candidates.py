"""The words that a document can be related to: those that several documents really have.

A search finds a word by its family, so the commonest form stands for the rest.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.analysis import content_words
from hushfind.hub.analysis.stemming import stem

MIN_DOCUMENTS = 3
MAX_WORDS = 20_000
READ_LENGTH = 20_000  # In characters, from the start of a document.

Uses = NDArray[np.uint16]  # A row of places among the candidates, and a row of counts.


class Candidates:
    """The commonest words of some texts, each of which is given with its language."""

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        forms = Counter(form for text, language in texts for form in _forms(text, language))
        commonest: dict[str, str] = {}  # By stem.
        for (word, family), count in sorted(forms.items(), key=lambda item: (-item[1], item[0])):
            if count >= MIN_DOCUMENTS and len(commonest) < MAX_WORDS:
                commonest.setdefault(family, word)
        self._places = {family: place for place, family in enumerate(commonest)}
        self.words = list(commonest.values())

    def uses(self, text: str, language: str) -> Uses:
        """Return which of them a text has, and how often."""
        counts = Counter[int]()
        for (_, family), count in _forms(text, language).items():
            if family in self._places:
                counts[self._places[family]] += count
        return np.array([list(counts), list(counts.values())], np.uint16)


def _forms(text: str, language: str) -> Counter[tuple[str, str]]:
    """Count a text's words, each with its stem. Stop words and numbers are left out."""
    classified = content_words.read(text[:READ_LENGTH].replace("-", " "))
    words = classified.tokens.at(np.flatnonzero(classified.start & content_words.WORD))
    return Counter(_form(token, language) for token in words)


@lru_cache(maxsize=100_000)
def _form(token: str, language: str) -> tuple[str, str]:
    word = content_words.word_of(token).lower()
    return word, stem(word, language)
