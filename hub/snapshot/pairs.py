"""Lists where each two terms stand next to each other, reading a segment's cards.

The index has no such lists, as they would treble it. They are sorted on disk, so memory holds only
a batch. A posting is one number there: from the top, its pair, field, passage and `LAST` flag.
"""

import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from hushfind.hub.analysis.vocabulary import GAP, Vocabulary
from hushfind.hub.compilation.jit import njit
from hushfind.hub.postings.codec import Lists
from hushfind.hub.snapshot.postings import unmasked
from hushfind.index.cards import Card
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import FIRST_PAIR, LAST, PAIR_BITS, Field, Ints, run_starts

WORDS_AT_ONCE = 1_500_000
# More than the indexer's, as starting afresh means analysing all the common tokens again.
VOCABULARY_TERMS = 1_500_000

_FIELD_SHIFT, _PAIR_SHIFT = 24, 26
_GAP = np.array([GAP], np.int32)
_NO_STEMS = "und"  # As a language: undetermined.


def pair_lists(
    folder: Path, catalogue: Catalogue, card: Callable[[int], Card], at_once: int = WORDS_AT_ONCE
) -> Iterator[Lists]:
    """Yield the lists in order of key, with about `at_once` postings at a time."""
    count = 1 + int(catalogue["length"].sum()) // at_once
    limits = np.arange(count) * ((1 << PAIR_BITS) // count) << _PAIR_SHIFT
    with tempfile.TemporaryFile(dir=folder) as file:
        bounds = []  # For each sorted run, where in the file each range of pairs starts.
        for run in _sorted_runs(catalogue, card, at_once):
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
    _sorted_run((_GAP, np.zeros(1, np.int64), *Vocabulary().arrays()))


def _sorted_runs(catalogue: Catalogue, card: Callable[[int], Card], words: int) -> Iterator[Ints]:
    """Yield the postings of a few documents at a time."""
    vocabulary = Vocabulary()
    cuts = 1 + run_starts(np.cumsum(catalogue["length"][1:]) // words)
    for start, end in pairwise([*cuts.tolist(), len(catalogue)]):
        vocabulary = Vocabulary() if vocabulary.is_full(VOCABULARY_TERMS) else vocabulary
        tokens, places = [], []
        for document in range(start, end):
            for text, passage, field in _texts(catalogue.bounds(document), card):
                tokens.append(_GAP if text is None else vocabulary.numbers(text, _NO_STEMS))
                places.append(field << _FIELD_SHIFT | passage << 1)
        place_of = np.repeat(places, list(map(len, tokens)))
        yield _sorted_run((np.concatenate(tokens, dtype=np.int32), place_of, *vocabulary.arrays()))


def _sorted_run(stream: tuple[Ints, ...]) -> Ints:
    run = np.empty(_list_pairs(stream, np.empty(0, np.int64)), np.int64)
    _list_pairs(stream, run)
    run.sort()
    # Of a pair's postings in one passage, the last has the flag if any has.
    distinct: Ints = run[np.diff(run >> 1, append=-1) != 0]
    return distinct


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
    firsts, low = numbers[starts], numbers.astype(np.int32)
    keys = FIRST_PAIR + (firsts >> _PAIR_SHIFT) << 4 | firsts >> _FIELD_SHIFT & 3
    postings = unmasked((low & (1 << _FIELD_SHIFT) - 1) >> 1, 1 + LAST * (low & 1))
    return Lists(keys, np.append(starts, len(numbers)), postings)


@njit()
def _list_pairs(stream: Any, found: Any) -> int:
    """Return how many postings the tokens give, and put as many as fit into `found`."""
    tokens, place_of, word_counts, bounds, hashes, places = stream
    count = 0
    for at in range(len(tokens)):
        for row in range(bounds[tokens[at]], bounds[tokens[at] + 1]):
            after, position = at, places[row, 0] + places[row, 1]
            while position >= word_counts[tokens[after]]:  # The stream ends in a gap.
                after, position = after + 1, 0
            place = place_of[at] | (place_of[after] != place_of[at])
            for other in range(row + 1 if position else bounds[tokens[after]], len(places)):
                if other >= bounds[tokens[after] + 1] or places[other, 0] > position:
                    break
                if places[other, 0] == position:
                    if count < len(found):
                        pair = 3 * hashes[row, 0] + hashes[other, 0] & (1 << PAIR_BITS) - 1
                        found[count] = pair << _PAIR_SHIFT | place
                    count += 1
    return count
