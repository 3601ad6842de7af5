"""Applies a query's tab, `site:`, dates and other filters, and counts facets."""

import ipaddress
from collections import defaultdict
from functools import lru_cache, reduce
from urllib.parse import unquote, urlsplit

import numpy as np
from pydantic import TypeAdapter

from hushfind.analysis.terms import term_hash
from hushfind.index.catalogue import FACETS
from hushfind.index.postings import Field, Flags, Ints, runs
from hushfind.query.parser import filter_value
from hushfind.search.more_like_this import likeness
from hushfind.search.term_reader import TermReader
from hushfind.wire.results import Count
from hushfind.wire.search import Facet, SearchRequest

MAX_COUNTS = 100
MAX_FOLDER_DEPTH = 8

_COUNTS = TypeAdapter(list[Count])


class Filters:
    """The filters of one request."""

    def __init__(self, term_reader: TermReader, request: SearchRequest) -> None:
        self._term_reader = term_reader
        self._catalogue = catalogue = term_reader.catalogue
        self.likeness = likeness(term_reader, request.like) if request.like else None
        self._uncounted: list[Flags] = [] if self.likeness is None else [self.likeness > 0]
        if (shown := catalogue.of_kind(request.tab)) is not catalogue.live:
            self._uncounted.append(shown)
        published = catalogue["published"]
        if request.after:
            self._uncounted.append(published >= request.after.toordinal())
        if request.before:
            self._uncounted.append((published > 0) & (published < request.before.toordinal()))
        self._kept: dict[Facet, Flags] = {}
        for facet in {each.facet for each in request.filters}:
            own = [each for each in request.filters if each.facet == facet]
            wanted = [int(each.value, 16) for each in own if not each.exclude]
            unwanted = [int(each.value, 16) for each in own if each.exclude]
            self._kept[facet] = ~self._having(facet, unwanted)
            if facet == "site":
                term_reader.unread(wanted)
                self._kept[facet] &= not term_reader.unread(unwanted)  # Any document may be there.
            if wanted:
                self._kept[facet] &= self._having(facet, wanted)

    def kept(self, among: Flags, ignoring: Facet | None = None) -> Flags:
        """Mark those of the marked documents that pass. It may be the same array."""
        others = [kept for facet, kept in self._kept.items() if facet != ignoring]
        return reduce(np.logical_and, self._uncounted + others, among)

    def only_counted(self, among: Flags) -> Flags:
        """Mark those that are no results, but that a facet counts, as they fail only that one."""
        kept = self.kept(among)
        return reduce(np.logical_or, (self.kept(among, f) for f in self._kept), kept) & ~kept

    def counts(self, matching: Flags, unchecked: Flags | None) -> dict[Facet, list[Count]]:
        """Count the results that each facet's values lead to, the commonest first."""
        totals = self._counts(matching)
        settled = totals if unchecked is None else self._counts(matching & ~unchecked)
        return {
            f: self._listed(f, own.tolist(), (own - settled[f]).tolist())
            for f, own in totals.items()
        }

    def _counts(self, among: Flags) -> dict[Facet, Ints]:
        kept, count = self.kept(among), self._term_reader.counts
        shared, counts = count(kept), {}
        for facet in FACETS:
            own = self.kept(among, facet) if facet in self._kept else kept
            documents = count(own) if facet in self._kept else shared
            is_nested = facet == "category"
            pickers = _pickers(tuple(self._catalogue.values[facet])) if is_nested else None
            totals = pickers.totals(documents[facet]) if pickers else documents[facet]
            counts[facet] = totals - self._repeats(facet, own, pickers)
        return counts

    def _repeats(self, facet: Facet, among: Flags, pickers: "_Pickers | None") -> Ints | int:
        """Count by value the marked documents that are one result with another of that value."""
        catalogue, size = self._catalogue, len(self._catalogue.values[facet])
        if len(copies := catalogue.copies[among[catalogue.copies]]) < 2:
            return 0
        groups, values = catalogue.originals(copies).astype(np.int64), catalogue[facet][copies]
        if pickers:
            groups, values = groups.repeat(pickers.lengths[values]), pickers.of(values)
        keys = np.sort(groups * size + values)
        return np.bincount(keys[1:][keys[1:] == keys[:-1]] % size, minlength=size)

    def _listed(self, facet: Facet, totals: list[int], unchecked_totals: list[int]) -> list[Count]:
        values = self._catalogue.values[facet]
        present = [number for number, total in enumerate(totals) if total and values[number]]
        present.sort(key=lambda number: (-totals[number], values[number]))
        return _COUNTS.validate_python(
            {
                "value": values[number],
                "count": totals[number],
                "unchecked": unchecked_totals[number],
            }
            for number in present[:MAX_COUNTS]
        )

    def _having(self, facet: Facet, hashes: list[int]) -> Flags:
        values = self._catalogue.values[facet]
        chosen = np.array([not value_hashes(facet, value).isdisjoint(hashes) for value in values])
        having: Flags = chosen[self._catalogue[facet]]
        for place in hashes if facet == "site" else ():
            passages = self._term_reader.postings(place, Field.PLACE).passages
            having[self._catalogue.document_of[passages]] = True
        return having


class _Pickers:
    """For each category, those that pick it as filters: itself, and the ones above it."""

    def __init__(self, lists: list[list[int]]) -> None:
        self.lengths = np.array(list(map(len, lists)))
        self._starts = self.lengths.cumsum() - self.lengths
        self._numbers = np.array([number for each in lists for number in each], np.int64)

    def of(self, values: Ints) -> Ints:
        """Return the pickers of these categories, end to end."""
        return self._numbers[runs(self._starts[values], self.lengths[values])]

    def totals(self, counts: Ints) -> Ints:
        """Add each category's count to those of its pickers."""
        return np.bincount(self._numbers, counts.repeat(self.lengths), len(counts)).astype(np.int64)


@lru_cache(maxsize=4)
def _pickers(categories: tuple[str, ...]) -> _Pickers | None:
    """Return None if each category picks only itself."""
    named = defaultdict[int, list[int]](list)
    for number, category in enumerate(categories):
        named[term_hash(filter_value("category", category))].append(number)
    lists = [[n for h in value_hashes("category", each) for n in named[h]] for each in categories]
    return _Pickers(lists) if any(len(each) > 1 for each in lists) else None


@lru_cache(maxsize=50_000)
def value_hashes(facet: Facet, value: str) -> frozenset[int]:
    """Return the hashes that pick a value. A category `a/b` is also picked by `a`."""
    name = filter_value(facet, value)
    parts = name.split("/") if facet == "category" else [name]
    return frozenset(term_hash("/".join(parts[: end + 1])) for end in range(len(parts)) if name)


def url_places(url: str) -> set[str]:
    """Return what `site:` may name to find a URL: its host, domains above it, its folders."""
    parts = urlsplit(url)
    host, authority = parts.hostname or "", parts.netloc.rpartition("@")[2]
    places = {host, authority}
    try:
        ipaddress.ip_address(host)
    except ValueError:
        places.update(host.split(".", depth)[-1] for depth in range(1, host.count(".") + 1))
    folders = parts.path.split("/")[:-1][: MAX_FOLDER_DEPTH + 1]
    paths = ["/".join(folders[:depth]) for depth in range(2, len(folders) + 1)]
    return places | {authority + form for path in paths for form in (path, unquote(path))}
