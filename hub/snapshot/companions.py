"""Finds collocations: pairs of words that stand side by side far more often than by chance.

Completion offers a word first after its companion. Stop words between the two do not count, nor
does their order, so "trustee in bankruptcy" serves whoever types `bankruptcy tr`.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from hushfind.analysis.raw_tokens import PUNCTUATION
from hushfind.analysis.stop_words import DOCUMENT_STOP_WORDS, MIN_CONTENT_LENGTH
from hushfind.analysis.terms import LINE_END_HYPHEN, fold
from hushfind.hub.analysis.content_words import word_of
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.index.postings import Ints

TEXTS_AT_ONCE = 200
MAX_TOKENS_HELD = 400_000

# A token's code is twice its word's number, plus one if punctuation follows it.
_BREAK, _SKIPPED = -1, -2


def companions(texts: Iterator[str], words: list[str], most: int) -> list[tuple[str, str]]:
    """Return the strongest pairs of these words, by count and pointwise mutual information."""
    pairs, counts = np.unique(_neighbours(texts, words), return_counts=True)
    one, other = np.divmod(pairs, max(1, len(words)))
    uses = np.bincount(one, counts, len(words)) + np.bincount(other, counts, len(words))
    # The root keeps a formula that is repeated everywhere from crowding out terms of art.
    scores = np.sqrt(counts - 0.9) * np.log(counts * uses.sum() / (uses[one] * uses[other]))
    best = np.argsort(-scores, kind="stable")[:most]
    return [(words[one[at]], words[other[at]]) for at in best if scores[at] > 0]


def _neighbours(texts: Iterator[str], words: list[str]) -> Ints:
    """Return a number for each two words that follow each other."""
    numbers = {fold(word): number for number, word in enumerate(words)}

    def code(token: str) -> int:
        key, closes = fold(word_of(token).replace(LINE_END_HYPHEN, "")), token[-1] in PUNCTUATION
        if key in DOCUMENT_STOP_WORDS or len(key) < MIN_CONTENT_LENGTH:
            return _SKIPPED if key.isalpha() and not closes else _BREAK
        return 2 * numbers[key] + closes if key in numbers else _BREAK

    cache, found = TokenCache(), [np.zeros(0, np.int64)]
    while some := list(islice(texts, TEXTS_AT_ONCE)):
        if len(cache) > MAX_TOKENS_HELD:
            cache.clear()
        codes = cache.look_up("\n".join(some).replace("\n", " ; "), code)[1]
        codes = codes[codes != _SKIPPED]
        left, right = codes[:-1] >> 1, codes[1:] >> 1
        joined = (codes[:-1] & 1 == 0) & (right >= 0) & (left != right)
        found.append((np.minimum(left, right) * len(words) + np.maximum(left, right))[joined])
    return np.concatenate(found)
