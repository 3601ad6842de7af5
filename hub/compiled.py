"""The loops that a search of a large index spends its time in, compiled.

Each gives the results of the numpy code that it stands in for, which clients run. Ranking's
constants come as arguments, since numba's cache would not notice a change to them.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit

from hushfind import ranking
from hushfind.catalogue import FACETS, Catalogue
from hushfind.families import Families
from hushfind.hub import adding, blocks
from hushfind.lexicon import UNIT, Index, Lexicon, Tally, Weighed
from hushfind.postings import COUNT, HEADING, NO_POSTINGS, Flags, Ints, Postings
from hushfind.ranking import Sought
from hushfind.standing import standing
from hushfind.wire.search import Facet

MAX_WORDS = 8  # Each length of a tuple would be compiled anew, so all are padded to this.
DOCUMENTS_AT_ONCE = 1024  # Their sums stay in the processor's cache.
FEW_DOCUMENTS = 500  # These are quicker to score than to sift.
SPARSE = 20  # If fewer than one in so many is marked, those are picked out before they are sifted.
ROUGHNESS = 1e-5  # Many times what single precision can be out by.

_CONSTANTS = tuple(
    np.float32(each)
    for each in (
        *(ranking.SATURATION + 1, ranking.HEADING_REWARD, ranking.TITLE_COVERAGE),
        *(ranking.EXACT_TITLE, 1 - ROUGHNESS, 1 / ranking.SCORE_SCALE),
    )
)


class CompiledLexicon(Lexicon):
    """It adds lists up as they are stored."""

    def __init__(
        self,
        catalogue: Catalogue,
        families: Families,
        index: Index,
        read: Callable[[Sequence[int]], dict[int, bytes]],
    ) -> None:
        super().__init__(catalogue, families, index)
        self._read_blocks = read

    def fetch(self, keys: Sequence[int]) -> dict[int, Any]:
        return self._read_blocks(keys)

    def decoded(self, fetched: Any) -> Postings:
        return blocks.decode(fetched)

    def add(self, tally: Tally, lists: Sequence[Weighed]) -> list[bool]:
        return adding.add(tally, lists, self._owners)

    def contenders(self, words: list[Sought], among: Flags, count: int) -> Ints:
        """Score every document roughly, which takes a small part of the time."""
        marked = np.count_nonzero(among)
        if not 0 < len(words) <= MAX_WORDS or marked <= FEW_DOCUMENTS:
            return np.flatnonzero(among)
        if marked * SPARSE < len(among):
            documents = np.flatnonzero(among)
            found = documents[self._sifted(words, among, count, documents)]
        else:
            found = self._sifted(words, among, count, slice(None))
        for heard in (each for word in words for each in word.entry.heard.values()):
            # The rough score leaves hearsay out, so it is too low for these.
            found = np.union1d(found, heard.documents[among[heard.documents]])
        return found

    def counts(self, among: Flags) -> dict[Facet, Ints]:
        """Count each combination of values, in one pass."""
        kinds, examples = self._kinds
        counts, catalogue = _count(among, kinds, len(examples)), self.catalogue
        return {
            f: np.bincount(catalogue[f][examples], counts, len(catalogue.values[f])).astype(
                np.int64
            )
            for f in FACETS
        }

    def _sifted(self, words: list[Sought], among: Flags, count: int, own: Ints | slice) -> Ints:
        """Return the places in `own` of the contenders among those documents."""
        read = [(each.entry.tally.frequency[own], each.entry.tally.marks[own]) for each in words]
        frequencies, marks = zip(*(read * MAX_WORDS)[:MAX_WORDS], strict=True)
        weights = np.array([(word.entry.idf, word.repeats) for word in words], np.float32)
        columns = tuple(column[own] for column in self._columns)
        found: Ints = _sift(among[own], count, frequencies, marks, weights, columns, _CONSTANTS)
        return found

    @cached_property
    def _owners(self) -> adding.Owners:
        return adding.owners_of(self.catalogue)

    @cached_property
    def _columns(self) -> Any:
        """What `_sift` reads of every document, in as few bytes as will do."""
        catalogue = self.catalogue
        damping = (UNIT * ranking.damping(catalogue.relative_length)).astype(np.float32)
        title_lengths = np.maximum(catalogue["title_length"], 1).astype(np.uint16)
        standings = np.empty(len(catalogue), np.float32)
        for start in range(0, len(catalogue), 50_000):  # In parts, to spare memory.
            standings[start : start + 50_000] = standing(catalogue, slice(start, start + 50_000))
        return damping, title_lengths, standings

    @cached_property
    def _kinds(self) -> Any:
        """Each document's combination of values, and a document that has each."""
        catalogue = self.catalogue
        sizes = [len(catalogue.values[facet]) for facet in FACETS]
        combined = np.ravel_multi_index([catalogue[facet] for facet in FACETS], sizes)
        kinds = np.unique(combined).searchsorted(combined).astype(np.uint32)
        examples = np.empty(kinds.max() + 1, np.int64)
        examples[kinds] = np.arange(len(kinds))
        return kinds, examples


