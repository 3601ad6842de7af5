"""Finds near duplicates, such as a print view or the PDF of a page, as documents are indexed.

Candidates have the same digits and stops, much the same length, and SimHashes that hardly differ.
Their texts then decide, as `analysis/wording.py` describes. A copy's `copy_of` is the commit log's
row of the first of its group.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, chain
from urllib.parse import unquote

import numpy as np

from hushfind.hub.analysis.simhash import SIGNATURE
from hushfind.hub.analysis.wording import Wording
from hushfind.hub.index.commit_log import CommitLog
from hushfind.index.cards import Card
from hushfind.index.catalogue import KINDS
from hushfind.index.postings import Flags, Ints

MAX_DISTANCE = 14  # Of 248 bits: a cosine of about 0.985.
MIN_LENGTH_SHARE = 0.8
MAX_COMPARED = 4000  # For one document: the latest that have the same digits and stops.
MAX_GROUPS = 3  # Whose texts are read for one document: the closest.
MAX_MEMBERS = 8  # Of a group, the latest.

_FILTER_MASK = (1 << 20) - 1  # The low bits of a hash rule out most old rows without a sort.


def find(commit_log: CommitLog, live: Flags, first: int, card: Callable[[int], Card]) -> None:
    """Fill in `copy_of` for the commit log's rows from `first` on."""
    columns, copy_of = commit_log.columns, commit_log.columns["copy_of"]
    wording = cache(lambda row: _wording(commit_log, row, card))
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
        near = near[is_image[at] | (shorter >= MIN_LENGTH_SHARE * longer)]
        row, others = int(rows[at]), rows[near]
        groups = np.where(copy_of[others], copy_of[others], others)
        closest = groups[np.argsort(distances[near - start], kind="stable")]
        for group in list(dict.fromkeys(closest.tolist()))[:MAX_GROUPS]:
            # A blank form is a part of both a granted and a refused one, so one match is too few.
            members = others[groups == group][-MAX_MEMBERS:].tolist()
            if is_image[at] or all(wording(row).says_the_same(wording(m)) for m in members):
                copy_of[row] = group
                break


def _wording(commit_log: CommitLog, row: int, card: Callable[[int], Card]) -> Wording:
    first, count = (int(commit_log.columns[name][row]) for name in ("first", "passages"))
    cards = list(map(card, range(first, first + count)))
    lines = [each.text.split("\n") for each in cards]
    starts, pages = [0, *accumulate(map(len, lines))], commit_log.passages[first : first + count, 0]
    page_starts = [starts[at] for at in pages.searchsorted(np.arange(1, pages[-1] + 1))]
    url, title = cards[0].url, cards[0].title
    is_file_name = "." in title and unquote(url.partition("?")[0]).endswith(f"/{title}")
    return Wording.of("" if is_file_name else title, list(chain(*lines)), page_starts)


def renumbered(copy_of: Ints, rows: Ints) -> Ints:
    """Return `copy_of` for a snapshot whose documents are these rows of the commit log."""
    groups = np.where(copy_of[rows], copy_of[rows], rows)
    members = np.flatnonzero(np.isin(groups, copy_of[copy_of > 0]))
    _, firsts, owners = np.unique(groups[members], return_index=True, return_inverse=True)
    found = np.zeros(len(rows), np.int32)
    found[members] = members[firsts][owners]
    found[members[firsts]] = 0
    return found
