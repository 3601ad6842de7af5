"""Finds near copies, such as a print view or the PDF of a page, as documents are indexed.

Two documents are near copies if they have the same details in the same order (numbers, their units,
and words such as "not"), much the same length, and signatures that hardly differ. A copy's
`copy_of` is the commit log's row of the first of its group.
"""

import re

import numpy as np
from xxhash import xxh32_intdigest

from hushfind.hub.analysis.content_words import Reading, read
from hushfind.index.catalogue import KINDS, SIGNATURE
from hushfind.index.postings import Flags, Ints
from hushfind.wire.documents import Document

MAX_DISTANCE = 14  # Of 248 bits: a cosine of about 0.985.
LEAST_LENGTH_SHARE = 0.8
LEAST_WORDS = 25  # Different ones. With fewer, a word or two is all that tells documents apart.
MAX_COMPARED = 4000  # For one document: the latest that have the same details.

_PAGE_NUMBER = re.compile(
    r"(?:[-–—] |page |p\. ?)?([0-9]+)(?: ?(?:of|de|sur|/) ?[0-9]+| [-–—])?", re.IGNORECASE
)
_SIEVE = (1 << 20) - 1


def numbers(document: Document, title: Reading, text: Reading, word_count: int) -> int:
    """Return what documents share only if their details are the same. 0 is never a copy."""
    if picture := document.picture:
        return 1 + round(4 * picture.width / picture.height)
    if word_count < LEAST_WORDS:
        return 0
    own = (read(_without_page_numbers(document)) if document.pages else text).details()
    written, titled = own.tobytes(), title.details(is_title=True).tobytes()
    # A text that starts with its title has those details already, so its copy needs no title.
    return (
        xxh32_intdigest(written if written.startswith(titled) else titled + b" " + written) >> 1
        | 1 << 30
    )


def find(columns: dict[str, Ints], live: Flags, first: int) -> None:
    """Fill in `copy_of` for the commit log's rows from `first` on."""
    marks, sieve = columns["numbers"], np.zeros(_SIEVE + 1, bool)
    sieve[marks[first:] & _SIEVE] = True
    rows = np.flatnonzero(sieve[marks & _SIEVE] & live & (marks > 0))
    rows = rows[np.argsort(marks[rows], kind="stable")]
    starts = marks[rows].searchsorted(marks[rows])
    signatures, lengths = (
        np.array([columns[name][rows] for name in SIGNATURE]),
        columns["length"][rows],
    )
    is_image = columns["kinds"][rows] & KINDS["images"] > 0
    for at in np.flatnonzero((rows >= first) & (starts < np.arange(len(rows)))).tolist():
        start = max(starts[at], at - MAX_COMPARED)
        distances = np.bitwise_count(signatures[:, start:at] ^ signatures[:, [at]]).sum(axis=0)
        near = start + np.flatnonzero(distances <= MAX_DISTANCE)
        shorter, longer = (
            np.minimum(lengths[near], lengths[at]),
            np.maximum(lengths[near], lengths[at]),
        )
        if len(near := near[is_image[at] | (shorter >= LEAST_LENGTH_SHARE * longer)]):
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


def _without_page_numbers(document: Document) -> str:
    lines = document.text.split("\n")
    for page, start in enumerate((*document.pages, len(lines)), start=1):
        for line in (start - 1, start):
            found = 0 <= line < len(lines) and _PAGE_NUMBER.fullmatch(lines[line][:40])
            if found and abs(int(found[1]) - page) <= 1:
                lines[line] = ""
    return "\n".join(lines)
