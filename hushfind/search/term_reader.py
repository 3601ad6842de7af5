"""Looks a word up: finds its family and postings, and adds them up for every document.

It serves the hub's live index and a client's snapshot alike, which is why the two rank the same.
`web/engine/search/term_reader.js` is the same in JavaScript.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from hushfind.analysis.stop_words import STOP_TERMS, STOP_WORD_WEIGHT
from hushfind.index.bitsets import Bits, packed
from hushfind.index.catalogue import FACETS, Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import (
    COUNT,
    EXPANSION_FIELDS,
    HEADING,
    NO_POSTINGS,
    WORD_FIELDS,
    Bytes,
    Field,
    Flags,
    Ints,
    Postings,
    list_key,
    run_starts,
)
from hushfind.search.expansion_fields import Expansion
from hushfind.wire.search import Facet

if TYPE_CHECKING:
    pass

# What one occurrence counts as, in sixteenths: its field's weight times its form's.
UNIT = 16
FIELD_WEIGHTS = {Field.TEXT: 2, Field.TITLE: 3, Field.ABOUT: 3}
TYPED, RELATIVE = 8, 7
MAX_FREQUENCY = 65_535
CACHE_BYTES = 200_000_000
WORDS_AT_ONCE = 8  # In one request for lists.

_FIELDS = WORD_FIELDS + EXPANSION_FIELDS


class Index(Protocol):
    """Where lists come from."""

    def lists(self, keys: Sequence[int], masks: bool) -> dict[int, Postings]:
        """Return those of the lists that exist, dead postings and all. Masks only if asked for."""

    def unread(self, terms: Collection[int]) -> int:
        """Return about how many documents of these terms `lists` still lacks."""


class TermFrequencies(NamedTuple):
    """The lists of one word, added up."""

    frequency: NDArray[np.uint16]  # For each document, in sixteenths.
    marks: Bytes  # For each document, the count in its title and the heading flag.
    cells: Bytes  # For each passage, a count and the heading flag.
    having: Bits
    seen: int  # How many documents that is.


class Asked(NamedTuple):
    """A word to look up, with any other terms that are to count as it."""

    term: int
    exact: bool
    forms: tuple[int, ...] = ()


class Weighed(NamedTuple):
    """A list as `TermReader.fetch` gave it, and what each occurrence in it counts as."""

    fetched: Any
    field: Field
    weight: int


@dataclass(frozen=True)
class Entry:
    """One word, with its family unless it was quoted."""

    terms: frozenset[int]
    documents: int  # Those in the tally, and about how many more there are to read.
    partial: bool  # There is more to read.
    idf: float
    tally: TermFrequencies
    heard: dict[Field, Expansion]  # For the fields that have any.


class TermReader:
    """One unchanging state of an index. The commonest words that it has met are kept in memory."""

    def __init__(self, catalogue: Catalogue, families: Families, index: Index) -> None:
        self.catalogue = catalogue
        self.partial = False  # Something that was asked for has not been read in full.
        self._families, self._index = families, index
        self._entries: dict[Asked, Entry] = {}
        self._entry_bytes = 25 * len(catalogue) // 8 + len(catalogue.pages) + 100_000
        self._cache_bytes = CACHE_BYTES

    def family(self, term: int, exact: bool) -> set[int]:
        """Return the terms that a word may stand for."""
        stems = [] if exact else [term, *self._families.stems(term)]
        return {term}.union(*map(self._families.members, stems))

    def entry(self, term: int, exact: bool) -> Entry:
        """Return a word, added up."""
        return self.entries([Asked(term, exact)])[Asked(term, exact)]

    def entries(self, words: Collection[Asked]) -> dict[Asked, Entry]:
        """Return words, added up. The lists of several are fetched together."""
        found = {word: entry for word in words if (entry := self._entries.get(word))}
        lacking = [word for word in dict.fromkeys(words) if word not in found]
        for start in range(0, len(lacking), WORDS_AT_ONCE):
            some = lacking[start : start + WORDS_AT_ONCE]
            families = [self.family(term, exact).union(forms) for term, exact, forms in some]
            lists = self.fetch(
                [list_key(t, f) for t in set[int]().union(*families) for f in _FIELDS]
            )
            for word, terms in zip(some, families, strict=True):
                self._entries[word] = found[word] = self._entry(word, terms, lists)
                self.keep(self._cache_bytes)
        return found

    def keep(self, cache_bytes: int) -> None:
        """Hold the cache to this size from now on."""
        self._cache_bytes = cache_bytes
        if (excess := len(self._entries) - cache_bytes // self._entry_bytes) > 0:
            # A common word is both the likeliest to be asked for and the slowest to add up.
            rarest_first = sorted(self._entries.copy().items(), key=lambda item: item[1].documents)
            for key, _ in rarest_first[: excess + len(rarest_first) // 64]:
                self._entries.pop(key, None)

    def lists(self, keys: Sequence[int], masks: bool = True) -> dict[int, Postings]:
        """Return the live postings of those keys that have any."""
        live = {key: self._live(own) for key, own in self._index.lists(keys, masks).items()}
        return {key: own for key, own in live.items() if len(own.passages)}

    def postings(self, term: int, field: Field, masks: bool = True) -> Postings:
        """Return the live postings of exactly this term."""
        key = list_key(term, field)
        return self.lists([key], masks).get(key, NO_POSTINGS)

    def unread(self, terms: Collection[int]) -> int:
        """Return about how many documents of these terms have not been read."""
        count = self._index.unread(terms)
        self.partial |= count > 0
        return count

    def idf(self, documents: int) -> float:
        """Return the weight of a word that so many documents have."""
        lacking = max(0, self.catalogue.live_count - documents)
        rarity = math.log(1 + (lacking + 0.5) / (documents + 0.5))
        # Logarithms differ in their last bit from one language to the next.
        return math.ceil(rarity * 1024) / 1024

    def contenders(self, words: list["QueryTerm"], among: Flags, count: int) -> Ints:
        """Return marked documents, among them all that could be in the best so many."""
        return np.flatnonzero(among)

    def counts(self, among: Flags) -> dict[Facet, Ints]:
        """Return how many of the marked documents have each value of each facet."""
        documents = np.flatnonzero(among)
        return {facet: self.catalogue.count(facet, documents) for facet in FACETS}

    def fetch(self, keys: Sequence[int]) -> dict[int, Any]:
        """Return those of the lists that exist, in the form that `add` takes."""
        return self._index.lists(keys, masks=False)

    def decoded(self, fetched: Any) -> Postings:
        """Return what `fetch` gave as postings."""
        return cast(Postings, fetched)

    def add(self, lists: Sequence[Weighed]) -> tuple[TermFrequencies, list[bool]]:
        """Add lists up, and say which of them have a live posting."""
        frequency = np.zeros(len(self.catalogue), np.uint16)
        marks, cells = (np.zeros(n, np.uint8) for n in (len(frequency), len(self.catalogue.pages)))
        lives = []
        for fetched, field, weight in lists:
            passages, values, _ = self._live(fetched)
            documents, counts = self.catalogue.document_of[passages], values & COUNT
            starts = run_starts(documents)
            own, sums = documents[starts], np.add.reduceat(counts, starts, dtype=np.int64)
            frequency[own] = np.minimum(frequency[own] + weight * sums, MAX_FREQUENCY)
            if field == Field.TITLE:
                marks[documents] = _merged(marks[documents], counts)
            elif field == Field.TEXT:
                cells[passages] = _merged(cells[passages], values)
                marks[documents[values & HEADING > 0]] |= HEADING
            lives.append(len(passages) > 0)
        having = frequency > 0
        return TermFrequencies(
            frequency, marks, cells, packed(having), int(np.count_nonzero(having))
        ), lives

    def _live(self, postings: Postings) -> Postings:
        # The index may already hold a batch that is newer than this catalogue.
        document_of = self.catalogue.document_of
        known = postings.passages[: postings.passages.searchsorted(len(document_of))]
        return postings.part(np.flatnonzero(document_of[known]))

    def _entry(self, word: Asked, terms: set[int], lists: dict[int, Any]) -> Entry:
        term, exact, forms = word
        (tally, present), unread = self._tally(term, terms, lists), self.unread(terms)
        if not (term in present or unread):
            # Only removed documents knew this word's stems, and they must leave no trace.
            terms = terms & {*self._families.members(term), *forms}
            if not present <= terms:
                tally, present = self._tally(term, terms, lists)
        found = min(self.catalogue.live_count, tally.seen + unread)
        heard = {}
        for field in EXPANSION_FIELDS:
            fetched = ((member, lists.get(list_key(member, field))) for member in terms)
            live = {member: self._live(self.decoded(each)) for member, each in fetched if each}
            if any(len(each.passages) for each in live.values()):
                heard[field] = Expansion.of(self.catalogue, field, term, live)
        idf = self.idf(found) * (STOP_WORD_WEIGHT if term in STOP_TERMS and not exact else 1)
        return Entry(frozenset(terms if unread else present), found, unread > 0, idf, tally, heard)

    def _tally(
        self, typed: int, terms: set[int], lists: dict[int, Any]
    ) -> tuple[TermFrequencies, set[int]]:
        """Add the terms up, and say which of them have a live posting."""
        own = [(t, f) for t in terms for f in WORD_FIELDS if list_key(t, f) in lists]
        if not own:
            return self._blank, set()
        tally, lives = self.add(
            [
                Weighed(
                    lists[list_key(t, f)], f, FIELD_WEIGHTS[f] * (TYPED if t == typed else RELATIVE)
                )
                for t, f in own
            ]
        )
        return tally, {term for term, _ in compress(own, lives)}

    @cached_property
    def _blank(self) -> TermFrequencies:
        return self.add([])[0]


def _merged(cells: Bytes, values: NDArray[Any]) -> Any:
    """Add counts, stopping at the largest, and keep either heading flag."""
    return np.minimum((cells & COUNT) + (values & COUNT), COUNT) | (cells | values) & HEADING
