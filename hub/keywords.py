"""A document's key phrases, by TextRank (Mihalcea and Tarau, 2004).

Words that stand near each other are joined in a graph, and ranked as PageRank ranks pages. A phrase
is a short run of words with nothing between them, and the best are those of high rank that recur.
"""

from typing import Any

import numpy as np
from numba import njit

from hushfind.hub.content_words import CLOSES, FLAG_BITS, OPENS, WORD, Reading, word_of

KEYWORDS = 4
CHUNKS_READ = 4000  # From the start of a document.
LEAST_WORDS = 15
LONGEST_PHRASE = 3
DAMPING = 0.85
ITERATIONS = 12


def keywords(reading: Reading) -> list[str]:
    """Return the best phrases in lower case, the best first. No two share a word."""
    codes = reading.codes[: min(CHUNKS_READ, len(reading.chunks))]
    places = np.flatnonzero(codes & WORD)
    if len(places) < LEAST_WORDS:
        return []
    codes = codes[places]
    nodes = np.unique(codes >> FLAG_BITS, return_inverse=True)[1]
    joined = (np.diff(places) == 1) & (codes[:-1] & CLOSES == 0) & (codes[1:] & OPENS == 0)
    phrases = _best_phrases(nodes, np.append(joined, False), _ranks(nodes))
    runs = (reading.chunks[places[start] : places[start] + length] for start, length in phrases)
    return [" ".join(map(word_of, run)).lower() for run in runs]


@njit(cache=True)
def _ranks(nodes: Any) -> Any:
    """Each word is joined to the next."""
    degrees = np.zeros(nodes.max() + 1)
    for at in range(len(nodes) - 1):
        degrees[nodes[at]] += 1
        degrees[nodes[at + 1]] += 1
    ranks = np.ones(len(degrees))
    for _ in range(ITERATIONS):
        shares = DAMPING * ranks / degrees
        ranks[:] = 1 - DAMPING
        for at in range(len(nodes) - 1):
            ranks[nodes[at]] += shares[nodes[at + 1]]
            ranks[nodes[at + 1]] += shares[nodes[at]]
    return ranks


@njit(cache=True)
def _best_phrases(nodes: Any, joined: Any, ranks: Any) -> Any:
    """Return the start and length of each. `joined` says which words the next one follows."""
    runs = np.empty((len(nodes), 3), np.int64)  # What names its words, its start, its length.
    count = start = name = 0
    for at in range(len(nodes)):
        name = (name * len(ranks) + nodes[at] + 1) & (1 << 48) - 1
        if not joined[at]:
            runs[count] = name, start, at + 1 - start
            count += at - start < LONGEST_PHRASE
            start, name = at + 1, 0
    runs = runs[np.argsort(runs[:count, 0], kind="mergesort")]
    worth, first = np.zeros(count), 0
    for at in range(count):
        if at + 1 == count or runs[at + 1, 0] != runs[at, 0]:
            _, start, length = runs[first]
            together = np.sqrt(ranks[nodes[start : start + length]]).sum()
            worth[first] = together * np.log(2 + at - first) * (1 if length > 1 else 0.4)
            first = at + 1
    chosen, used = [(0, 0)][:0], np.zeros(len(ranks), np.bool_)
    for at in np.argsort(-worth, kind="mergesort"):
        _, start, length = runs[at]
        if worth[at] and not used[nodes[start : start + length]].any():
            used[nodes[start : start + length]] = True
            chosen.append((start, length))
            if len(chosen) == KEYWORDS:
                break
    return chosen
