"""Lists where each two terms stand next to each other, and the commoner runs of three.

They would treble the index, so they are read from a segment's cards, and sorted on disk. A posting
is one number there: from the top, its pair, field, passage and `LAST` flag.
"""

import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from hushfind.hub.analysis.vocabulary import GAP, NO_LANGUAGE, Vocabulary, current_vocabulary
from hushfind.hub.compilation.jit import njit
from hushfind.hub.postings.codec import Lists
from hushfind.hub.snapshot.postings import unmasked
from hushfind.index.cards import Card
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import FIRST_PAIR, LAST, PAIR_BITS, Field, Ints, run_starts

WORDS_AT_ONCE = 1_500_000
# More than the indexer's, as starting afresh means analysing all the common tokens again.
VOCABULARY_TERMS = 1_500_000
LEAST_TRIPLE_PASSAGES = 12  # A rarer phrase is left to be checked against the text.

_FIELD_SHIFT, _PAIR_SHIFT = 24, 26
_TRIPLE = 3  # In place of a field.
_GAP = np.array([GAP], np.int32)


def pair_lists(
    folder: Path,
    catalogue: Catalogue,
    card: Callable[[int], Card],
    triples: bool,
    at_once: int = WORDS_AT_ONCE,
) -> Iterator[Lists]:
    """Yield the lists in order of key, with about `at_once` postings at a time."""
    count = 1 + int(catalogue["length"].sum()) * (1 + triples) // at_once
    limits = np.arange(count) * ((1 << PAIR_BITS) // count) << _PAIR_SHIFT
    with tempfile.TemporaryFile(dir=folder) as file:
        bounds = []  # For each sorted run, where in the file each range of pairs starts.
        for run in _sorted_runs(catalogue, card, at_once // (1 + triples), triples):
            bounds.append(file.tell() + 8 * np.append(run.searchsorted(limits), len(run)))
            file.write(run.data)
        for part in range(count):
            stored = bytearray()
            for own in bounds:
                file.seek(own[part])
                stored += file.read(own[part + 1] - own[part])
            yield _batch(np.sort(np.frombuffer(stored, np.int64)))


def warm_up() -> None:
    """Load the compiled code."""
    _sorted_run((_GAP, np.zeros(1, np.int64), *Vocabulary().arrays()), False)


def _sorted_runs(
    catalogue: Catalogue, card: Callable[[int], Card], words: int, triples: bool
) -> Iterator[Ints]:
    """Yield the postings of a few documents at a time."""
    cuts = 1 + run_starts(np.cumsum(catalogue["length"][1:]) // words)
    for start, end in pairwise([*cuts.tolist(), len(catalogue)]):
        vocabulary = current_vocabulary(VOCABULARY_TERMS)
        tokens, places = [], []
        for document in range(start, end):
            for text, passage, field in _texts(catalogue.bounds(document), card):
                tokens.append(
                    vocabulary.numbers(text, NO_LANGUAGE) if text else _GAP[: text is None]
                )
                places.append(field << _FIELD_SHIFT | passage << 1)
        place_of = np.repeat(places, list(map(len, tokens)))
        yield _sorted_run(
            (np.concatenate(tokens, dtype=np.int32), place_of, *vocabulary.arrays()), triples
        )
    current_vocabulary()  # The next build may have it, unless it has grown large.


def _sorted_run(stream: tuple[Ints, ...], triples: bool) -> Ints:
    run = np.empty(len(stream[0]) * (1 + triples) * 3 // 2, np.int64)  # Most tokens are one term.
    if (count := _list_pairs(stream, triples, run)) > len(run):
        _list_pairs(stream, triples, run := np.empty(count, np.int64))
    run[:count].sort()
    return run[: _merge(run[:count])]


def _texts(passages: slice, card: Callable[[int], Card]) -> Iterator[tuple[str | None, int, Field]]:
    """Yield a document's texts, with None wherever a phrase cannot run on."""
    for passage in range(passages.start, passages.stop):
        yield (last := card(passage)).text, passage, Field.TEXT
    for text, field in [(last.title, Field.TITLE), *((e, Field.ABOUT) for e in last.about())]:
        yield None, 0, field
        yield text, passages.start, field
    yield None, 0, Field.TEXT


def _batch(numbers: Ints) -> Lists:
    starts = run_starts(numbers >> _FIELD_SHIFT)
    firsts, counts = numbers[starts], np.diff(starts, append=len(numbers))
    fields, low = firsts >> _FIELD_SHIFT & 3, numbers.astype(np.int32)
    keys = FIRST_PAIR + (firsts >> _PAIR_SHIFT) << 4
    keys |= np.where(fields == _TRIPLE, Field.TRIPLE, fields)
    if not (kept := (fields != _TRIPLE) | (counts >= LEAST_TRIPLE_PASSAGES)).all():
        keys, low, counts = keys[kept], low[kept.repeat(counts)], counts[kept]
    postings = unmasked((low & (1 << _FIELD_SHIFT) - 1) >> 1, 1 + LAST * (low & 1))
    return Lists(keys, np.append(0, np.cumsum(counts)), postings)


@njit(_nrt=False)  # Counting references to the arrays would be most of its work.
def _list_pairs(stream: Any, triples: bool, found: Any) -> int:
    """Return how many postings the tokens give, and put as many as fit into `found`."""
    tokens, place_of, _, bounds, hashes, _ = stream
    count = 0
    for at in range(len(tokens)):
        for row in range(bounds[tokens[at]], bounds[tokens[at] + 1]):
            after, start, end = _following(stream, at, row)
            place = place_of[at] | (place_of[after] != place_of[at])
            for other in range(start, end):
                pair = 3 * hashes[row, 0] + hashes[other, 0] & (1 << PAIR_BITS) - 1
                count = _put(found, count, pair << _PAIR_SHIFT | place)
                if triples and place >> _FIELD_SHIFT == Field.TEXT.value:
                    _, first, last = _following(stream, after, other)
                    for third in range(first, last):
                        triple = 3 * pair + hashes[third, 0] & (1 << PAIR_BITS) - 1
                        number = triple << _PAIR_SHIFT | _TRIPLE << _FIELD_SHIFT | place_of[at]
                        count = _put(found, count, number)
    return count


@njit(inline="always")
def _put(found: Any, count: Any, number: Any) -> Any:
    if count < len(found):
        found[count] = number
    return count + 1


@njit(inline="always")
def _following(stream: Any, at: Any, row: Any) -> Any:
    """Return the token with the word after a term, and the rows of the terms that start there."""
    tokens, _, word_counts, bounds, _, places = stream
    after, position = at, places[row, 0] + places[row, 1]
    while position >= word_counts[tokens[after]]:  # The stream ends in a gap.
        after, position = after + 1, 0
    start, limit = row + 1 if position else bounds[tokens[after]], bounds[tokens[after] + 1]
    while start < limit and places[start, 0] < position:
        start += 1
    end = start
    while end < limit and places[end, 0] == position:
        end += 1
    return after, start, end


@njit()
def _merge(run: Any) -> int:
    """Join a pair's postings in one passage, keeping any flag. Return how many are left."""
    count = 0
    for number in run:
        if count and (run[count - 1] ^ number) >> 1 == 0:
            run[count - 1] |= number
        else:
            run[count], count = number, count + 1
    return count
