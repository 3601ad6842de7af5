"""Why this result: takes a score apart again.

`web/blind/explanation.js` is the same in JavaScript.
"""

import numpy as np

from hushfind import hearsay, ranking, standing
from hushfind.catalogue import Catalogue
from hushfind.postings import HEADING, Field, Floats, Ints
from hushfind.ranking import Sought


def explain(
    catalogue: Catalogue, words: list[Sought], documents: Ints, scores: list[int]
) -> list[dict[str, int]]:
    """Return the parts of each document's score that are not 0. They add up to it."""
    headings, anchors, related = np.zeros((3, len(documents)))
    for word in words:
        entry = word.entry
        headings += entry.idf * (ranking.HEADING_REWARD * (entry.tally.marks[documents] >= HEADING))
        anchors += entry.idf * hearsay.worth(entry.heard, Field.ANCHOR, documents)
        related += entry.idf * hearsay.worth(entry.heard, Field.RELATED, documents)
    titles = ranking.title_rewards(catalogue, words, documents)
    own = ranking.word_scores(catalogue, words, documents) + titles
    worths: dict[str, Floats] = {
        "title": titles,
        "headings": headings,
        "anchors": anchors,
        "related": related,
        **{name: own * share for name, share in standing.shares(catalogue, documents).items()},
    }
    parts = {name: ranking.rounded(worth) for name, worth in worths.items()}
    parts["passage"] = scores - ranking.rounded(own * standing.standing(catalogue, documents))
    rest = scores - sum(parts.values(), np.zeros(1, np.int64))
    named = {"words": rest, **parts}
    rows = np.array(list(named.values())).T.tolist()
    return [{name: part for name, part in zip(named, row, strict=True) if part} for row in rows]
