"""A document's SimHash (signature): which side of each of 248 random hyperplanes its words fall on.

The share of bits in which two signatures differ estimates the angle between the documents' vectors
(Charikar, 2002). A word's place in each hyperplane is a bit that its hash gives, so nothing is
stored, and a document's signature does not depend on any other. A picture's is its perceptual hash.
"""

from typing import Any

import numpy as np

from hushfind.hub.analysis.content_words import CodedText
from hushfind.hub.compilation.jit import njit
from hushfind.index.postings import Floats, Ints

SIGNATURE = tuple(f"signature_{word}" for word in range(8))  # Its columns in the commit log.
SIGNATURE_WORD_BITS = 31
MIN_WORDS = 3  # Different ones.
_WORD_MASK = (1 << SIGNATURE_WORD_BITS) - 1
_WORDS = len(SIGNATURE)


def vector(text: CodedText) -> tuple[Ints, Floats]:
    """Return a text's different words, and how often it has each."""
    words, counts = np.unique(text.words(), return_counts=True)
    return words, counts.astype(np.float64)


def of_words(words: Ints, weights: Floats) -> list[int]:
    """Return the signature of a vector, which is all zeros if it has too few words."""
    if len(words) < MIN_WORDS:
        return [0] * _WORDS
    return list(_project(words.astype(np.uint64), weights.astype(np.float32)).tolist())


def of_picture(perceptual_hash: str) -> list[int]:
    """Return a picture's signature: its perceptual hash, repeated to fill it."""
    number = int(perceptual_hash, 16)
    return [number >> 32 & _WORD_MASK or 1, number & _WORD_MASK or 1] * (_WORDS // 2)


@njit()
def _project(words: Any, weights: Any) -> Any:
    signature, half = np.zeros(_WORDS, np.int64), weights.sum() / 2
    sums, places = np.empty(32, np.float32), (1 << np.arange(32)).astype(np.uint32)
    for part in range(_WORDS):
        sums[:] = 0
        for at in range(len(words)):
            bits = np.uint32(_mixed(words[at] * np.uint64(_WORDS) + np.uint64(part)))
            weight = weights[at]
            for bit in range(32):
                sums[bit] += weight if bits & places[bit] else np.float32(0)
        for bit in range(SIGNATURE_WORD_BITS):
            signature[part] |= np.int64(sums[bit] > half) << bit
    return signature


@njit(inline="always")
def _mixed(number: Any) -> Any:
    """Return 32 bits that look random, by multiplying and folding twice."""
    number *= np.uint64(0x9E3779B97F4A7C15)
    number ^= number >> np.uint64(32)
    return number * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(32)
