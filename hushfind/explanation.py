"""Why this result: takes a score apart again.

`web/blind/explanation.js` is the same in JavaScript.
"""

import numpy as np

from hushfind import hearsay, ranking, standing
from hushfind.catalogue import Catalogue
from hushfind.postings import HEADING, Field, Ints
from hushfind.ranking import Sought


def explain(
    catalogue: Catalogue, words: list[Sought], documents: Ints, scores: list[int]
) -> list[dict[str, int]]:
    """Return the parts of each document's score that are not 0. They add up to it."""
    headings, anchors, related = np.zeros((3, len(documents)))
    for word in words:
        entry = word.entry
        headings += entry.idf * (ranking.HEADING_REWARD * (entry.tally.marks[documents] >= HEADING))
        if entry.heard:
            anchors += entry.idf * hearsay.worth(entry.heard, Field.ANCHOR, documents)
            related += entry.idf * hearsay.worth(entry.heard, Field.RELATED, documents)
    titles = ranking.title_rewards(catalogue, words, documents)
    own = ranking.word_scores(catalogue, words, documents) + titles
    shares = standing.shares(catalogue, documents)
    names = ["words", "title", "headings", "anchors", "related", *shares, "passage"]
    worths = [titles, headings, anchors, related, *(own * share for share in shares.values())]
    *parts, unshared = ranking.rounded(np.array([*worths, own * standing.total(shares)]))
    rows = np.array([unshared - np.sum(parts, axis=0), *parts, scores - unshared]).T.tolist()
    return [{name: part for name, part in zip(names, row, strict=True) if part} for row in rows]
