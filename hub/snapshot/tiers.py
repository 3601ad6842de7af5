"""Impact ordering: puts a common term's highest-scoring documents in its first records.

So one round gets the likeliest results of a list that would take many.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, EXPANSION_FIELDS, HEADING, Field, Ints, Postings
from hushfind.search import bm25, expansion_fields, ranking
from hushfind.search.static_rank import static_rank

# Where tiers end, in records. Each is in order of passage, so few tiers make for small gaps.
TIER_ENDS = (1, 2, 4, 8, 24)
TITLED_RECORDS = 6  # From this many, a group's title lists are downloaded too.
SORTED_POSTINGS = 20_000  # So few are quicker to sort than to mark among all documents.


class Tiers:
    """For one segment."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._static_ranks = static_rank(catalogue, slice(None)).astype(np.float32)
        self._length_norms: Any = bm25.length_norm(catalogue.relative_length).astype(np.float32)

    def records(self, keys: Ints, postings: Postings, most: int) -> Iterator[tuple[int, Ints]]:
        """Yield each record's count for the directory, and the places of its postings.

        A record has about `most` postings, and a document's postings stay together.
        """
        documents, owner = self._numbered(self._catalogue.document_of[postings.passages])
        sizes, fields = np.bincount(owner), keys.astype(np.uint8) & 15
        amounts = postings.values & COUNT
        frequency: Any = np.zeros(len(documents), np.float32)  # Single precision, to spare memory.
        np.add.at(frequency, owner, (amounts * (fields < min(EXPANSION_FIELDS))).astype(np.float32))
        impact = bm25.saturation(frequency, self._length_norms[documents])
        impact[owner[postings.values & HEADING > 0]] += ranking.HEADING_REWARD
        for field in EXPANSION_FIELDS:
            in_field = fields == field
            impact[owner[in_field]] += expansion_fields.WEIGHTS[field] * amounts[in_field]
        titled = owner[fields == Field.TITLE]
        lengths = self._catalogue["title_length"][documents[titled]]
        impact[titled] += ranking.TITLE_COVERAGE * (1 + 1 / lengths)
        impact *= self._static_ranks[documents]

        record_of = self._record_numbers(np.argsort(-impact), sizes, most)
        by_record = np.argsort(record_of[owner], kind="stable")
        ends = np.cumsum(np.bincount(record_of, sizes).astype(np.int64)).tolist()
        counts = np.bincount(record_of[frequency > 0], minlength=len(ends))
        if np.count_nonzero(np.bincount(record_of)) >= TITLED_RECORDS:
            counts -= np.bincount(record_of[np.unique(titled)], minlength=len(counts))
        for count, (start, end) in zip(counts.tolist(), pairwise([0, *ends]), strict=True):
            if end > start:
                yield max(1, count), by_record[start:end]

    def _numbered(self, documents: Ints) -> tuple[Ints, Ints]:
        """Return the distinct documents, and each one's place among them, in little memory."""
        if len(documents) <= SORTED_POSTINGS:
            return np.unique(documents, return_inverse=True)
        present = np.zeros(len(self._catalogue), bool)
        present[documents] = True
        distinct, places = np.flatnonzero(present), np.empty(len(present), np.int32)
        places[distinct] = np.arange(len(distinct), dtype=np.int32)
        return distinct, places[documents]

    def _record_numbers(self, best_first: Ints, sizes: Ints, most: int) -> Ints:
        """Return each document's record, in a type so small that it sorts quickly."""
        tiers = np.empty(len(sizes), np.uint8)
        tiers[best_first] = np.searchsorted(TIER_ENDS, _filled(sizes[best_first], most), "right")
        order = np.argsort(tiers, kind="stable")
        numbers: Ints = np.empty(len(sizes), np.min_scalar_type(sizes.sum() // most))
        numbers[order] = _filled(sizes[order], most)
        return numbers


def _filled(sizes: Ints, most: int) -> Ints:
    """Return how many records those before each document would fill."""
    return (np.cumsum(sizes) - sizes) // most
