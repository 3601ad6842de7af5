"""Ranking: puts documents in order, given the weighed words of a query.

A score is BM25 over the whole document, plus rewards for covering the title and for words that
share a passage, times a small prior. `web/blind/ranking.js` is the same in JavaScript; keep the
arithmetic in the same order.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from hushfind.catalogue import Catalogue
from hushfind.lexicon import UNIT, Entry, Lexicon
from hushfind.postings import COUNT, HEADING, Flags, Floats, Ints

SATURATION = 2.0  # BM25's k1.
LENGTH_EFFECT = 0.75  # BM25's b.
HEADING_REWARD = 0.25
TITLE_COVERAGE = 0.5
EXACT_TITLE = 3.0
SHARED_PASSAGE = 0.25
PRIOR = 0.03 / 255
UNREAD_WORTH = 1.5  # What a word is taken to give a document that has it, until that is read.
RERANKED = 30  # How many of the best documents are looked at passage by passage.
SCORE_SCALE = 10_000

# What a word gives a passage: mostly for being there, then for a heading, then for repeats.
_COUNTS = np.arange(2 * HEADING) & COUNT
_CELL_WORTH: Floats = (
    (_COUNTS > 0) + _COUNTS / (_COUNTS + 3) + 0.5 * (np.arange(2 * HEADING) >= HEADING)
)


@dataclass
class Sought:
    """A word that counts towards the score."""

    term: int
    entry: Entry
    shortened_by: int
    alone: bool  # False if it stands only in phrases.
    repeats: int = 1

    @cached_property
    def worth(self) -> Floats:
        """What it gives a passage, for each value of a cell."""
        return _CELL_WORTH * self.entry.idf


def damping(relative_lengths: Floats) -> Floats:
    """Return the frequency at which a word gives documents of these lengths half its most."""
    return SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_lengths)


def standing(priors: Ints) -> Floats:
    """Return what documents' scores are multiplied by, whatever the query."""
    return 1 + PRIOR * priors


def document_scores(catalogue: Catalogue, words: list[Sought], documents: Ints) -> Ints:
    """Return the documents' scores, but for the reward for a shared passage."""
    scores, title_idf, title_words = np.zeros((3, len(documents)))
    halfway, whole_idf = damping(catalogue.relative_length[documents]), 0.0
    for word in words:
        entry = word.entry
        frequency, marks = entry.tally.frequency[documents] / UNIT, entry.tally.marks[documents]
        saturated = frequency * (SATURATION + 1) / (frequency + halfway)
        if entry.partial:
            chance = (entry.documents - entry.seen) / max(1, catalogue.live_count - entry.seen)
            saturated[frequency == 0] = UNREAD_WORTH * chance
        scores += entry.idf * (saturated + HEADING_REWARD * (marks >= HEADING))
        title_idf += entry.idf * (marks & COUNT > 0)
        title_words += np.minimum(marks & COUNT, min(word.repeats, COUNT))
        whole_idf += entry.idf
    titled = np.flatnonzero(title_words)
    coverage = np.minimum(title_words[titled] / catalogue["title_length"][documents[titled]], 1)
    exact = (coverage == 1) & (title_idf[titled] == whole_idf)
    scores[titled] += title_idf[titled] * (TITLE_COVERAGE * coverage + EXACT_TITLE * exact)
    return _rounded(scores * standing(catalogue["prior"][documents]))


def passage_scores(words: list[Sought], passages: Ints | slice) -> Floats:
    """Say how well each passage answers the query."""
    worths = (word.worth.take(word.entry.tally.cells[passages]) for word in words)
    return reduce(np.add, worths, np.zeros(1))


class Ranking:
    """Orders only as many results as are asked for, and scores no class that they do not reach."""

    def __init__(self, lexicon: Lexicon, words: list[Sought], ranked: Flags, first: Flags) -> None:
        """Those of the ranked documents that are marked `first` come before the others."""
        self._lexicon, self._catalogue = lexicon, lexicon.catalogue
        self._words, self._ranked, self._first = words, ranked, first
        self._order = self._scores = np.empty(0, np.int64)
        self._depth = 0

    def best(self, among: Flags, count: int) -> Ints:
        """Return the best of the ranked documents that are marked, in order."""
        while len(found := self._order[among[self._order]]) < count:
            if len(self._order) < self._depth or not self._has_more(among, len(found)):
                break
            self._deepen(max(8 * self._depth, count + RERANKED))
        return found[:count]

    def score(self, document: int) -> int:
        """Return the score of a document that `best` has given."""
        return int(self._scores[(self._order == document).argmax()])

    def _has_more(self, among: Flags, found: int) -> bool:
        return not self._depth or int(np.count_nonzero(among & self._ranked)) > found

    def _deepen(self, depth: int) -> None:
        rows, self._depth = np.empty((3, 0), np.int64), depth  # Document, score and class.
        for number in range(2):
            if (room := depth - rows.shape[1]) > 0:
                rows = np.hstack([rows, self._sorted(self._leaders(number, room))[:, :room]])
        top = rows[:, :RERANKED]
        if top.size and len(self._words) > 1:
            # The reward is never negative, so these stay ahead of all the rest.
            lengths = self._catalogue["passages"][top[0]]
            worth = passage_scores(self._words, self._catalogue.passages_of(top[0]))
            best = np.maximum.reduceat(worth, np.cumsum(lengths) - lengths)
            top[1] += _rounded(SHARED_PASSAGE * best)
            top[:] = self._sorted(top)
        self._order, self._scores, _ = rows

    def _leaders(self, number: int, count: int) -> Ints:
        """Return the rows of a class's best documents, with all that tie with the last."""
        among = self._ranked & ~self._first if number else self._first
        documents = self._lexicon.contenders(self._words, among, count)
        scores = document_scores(self._catalogue, self._words, documents)
        if len(scores) > count:
            kept = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
            documents, scores = documents[kept], scores[kept]
        return np.array([documents, scores, np.full(len(scores), number)])

    def _sorted(self, rows: Ints) -> Ints:
        documents, scores, classes = rows
        return rows[:, np.lexsort((documents, self._catalogue["tie"][documents], -scores, classes))]


def _rounded(scores: Floats) -> Ints:
    return (scores * SCORE_SCALE + 0.5).astype(np.int64)
