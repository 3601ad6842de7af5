"""A `TermReader` whose busiest loops are compiled. Its results equal those of the plain one."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hushfind.hub.compilation.jit import njit
from hushfind.hub.limits import Limits
from hushfind.hub.postings import codec
from hushfind.hub.search import accumulator, top_k
from hushfind.index.catalogue import FACETS, Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import COUNT, Flags, Ints, Postings, distinct
from hushfind.search.term_frequencies import TermFrequencies, WeightedList
from hushfind.search.term_reader import Index, QueryTerm, TermReader
from hushfind.wire.search import Facet


class CompiledTermReader(TermReader):
    """Works on postings as the index stores them, without decoding them first."""

    def __init__(
        self,
        catalogue: Catalogue,
        families: Families,
        index: Index,
        read: Callable[[Sequence[int]], dict[int, bytes]],
        expansion_firsts: Callable[[], Ints],
        limits: Limits,
    ) -> None:
        super().__init__(catalogue, families, index, limits.large_documents)
        self._read_blocks, self._expansion_firsts, self._limits = read, expansion_firsts, limits

    def fetch(self, keys: Sequence[int]) -> dict[int, Any]:
        return self._read_blocks(keys)

    def expansion(self, fetched: Any) -> Postings:
        postings = codec.decode(fetched)
        firsts = self._expansion_firsts().take(postings.passages, mode="clip")
        return postings._replace(passages=firsts).part(np.flatnonzero(firsts))

    def add(self, lists: Sequence[WeightedList]) -> tuple[TermFrequencies, list[bool]]:
        return accumulator.add(
            lists, self._document_table, len(self.catalogue), len(self.catalogue.pages)
        )

    def contenders(self, words: list[QueryTerm], among: Flags, count: int) -> Ints:
        """Return the matches that could be in the top `count`, by a quick approximate score."""
        marked = np.count_nonzero(among)
        if not 0 < len(words) <= top_k.MAX_WORDS or marked <= self._limits.few_matches:
            return np.flatnonzero(among)
        if marked * self._limits.sparse_matches < len(among):
            documents = np.flatnonzero(among)
            found = documents[top_k.select(self._columns, words, among, count, documents)]
        else:
            found = top_k.select(self._columns, words, among, count, slice(None))
        for expansions in (each for word in words for each in word.stats.expansions.values()):
            # The rough score leaves expansion fields out, so it is too low for these.
            found = distinct(np.append(found, expansions.documents[among[expansions.documents]]))
        if words[0].headings is not None:  # So it is for these, and for exact titles.
            headed = self.catalogue.document_of[words[0].headings]
            rarest = max(words, key=lambda word: word.stats.idf)
            titled = np.flatnonzero(rarest.stats.frequencies.marks & COUNT)
            lifted = np.append(headed, titled)
            found = distinct(np.append(found, lifted[among[lifted]]))
        return found

    def counts(self, among: Flags) -> dict[Facet, Ints]:
        """Count each combination of facet values, in one pass."""
        combinations, examples = self._combinations
        counts, table = _count(among, combinations, len(examples)), self.catalogue
        sums = (np.bincount(table[f][examples], counts, len(table.values[f])) for f in FACETS)
        return {facet: each.astype(np.int64) for facet, each in zip(FACETS, sums, strict=True)}

    @cached_property
    def _document_table(self) -> accumulator.DocumentTable:
        return accumulator.document_table(self.catalogue)

    @cached_property
    def _columns(self) -> top_k.Columns:
        return top_k.Columns.of(self.catalogue)

    @cached_property
    def _combinations(self) -> Any:
        """Each document's combination of facet values, and a document that has each."""
        catalogue = self.catalogue
        sizes = [len(catalogue.values[facet]) for facet in FACETS]
        combined = np.ravel_multi_index([catalogue[facet] for facet in FACETS], sizes)
        combinations = np.unique(combined).searchsorted(combined).astype(np.uint32)
        examples = np.empty(combinations.max() + 1, np.int64)
        examples[combinations] = np.arange(len(combinations))
        return combinations, examples


def warm_up() -> None:
    """Load the compiled code."""
    accumulator.warm_up()
    top_k.warm_up()
    _count(np.zeros(0, bool), np.zeros(0, np.uint32), 0)


@njit(nogil=True)
def _count(among: Any, combinations: Any, size: int) -> Any:
    counts = np.zeros(size, np.int32)
    for document in range(len(among)):
        counts[combinations[document]] += among[document]
    return counts
