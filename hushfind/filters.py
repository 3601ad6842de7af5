"""Filters: which documents a query's `site:`, `type:` and dates keep, and what each would leave.

`web/blind/filters.js` is the same in JavaScript.
"""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from hushfind.catalogue import FACETS
from hushfind.facets import value_hashes
from hushfind.lexicon import Lexicon
from hushfind.postings import Field, Flags, Ints
from hushfind.wire.search import Count, Facet, SearchRequest

MAX_COUNTS = 100


class Filters:
    """The filters of one request."""

    def __init__(self, lexicon: Lexicon, request: SearchRequest) -> None:
        self._lexicon = lexicon
        self._catalogue = catalogue = lexicon.catalogue
        self._dated = catalogue.live.copy()
        published = catalogue["published"]
        if request.after:
            self._dated &= published >= request.after.toordinal()
        if request.before:
            self._dated &= (published > 0) & (published < request.before.toordinal())
        self._kept: dict[Facet, Flags] = {}
        for facet in {each.facet for each in request.filters}:
            own = [each for each in request.filters if each.facet == facet]
            wanted = [int(each.value, 16) for each in own if not each.exclude]
            unwanted = [int(each.value, 16) for each in own if each.exclude]
            self._kept[facet] = ~self._having(facet, unwanted)
            if facet == "site":
                lexicon.unread(wanted)
                self._kept[facet] &= not lexicon.unread(unwanted)  # Any document may be there.
            if wanted:
                self._kept[facet] &= self._having(facet, wanted)

    def kept(self, ignoring: Facet | None = None) -> Flags:
        """Mark the live documents that pass."""
        others = (kept for facet, kept in self._kept.items() if facet != ignoring)
        return reduce(np.logical_and, others, self._dated)

    def counted(self) -> Flags:
        """Mark the documents that some facet counts: those that fail at most one."""
        return reduce(np.logical_or, map(self.kept, self._kept), self.kept())

    def counts(self, matching: Flags, unchecked: Flags) -> dict[Facet, list[Count]]:
        """Count the matching documents by each facet's values, the commonest first."""
        counted = {facet: self._counted(matching & self.kept(facet)) for facet in self._kept}
        plain, doubted = self._counted(matching & self.kept()), np.flatnonzero(unchecked)
        return {facet: self._count(facet, counted.get(facet, plain), doubted) for facet in FACETS}

    def _counted(self, flags: Flags) -> Callable[[Facet], Ints]:
        """A common word matches nearly everything, and then the rest are quicker to count."""
        catalogue = self._catalogue
        if 2 * np.count_nonzero(flags) <= catalogue.live_count:
            return partial(catalogue.count, documents=np.flatnonzero(flags))
        rest = np.flatnonzero(catalogue.live & ~flags)
        return lambda facet: catalogue.totals[facet] - catalogue.count(facet, rest)

    def _count(self, facet: Facet, counted: Callable[[Facet], Ints], doubted: Ints) -> list[Count]:
        if not any(values := self._catalogue.values[facet]):
            return []
        totals = counted(facet)
        doubts = self._catalogue.count(facet, doubted[self.kept(facet)[doubted]])
        present = [number for number in np.flatnonzero(totals).tolist() if values[number]]
        present.sort(key=lambda number: (-totals[number], values[number]))
        return [
            Count(value=values[number], count=int(totals[number]), unchecked=int(doubts[number]))
            for number in present[:MAX_COUNTS]
        ]

    def _having(self, facet: Facet, hashes: list[int]) -> Flags:
        values = self._catalogue.values[facet]
        chosen = np.array([not value_hashes(facet, value).isdisjoint(hashes) for value in values])
        having: Flags = chosen[self._catalogue[facet]]
        for place in hashes if facet == "site" else ():
            passages = self._lexicon.postings(place, Field.PLACE).passages
            having[self._catalogue.document_of[passages]] = True
        return having
