"""Impact ordering: puts a common term's highest-scoring documents in its first records.

So one round gets the likeliest results of a list that would take many.
"""

from typing import Any, NamedTuple

import numpy as np

from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import (
    COUNT,
    EXPANSION_FIELDS,
    FIRST_PAIR,
    HEADING,
    Field,
    Flags,
    Ints,
    Postings,
)
from hushfind.search import bm25, expansion_fields, ranking
from hushfind.search.static_rank import static_rank

# Where tiers end, in records. Each is in order of passage, so few tiers make for small gaps.
TIER_ENDS = (1, 4, 12)
SORTED_POSTINGS = 20_000  # So few are quicker to sort than to mark among all documents.


class Order(NamedTuple):
    """A group's postings as runs that must not be parted, the most useful first."""

    places: Ints  # Of the postings.
    bounds: Ints  # Where each run starts in `places`, and where the last ends.
    counted: Flags  # For each run, whether it counts as a document that has the term.


class Tiers:
    """For one segment."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._static_ranks = static_rank(catalogue, slice(None)).astype(np.float32)
        self._length_norms: Any = bm25.length_norm(catalogue.relative_length).astype(np.float32)

    def order(self, keys: Ints, postings: Postings, most: float) -> Order:
        """Order a group, given each posting's key. About `most` postings fill a record.

        A word's run is a document, so that what is read of it gives its whole score.
        """
        if keys[0] >> 4 >= FIRST_PAIR or (keys & 15 == Field.TITLE).all():
            # In order of passage, the first records of a phrase's pairs cover the same documents.
            # Titles are read whole, and are smallest in that order.
            text = keys.searchsorted(keys[0] >> 4 << 4 | Field.TEXT, "right")
            places = np.roll(np.arange(len(keys), dtype=np.int32), -text)
            return Order(places, np.arange(len(keys) + 1), np.ones(len(keys), bool))
        documents, owner = self._numbered(self._catalogue.document_of[postings.passages])
        sizes, fields = np.bincount(owner), keys.astype(np.uint8) & 15
        amounts = postings.values & COUNT
        frequency: Any = np.zeros(len(documents), np.float32)  # Single precision, to spare memory.
        np.add.at(frequency, owner, (amounts * (fields < min(EXPANSION_FIELDS))).astype(np.float32))
        impact = bm25.saturation(frequency, self._length_norms[documents])
        in_heading = (postings.values & HEADING > 0) & (fields == Field.TEXT)
        impact[owner[in_heading]] += ranking.HEADING_REWARD
        for field in EXPANSION_FIELDS:
            in_field = fields == field
            impact[owner[in_field]] += expansion_fields.WEIGHTS[field] * amounts[in_field]
        titled = owner[fields == Field.TITLE]
        lengths = self._catalogue["title_length"][documents[titled]]
        impact[titled] += ranking.EXACT_TITLE * (1 + 1 / lengths)
        impact *= self._static_ranks[documents]

        best_first, tiers = np.argsort(-impact), np.empty(len(sizes), np.uint8)
        tiers[best_first] = np.searchsorted(TIER_ENDS, np.cumsum(sizes[best_first]) / most)
        order = np.argsort(tiers, kind="stable")
        ranks = np.empty(len(order), np.int64)
        ranks[order] = np.arange(len(order))
        places = np.sort(ranks[owner] << 32 | np.arange(len(owner))).astype(np.int32)
        return Order(places, np.append(0, np.cumsum(sizes[order])), frequency[order] > 0)

    def _numbered(self, documents: Ints) -> tuple[Ints, Ints]:
        """Return the distinct documents, and each one's place among them, in little memory."""
        if len(documents) <= SORTED_POSTINGS:
            return np.unique(documents, return_inverse=True)
        present = np.zeros(len(self._catalogue), bool)
        present[documents] = True
        distinct, places = np.flatnonzero(present), np.empty(len(present), np.int32)
        places[distinct] = np.arange(len(distinct), dtype=np.int32)
        return distinct, places[documents]
