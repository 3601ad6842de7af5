"""A document's key phrases, by TextRank (Mihalcea and Tarau, 2004).

Words that stand near each other are joined in a graph, and ranked as PageRank ranks pages. A phrase
is a short run of words with nothing between them, and the best are those of high rank that recur.
"""

from typing import Any

import numpy as np

from hushfind.hub.analysis.content_words import CLOSES, FLAG_BITS, OPENS, WORD, CodedText, word_of
from hushfind.hub.compilation.jit import njit

KEYWORDS = 4
TOKENS_READ = 4000  # From the start of a document.
MIN_WORDS = 15
LONGEST_PHRASE = 3
DAMPING = 0.85
ITERATIONS = 12
SINGLE_WORD_WEIGHT = 0.4  # A phrase of several words says more about a document.


def keywords(text: CodedText) -> list[str]:
    """Return the best phrases in lower case, the best first. No two share a word."""
    codes = text.start[:TOKENS_READ]
    places = np.flatnonzero(codes & WORD != 0)
    if len(places) < MIN_WORDS:
        return []
    nodes, joined = _graph(codes[places], places)
    phrases = _best_phrases(nodes, joined, _ranks(nodes))
    runs = (text.tokens.at(places[start : start + length]) for start, length in phrases)
    return [" ".join(map(word_of, run)).lower() for run in runs]


@njit()
def _graph(codes: Any, places: Any) -> Any:
    """Number the words as they first appear, and say which of them the next one follows."""
    nodes, joined = np.empty(len(codes), np.int64), np.zeros(len(codes), np.bool_)
    firsts, count = np.full(2 * len(codes), -1), 0  # A hash table of where each word first is.
    for at, code in enumerate(codes):
        word = code >> FLAG_BITS
        slot = word % len(firsts)
        while firsts[slot] >= 0 and codes[firsts[slot]] >> FLAG_BITS != word:
            slot = (slot + 1) % len(firsts)
        if firsts[slot] < 0:
            firsts[slot], nodes[at] = at, count
            count += 1
        nodes[at] = nodes[firsts[slot]]
        if at and places[at] == places[at - 1] + 1:
            joined[at - 1] = not (codes[at - 1] & CLOSES or code & OPENS)
    return nodes, joined


@njit()
def _ranks(nodes: Any) -> Any:
    """Return the PageRank of each word, in the graph that links it to the next."""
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


@njit()
def _best_phrases(nodes: Any, joined: Any, ranks: Any) -> Any:
    """Return the start and length of each. `joined` says which words the next one follows."""
    runs = np.empty((len(nodes), 3), np.int64)  # A key for its words, its start, its length.
    count = start = name = 0
    for at in range(len(nodes)):
        name = (name * len(ranks) + nodes[at] + 1) & (1 << 48) - 1
        if not joined[at]:
            runs[count] = name, start, at + 1 - start
            count += at - start < LONGEST_PHRASE
            start, name = at + 1, 0
    runs = runs[np.argsort(runs[:count, 0], kind="mergesort")]
    scores, first = np.zeros(count), 0
    for at in range(count):
        if at + 1 == count or runs[at + 1, 0] != runs[at, 0]:
            _, start, length = runs[first]
            together = np.sqrt(ranks[nodes[start : start + length]]).sum()
            weight = 1 if length > 1 else SINGLE_WORD_WEIGHT
            scores[first] = together * np.log(2 + at - first) * weight
            first = at + 1
    chosen, used = [(0, 0)][:0], np.zeros(len(ranks), np.bool_)
    for at in np.argsort(-scores, kind="mergesort"):
        _, start, length = runs[at]
        if scores[at] and not used[nodes[start : start + length]].any():
            used[nodes[start : start + length]] = True
            chosen.append((start, length))
            if len(chosen) == KEYWORDS:
                break
    return chosen
