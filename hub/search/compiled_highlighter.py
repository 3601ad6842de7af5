"""A compiled version of `highlighter.find`. Each distinct raw token is analysed in Python once."""

import threading
from array import array
from functools import lru_cache
from typing import Any, cast

import numpy as np

from hushfind.analysis.compounds import part_terms
from hushfind.analysis.raw_tokens import TRAILING_PUNCTUATION, HashedTerm, analyse_token
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.hub.compilation.jit import njit
from hushfind.index.postings import Ints
from hushfind.results import highlighter


class CompiledHighlighter:
    """Safe to share between threads. It forgets everything when it is full."""

    def __init__(self, max_terms: int = 250_000) -> None:
        self._lock, self._max_terms = threading.Lock(), max_terms
        self._tokens = TokenCache(TRAILING_PUNCTUATION, joins=True)
        self._terms = array("q")  # For each: its hash; its position, width, start and end.

    def find(self, text: str, wanted: frozenset[int]) -> list[HashedTerm]:
        """Return the wanted terms of the text, in order."""
        if part_terms(wanted):  # A token's terms do not say which parts it has.
            return highlighter.find(text, wanted)
        with self._lock:
            if max(len(self._tokens), len(self._terms) // 2) > self._max_terms:
                self._tokens, self._terms = TokenCache(TRAILING_PUNCTUATION, joins=True), array("q")
            tokens, numbers = self._tokens.look_up(text, self._read)
            found = _pick(numbers, tokens.bounds, self._terms, _array(wanted))
        return cast(list[HashedTerm], found)

    def _read(self, token: str) -> int:
        """Return where the token's terms start and end, as one number.

        Most tokens are one bare word. Those get its hash, inverted, which saves a look into memory.
        """
        first, terms = len(self._terms), analyse_token(token)
        if len(terms) == 1 and terms[0][4] - terms[0][3] == len(token):
            return ~terms[0][0]
        for term, position, width, start, end in terms:
            self._terms.fromlist([term, position << 40 | width << 32 | start << 16 | end])
        return first << 32 | len(self._terms)


@lru_cache(maxsize=8)
def _array(wanted: frozenset[int]) -> Ints:
    return np.fromiter(wanted, np.int64, len(wanted))


@njit()
def _pick(numbers: Any, bounds: Any, terms: Any, wanted: Any) -> Any:
    maybe_wanted = np.zeros(1024, np.bool_)
    for term in wanted:
        maybe_wanted[term & 1023] = True
    found, words = [(0, 0, 0, 0, 0)][:0], 0
    for token, number in enumerate(numbers):
        start, position = bounds[token, 0], -1
        if number < 0:
            if maybe_wanted[~number & 1023] and ~number in wanted:
                found.append((~number, words, 1, start, bounds[token, 1]))
            words += 1
            continue
        for at in range(number >> 32, number & 0xFFFFFFFF, 2):
            term, packed = terms[at], terms[at + 1]
            position = packed >> 40
            if maybe_wanted[term & 1023] and term in wanted:
                first, last = start + (packed >> 16 & 0xFFFF), start + (packed & 0xFFFF)
                found.append((term, words + position, packed >> 32 & 0xFF, first, last))
        words += position + 1
    return found
