"""Explains a result: splits its score into named parts."""

import numpy as np

from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import HEADING, Field, Ints
from hushfind.search import expansion_fields, ranking, static_rank
from hushfind.search.term_reader import QueryTerm


def explain(
    catalogue: Catalogue, words: list[QueryTerm], documents: Ints, scores: list[int]
) -> list[dict[str, int]]:
    """Return the parts of each document's score that are not 0. They add up to it."""
    headings, anchors, related = np.zeros((3, len(documents)))
    for word in words:
        stats = word.stats
        headings += word.weight * (
            ranking.HEADING_REWARD * (stats.frequencies.marks[documents] >= HEADING)
        )
        if stats.expansions:
            anchors += word.weight * expansion_fields.expansion_score(
                stats.expansions, Field.ANCHOR, documents
            )
            related += word.weight * expansion_fields.expansion_score(
                stats.expansions, Field.RELATED, documents
            )
    titles = ranking.title_rewards(catalogue, words, documents)
    sections = ranking.section_rewards(catalogue, words, documents)
    own = ranking.word_scores(catalogue, words, documents) + titles + sections
    headings += sections
    shares = static_rank.shares(catalogue, documents)
    names = ["words", "title", "headings", "anchors", "related", *shares, "passage"]
    worths = [titles, headings, anchors, related, *(own * share for share in shares.values())]
    *parts, unshared = ranking.rounded(np.array([*worths, own * static_rank.total(shares)]))
    rows = np.array([unshared - np.sum(parts, axis=0), *parts, scores - unshared]).T.tolist()
    return [{name: part for name, part in zip(names, row, strict=True) if part} for row in rows]
