"""Turns texts into postings and families.

Everything that happens once a word is done on arrays.
"""

from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.chunks import HashedTerm
from hushfind.hub.vocabulary import GAP, current_vocabulary
from hushfind.postings import COUNT, HEADING, LAST, MASK_BITS, Field, Ints, Postings, runs
from hushfind.terms import term_hash


class Lists(NamedTuple):
    """Many lists end to end: `keys[i]` owns `postings[starts[i] : starts[i + 1]]`."""

    keys: Ints
    starts: Ints
    postings: Postings


class Inverter:
    """Collects the texts of one batch. Within a field, passages must come in order."""

    def __init__(self) -> None:
        self._vocabulary = current_vocabulary()
        self._stream = array("q")
        self._pieces: list[tuple[int, int, int, bool]] = []  # Chunks, passage, field, heading.
        self._languages: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, text: str, passage: int, field: Field, language: str, heading: bool) -> int:
        """Add text that runs on from the last, and return how many words it has."""
        numbers = list(map(self._vocabulary.__getitem__, text.split()))
        self._append(numbers, passage, field, heading)
        self._languages[language].update(numbers)
        return sum(map(self._vocabulary.word_counts.__getitem__, numbers))

    def add_name(self, name: str, passage: int, field: Field) -> None:
        """Add a name as one term, whatever it holds."""
        number = self._vocabulary.add("", [HashedTerm(term_hash(name), 0, 1, 0, 0)])
        self._append([number, GAP], passage, field, False)

    def end_run(self) -> None:
        """Say that the next text does not follow the last."""
        self._append([GAP], 0, Field.TEXT, False)

    def lists(self) -> Lists:
        """Return the postings of all that was added."""
        self.end_run()
        stream = np.frombuffer(self._stream, np.int64)
        word_counts, bounds, terms = self._vocabulary.arrays()
        lengths, passages, fields, headings = np.array(self._pieces).T
        words, first_terms = word_counts[stream], bounds[stream]
        term_counts = bounds[stream + 1] - first_terms
        piece_of_chunk = np.repeat(np.arange(len(lengths)), lengths)

        # From here on, one entry for each occurrence of a term.
        term = runs(first_terms, term_counts)
        piece = np.repeat(piece_of_chunk, term_counts)
        hashes, passage = terms[term, 0], passages[piece]
        position = np.repeat(np.cumsum(words) - words, term_counts) + terms[term, 1]
        following = position + terms[term, 2]
        bits = np.zeros(words.sum(), np.uint16)
        np.bitwise_or.at(bits, position, (1 << hashes % MASK_BITS).astype(np.uint16))
        masks = bits[following]
        last = (masks > 0) & (np.repeat(passages[piece_of_chunk], words)[following] != passage)
        flags = (headings[piece] * HEADING | last * LAST).astype(np.uint8)
        return _group(hashes << 4 | fields[piece], passage, flags, masks)

    def families(self) -> Ints:
        """Return the (word, stem) pairs of hashes, by the language of each text."""
        flat = [
            each
            for language, numbers in self._languages.items()
            for each in self._vocabulary.stems(numbers, language)
        ]
        pairs = np.unique(np.array(flat, np.int64).reshape(-1, 2), axis=0)
        return pairs[np.flatnonzero(pairs[:, 0] != pairs[:, 1])]

    def _append(self, numbers: list[int], passage: int, field: Field, heading: bool) -> None:
        self._stream.fromlist(numbers)
        self._pieces.append((len(numbers), passage, field, heading))


def _group(
    keys: Ints, passages: Ints, flags: NDArray[np.uint8], masks: NDArray[np.uint16]
) -> Lists:
    """Merge the occurrences of each key in each passage into one posting."""
    # A key is too wide to share 64 bits with its passage, so its rank stands in for it.
    keys, ranks = np.unique(keys, return_inverse=True)
    packed = ranks << 32 | passages
    order = np.argsort(packed)
    packed = packed[order]
    firsts = np.flatnonzero(np.diff(packed, prepend=-1))
    counts = np.minimum(np.diff(firsts, append=len(packed)), COUNT).astype(np.uint8)
    values = counts | np.bitwise_or.reduceat(flags[order], firsts)
    packed = packed[firsts]
    postings = Postings(packed & 0xFFFFFFFF, values, np.bitwise_or.reduceat(masks[order], firsts))
    starts = np.flatnonzero(np.diff(packed >> 32, prepend=-1))
    return Lists(keys, np.append(starts, len(packed)), postings)
