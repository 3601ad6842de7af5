"""Turns texts into postings and families. All that happens once a word is done on arrays."""

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.vocabulary import GAP, current_vocabulary
from hushfind.postings import COUNT, HEADING, LAST, MASK_BITS, Bytes, Field, Ints, Postings, runs


class Lists(NamedTuple):
    """Many lists end to end: `keys[i]` owns `postings[starts[i] : starts[i + 1]]`."""

    keys: Ints
    starts: Ints
    postings: Postings


class Inverter:
    """Collects the texts of one batch."""

    def __init__(self) -> None:
        self._vocabulary = current_vocabulary()
        self._stream = array("q")
        self._pieces: list[tuple[int, ...]] = []  # Chunks, passage, field, heading, language.
        self._languages = {"": 0}

    def add(self, text: str, passage: int, field: Field, language: str, heading: bool) -> None:
        """Add text that runs on from the last."""
        numbers = list(map(self._vocabulary.__getitem__, text.split()))
        code = self._languages.setdefault(language, len(self._languages))
        self._stream.fromlist(numbers)
        self._pieces.append((len(numbers), passage, field, heading, code))

    def add_name(self, name: str, passage: int, field: Field) -> None:
        """Add a name as one term, whatever it holds."""
        self._stream.append(self._vocabulary.add_name(name))
        self._pieces.append((1, passage, field, False, 0))
        self.end_run()

    def end_run(self) -> None:
        """Say that the next text does not follow the last."""
        self._stream.append(GAP)
        self._pieces.append((1, 0, Field.PLACE, False, 0))

    def word_counts(self, field: Field, passage_count: int) -> Ints:
        """Return how many words each passage has in a field."""
        lengths, passages, fields, *_ = self._columns()
        before = np.append(0, np.cumsum(self._vocabulary.arrays()[0][self._stream]))
        words = np.diff(before[np.cumsum(lengths)], prepend=0) * (fields == field)
        return np.bincount(passages, words, passage_count).astype(np.int64)

    def lists(self) -> Lists:
        """Return the postings of all that was added. The last run must have been ended."""
        word_counts, bounds, terms, hashes = self._vocabulary.arrays()
        lengths, passages, fields, headings, _ = self._columns()
        stream = np.frombuffer(self._stream, np.int64)
        words, first_terms = word_counts[stream], bounds[stream]
        term_counts = bounds[stream + 1] - first_terms
        piece_of_chunk = np.repeat(np.arange(len(lengths)), lengths)

        # From here on, one entry for each occurrence of a term.
        spelling, _, position, width = terms.take(runs(first_terms, term_counts), axis=0).T
        piece = np.repeat(piece_of_chunk, term_counts)
        passage = passages[piece]
        position = position + np.repeat(np.cumsum(words) - words, term_counts)
        following = position + width
        bits = np.zeros(words.sum(), np.uint16)
        np.bitwise_or.at(bits, position, (1 << hashes % MASK_BITS).astype(np.uint16)[spelling])
        masks = bits[following]
        last = (masks > 0) & (np.repeat(passages[piece_of_chunk], words)[following] != passage)
        flags = (headings[piece] * HEADING | last * LAST).astype(np.uint8)
        # A hash is too wide to be sorted in 64 bits with its passage, so its spelling stands in.
        lists = _group(spelling << 4 | fields[piece], passage, flags, masks)
        return lists._replace(keys=hashes[lists.keys >> 4] << 4 | lists.keys & 15)

    def families(self) -> Ints:
        """Return the (word, stem) pairs of hashes, by the language of each text."""
        _, bounds, terms, hashes = self._vocabulary.arrays()
        lengths, *_, languages = self._columns()
        stream, language_of_chunk = np.frombuffer(self._stream, np.int64), languages.repeat(lengths)
        found = [np.empty((0, 2), np.int64)]
        for language, code in self._languages.items():
            chunks = np.flatnonzero(np.bincount(stream[language_of_chunk == code]))
            own = terms[runs(bounds[chunks], bounds[chunks + 1] - bounds[chunks])]
            written, firsts = np.unique(own[:, 1], return_index=True)
            stems = np.array(self._vocabulary.spellings.stems(written.tolist(), language), np.int64)
            words = hashes[own[firsts, 0]]
            found.append(np.column_stack([words, stems])[(stems > 0) & (stems != words)])
        return np.vstack(found)

    def _columns(self) -> Ints:
        return np.array(self._pieces, np.int64).reshape(-1, 5).T


def _group(keys: Ints, passages: Ints, flags: Bytes, masks: NDArray[np.uint16]) -> Lists:
    """Merge the occurrences of each key in each passage into one posting."""
    packed = keys << 32 | passages
    order = np.argsort(packed)
    packed = packed[order]
    firsts = np.flatnonzero(np.diff(packed, prepend=-1))
    counts = np.minimum(np.diff(firsts, append=len(packed)), COUNT).astype(np.uint8)
    values = counts | np.bitwise_or.reduceat(flags[order], firsts)
    packed = packed[firsts]
    postings = Postings(packed & 0xFFFFFFFF, values, np.bitwise_or.reduceat(masks[order], firsts))
    starts = np.flatnonzero(np.diff(packed >> 32, prepend=-1))
    return Lists(packed[starts] >> 32, np.append(starts, len(packed)), postings)
