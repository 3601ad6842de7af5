"""Applies a query's clauses: which documents match, and which must be read to be sure.

Where a word's postings are only partly read, a document that was not among them may yet have the
word. It is not said to lack it, does not satisfy `+word`, and is not cleared of `-word`.

`web/blind/selection.js` is the same in JavaScript.
"""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from hushfind.hearsay import including
from hushfind.lexicon import Lexicon
from hushfind.phrases import Phrase, candidates
from hushfind.postings import Field, Flags, Floats, Ints
from hushfind.ranking import Sought
from hushfind.wire.search import Choice, Clause, SearchRequest

SHORT_QUERY_CLAUSES = 6


@dataclass
class Check:
    """A clause that postings cannot settle, because it has phrases."""

    phrases: list[Phrase]
    required: bool  # False if a document must not hold them.
    passages: Ints  # Where they may be: by document, the likeliest first.
    odds: Floats  # For each of `passages`.
    documents: Ints  # For each of `passages`.
    applies: Flags  # For each document.

    def passages_in(self, document: int) -> list[int]:
        """Return what there is to read in one document."""
        start, end = self.documents.searchsorted((document, document + 1))
        return list(self.passages[start:end].tolist())


class Selection:
    """The outcome of the clauses, before filters and before any text is read."""

    def __init__(self, lexicon: Lexicon, request: SearchRequest) -> None:
        self._lexicon = lexicon
        self.words: list[Sought] = []
        self.checks: list[Check] = []
        self.matching = lexicon.catalogue.live  # Replaced, and never changed, here.
        self._optional: list[tuple[Flags, list[int]]] = []  # Who has it, and its words.
        self._close: list[Flags] = []  # Who has an optional clause, or words related to it.
        self._required = 0
        clauses = request.all_clauses()
        for clause in clauses:
            self._apply(clause)
        present = self._close
        if present and not self._required:
            # A word has only live documents, so only an exclusion can take any of them away.
            left = [] if self.matching is lexicon.catalogue.live else [self.matching]
            self.matching = reduce(np.logical_and, left, reduce(np.logical_or, present))
        if not request.asks_anything():
            self.matching = np.zeros_like(self.matching)
        if len(present) + self._required > SHORT_QUERY_CLAUSES:
            self._optional.clear()
        self._optional = [
            (having, own)
            for having, own in self._optional
            if not any(self.words[word].entry.partial for word in own)
        ]

    def first_class(self, among: Flags) -> Flags:
        """Mark those that have every word of a short query that any document has."""
        seen = (having for having, _ in self._optional if having.any())
        return reduce(np.logical_and, seen, among)

    def missing(self, document: int) -> list[int]:
        """Return which words of a short query a document lacks."""
        return sorted(
            {word for having, own in self._optional if not having[document] for word in own}
        )

    def related(self, document: int) -> list[int]:
        """Return which words a document lacks, but is related to."""
        return [
            index
            for index, word in enumerate(self.words)
            if (heard := word.entry.heard.get(Field.RELATED))
            and not word.entry.tally.frequency[document]
            and heard.counts_of(np.array(document))
        ]

    def _apply(self, clause: Clause) -> None:
        wanted = clause.occur != "not"
        phrases, own, alone, unread = [], [], [], 0
        for choice in clause.any:
            terms = tuple(int(term, 16) for term in choice.terms)
            if len(terms) > 1:
                phrases.append(terms)
                unread += self._lexicon.unread(terms)
                for term in terms if wanted else ():
                    self._seek(Sought(term, self._lexicon.entry(term, True), 0, alone=False))
                continue
            word = self._look_up(terms[0], choice)
            word.quoted = choice.exact
            alone.append(word.entry.having())
            unread += word.entry.partial
            if wanted:
                own.append(self._seek(word))
        having = reduce(np.logical_or, alone or [np.zeros_like(self.matching)])
        possible = self._defer(phrases, wanted, having) if phrases else having
        if not wanted:
            self.matching = self.matching & ~having & (not unread)
        elif clause.occur == "must" or phrases:
            self.matching = self.matching & possible
            self._required += 1
        else:
            heard = [self.words[word].entry.heard for word in own]
            having = including(having, [e[Field.ANCHOR] for e in heard if Field.ANCHOR in e])
            self._optional.append((having, own))
            self._close.append(
                including(having, [e[Field.RELATED] for e in heard if Field.RELATED in e])
            )

    def _look_up(self, term: int, choice: Choice) -> Sought:
        entry = self._lexicon.entry(term, choice.exact, tuple(int(f, 16) for f in choice.forms))
        forms = [] if entry.documents or entry.heard else [choice.instead, *choice.shorter]
        for letters, form in enumerate(forms):
            if form and (other := self._lexicon.entry(int(form, 16), choice.exact)).documents:
                if not other.seen:
                    return Sought(term, replace(entry, partial=True), 0, alone=True)
                own = term if letters else int(form, 16)
                return Sought(own, other, letters, alone=True, corrected=not letters)
        return Sought(term, entry, 0, alone=True)

    def _seek(self, word: Sought) -> int:
        """Add a word to those that score, once, and return its place among them."""
        for index, known in enumerate(self.words):
            if known.term == word.term and known.entry.terms == word.entry.terms:
                known.repeats += 1
                known.alone |= word.alone
                known.quoted |= word.quoted
                return index
        self.words.append(word)
        return len(self.words) - 1

    def _defer(self, phrases: list[Phrase], wanted: bool, having: Flags) -> Flags:
        """Record a check for the phrases, and mark the documents that may satisfy the clause."""
        passages, odds = candidates(self._lexicon, phrases)
        documents = self._lexicon.catalogue.document_of[passages].astype(np.int64)
        possible = having.copy()
        possible[documents] = True
        self.checks.append(Check(phrases, wanted, passages, odds, documents, possible & ~having))
        return possible
