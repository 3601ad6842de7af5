"""The catalogue: what ranking and filters know of each document without reading it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from hushfind.postings import Flags, Floats, Ints, runs
from hushfind.wire.search import Facet

FACETS: tuple[Facet, ...] = ("site", "type", "lang", "category")
COLUMNS = ("first", "passages", "length", "title_length", "published", "prior", "tie", *FACETS)
TIE_BITS = 24  # Of the URL's hash, which orders equal scores.


@dataclass(frozen=True)
class Catalogue:
    """Columns with one entry a document, in order of passage number.

    Entry 0 is never live. It stands for passage numbers that belong to no document.
    """

    columns: dict[str, Ints]
    live: Flags
    values: dict[Facet, list[str]]  # What the numbers in a facet's column mean; "" is none.
    pages: Ints  # For each passage, the page it is on, or 0.

    def __getitem__(self, column: str) -> Ints:
        return self.columns[column]

    def __len__(self) -> int:
        return len(self.live)

    @cached_property
    def live_count(self) -> int:
        """How many documents can be found."""
        return int(self.live.sum())

    @cached_property
    def document_of(self) -> Ints:
        """For each passage, its document, or 0 if that is not live."""
        documents = np.zeros(len(self.pages), np.int32)
        live = np.flatnonzero(self.live).astype(np.int32)
        documents[self.passages_of(live)] = np.repeat(live, self["passages"][live])
        return documents

    @cached_property
    def relative_length(self) -> Floats:
        """Each document's length over that of the average live one."""
        total = max(1, int(self["length"][self.live].sum()))
        return self["length"] / (total / max(1, self.live_count))

    def count(self, facet: Facet, documents: Ints) -> Ints:
        """Return how many of the documents have each value of a facet."""
        return np.bincount(self[facet][documents], minlength=len(self.values[facet]))

    def passages_of(self, documents: Ints) -> Ints:
        """Return the documents' passage numbers, end to end."""
        return runs(self["first"][documents], self["passages"][documents])

    def value(self, facet: Facet, document: int) -> str:
        """Return a document's site, type, language or category."""
        return self.values[facet][int(self[facet][document])]

    def published(self, document: int) -> date | None:
        """Return the day that the publisher dates a document."""
        day = int(self["published"][document])
        return date.fromordinal(day) if day else None
