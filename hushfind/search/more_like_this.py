"""`like:` finds the documents whose SimHash signatures are nearest in Hamming distance.

A large snapshot leaves the later words of its signatures out, as zeros.
"""

import numpy as np

from hushfind.index.catalogue import KINDS, SIGNATURE, SIGNATURE_WORD_BITS, Catalogue
from hushfind.index.postings import Ints

CANDIDATES = 400
CANDIDATE_SHARE = 50  # In a large collection, one document in so many is a candidate.
MIN_SIMILARITY = 24  # Bits that agree, less those that differ. Chance gives 0, give or take 16.
MIN_IMAGE_SIMILARITY = 17  # For each word of the signature: all but 7 of its 31 bits.


def handle(catalogue: Catalogue, document: int) -> str | None:
    """Return what names a document after `like:`: the start of its signature, if it has one."""
    first, second = (int(catalogue[name][document]) for name in SIGNATURE[:2])
    return f"{first:08x}{second:08x}" if first else None


def likeness(catalogue: Catalogue, like: str) -> Ints:
    """Return a number for each document: higher for the closer, and 0 unless it is a candidate."""
    first, second = (catalogue[name] for name in SIGNATURE[:2])
    named = catalogue.live & (first == int(like[:8], 16)) & (second == int(like[8:], 16))
    similarity = np.zeros(len(catalogue), np.int32)
    if not (first[target := int(named.argmax())] and named[target]):
        return similarity
    words = [catalogue[name] for name in SIGNATURE if catalogue[name][target]]
    for column in words:
        differing = np.bitwise_count(column ^ column[target]).astype(np.int32)
        similarity += np.where(column, SIGNATURE_WORD_BITS - 2 * differing, 0)
    is_image = catalogue["kinds"][target] & KINDS["images"]
    similarity[~catalogue.of_kind("images" if is_image else "all")] = 0
    copies = catalogue.copies
    similarity[copies[catalogue.originals(copies) == catalogue.originals(np.array(target))]] = 0
    similarity[target] = 0
    place = max(0, len(similarity) - max(CANDIDATES, catalogue.live_count // CANDIDATE_SHARE))
    least = MIN_IMAGE_SIMILARITY * len(words) if is_image else MIN_SIMILARITY
    similarity[similarity < max(least, np.partition(similarity, place)[place])] = 0
    return similarity
