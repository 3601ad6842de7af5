"""Turns texts into postings and families. All that happens once a word is done on arrays."""

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.vocabulary import GAP, current_vocabulary
from hushfind.postings import (
    COUNT,
    HEADING,
    LAST,
    MASK_BITS,
    Bytes,
    Field,
    Ints,
    Postings,
    run_starts,
    runs,
)


class Lists(NamedTuple):
    """Many lists end to end: `keys[i]` owns `postings[starts[i] : starts[i + 1]]`."""

    keys: Ints
    starts: Ints
    postings: Postings


class Inverter:
    """Collects the texts of one batch."""

    def __init__(self) -> None:
        self._vocabulary = current_vocabulary()
        self._stream = array("i")
        self._pieces: list[tuple[int, ...]] = []  # Chunks, passage, field, heading, language.
        self._languages = {"": 0}

    def add(self, text: str, passage: int, field: Field, language: str, heading: bool) -> None:
        """Add text that runs on from the last."""
        numbers = list(map(self._vocabulary.__getitem__, text.split()))
        code = self._languages.setdefault(language, len(self._languages))
        self._stream.fromlist(numbers)
        self._pieces.append((len(numbers), passage, field, heading, code))

    def add_name(self, name: str, passage: int, field: Field, count: int = 1) -> None:
        """Add a name as one term, whatever it holds."""
        self._stream.fromlist([self._vocabulary.add_name(name)] * count)
        self._pieces.append((count, passage, field, False, 0))
        self.end_run()

    def end_run(self) -> None:
        """Say that the next text does not follow the last."""
        self._stream.append(GAP)
        self._pieces.append((1, 0, Field.PLACE, False, 0))

    def word_counts(self, field: Field, passage_count: int) -> Ints:
        """Return how many words each passage has in a field."""
        lengths, passages, fields, *_ = self._columns()
        words = _sums(self._vocabulary.arrays()[0][self._stream], lengths) * (fields == field)
        return np.bincount(passages, words, passage_count).astype(np.int64)

    def lists(self) -> Lists:
        """Return the postings of all that was added. The last run must have been ended."""
        lists = _group(*self._occurrences())
        # A hash is too wide to be sorted in 64 bits with its passage, so its spelling stood in.
        hashes = self._vocabulary.arrays()[3]
        return lists._replace(keys=hashes[lists.keys >> 4] << 4 | lists.keys & 15)

    def _occurrences(self) -> tuple[Ints, Bytes, NDArray[np.uint16]]:
        """Return each occurrence of a term: its spelling, field and passage, flags, and mask."""
        word_counts, bounds, terms, hashes = self._vocabulary.arrays()
        lengths, passages, fields, headings, _ = self._columns()
        stream = np.asarray(memoryview(self._stream))
        words, term_counts = (
            each.astype(np.int32)[stream] for each in (word_counts, np.diff(bounds))
        )
        spelling, _, position, width = terms.take(runs(bounds[stream], term_counts), axis=0).T
        position += np.repeat(np.cumsum(words, dtype=np.int32) - words, term_counts)
        following = position + width
        words, term_counts = (_sums(each, lengths) for each in (words, term_counts))  # By piece.
        bits = np.zeros(words.sum(), np.uint16)
        np.bitwise_or.at(bits, position, (1 << hashes % MASK_BITS).astype(np.uint16)[spelling])
        masks, passage_at = bits[following], passages.astype(np.int32).repeat(words)
        flags = (headings * HEADING).astype(np.uint8).repeat(term_counts)
        flags[(masks > 0) & (passage_at[following] != passage_at[position])] |= LAST
        packed = np.left_shift(spelling, 36, dtype=np.int64)
        packed |= (fields << 32 | passages).repeat(term_counts)
        return packed, flags, masks

    def families(self) -> Ints:
        """Return the (word, stem) pairs of hashes, by the language of each text."""
        _, bounds, terms, hashes = self._vocabulary.arrays()
        lengths, *_, languages = self._columns()
        stream = np.asarray(memoryview(self._stream))
        found = [np.empty((0, 2), np.int64)]
        for language, code in self._languages.items():
            chunks = np.flatnonzero(np.bincount(stream[(languages == code).repeat(lengths)]))
            own = terms[runs(bounds[chunks], bounds[chunks + 1] - bounds[chunks])]
            written, firsts = np.unique(own[:, 1], return_index=True)
            stems = np.array(self._vocabulary.spellings.stems(written.tolist(), language), np.int64)
            words = hashes[own[firsts, 0]]
            found.append(np.column_stack([words, stems])[(stems > 0) & (stems != words)])
        return np.vstack(found)

    def _columns(self) -> Ints:
        return np.array(self._pieces, np.int64).reshape(-1, 5).T


def _sums(numbers: NDArray[np.integer], lengths: Ints) -> Ints:
    """Add numbers up in consecutive runs, some of which may be empty."""
    sums = np.zeros(len(lengths), np.int64)
    sums[lengths > 0] = np.add.reduceat(numbers, (np.cumsum(lengths) - lengths)[lengths > 0])
    return sums


def _group(packed: Ints, flags: Bytes, masks: NDArray[np.uint16]) -> Lists:
    """Merge the occurrences of each key in each passage into one posting."""
    order = np.argsort(packed)
    packed = packed[order]
    firsts = run_starts(packed)
    counts = np.minimum(np.diff(firsts, append=len(packed)), COUNT).astype(np.uint8)
    values = counts | np.bitwise_or.reduceat(flags[order], firsts)
    packed = packed[firsts]
    postings = Postings(packed & 0xFFFFFFFF, values, np.bitwise_or.reduceat(masks[order], firsts))
    starts = run_starts(packed >> 32)
    return Lists(packed[starts] >> 32, np.append(starts, len(packed)), postings)
