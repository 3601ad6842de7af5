"""`like:` finds the texts that share a document's commonest words, or the images that look like it.

A handle of 64 bits names the document. A text's holds the buckets of its five commonest words, and
the index lists under each bucket the texts that have it among theirs, with a weight. So a handle
says which lists to read, and their dot product estimates a cosine. An image's handle is its
perceptual hash, which is compared with those in the catalogue.
"""

import numpy as np

from hushfind.analysis.terms import term_hash
from hushfind.index.catalogue import KINDS, PICTURE_HASH, Catalogue
from hushfind.index.postings import COUNT, Field, Ints
from hushfind.search.term_reader import TermReader

BUCKET_BITS = 11
WEIGHTS = (5, 4, 4, 3, 3)  # Of a handle's buckets, which it has from its lowest bits up.
CANDIDATES = 400
CANDIDATE_SHARE = 50  # In a large collection, one document in so many is a candidate.
MAX_PICTURE_DISTANCE = 14  # Of 62 bits.


def list_name(key: str | int) -> str:
    """Name the list, in `Field.PLACE`, of the documents that have a handle or a bucket."""
    return f"like {key}" if isinstance(key, str) else f"bucket {key}"


def like_terms(like: str | None) -> list[int]:
    """Return the terms whose lists `likeness` may need: the handle's, and then its buckets'."""
    if not like:
        return []
    buckets = [(int(like, 16) >> BUCKET_BITS * at) % 2**BUCKET_BITS for at in range(len(WEIGHTS))]
    return [term_hash(list_name(key)) for key in (like, *buckets)]


def likeness(term_reader: TermReader, like: str) -> Ints:
    """Return a number for each document: higher for the closer, and 0 unless it is a candidate."""
    catalogue, (own, *buckets) = term_reader.catalogue, like_terms(like)
    similarity = np.zeros(len(catalogue), np.int32)
    term_reader.unread([own])
    named = catalogue.document_of[term_reader.postings(own, Field.PLACE).passages]
    if not len(named):
        return similarity
    if catalogue["kinds"][named[0]] & KINDS["images"]:
        _compare_pictures(catalogue, named[0], similarity)
    else:
        term_reader.unread(buckets)
        for term, weight in zip(buckets, WEIGHTS, strict=True):
            passages, values, _ = term_reader.postings(term, Field.PLACE)
            similarity[catalogue.document_of[passages]] += weight * (values & COUNT)
    copies = catalogue.copies
    similarity[copies[np.isin(catalogue.originals(copies), catalogue.originals(named))]] = 0
    similarity[named] = 0
    place = max(0, len(similarity) - max(CANDIDATES, catalogue.live_count // CANDIDATE_SHARE))
    similarity[similarity < np.partition(similarity, place)[place]] = 0
    return similarity


def _compare_pictures(catalogue: Catalogue, target: int, similarity: Ints) -> None:
    images = np.flatnonzero(catalogue.of_kind("images"))
    differing = (catalogue[name][images] ^ catalogue[name][target] for name in PICTURE_HASH)
    distances = sum(np.bitwise_count(each).astype(np.int32) for each in differing)
    similarity[images] = np.maximum(MAX_PICTURE_DISTANCE + 1 - distances, 0)
