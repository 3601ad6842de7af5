"""What the index keeps for `like:`: a document's handle, and the lists that it is found in.

`hushfind/search/more_like_this.py` reads them.
"""

import numpy as np

from hushfind.hub.analysis.simhash import MIN_WORDS
from hushfind.index.postings import COUNT, Floats, Ints
from hushfind.search.more_like_this import BUCKET_BITS, WEIGHTS
from hushfind.urls import url_hash

LISTED_WORDS = 24
WEIGHT_SCALE = 20  # A word's weight is this times its part of a vector of length 1.


def buckets(words: Ints, counts: Floats) -> dict[int, int]:
    """Return the weights of the buckets of a vector's commonest words, the highest first."""
    if len(words) < MIN_WORDS:
        return {}
    top = np.argsort(-counts, kind="stable")[:LISTED_WORDS]
    weights = np.rint(WEIGHT_SCALE * counts[top] / np.sqrt(counts @ counts)).clip(1, COUNT)
    found: dict[int, int] = {}
    for word, weight in zip(words[top].tolist(), weights.tolist(), strict=True):
        found.setdefault(word % 2**BUCKET_BITS, int(weight))
    return found


def text_handle(url: str, weights: dict[int, int]) -> str:
    """Return a text's handle, or "". Its URL tells it from others with the same commonest words."""
    if not weights:
        return ""
    number = url_hash(url)
    for bucket in reversed((list(weights) * len(WEIGHTS))[: len(WEIGHTS)]):
        number = number << BUCKET_BITS | bucket
    return f"{number % 2**64:016x}"


def picture_handle(signature: list[int]) -> str:
    """Return an image's handle."""
    return f"{signature[0]:08x}{signature[1]:08x}"
