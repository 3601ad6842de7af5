"""Postings: for one term hash in one field, the passages that hold it.

This is their shape in memory. The hub packs them one way for its index and another for snapshots.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

# A posting's value is a count that stops at 15, and two flags.
COUNT = 15
HEADING = 16
LAST = 32  # The term ends its passage, so a phrase may go on in the next.
VALUE_BITS = 6
MASK_BITS = 16
ANY_NEXT = (1 << MASK_BITS) - 1  # The mask of a posting whose own is not known.
PAIR_BITS = 37
FIRST_PAIR = 1 << 48  # The terms of pairs come after every word's hash.
MAX_TRIPLE_PASSAGES = 100_000  # A larger base has no lists of triples, nor has a recent segment.


class Field(IntEnum):
    """Where a term stood. Outside `TEXT` and `LABEL`, a posting names a first passage."""

    TEXT = 0
    TITLE = 1
    ABOUT = 2  # Description, author, the words of the address, and the names that it is cited by.
    PLACE = 3  # Hosts and folders for `site:`, each hashed whole, and the lists of `like:`.
    ANCHOR = 4  # The text of links to the document.
    RELATED = 5  # Words that are close to it in meaning, and synonyms of its own.
    LABEL = 6  # A section's label, in the passage where it opens, or a phrase that one defines.
    TRIPLE = 7  # In a snapshot, where three terms of the text stand in a row.


WORD_FIELDS = (Field.TEXT, Field.TITLE, Field.ABOUT)
EXPANSION_FIELDS = (Field.ANCHOR, Field.RELATED)


class Postings(NamedTuple):
    """Three arrays of one length, in order of passage."""

    passages: Ints
    values: Bytes
    masks: NDArray[np.uint16]  # A `mask_bit` for each term that follows this one there.

    def part(self, which: slice | Ints) -> "Postings":
        """Return some of the postings."""
        return Postings(self.passages[which], self.values[which], self.masks[which])


NO_POSTINGS = Postings(np.empty(0, np.int64), np.empty(0, np.uint8), np.empty(0, np.uint16))


def list_key(term: int, field: int) -> int:
    """Name a list. In hex this is the term hash and one more digit."""
    return term << 4 | field


def is_expansion(keys: Ints) -> Flags:
    """Mark the keys of lists in `EXPANSION_FIELDS`."""
    fields = keys & 15
    return (fields >= min(EXPANSION_FIELDS)) & (fields <= max(EXPANSION_FIELDS))


def pair_term(first: int, second: int) -> int:
    """Return the term under which a snapshot lists the places where one term follows another."""
    return FIRST_PAIR + (3 * first + second) % (1 << PAIR_BITS)


def triple_term(first: int, second: int, third: int) -> int:
    """Return the same for three terms in a row."""
    return pair_term(pair_term(first, second), third)


def mask_bit(term: int) -> int:
    """Return the bit that a term sets in the mask of the word before it."""
    return 1 << (term % MASK_BITS)


def joined(parts: list[Postings]) -> Postings:
    """Return lists end to end."""
    return Postings(*map(np.concatenate, zip(NO_POSTINGS, *parts, strict=True)))


def run_starts(numbers: Ints) -> Ints:
    """Return where each run of equal numbers starts."""
    return np.flatnonzero(np.append(len(numbers) > 0, numbers[1:] != numbers[:-1]))


def distinct(numbers: Ints) -> Ints:
    """Return each number once, in order. `np.unique` hashes them, which is several times slower."""
    ordered = np.sort(numbers, axis=None)
    return ordered[run_starts(ordered)]


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Return `lengths[i]` consecutive numbers from each `starts[i]`, end to end."""
    offsets = np.cumsum(lengths) - lengths
    numbers: Ints = np.arange(lengths.sum())
    numbers += np.repeat(starts - offsets, lengths)
    return numbers
