"""Looks a word up: finds its family and postings, and adds them up for every document.

It serves the hub's live index and a client's snapshot alike, which is why the two rank the same.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np

from hushfind.analysis.stop_words import STOP_TERMS, STOP_WORD_WEIGHT
from hushfind.index.catalogue import FACETS, Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import (
    EXPANSION_FIELDS,
    NO_POSTINGS,
    WORD_FIELDS,
    Field,
    Flags,
    Floats,
    Ints,
    Postings,
    list_key,
)
from hushfind.search import bm25
from hushfind.search.common_words import COMMON_IDF, least_documents
from hushfind.search.expansion_fields import Expansion
from hushfind.search.term_frequencies import (
    CELL_SCORES,
    FIELD_WEIGHTS,
    RELATIVE,
    TYPED,
    TermFrequencies,
    WeightedList,
    sum_postings,
)
from hushfind.wire.search import Facet

CACHE_BYTES = 200_000_000
WORDS_AT_ONCE = 8  # In one request for lists.

_FIELDS = WORD_FIELDS + EXPANSION_FIELDS


class Index(Protocol):
    """A source of posting lists."""

    has_pairs: bool  # It has lists for pairs of terms. If not, its postings have masks.

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return those of the lists that exist, dead postings and all."""

    def unread(self, terms: Collection[int], titles: bool = False) -> int:
        """Return about how many documents of these terms, or of their titles, are still unread."""

    def triple(self, term: int) -> tuple[Ints, int]:
        """Return where a triple stands, and the passage up to which that is known, or else 0."""

    def counted(self, term: int, exact: bool) -> tuple[int, int]:
        """Return the least and the most documents that a very common word is known to have."""


class Lookup(NamedTuple):
    """A word to look up, with any other terms that are to count as it."""

    term: int
    exact: bool
    forms: tuple[int, ...] = ()
    in_full: bool = True  # Even if it is common.


@dataclass(frozen=True)
class TermStats:
    """One word's statistics, with its family unless it was quoted."""

    terms: frozenset[int]
    documents: int  # Those that were seen, and about how many more there are to read.
    partial: bool  # There is more to read.
    idf: float
    frequencies: TermFrequencies
    expansions: dict[Field, Expansion]  # For the fields that have any.
    common: bool = False  # Only its titles count, and `documents` is a lower bound.


@dataclass
class QueryTerm:
    """A word of the query that counts towards the score."""

    term: int
    stats: TermStats
    shortened_by: int
    alone: bool  # False if it occurs only in phrases.
    repeats: int = 1
    corrected: bool = False
    quoted: bool = False
    headings: Ints | None = None  # The passages where the whole query is a section's heading.

    @property
    def weight(self) -> float:
        """Its IDF, once for each time that the query has it."""
        return self.stats.idf * self.repeats

    @cached_property
    def cell_scores(self) -> Floats:
        """The score that it gives a passage, for each value of the passage's cell."""
        return CELL_SCORES * self.stats.idf


