"""Finds the documents that a request names, and the provision that it cites in them. They lead."""

from collections.abc import Callable

import numpy as np

from hushfind.analysis.labels import covered_labels, label_term
from hushfind.analysis.names import Strength
from hushfind.analysis.terms import term_hash
from hushfind.index.card_sections import card_sections
from hushfind.index.cards import Card
from hushfind.index.postings import COUNT, Field, Flags, Ints
from hushfind.search.term_reader import TermReader
from hushfind.wire.search import SearchRequest


class Pinpoint:
    """It chooses among the `ranked` documents, so it never adds a result."""

    def __init__(self, term_reader: TermReader, request: SearchRequest, ranked: Flags) -> None:
        self._term_reader, self._catalogue = term_reader, term_reader.catalogue
        self._ranked, self._request = ranked, request
        self._labels = [int(term, 16) for term in request.pinpoint]
        self._openings = np.zeros(len(ranked) if self._labels else 0, np.int64)  # By document.
        for label in reversed(self._labels):
            documents, passages, _ = self._postings(label, Field.LABEL)
            found, firsts = np.unique(documents, return_index=True)
            self._openings[found] = passages[firsts]
        self._leaders = np.zeros_like(ranked)
        self._leaders[chosen := self._choose()] = True
        self._leads = len(chosen) > 0 and request.sort != "date"

    def lead(self, best: Callable[[Flags, int], Ints], among: Flags, count: int) -> Ints:
        """Return what `best` does, but with the named documents first."""
        if not self._leads:
            return best(among, count)
        found = np.append(best(among & self._leaders, count), best(among, count))
        firsts = np.unique(self._catalogue.originals(found), return_index=True)[1]
        return found[np.sort(firsts)][:count]

    def passage(self, document: int) -> int:
        """Return the passage in which a named document's provision opens, or else 0."""
        return int(self._openings[document]) if self._labels and self._leaders[document] else 0

    def lines(self, cards: dict[int, Card]) -> dict[int, int]:
        """Return the line at which the provision opens, for those of the passages that have it."""
        lines = {}
        for passage, card in cards.items():
            if passage == self.passage(int(self._catalogue.document_of[passage])):
                opening = {
                    term_hash(label_term(label)): section.first
                    for section in reversed(card_sections(card))
                    for label in covered_labels(section.label)
                    if section.first >= 0
                }
                if found := [opening[term] for term in self._labels if term in opening]:
                    lines[passage] = found[0]
        return lines

    def _choose(self) -> Ints:
        """Go by the first name that any document has, or else by the words of titles."""
        request, nobody = self._request, np.empty(0, np.int64)
        if not request.names:
            return np.flatnonzero(self._openings)
        if not self._labels and len(self._titled()):
            return nobody
        for name in request.names:
            documents, _, strengths = self._postings(int(name, 16), Field.ABOUT)
            if len(documents):
                # If the very title lacks the provision, a namesake's must not stand in for it.
                least = strengths.max() if strengths.max() >= Strength.SHORT_TITLE else 0
                kept = (strengths >= least) & self._has_provision(documents)
                kept &= strengths == strengths[kept].max(initial=0)
                return documents.compress(kept)
        documents = self._titled()
        documents = documents[self._has_provision(documents)]
        lengths = self._catalogue["title_length"][documents]
        return documents[lengths == lengths.min()] if len(documents) else nobody

    def _titled(self) -> Ints:
        """Return the documents whose titles have all the name's words, as far as these are read."""
        found = None
        for term in (int(each, 16) for each in self._request.name_words):
            if not self._term_reader.unread([term], titles=True):
                documents = self._postings(term, Field.TITLE)[0]
                found = documents if found is None else np.intersect1d(found, documents)
        return np.empty(0, np.int64) if found is None else found

    def _has_provision(self, documents: Ints) -> Flags:
        return self._openings[documents] > 0 if self._labels else np.ones(len(documents), bool)

    def _postings(self, term: int, field: Field) -> tuple[Ints, Ints, Ints]:
        """Return the document, passage and count of each of a term's ranked postings."""
        self._term_reader.unread([term], titles=field == Field.TITLE)  # It notes what is lacking.
        passages, values, _ = self._term_reader.postings(term, field)
        documents = self._catalogue.document_of[passages].astype(np.int64)
        kept = self._ranked[documents]
        return documents[kept], passages[kept], (values[kept] & COUNT).astype(np.int64)
