"""Decides how a typed word finds its family in a table, as a client cannot work out a stem.

A large family is listed in the directory, and its lists lie together under its stem. There are too
many small ones to list. Each of those is copied under every one of its terms, with its pairs.
"""

from typing import NamedTuple

import numpy as np

from hushfind.hub.snapshot.postings import IndexLists
from hushfind.index.families import Families
from hushfind.index.postings import Ints, runs

BYTES_PER_POSTING, BYTES_PER_LIST = 1.5, 10  # In a small family, about.
# Shares of a page. Below the first, copies cost visitors less than a download would.
WORTH_LISTING, TOO_LARGE_TO_COPY = 1 / 12, 1 / 2


class SegmentFamilies(NamedTuple):
    """(word, stem) pairs, in order of word."""

    own: Ints  # Those of the segment's words.
    given: Ints  # Those that a visitor has from the base, if this is a recent segment.
    links: Ints  # All that a visitor may come to know, from either segment.


class Placement(NamedTuple):
    """Where the lists and the pairs go."""

    listed: Ints  # The pairs for the directory.
    copied: Ints  # The pairs that go wherever their words' lists do.
    groups: Ints  # In order, once for each of their lists.
    places: Ints  # Which of the source's lists each of those is.


def place(
    source: IndexLists, families: SegmentFamilies, page_bytes: int, most_pairs: int, large: float
) -> Placement:
    """Place the lists. Past `most_pairs`, a family is listed only if it must be.

    One of `large` postings always must.
    """
    own, given, links = families
    members, family_of = _connected(np.vstack([links, given]))
    terms = source.keys >> 4
    related = np.flatnonzero(np.isin(terms, members))

    def numbered(some: Ints) -> Ints:
        return family_of[members.searchsorted(some)]

    owners = numbered(terms[related])
    postings = np.bincount(owners, source.sizes[related], len(members))
    lists = np.bincount(owners, minlength=len(members))
    pages = (BYTES_PER_POSTING * postings + BYTES_PER_LIST * lists) / page_bytes
    is_listed = (pages > TOO_LARGE_TO_COPY) | (postings >= large)
    is_listed[numbered(given[:, 0])] = True
    fresh = without(own, given)
    order = np.argsort(-pages, kind="stable")
    spent = np.cumsum(np.bincount(numbered(fresh[:, 0]), minlength=len(members))[order])
    is_listed[order] |= (pages[order] > WORTH_LISTING) & (spent <= most_pairs)

    listed = fresh[is_listed[numbered(fresh[:, 0])]]
    # A stem may be here without its words. Paired with itself, it shows that it has no copies.
    alone = np.setdiff1d(terms[related[is_listed[owners]]], np.vstack([listed, given]))
    listed = np.unique(np.vstack([listed, np.column_stack([alone, alone])]), axis=0)

    small, owners = related[~is_listed[owners]], owners[~is_listed[owners]]
    single = np.delete(np.arange(len(terms)), small)
    by_family = np.argsort(family_of, kind="stable")
    copies = np.bincount(family_of)[owners]
    homes = members[by_family[runs(family_of[by_family].searchsorted(owners), copies)]]
    groups = np.append(_groups(terms[single], np.unique(np.vstack([listed, given]), axis=0)), homes)
    order = np.argsort(groups, kind="stable")
    places = np.append(single, small.repeat(copies))[order]
    return Placement(listed, own[~is_listed[numbered(own[:, 0])]], groups[order], places)


def without(pairs: Ints, others: Ints) -> Ints:
    """Return the pairs that are not among the others."""
    return Families(others).unknown(pairs)


def of_words(pairs: Ints, words: Ints) -> Ints:
    """Return the pairs of these words, which are distinct and in order."""
    starts, ends = (pairs[:, 0].searchsorted(words, side) for side in ("left", "right"))
    return pairs[runs(starts, ends - starts)]


def _connected(pairs: Ints) -> tuple[Ints, Ints]:
    """Return the terms of the pairs, and a number that each shares with all that it is tied to."""
    members, places = np.unique(pairs, return_inverse=True)
    places, numbers = places.reshape(-1, 2), np.arange(len(members))
    while len(places := places[numbers[places[:, 0]] != numbers[places[:, 1]]]):
        ends = numbers[places]
        np.minimum.at(numbers, ends.max(axis=1), ends.min(axis=1))
        while not np.array_equal(shortened := numbers[numbers], numbers):
            numbers = shortened
    return members, numbers


def _groups(terms: Ints, pairs: Ints) -> Ints:
    """Return each term's lowest stem, or else itself."""
    if not len(pairs):
        return terms
    words, stems = pairs.T
    at = np.minimum(words.searchsorted(terms), len(words) - 1)
    return np.where(words[at] == terms, stems[at], terms)
