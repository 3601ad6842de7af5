"""Picks the runs of passages that may hold a proximity match, from postings alone.

A match may cross a passage's end. Two lists in the index say how far it can then reach.
"""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np

from hushfind.analysis.terms import term_hash
from hushfind.index.postings import Field, Ints
from hushfind.search.term_reader import TermReader
from hushfind.wire.search import MAX_DISTANCE, MAX_PHRASE_TERMS, Distance

# Terms in `Field.LABEL`, which no word or label has.
RUNS_ON = "¶ runs on"  # The passage's last paragraph goes on in the next.
SHORT = "¶ short"  # It has so few words that a distance may reach across all of it.

_ENOUGH_WORDS = re.compile(rf"(?:[\W_]*+\w\S*+){{{MAX_DISTANCE + MAX_PHRASE_TERMS}}}")


def is_short(text: str) -> bool:
    """Say whether a passage with this text, between two others, is listed as `SHORT`."""
    return not _ENOUGH_WORDS.match(text)


def reach_terms(distances: Sequence[Distance]) -> list[int]:
    """Return the terms of the lists that these distances need."""
    names = {SHORT if isinstance(each, int) else RUNS_ON for each in distances}
    return [term_hash(name) for name in sorted(names)]


def listed(term_reader: TermReader, name: str) -> Ints:
    """Return the passages that are `RUNS_ON`, or `SHORT`."""
    return term_reader.postings(term_hash(name), Field.LABEL).passages


def windows(
    term_reader: TermReader, operands: list[Ints], distances: Sequence[Distance]
) -> tuple[Ints, Ints]:
    """Return the first and last passages of the runs that have every operand, by their first.

    `operands` are the passages where each may start. Every match lies within one of the runs.
    """
    singles = reduce(np.intersect1d, operands)
    if not distances:
        return singles, singles
    starts = reduce(np.union1d, operands)
    ends = _reach(term_reader, starts, distances)
    lasts = starts[starts.searchsorted(ends, "right") - 1]
    is_kept = (lasts > starts) & (np.diff(lasts, prepend=-1) > 0)
    for passages in operands:
        is_kept &= passages.searchsorted(lasts, "right") > passages.searchsorted(starts)
    firsts, lasts = np.append(singles, starts[is_kept]), np.append(singles, lasts[is_kept])
    order = firsts.argsort(kind="stable")
    return firsts[order], lasts[order]


def _reach(term_reader: TermReader, starts: Ints, distances: Sequence[Distance]) -> Ints:
    """Return the last passage that a chain can get to from each of the starts."""
    document_of = term_reader.catalogue.document_of
    in_words = [isinstance(each, int) for each in distances]
    short = listed(term_reader, SHORT) if any(in_words) else None
    running_on = None if all(in_words) else listed(term_reader, RUNS_ON)
    ends = starts
    for _ in distances:
        here = ends
        if running_on is not None:
            ends = _past(running_on, here)
        if short is not None:
            following = np.minimum(here + 1, len(document_of) - 1)
            following = np.where(document_of[following] == document_of[here], following, here)
            ends = np.maximum(ends, _past(short, following))
    return ends


def _past(skipped: Ints, passages: Ints) -> Ints:
    """Return the first passage, from each of these on, that is not one of the skipped."""
    stops = np.setdiff1d(skipped + 1, skipped)
    inside, found = np.isin(passages, skipped), passages.copy()
    found[inside] = stops[stops.searchsorted(passages[inside])]
    return found
