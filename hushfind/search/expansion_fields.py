"""Document expansion: the anchor text of links to a document, and words close to it in meaning.

They add to its score and can make it a result, but never satisfy a phrase, `+word` or `-word`.
A related word that is only a hint adds to the score, and makes no result.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from hushfind.bitsets import Bits, packed
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, Field, Ints, Postings, joined

# What a count of 1 is worth, beside the most of 3 that a word in the text can give.
WEIGHTS = {Field.ANCHOR: 0.3, Field.RELATED: 0.1}
HINT = HEADING  # The flag of a hint's posting. These fields have no headings.


class Expansion(NamedTuple):
    """For one word and one field, the documents that are given it, in order."""

    documents: Ints
    counts: Ints
    having: Bits  # Those that have more than a hint.

    @classmethod
    def of(cls, catalogue: Catalogue, field: Field, typed: int, lists: dict[int, Postings]) -> Self:
        """Merge a family's live lists. The highest count wins.

        A link's text is often a name, and `types` is not `typing`, so other forms count half there.
        """
        halved = [field == Field.ANCHOR and term != typed for term in lists]
        passages, values, _ = joined(list(lists.values()))
        documents = catalogue.document_of[passages]
        counts = (values & COUNT).astype(np.int64)
        counts -= counts // 2 * np.repeat(halved, [len(each.passages) for each in lists.values()])
        order = np.argsort(-counts, kind="stable")
        distinct, firsts = np.unique(documents[order], return_index=True)
        having = np.zeros(len(catalogue), bool)
        having[documents[values & HINT == 0]] = True
        return cls(distinct, counts[order[firsts]], packed(having))

    def counts_of(self, documents: Ints) -> Ints:
        """Return each document's count, or 0."""
        at = np.minimum(self.documents.searchsorted(documents), len(self.documents) - 1)
        return np.where(self.documents[at] == documents, self.counts[at], 0)


def expansion_score(expansions: dict[Field, Expansion], field: Field, documents: Ints) -> Any:
    """Return what a word gives documents through one field, before its weight."""
    return WEIGHTS[field] * expansions[field].counts_of(documents) if field in expansions else 0.0
