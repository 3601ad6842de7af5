"""Finds near duplicates, such as a print view or the PDF of a page, as documents are indexed.

Near duplicates have the same details in the same order (numbers, their units, and words such as
"not"), much the same length, and SimHashes that hardly differ. A copy's `copy_of` is the commit
log's row of the first of its group.
"""

import numpy as np

from hushfind.hub.analysis.simhash import SIGNATURE
from hushfind.index.catalogue import KINDS
from hushfind.index.postings import Flags, Ints

MAX_DISTANCE = 14  # Of 248 bits: a cosine of about 0.985.
MIN_LENGTH_SHARE = 0.8
MAX_COMPARED = 4000  # For one document: the latest that have the same details.

_FILTER_MASK = (1 << 20) - 1  # The low bits of a hash rule out most old rows without a sort.


def find(columns: dict[str, Ints], live: Flags, first: int) -> None:
    """Fill in `copy_of` for the commit log's rows from `first` on."""
    details, is_new = columns["numbers"], np.zeros(_FILTER_MASK + 1, bool)
    is_new[details[first:] & _FILTER_MASK] = True
    rows = np.flatnonzero(is_new[details & _FILTER_MASK] & live & (details > 0))
    rows = rows[np.argsort(details[rows], kind="stable")]
    starts = details[rows].searchsorted(details[rows])
    signatures = np.array([columns[name][rows] for name in SIGNATURE])
    lengths = columns["length"][rows]
    is_image = columns["kinds"][rows] & KINDS["images"] > 0
    for at in np.flatnonzero((rows >= first) & (starts < np.arange(len(rows)))).tolist():
        start = max(starts[at], at - MAX_COMPARED)
        distances = np.bitwise_count(signatures[:, start:at] ^ signatures[:, [at]]).sum(axis=0)
        near = start + np.flatnonzero(distances <= MAX_DISTANCE)
        shorter = np.minimum(lengths[near], lengths[at])
        longer = np.maximum(lengths[near], lengths[at])
        if len(near := near[is_image[at] | (shorter >= MIN_LENGTH_SHARE * longer)]):
            columns["copy_of"][rows[at]] = columns["copy_of"][rows[near[0]]] or rows[near[0]]


def renumbered(copy_of: Ints, rows: Ints) -> Ints:
    """Return `copy_of` for a snapshot whose documents are these rows of the commit log."""
    groups = np.where(copy_of[rows], copy_of[rows], rows)
    members = np.flatnonzero(np.isin(groups, copy_of[copy_of > 0]))
    _, firsts, owners = np.unique(groups[members], return_index=True, return_inverse=True)
    found = np.zeros(len(rows), np.int32)
    found[members] = members[firsts][owners]
    found[members[firsts]] = 0
    return found
