"""Ranking: puts documents in order, given the weighed words of a query.

A score is BM25 over the whole document, plus rewards for covering the title and for words that
share a passage, times a small prior. `web/ranking.js` is the same in JavaScript; keep the
arithmetic in the same order.
"""

from dataclasses import dataclass

import numpy as np

from hushfind.catalogue import Catalogue
from hushfind.lexicon import Entry
from hushfind.postings import COUNT, HEADING, Flags, Floats, Ints

TITLE_COVERAGE = 0.5
EXACT_TITLE = 3.0
SHARED_PASSAGE = 0.4
PRIOR = 0.03 / 255
RERANKED = 30  # How many of the best documents are looked at passage by passage.
SCORE_SCALE = 10_000

# What a word gives a passage: mostly for being there, then for a heading, then for repeats.
_COUNTS = np.arange(2 * HEADING) & COUNT
_CELL_WORTH = (_COUNTS > 0) + _COUNTS / (_COUNTS + 3) + 0.5 * (np.arange(2 * HEADING) >= HEADING)


@dataclass
class Sought:
    """A word that counts towards the score."""

    term: int
    entry: Entry
    shortened_by: int
    alone: bool  # False if it stands only in phrases.
    repeats: int = 1


def rank(
    catalogue: Catalogue, words: list[Sought], documents: Ints, first_class: Flags
) -> tuple[Ints, Ints]:
    """Return the documents best first, and their scores. Those marked `first_class` lead."""
    scores = _document_scores(catalogue, words, documents)
    order = _order(catalogue, documents, scores, first_class)
    top = order[:RERANKED]
    if len(top) and len(words) > 1:
        # The reward is never negative, so these stay ahead of all the rest.
        lengths = catalogue["passages"][documents[top]]
        worth = passage_scores(words, catalogue.passages_of(documents[top]))
        best = np.maximum.reduceat(worth, np.cumsum(lengths) - lengths)
        scores[top] += _rounded(SHARED_PASSAGE * best)
        order[:RERANKED] = top[_order(catalogue, documents[top], scores[top], first_class)]
    return documents[order], scores[order]


def passage_scores(words: list[Sought], passages: Ints) -> Floats:
    """Say how well each passage answers the query."""
    scores = np.zeros(len(passages))
    for word in words:
        scores += (word.entry.idf * _CELL_WORTH).take(word.entry.cells.take(passages))
    return scores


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


def _order(catalogue: Catalogue, documents: Ints, scores: Ints, first_class: Flags) -> Ints:
    merit = first_class[documents].astype(np.int64) << 31 | scores
    return np.argsort(catalogue.tie_rank[documents] - (merit << 30))
