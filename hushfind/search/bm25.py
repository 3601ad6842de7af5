"""Okapi BM25: a term gives a document `idf * saturation(frequency, length_norm)`.

`term_frequencies` weights the fields before saturation, as BM25F does. `ranking` adds the rest.
"""

import math

from hushfind.index.postings import Floats

K1 = 2.0  # The higher it is, the more a repeated term adds.
B = 0.75  # From 0 to 1: how much a document's length counts against it.
IDF_STEPS = 1024  # An IDF is rounded up, as logarithms differ in their last bit between languages.


def idf(document_frequency: int, document_count: int) -> float:
    """Return the inverse document frequency, in Lucene's form, which is never negative."""
    lacking = max(0, document_count - document_frequency)
    return (
        math.ceil(math.log(1 + (lacking + 0.5) / (document_frequency + 0.5)) * IDF_STEPS)
        / IDF_STEPS
    )


def length_norm(relative_length: Floats) -> Floats:
    """Return the term frequency at which a document of this length gets half the highest score."""
    return K1 * (1 - B + B * relative_length)


def saturation(frequency: Floats, norm: Floats) -> Floats:
    """Return a term's score before its IDF. It nears `K1 + 1` as the frequency grows."""
    return frequency * (K1 + 1) / (frequency + norm)