def warm_up() -> None:
    """Load the compiled code."""
    (_, values, frequency), flags = NO_POSTINGS, np.zeros(0, bool)
    adding.warm_up()
    words = ((frequency,) * MAX_WORDS, (values,) * MAX_WORDS, np.zeros((0, 2), np.float32))
    floats = np.zeros(0, np.float32)
    _sift(flags, 1, *words, (floats, frequency, floats), _CONSTANTS)
    _count(flags, np.zeros(0, np.uint32), 0)


@njit(cache=True, nogil=True)
def _count(among: Any, kinds: Any, size: int) -> Any:
    counts = np.zeros(size, np.int32)
    for document in range(len(among)):
        counts[kinds[document]] += among[document]
    return counts


@njit(cache=True, nogil=True, error_model="numpy")
def _sift(
    among: Any,
    count: int,
    frequencies: Any,
    marks: Any,
    weights: Any,
    columns: Any,
    constants: Any,
) -> Any:
    """Return the documents whose rough score is close to that of the `count`-th best, or above."""
    documents, scores = np.empty(len(among), np.int64), np.empty(len(among), np.float32)
    rough = np.empty((3, DOCUMENTS_AT_ONCE), np.float32)
    found, room, least = 0, 2 * count, np.float32(0)
    for start in range(0, len(among), DOCUMENTS_AT_ONCE):
        own = slice(start, start + DOCUMENTS_AT_ONCE)
        if _score_roughly(
            rough, own, among, frequencies, marks, weights, columns, constants, least
        ):
            for at in range(len(among[own])):
                documents[found], scores[found] = start + at, rough[0, at]
                found += (rough[0, at] >= least) & among[start + at]
        if found > room or (found > count and own.stop >= len(among)):
            least = np.sort(scores[:found])[found - count] * constants[4] - constants[5]
            kept = np.flatnonzero(scores[:found] >= least)
            found, room = len(kept), 2 * len(kept)
            documents[:found], scores[:found] = documents[kept], scores[kept]
    return documents[:found].copy()


@njit(cache=True, nogil=True, error_model="numpy")
def _score_roughly(
    rough: Any,
    own: slice,
    among: Any,
    frequencies: Any,
    all_marks: Any,
    weights: Any,
    columns: Any,
    constants: Any,
    least: Any,
) -> int:
    """Put scores in `rough[0]`, and count those that reach `least`. No loop branches."""
    most, heading_reward, title_coverage, exact_title, _, _ = constants
    damping, title_lengths, standings = columns[0][own], columns[1][own], columns[2][own]
    rough[:] = whole_idf = zero = np.float32(0)
    scores, title_idf, title_words, wanted = rough[0], rough[1], rough[2], among[own]
    for word in range(len(weights)):
        sixteenths, marks = frequencies[word][own], all_marks[word][own]
        idf, repeats = weights[word, 0], weights[word, 1]
        whole_idf += idf
        for at in range(len(wanted)):
            frequency, in_title = (
                np.float32(sixteenths[at]),
                np.float32(np.uint8(marks[at] & COUNT)),
            )
            heading = heading_reward if marks[at] >= HEADING else zero
            scores[at] += idf * (frequency * most / (frequency + damping[at]) + heading)
            title_idf[at] += idf if in_title > zero else zero
            title_words[at] += in_title if in_title < repeats else repeats
    reached = np.int32(0)
    for at in range(len(wanted)):
        is_covered = title_words[at] >= np.float32(title_lengths[at])
        coverage = title_coverage * (title_words[at] / np.float32(title_lengths[at]))
        exact = exact_title if title_idf[at] == whole_idf else zero
        reward = title_coverage + exact if is_covered else coverage
        scores[at] = (scores[at] + title_idf[at] * reward) * standings[at]
        reached += np.int32((scores[at] >= least) & wanted[at])
    return int(reached)
