"""The catalogue: what ranking and filters know of each document without reading it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from hushfind.index.postings import Flags, Floats, Ints, runs
from hushfind.wire.search import Facet, Tab

FACETS: tuple[Facet, ...] = ("site", "type", "lang", "category")
PICTURE_HASH = ("signature_0", "signature_1")  # An image's perceptual hash, 31 bits in each.
SMALL_COLUMNS = ("links", "flaw", "kinds")  # Each is under 128.
COLUMNS = (
    *("first", "passages", "length_step", "title_length", "published", "tie", "copy_of"),
    *(*SMALL_COLUMNS, *FACETS, *PICTURE_HASH),
)
KINDS: dict[Tab, int] = {"news": 1, "video": 2, "images": 4}  # The bits of `kinds`.
TIE_BITS = 24  # Of the URL's hash, which is the hub's `tie`. A snapshot's keeps only the order.
DOCUMENTS_AT_ONCE = 20_000  # Listing their passages takes several times what the result does.
LAST_DAY = date.max.toordinal()
# The words that each `length_step` stands for: exact up to 64, and then 32 steps to a doubling.
LENGTHS = np.array([n if n < 32 else 32 + n % 32 << n // 32 - 1 for n in range(865)])


def length_steps(lengths: Ints) -> Ints:
    """Return the step that is nearest to each length."""
    return np.searchsorted(LENGTHS[:-1] + LENGTHS[1:], 2 * lengths.astype(np.int64))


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
    def texts(self) -> Flags:
        """Marks the live documents that are not images. Without images it is `live` itself."""
        images = self["kinds"] & KINDS["images"] > 0
        return self.live & ~images if images.any() else self.live

    @cached_property
    def text_count(self) -> int:
        """How many documents can be found, images aside."""
        return int(np.count_nonzero(self.texts))

    @cached_property
    def document_of(self) -> Ints:
        """For each passage, its document, or 0 if that is not live."""
        documents = np.zeros(len(self.pages), np.int32)
        live = np.flatnonzero(self.live).astype(np.int32)
        for at in range(0, len(live), DOCUMENTS_AT_ONCE):
            some = live[at : at + DOCUMENTS_AT_ONCE]
            documents[self.passages_of(some)] = np.repeat(some, self["passages"][some])
        return documents

    @cached_property
    def relative_length(self) -> Floats:
        """Each document's length over that of the average live text."""
        steps = self["length_step"]
        total = max(1, int(LENGTHS[steps[self.texts]].sum()))
        relative: Floats = (LENGTHS / (total / max(1, self.text_count)))[steps]
        return relative

    def filed(self, documents: Ints) -> Ints:
        """Return documents in the order of a snapshot: by their facets' names, day and tie."""
        day = self["published"][documents]
        keys = (documents, self["tie"][documents], day, *self._facet_keys(documents))
        return documents[np.lexsort(keys)]

    def tie_keys(self, documents: Ints) -> tuple[Ints, ...]:
        """Return keys for `np.lexsort` that order equal scores: the newest first, then as filed."""
        day = self["published"][documents]
        return documents, self["tie"][documents], *self._facet_keys(documents), -day

    def _facet_keys(self, documents: Ints) -> list[Ints]:
        return [ranks[self[facet][documents]] for facet, ranks in self._value_ranks]

    @cached_property
    def _value_ranks(self) -> list[tuple[Facet, Ints]]:
        """Each value's place among its facet's names, with the facet that counts least first."""
        names = ((facet, np.array(self.values[facet], object)) for facet in reversed(FACETS))
        return [(facet, own.argsort().argsort().astype(np.int32)) for facet, own in names]

    @cached_property
    def dated(self) -> Flags:
        """Marks the documents that have a date."""
        return self["published"] > 0

    @cached_property
    def latest_day(self) -> int:
        """The day that the newest documents have, leaving out a hundredth as misdated."""
        days = self["published"][self.live & (self["published"] > 0)]
        place = len(days) - 1 - len(days) // 100
        return int(np.partition(days, place)[place]) if len(days) else 0

    @cached_property
    def copies(self) -> Ints:
        """The documents that have near copies, in order, some of them dead."""
        later = np.flatnonzero(self["copy_of"])
        return np.union1d(later, self["copy_of"][later])

    def copies_of(self, document: int) -> Ints:
        """Return a document's near copies, some of them dead, in the order of their ties."""
        originals, copies = self._copies_by_original
        original = self["copy_of"][document] or document
        own = copies[slice(*originals.searchsorted((original, original + 1)))]
        others: Ints = own[own != document]
        return others

    @cached_property
    def _copies_by_original(self) -> tuple[Ints, Ints]:
        copies = self.copies[np.lexsort((*self.tie_keys(self.copies), self.originals(self.copies)))]
        return self.originals(copies), copies

    @cached_property
    def outlinked(self) -> Flags:
        """Marks the live documents that have a better linked near copy, as a print view has."""
        marks, copies = np.zeros(len(self), bool), self.copies[self.live[self.copies]]
        groups, links = self.originals(copies), self["links"][copies]
        most = np.zeros(len(self), links.dtype)
        np.maximum.at(most, groups, links)
        marks[copies] = links < most[groups]
        return marks

    def originals(self, documents: Ints) -> Ints:
        """Return a number for each document that only its near copies share."""
        return np.where(self["copy_of"][documents], self["copy_of"][documents], documents)

    def of_kind(self, tab: Tab) -> Flags:
        """Mark the live documents that a tab shows."""
        return self.texts if tab == "all" else self.live & (self["kinds"] & KINDS[tab] > 0)

    def count(self, facet: Facet, documents: Ints) -> Ints:
        """Return how many of the documents have each value of a facet."""
        return np.bincount(self[facet][documents], minlength=len(self.values[facet]))

    def bounds(self, document: int) -> slice:
        """Return a document's passage numbers."""
        first = self.columns["first"].item(document)
        return slice(first, first + self.columns["passages"].item(document))

    def passages_of(self, documents: Ints) -> Ints:
        """Return the documents' passage numbers, end to end."""
        return runs(self["first"][documents], self["passages"][documents])

    def value(self, facet: Facet, document: int) -> str:
        """Return a document's site, type, language or category."""
        return self.values[facet][self.columns[facet].item(document)]

    def published(self, document: int) -> date | None:
        """Return the day that the publisher dates a document."""
        day = self.columns["published"].item(document)
        return date.fromordinal(day) if day else None
