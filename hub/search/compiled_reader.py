"""A term reader whose busiest loops are compiled. It gives the results of the one that clients run."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hushfind.hub.compilation.jit import njit
from hushfind.hub.index import postings_codec
from hushfind.hub.search import accumulator, top_k
from hushfind.index.catalogue import FACETS, Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import Flags, Ints, Postings
from hushfind.search.ranking import QueryTerm
from hushfind.search.term_reader import Index, TermFrequencies, TermReader, Weighed
from hushfind.wire.search import Facet

FEW_DOCUMENTS = 500  # These are quicker to score than to sift.
SPARSE = 60  # If fewer than one in so many is marked, those are picked out before they are sifted.


class CompiledTermReader(TermReader):
    """It adds lists up as they are stored."""

    def __init__(
        self,
        catalogue: Catalogue,
        families: Families,
        index: Index,
        read: Callable[[Sequence[int]], dict[int, bytes]],
    ) -> None:
        super().__init__(catalogue, families, index)
        self._read_blocks = read

    def fetch(self, keys: Sequence[int]) -> dict[int, Any]:
        return self._read_blocks(keys)

    def decoded(self, fetched: Any) -> Postings:
        return postings_codec.decode(fetched)

    def add(self, lists: Sequence[Weighed]) -> tuple[TermFrequencies, list[bool]]:
        return accumulator.add(lists, self._owners, len(self.catalogue), len(self.catalogue.pages))

    def contenders(self, words: list[QueryTerm], among: Flags, count: int) -> Ints:
        """Score every document roughly, which takes a small part of the time."""
        marked = np.count_nonzero(among)
        if not 0 < len(words) <= top_k.MAX_WORDS or marked <= FEW_DOCUMENTS:
            return np.flatnonzero(among)
        if marked * SPARSE < len(among):
            documents = np.flatnonzero(among)
            found = documents[top_k.sift(self._columns, words, among, count, documents)]
        else:
            found = top_k.sift(self._columns, words, among, count, slice(None))
        for heard in (each for word in words for each in word.entry.heard.values()):
            # The rough score leaves expansion fields out, so it is too low for these.
            found = np.union1d(found, heard.documents[among[heard.documents]])
        return found

    def counts(self, among: Flags) -> dict[Facet, Ints]:
        """Count each combination of values, in one pass."""
        kinds, examples = self._kinds
        counts, catalogue = _count(among, kinds, len(examples)), self.catalogue
        return {
            f: np.bincount(catalogue[f][examples], counts, len(catalogue.values[f])).astype(
                np.int64
            )
            for f in FACETS
        }

    @cached_property
    def _owners(self) -> accumulator.Owners:
        return accumulator.owners_of(self.catalogue)

    @cached_property
    def _columns(self) -> top_k.Columns:
        return top_k.Columns.of(self.catalogue)

    @cached_property
    def _kinds(self) -> Any:
        """Each document's combination of values, and a document that has each."""
        catalogue = self.catalogue
        sizes = [len(catalogue.values[facet]) for facet in FACETS]
        combined = np.ravel_multi_index([catalogue[facet] for facet in FACETS], sizes)
        kinds = np.unique(combined).searchsorted(combined).astype(np.uint32)
        examples = np.empty(kinds.max() + 1, np.int64)
        examples[kinds] = np.arange(len(kinds))
        return kinds, examples


def warm_up() -> None:
    """Load the compiled code."""
    accumulator.warm_up()
    top_k.warm_up()
    _count(np.zeros(0, bool), np.zeros(0, np.uint32), 0)


@njit(nogil=True)
def _count(among: Any, kinds: Any, size: int) -> Any:
    counts = np.zeros(size, np.int32)
    for document in range(len(among)):
        counts[kinds[document]] += among[document]
    return counts