class TermReader:
    """One unchanging state of an index. The commonest words that it has met are kept in memory."""

    def __init__(
        self, catalogue: Catalogue, families: Families, index: Index, large_documents: int
    ) -> None:
        self.catalogue, self.has_pairs = catalogue, index.has_pairs
        self.triple = index.triple
        self.partial = False  # Something that was asked for has not been read in full.
        self._families, self._index = families, index
        self.is_large = catalogue.live_count >= large_documents
        self._common: set[Lookup] = set()  # Found to be so. It outlives their place in the cache.
        self._cache: dict[Lookup, TermStats] = {}
        self._stats_bytes = 25 * len(catalogue) // 8 + len(catalogue.pages) + 100_000
        self._cache_bytes = CACHE_BYTES

    def family(self, term: int, exact: bool) -> set[int]:
        """Return the terms that a word may stand for."""
        return {term} if exact else self._families.family(term)

    def stats(self, word: Lookup) -> TermStats:
        """Return a word's statistics."""
        return self.stats_of_all([word])[word]

    def is_common(self, term: int) -> bool:
        """Say whether a word of a phrase is common."""
        return self.is_large and self.stats(Lookup(term, True, in_full=False)).common

    def is_surely_common(self, word: Lookup) -> bool:
        """Say whether only a word's titles count, if that is known without reading its lists."""
        least = self._index.counted(word.term, word.exact)[0]
        is_known = word in self._common or least >= least_documents(self.catalogue.live_count)
        return self.is_large and not word.in_full and is_known

    def stats_of_all(self, words: Collection[Lookup]) -> dict[Lookup, TermStats]:
        """Return the statistics of several words, whose lists are fetched together."""
        found = {word: stats for word in words if (stats := self._cache.get(word))}
        lacking = [word for word in dict.fromkeys(words) if word not in found]
        for start in range(0, len(lacking), WORDS_AT_ONCE):
            some = lacking[start : start + WORDS_AT_ONCE]
            families = {w: self.family(w.term, w.exact).union(w.forms) for w in some}
            fields = {w: [Field.TITLE] if self.is_surely_common(w) else _FIELDS for w in some}
            lists = self.fetch(
                list({list_key(t, f) for w in some for t in families[w] for f in fields[w]})
            )
            for word, terms in families.items():
                self._cache[word] = found[word] = self._compute(word, terms, lists)
                self.keep(self._cache_bytes)
        return found

    def keep(self, cache_bytes: int) -> None:
        """Hold the cache to this size from now on."""
        self._cache_bytes = cache_bytes
        if (excess := len(self._cache) - cache_bytes // self._stats_bytes) > 0:
            # A common word is both the likeliest to be asked for and the slowest to add up.
            rarest_first = sorted(
                self._cache.copy().items(), key=lambda item: item[1].frequencies.seen
            )
            for key, _ in rarest_first[: excess + len(rarest_first) // 64]:
                self._cache.pop(key, None)

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return the live postings of those keys that have any."""
        live = {key: self._live(own) for key, own in self._index.lists(keys).items()}
        return {key: own for key, own in live.items() if len(own.passages)}

    def postings(self, term: int, field: Field) -> Postings:
        """Return the live postings of exactly this term."""
        key = list_key(term, field)
        return self.lists([key]).get(key, NO_POSTINGS)

    def unread(self, terms: Collection[int], titles: bool = False) -> int:
        """Return about how many documents of these terms, or of their titles, are still unread."""
        count = self._index.unread(terms, titles)
        self.partial |= count > 0
        return count

    def contenders(self, words: list[QueryTerm], among: Flags, count: int) -> Ints:
        """Return the candidates for the top `count` of the marked documents. Here, all are."""
        return np.flatnonzero(among)

    def counts(self, among: Flags) -> dict[Facet, Ints]:
        """Return how many of the marked documents have each value of each facet."""
        documents = np.flatnonzero(among)
        return {facet: self.catalogue.count(facet, documents) for facet in FACETS}

    def fetch(self, keys: Sequence[int]) -> dict[int, Any]:
        """Return those of the lists that exist, in the form that `add` takes."""
        return self._index.lists(keys)

    def expansion(self, fetched: Any) -> Postings:
        """Return the live postings of an expansion field's list that `fetch` gave, in any order."""
        return self._live(fetched)

    def add(self, lists: Sequence[WeightedList]) -> tuple[TermFrequencies, list[bool]]:
        """Add lists up, and say which of them have a live posting."""
        live = [each._replace(fetched=self._live(each.fetched)) for each in lists]
        return sum_postings(self.catalogue, live), [len(e.fetched.passages) > 0 for e in live]

    def _live(self, postings: Postings) -> Postings:
        # The index may already hold a batch that is newer than this catalogue.
        document_of = self.catalogue.document_of
        known = postings.passages[: postings.passages.searchsorted(len(document_of))]
        return postings.part(np.flatnonzero(document_of[known]))

    def _compute(self, word: Lookup, terms: set[int], lists: dict[int, Any]) -> TermStats:
        if self.is_surely_common(word):
            return self._in_titles(word, terms, lists)
        stats, least = self._in_full(word, terms, lists), least_documents(self.catalogue.live_count)
        if word.in_full or not self.is_large:
            return stats
        if stats.partial:  # The directories' counts are closer than an estimate from the records.
            likely = max(
                stats.frequencies.seen, sum(self._index.counted(word.term, word.exact)) // 2
            )
            return (
                replace(self._in_titles(word, terms, lists), partial=True)
                if likely >= least
                else stats
            )
        if stats.documents < least:
            return stats
        self._common.add(word)
        return self._in_titles(word, terms, lists)

    def _in_titles(self, word: Lookup, terms: set[int], lists: dict[int, Any]) -> TermStats:
        frequencies, _ = self._frequencies(word.term, terms, lists, [Field.TITLE])
        documents, unread = least_documents(self.catalogue.live_count), self.unread(terms, True)
        idf = COMMON_IDF * _weight(word)
        return TermStats(frozenset(terms), documents, unread > 0, idf, frequencies, {}, common=True)

    def _in_full(self, word: Lookup, terms: set[int], lists: dict[int, Any]) -> TermStats:
        term, _, forms, _ = word
        (frequencies, present), unread = self._frequencies(term, terms, lists), self.unread(terms)
        if not (term in present or unread):
            # Only removed documents knew this word's stems, and they must leave no trace.
            terms = terms & {*self._families.members(term), *forms}
            if not present <= terms:
                frequencies, present = self._frequencies(term, terms, lists)
        found = min(self.catalogue.live_count, frequencies.seen + unread)
        if unread and all(counts := self._index.counted(term, word.exact)):
            found = max(frequencies.seen, sum(counts) // 2)
        expansions = {}
        for field in EXPANSION_FIELDS:
            fetched = ((member, lists.get(list_key(member, field))) for member in terms)
            live = {member: self.expansion(each) for member, each in fetched if each}
            if any(len(each.passages) for each in live.values()):
                expansions[field] = Expansion.of(self.catalogue, field, term, live)
        idf = bm25.idf(found, self.catalogue.live_count) * _weight(word)
        return TermStats(
            frozenset(terms if unread else present), found, unread > 0, idf, frequencies, expansions
        )

    def _frequencies(
        self,
        typed: int,
        terms: set[int],
        lists: dict[int, Any],
        fields: Sequence[Field] = WORD_FIELDS,
    ) -> tuple[TermFrequencies, set[int]]:
        """Add the terms up, and say which of them have a live posting."""
        own = [(t, f) for t in terms for f in fields if list_key(t, f) in lists]
        if not own:
            return self._blank, set()
        frequencies, lives = self.add(
            [
                WeightedList(
                    lists[list_key(t, f)], f, FIELD_WEIGHTS[f] * (TYPED if t == typed else RELATIVE)
                )
                for t, f in own
            ]
        )
        return frequencies, {term for term, _ in compress(own, lives)}

    @cached_property
    def _blank(self) -> TermFrequencies:
        return self.add([])[0]


def _weight(word: Lookup) -> float:
    return STOP_WORD_WEIGHT if word.term in STOP_TERMS and not word.exact else 1
