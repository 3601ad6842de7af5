"""Looks a word up: finds its family and postings, and weighs it in every document.

It serves the hub's live index and a client's snapshot alike, which is why the two rank the same.
`web/blind/lexicon.js` is the same in JavaScript; keep the arithmetic in the same order.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hushfind.catalogue import Catalogue
from hushfind.families import Families
from hushfind.postings import (
    COUNT,
    HEADING,
    NO_POSTINGS,
    WORD_FIELDS,
    Bytes,
    Field,
    Floats,
    Postings,
    list_key,
)

SATURATION = 2.0  # BM25's k1.
LENGTH_EFFECT = 0.75  # BM25's b.
# What one occurrence counts as. Eighths add up exactly, in any order.
RELATIVE = 0.875
FIELD_WEIGHTS = {Field.TEXT: 1.0, Field.TITLE: 1.5, Field.ABOUT: 1.5}
HEADING_REWARD = 0.25
CACHE_BYTES = 128 << 20

ReadLists = Callable[[Sequence[int]], dict[int, Postings]]


@dataclass(frozen=True)
class Entry:
    """One word, with its family unless it was quoted."""

    terms: frozenset[int]
    documents: int
    idf: float
    scores: Floats  # For each document; above 0 exactly where the word is.
    in_title: Bytes  # For each document, how often.
    cells: Bytes  # For each passage, a count and the heading flag.


class Lexicon:
    """One unchanging state of an index. Words that it has weighed are kept in memory."""

    def __init__(self, catalogue: Catalogue, families: Families, read_lists: ReadLists) -> None:
        self.catalogue = catalogue
        self._families = families
        self._read_lists = read_lists
        self._damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * catalogue.relative_length)
        self._all_live = bool(catalogue.document_of[1:].all())
        self._entries: dict[tuple[int, bool], Entry] = {}
        self._most_entries = CACHE_BYTES // (9 * len(catalogue) + len(catalogue.pages) + 1000)

    def entry(self, term: int, exact: bool) -> Entry:
        """Return a word, weighed."""
        entry = self._entries.pop((term, exact), None) or self._entry(term, exact)
        self._entries[term, exact] = entry  # Last, as the most recently used.
        if len(self._entries) > self._most_entries:
            for key in list(self._entries)[: self._most_entries // 4 + 1]:
                self._entries.pop(key, None)
        return entry

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return the live postings of those keys that have any."""
        lists = {key: self._live(postings) for key, postings in self._read_lists(keys).items()}
        return {key: postings for key, postings in lists.items() if len(postings.passages)}

    def postings(self, term: int, field: Field) -> Postings:
        """Return the live postings of exactly this term."""
        key = list_key(term, field)
        return self.lists([key]).get(key, NO_POSTINGS)

    def _live(self, postings: Postings) -> Postings:
        document_of = self.catalogue.document_of
        # The index may already hold a batch that is newer than this catalogue.
        end = postings.passages.searchsorted(len(document_of))
        keep = (
            slice(end) if self._all_live else np.flatnonzero(document_of[postings.passages[:end]])
        )
        return Postings(postings.passages[keep], postings.values[keep], postings.masks[keep])

    def _entry(self, term: int, exact: bool) -> Entry:
        own = {term} if exact else set(self._families.members(term))
        stems = [] if exact else self._families.stems(term)
        terms = own.union(*map(self._families.members, stems))
        lists = self.lists([list_key(member, field) for member in terms for field in WORD_FIELDS])
        if not any(list_key(term, field) in lists for field in WORD_FIELDS):
            # Only removed documents knew this word's stems, and they must leave no trace.
            lists = {key: postings for key, postings in lists.items() if key >> 4 in own}
        return self._weigh(term, lists)

    def _weigh(self, term: int, lists: dict[int, Postings]) -> Entry:
        size = len(self.catalogue)
        frequency, in_title = np.zeros(size), np.zeros(size, np.uint8)
        in_heading = np.zeros(size, bool)
        cells = np.zeros(len(self.catalogue.pages), np.uint8)
        for key, (passages, values, _) in lists.items():
            documents, counts = self.catalogue.document_of[passages], values & COUNT
            field = Field(key & 15)
            weight = FIELD_WEIGHTS[field] * (1.0 if key >> 4 == term else RELATIVE)
            frequency += weight * np.bincount(documents, counts, size)
            if field == Field.TITLE:
                in_title[documents] = np.minimum(in_title[documents] + counts, COUNT)
            elif field == Field.TEXT:
                before, headings = cells[passages], values & HEADING
                total = np.minimum((before & COUNT) + counts, COUNT)
                cells[passages] = total | headings | (before & HEADING)
                in_heading[documents[headings > 0]] = True
        found = int(np.count_nonzero(frequency))
        rarity = math.log(1 + (self.catalogue.live_count - found + 0.5) / (found + 0.5))
        # Logarithms differ in their last bit from one language to the next.
        idf = math.ceil(rarity * 1024) / 1024
        saturated = frequency * (SATURATION + 1) / (frequency + self._damping)
        scores = idf * (saturated + HEADING_REWARD * in_heading)
        return Entry(frozenset(key >> 4 for key in lists), found, idf, scores, in_title, cells)
