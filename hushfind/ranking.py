"""Ranking: puts documents in order, given the weighed words of a query.

A score is BM25 over the whole document, plus rewards for covering the title and for words that
share a passage, times a small prior. `web/blind/ranking.js` is the same in JavaScript; keep the
arithmetic in the same order.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from hushfind.catalogue import Catalogue
from hushfind.lexicon import Entry
from hushfind.postings import COUNT, HEADING, Flags, Floats, Ints

TITLE_COVERAGE = 0.5
EXACT_TITLE = 3.0
SHARED_PASSAGE = 0.25
PRIOR = 0.03 / 255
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


def rank(
    catalogue: Catalogue, words: list[Sought], documents: Ints, first_class: Flags
) -> tuple[Ints, Ints]:
    """Return the documents best first, and their scores. Those marked `first_class` lead."""
    scores = _document_scores(catalogue, words, documents)
    documents, scores = _sorted(catalogue, documents, scores, first_class)
    top = documents[:RERANKED]
    if len(top) and len(words) > 1:
        # The reward is never negative, so these stay ahead of all the rest.
        lengths = catalogue["passages"][top]
        worth = passage_scores(words, catalogue.passages_of(top))
        best = np.maximum.reduceat(worth, np.cumsum(lengths) - lengths)
        raised = scores[:RERANKED] + _rounded(SHARED_PASSAGE * best)
        documents[:RERANKED], scores[:RERANKED] = _sorted(catalogue, top, raised, first_class)
    return documents, scores


def passage_scores(words: list[Sought], passages: Ints | slice) -> Floats:
    """Say how well each passage answers the query."""
    worths = (word.worth.take(word.entry.cells[passages]) for word in words)
    return reduce(np.add, worths, np.zeros(1))


def _document_scores(catalogue: Catalogue, words: list[Sought], documents: Ints) -> Ints:
    scores, title_idf, title_words = np.zeros((3, len(catalogue)))
    whole_idf = 0.0
    for word in words:
        scores += word.entry.scores
        title_idf += word.entry.idf * (word.entry.in_title > 0)
        title_words += np.minimum(word.entry.in_title, min(word.repeats, COUNT))
        whole_idf += word.entry.idf
    titled = np.flatnonzero(title_words)
    coverage = np.minimum(title_words[titled] / catalogue["title_length"][titled], 1)
    exact = (coverage == 1) & (title_idf[titled] == whole_idf)
    scores[titled] += title_idf[titled] * (TITLE_COVERAGE * coverage + EXACT_TITLE * exact)
    prior = PRIOR * catalogue["prior"][documents]
    return _rounded(scores[documents] * (1 + prior))


def _rounded(scores: Floats) -> Ints:
    return (scores * SCORE_SCALE + 0.5).astype(np.int64)


def _sorted(
    catalogue: Catalogue, documents: Ints, scores: Ints, first_class: Flags
) -> tuple[Ints, Ints]:
    """Sort by class, score and tie, packed in one number, which is several times faster."""
    low = (1 << 30) - 1
    merit = first_class[documents].astype(np.int64) << 30 | scores
    keys = np.sort(merit << 30 | low - catalogue.tie_rank[documents])[::-1]
    return catalogue.by_tie[low - (keys & low)], keys >> 30 & low
