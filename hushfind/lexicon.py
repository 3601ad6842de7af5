"""Looks a word up: finds its family and postings, and adds them up for every document.

It serves the hub's live index and a client's snapshot alike, which is why the two rank the same.
`web/blind/lexicon.js` is the same in JavaScript.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from hushfind.catalogue import Catalogue
from hushfind.families import Families
from hushfind.postings import (
    COUNT,
    HEADING,
    NO_POSTINGS,
    WORD_FIELDS,
    Bytes,
    Field,
    Postings,
    list_key,
)

# What one occurrence counts as, in sixteenths: its field's weight times its form's.
UNIT = 16
FIELD_WEIGHTS = {Field.TEXT: 2, Field.TITLE: 3, Field.ABOUT: 3}
TYPED, RELATIVE = 8, 7
MAX_FREQUENCY = 65_535
CACHE_BYTES = 200_000_000


class Index(Protocol):
    """Where lists come from."""

    def lists(self, keys: Sequence[int], masks: bool) -> dict[int, Postings]:
        """Return those of the lists that exist, dead postings and all. Masks only if asked for."""

    def unread(self, terms: Collection[int]) -> int:
        """Return about how many documents of these terms `lists` still lacks."""


class Tally(NamedTuple):
    """The lists of one word, added up."""

    frequency: NDArray[np.uint16]  # For each document, in sixteenths.
    marks: Bytes  # For each document, the count in its title and the heading flag.
    cells: Bytes  # For each passage, a count and the heading flag.


@dataclass(frozen=True)
class Entry:
    """One word, with its family unless it was quoted."""

    terms: frozenset[int]
    documents: int  # Those in the tally, and about how many more there are to read.
    seen: int  # Those in the tally.
    partial: bool  # There is more to read.
    idf: float
    tally: Tally


class Lexicon:
    """One unchanging state of an index. The commonest words that it has met are kept in memory."""

    def __init__(self, catalogue: Catalogue, families: Families, index: Index) -> None:
        self.catalogue = catalogue
        self.partial = False  # Something that was asked for has not been read in full.
        self._families, self._index = families, index
        self._entries: dict[tuple[int, bool], Entry] = {}
        self._most_entries = CACHE_BYTES // (3 * len(catalogue) + len(catalogue.pages) + 100_000)
        self._blank = self._new_tally()

    def family(self, term: int, exact: bool) -> set[int]:
        """Return the terms that a word may stand for."""
        stems = [] if exact else [term, *self._families.stems(term)]
        return {term}.union(*map(self._families.members, stems))

    def entry(self, term: int, exact: bool) -> Entry:
        """Return a word, added up."""
        if entry := self._entries.get((term, exact)):
            return entry
        self._entries[term, exact] = entry = self._entry(term, exact)
        if len(self._entries) > self._most_entries:
            # A common word is both the likeliest to be asked for and the slowest to add up.
            rarest_first = sorted(self._entries.copy().items(), key=lambda item: item[1].documents)
            for key, _ in rarest_first[: self._most_entries // 16 + 1]:
                self._entries.pop(key, None)
        return entry

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return the live postings of those keys that have any."""
        document_of, lists = self.catalogue.document_of, {}
        for key, postings in self._read(keys, masks=True).items():
            lists[key] = postings.part(np.flatnonzero(document_of[postings.passages]))
        return lists

    def postings(self, term: int, field: Field) -> Postings:
        """Return the live postings of exactly this term."""
        key = list_key(term, field)
        return self.lists([key]).get(key, NO_POSTINGS)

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

    def add(self, tally: Tally, postings: Postings, field: Field, weight: int) -> None:
        """Add one list to a tally. What is dead goes to document 0."""
        passages, values, _ = postings
        documents, counts = self.catalogue.document_of[passages], values & COUNT
        starts = np.flatnonzero(np.diff(documents, prepend=-1))
        own, sums = documents[starts], np.add.reduceat(counts, starts, dtype=np.int64)
        tally.frequency[own] = np.minimum(tally.frequency[own] + weight * sums, MAX_FREQUENCY)
        if field == Field.TITLE:
            tally.marks[documents] = _merged(tally.marks[documents], values & COUNT)
        elif field == Field.TEXT:
            tally.cells[passages] = _merged(tally.cells[passages], values)
            tally.marks[documents[values & HEADING > 0]] |= HEADING

    def _read(self, keys: Sequence[int], masks: bool) -> dict[int, Postings]:
        """Return the lists that have a live posting."""
        document_of, lists = self.catalogue.document_of, {}
        for key, whole in self._index.lists(keys, masks).items():
            # The index may already hold a batch that is newer than this catalogue.
            own = whole.part(slice(whole.passages.searchsorted(len(document_of))))
            if document_of[own.passages[-1:]].any() or document_of[own.passages].any():
                lists[key] = own
        return lists

    def _entry(self, term: int, exact: bool) -> Entry:
        terms = self.family(term, exact)
        keys = [list_key(member, field) for member in terms for field in WORD_FIELDS]
        lists, unread = self._read(keys, masks=False), self.unread(terms)
        if not (unread or any(list_key(term, field) in lists for field in WORD_FIELDS)):
            # Only removed documents knew this word's stems, and they must leave no trace.
            own = self._families.members(term)
            lists = {key: postings for key, postings in lists.items() if key >> 4 in own}
        tally = self._new_tally() if lists else self._blank
        for key, postings in lists.items():
            field, form = Field(key & 15), TYPED if key >> 4 == term else RELATIVE
            self.add(tally, postings, field, FIELD_WEIGHTS[field] * form)
        tally.frequency[0] = 0
        seen = int(np.count_nonzero(tally.frequency))
        found = min(self.catalogue.live_count, seen + unread)
        present = terms if unread else (key >> 4 for key in lists)
        return Entry(frozenset(present), found, seen, unread > 0, self.idf(found), tally)

    def _new_tally(self) -> Tally:
        size, passages = len(self.catalogue), len(self.catalogue.pages)
        return Tally(np.zeros(size, np.uint16), *(np.zeros(n, np.uint8) for n in (size, passages)))


def _merged(cells: Bytes, values: NDArray[Any]) -> Any:
    """Add counts, stopping at the largest, and keep either heading flag."""
    return np.minimum((cells & COUNT) + (values & COUNT), COUNT) | (cells | values) & HEADING
