"""Turns texts into postings and families. The loops over every word are compiled."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hushfind.hub.analysis.vocabulary import GAP, current_vocabulary
from hushfind.hub.compilation.jit import njit
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import COUNT, HEADING, LAST, MASK_BITS, Field, Ints, Postings, runs

TEXTS_AT_ONCE = 64
_FIELDS = len(Field)

Text = tuple[str, int, bool]  # With its passage, and whether it is a heading.


class Inverter:
    """Collects the texts of one batch, each field's in order of passage. Add all, and then ask."""

    def __init__(self) -> None:
        self._vocabulary = current_vocabulary()
        self._stream = bytearray()  # The tokens' numbers, 32 bits each.
        self._pieces: list[int] = []  # For each: its end in the stream, passage, field and flags.

    def add(self, texts: Sequence[Text], field: Field, language: str) -> None:
        """Add texts that run on from each other, and end the run."""
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            some, before = texts[start : start + TEXTS_AT_ONCE], len(self._stream) // 4
            numbers, ends = self._vocabulary.numbers_of_all([text for text, _, _ in some], language)
            self._stream += numbers.astype("<i4", copy=False).data
            for (_, passage, is_heading), end in zip(some, ends.tolist(), strict=True):
                self._pieces += (before + end, passage, field, HEADING * is_heading)
        self._end_run()

    def add_name(
        self, name: str, passage: int, field: Field, count: int = 1, flags: int = 0
    ) -> None:
        """Add a name as one term, whatever it holds."""
        self._repeat(self._vocabulary.name_number(name), count, passage, field, flags)
        self._end_run()

    def word_counts(self, field: Field, passage_count: int) -> Ints:
        """Return how many words each passage has in a field."""
        _, passages, fields, _ = self._piece_rows.T
        words = self._piece_words * (fields == field)
        return np.bincount(passages, words, passage_count).astype(np.int64)

    def lists(self) -> Lists:
        """Return the postings of all that was added, by key."""
        word_counts, bounds, hashes, places = self._vocabulary.arrays()
        terms = np.empty(len(hashes), np.int32)  # Each one's place among the batch's distinct ones.
        distinct, terms[self._used] = np.unique(hashes[self._used, 0], return_inverse=True)
        text = (self._tokens, self._piece_rows, word_counts, bounds, terms, places)
        bits = np.zeros(self._piece_words.sum(), np.uint16)
        sizes = np.zeros((_FIELDS, len(distinct), 2), np.int32)
        _count_postings(text, (1 << distinct % MASK_BITS).astype(np.uint16), bits, sizes)
        term, field = np.nonzero(sizes[:, :, 0].T)
        starts = np.append(0, np.cumsum(sizes[field, term, 0], dtype=np.int64))
        sizes[field, term] = np.column_stack([starts[:-1], np.zeros_like(term)])
        postings = Postings(*(np.zeros(starts[-1], k) for k in (np.int64, np.uint8, np.uint16)))
        passage_at = self._piece_rows[:, 1].repeat(self._piece_words)
        _fill_postings(text, bits, passage_at, sizes, tuple(postings))
        return Lists(distinct[term] << 4 | field, starts, postings)

    def families(self) -> Ints:
        """Return the (word, stem) pairs of hashes, by the language of each text."""
        hashes, links = self._vocabulary.arrays()[2], self._vocabulary.links()
        rows, stems = links[np.isin(links[:, 0], self._used, kind="table")].T
        pairs = np.vstack([hashes[self._used], np.column_stack([hashes[rows, 0], stems])])
        pairs = pairs[(pairs[:, 1] > 0) & (pairs[:, 1] != pairs[:, 0])]
        return np.unique(pairs, axis=0)

    def _end_run(self) -> None:
        self._repeat(GAP, 1, 0, Field.PLACE)

    def _repeat(self, token: int, count: int, passage: int, field: Field, flags: int = 0) -> None:
        self._stream += token.to_bytes(4, "little") * count
        self._pieces += (len(self._stream) // 4, passage, field, flags)

    @cached_property
    def _tokens(self) -> Ints:
        return np.frombuffer(self._stream, "<i4")

    @cached_property
    def _piece_rows(self) -> Ints:
        return np.array(self._pieces, np.int32).reshape(-1, 4)

    @cached_property
    def _piece_words(self) -> Ints:
        totals = np.zeros(len(self._tokens) + 1, np.int32)
        np.cumsum(self._vocabulary.arrays()[0][self._tokens], out=totals[1:])
        return np.diff(totals[self._piece_rows[:, 0]], prepend=0)

    @cached_property
    def _used(self) -> Ints:
        """The vocabulary's terms that the batch has."""
        bounds = self._vocabulary.arrays()[1]
        seen = np.zeros(len(bounds), bool)
        seen[self._tokens] = True
        tokens = np.flatnonzero(seen)
        return runs(bounds[tokens], bounds[tokens + 1] - bounds[tokens])


@njit()
def _count_postings(text: Any, term_bits: Any, bits: Any, sizes: Any) -> None:
    """Set each word's `bits` of the terms that start there, and count each list's postings.

    For a field and term, `sizes` has that count, and one more than the last passage.
    """
    tokens, pieces, word_counts, bounds, terms, places = text
    start = word = 0
    for piece in range(len(pieces)):
        end, passage, field = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2]
        for at in range(start, end):
            for row in range(bounds[tokens[at]], bounds[tokens[at] + 1]):
                term = terms[row]
                bits[word + places[row, 0]] |= term_bits[term]
                sizes[field, term, 0] += sizes[field, term, 1] != passage + 1
                sizes[field, term, 1] = passage + 1
            word += word_counts[tokens[at]]
        start = end


@njit()
def _fill_postings(text: Any, bits: Any, passage_at: Any, ends: Any, postings: Any) -> None:
    """Fill in `postings`. `ends` is like `sizes`, but has where each list ends so far."""
    passages, values, masks = postings
    tokens, pieces, word_counts, bounds, terms, places = text
    start = word = 0
    for piece in range(len(pieces)):
        end, passage, field = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2]
        for at in range(start, end):
            for row in range(bounds[tokens[at]], bounds[tokens[at] + 1]):
                term, following = terms[row], word + places[row, 0] + places[row, 1]
                ends[field, term, 0] += ends[field, term, 1] != passage + 1
                ends[field, term, 1] = passage + 1
                posting, mask = ends[field, term, 0] - 1, bits[following]
                flags = pieces[piece, 3] | LAST * (mask > 0 and passage_at[following] != passage)
                passages[posting] = passage
                values[posting] = values[posting] + (values[posting] & COUNT < COUNT) | flags
                masks[posting] |= mask
            word += word_counts[tokens[at]]
        start = end
