"""Applies a query's clauses: which documents match, and which must be read to be sure.

Where a word's postings are only partly read, a document that was not among them may yet have the
word. It is not said to lack it, does not satisfy `+word`, and is not cleared of `-word`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, or_

import numpy as np

from hushfind.bitsets import Bits, has, packed, unpacked
from hushfind.index.postings import EXPANSION_FIELDS, Field, Flags, Ints
from hushfind.search.phrases import Phrase, candidates, pair_terms
from hushfind.search.term_reader import Lookup, QueryTerm, TermReader
from hushfind.wire.search import Choice, Clause, SearchRequest

SHORT_QUERY_CLAUSES = 6


@dataclass
class Check:
    """A clause with phrases, and the passages that settle it."""

    phrases: list[Phrase]
    required: bool  # False if a document must not hold them.
    passages: Ints  # Where they may be: by document, the likeliest first.
    documents: Ints  # For each of `passages`.
    applies: Flags  # For each document.
    certain: bool  # Each of `passages` holds a phrase, so none needs reading.

    def passages_in(self, document: int) -> list[int]:
        """Return what there is to read in one document."""
        start, end = self.documents.searchsorted((document, document + 1))
        return list(self.passages[start:end].tolist())


class Matcher:
    """The outcome of the clauses, before filters and before any text is read."""

    def __init__(self, term_reader: TermReader, request: SearchRequest) -> None:
        self._term_reader, self._size = term_reader, len(term_reader.catalogue)
        self.words: list[QueryTerm] = []
        self.checks: list[Check] = []
        self._conditions: list[Bits] = []  # A matching document is in every one of these sets.
        self._by_phrases: list[Bits] = []  # And in these, which differ between the modes.
        self._optional: list[tuple[Bits, list[int]]] = []  # Each clause's documents and words.
        self._close: list[Bits] = []  # The documents with an optional clause or a related word.
        self._required = 0
        clauses = request.all_clauses()
        self._stats = term_reader.stats_of_all(
            [word for clause in clauses for word in _words_of(clause)]
        )
        for clause in clauses:
            self._apply(clause)
        if not self._required:  # Words and phrases are only ever in live documents.
            anyone = self._close or [packed(term_reader.catalogue.live & request.asks_anything())]
            self._conditions.append(reduce(or_, anyone))
        is_short = len(self._close) + self._required <= SHORT_QUERY_CLAUSES
        self._optional = [
            (having, own)
            for having, own in self._optional
            if is_short and not any(self.words[word].stats.partial for word in own)
        ]
        # Ranking treats the best few apart, so it must start from the same documents in both modes.
        eligible = reduce(and_, self._conditions)
        self.eligible = self.matching = unpacked(eligible, self._size)
        if self._by_phrases:
            self.matching = unpacked(reduce(and_, self._by_phrases, eligible), self._size)
        # These have every word of a short query that any document has.
        seen = [having for having, _ in self._optional if np.count_nonzero(having)]
        self.first_class = unpacked(reduce(and_, seen, eligible), self._size)

    def missing(self, document: int) -> list[int]:
        """Return which words of a short query a document lacks."""
        return sorted(
            {word for having, own in self._optional if not has(having, document) for word in own}
        )

    def related(self, document: int) -> list[int]:
        """Return which words a document lacks, but is related to."""
        return [
            index
            for index, word in enumerate(self.words)
            if (expansions := word.stats.expansions.get(Field.RELATED))
            and not word.stats.frequencies.frequency[document]
            and has(expansions.having, document)
        ]

    def _apply(self, clause: Clause) -> None:
        wanted = clause.occur != "not"
        phrases, own, alone, unread = [], [], [], 0
        for choice in clause.any:
            terms = tuple(int(term, 16) for term in choice.terms)
            if len(terms) > 1:
                phrases.append(terms)
                unread += self._term_reader.unread(pair_terms(terms))
                for term in terms if wanted else ():
                    self._add_term(QueryTerm(term, self._stats[Lookup(term, True)], 0, alone=False))
                continue
            word = self._look_up(terms[0], choice)
            word.quoted = choice.exact
            alone.append(word.stats.frequencies.having)
            unread += word.stats.partial
            if wanted:
                own.append(self._add_term(word))
        having = reduce(or_, alone or [packed(np.zeros(self._size, bool))])
        certain = self._term_reader.has_pairs and all(len(phrase) == 2 for phrase in phrases)
        possible = self._defer(phrases, wanted, having, certain) if phrases else having
        if phrases and (wanted or certain):
            self._by_phrases.append(possible if wanted else ~possible)
        if not wanted:
            self._conditions.append(np.zeros_like(having) if unread else ~having)
        elif clause.occur == "must" or phrases:
            self._conditions.append(reduce(or_, map(self._having_words, phrases), possible))
            self._required += 1
        else:
            expansions = [self.words[word].stats.expansions for word in own]
            linked, related = (
                [e[f].having for e in expansions if f in e] for f in EXPANSION_FIELDS
            )
            self._optional.append((having := reduce(or_, linked, having), own))
            self._close.append(reduce(or_, related, having))

    def _having_words(self, phrase: Phrase) -> Bits:
        return reduce(and_, (self._stats[Lookup(t, True)].frequencies.having for t in phrase))

    def _look_up(self, term: int, choice: Choice) -> QueryTerm:
        stats = self._stats[_lookup_of(choice)]
        forms = [] if stats.documents or stats.expansions else [choice.instead, *choice.shorter]
        for letters, form in enumerate(forms):
            if form and (other := self._term_reader.stats(int(form, 16), choice.exact)).documents:
                if not other.frequencies.seen:
                    return QueryTerm(term, replace(stats, partial=True), 0, alone=True)
                own = term if letters else int(form, 16)
                return QueryTerm(own, other, letters, alone=True, corrected=not letters)
        return QueryTerm(term, stats, 0, alone=True)

    def _add_term(self, word: QueryTerm) -> int:
        """Add a word to those that score, once, and return its place among them."""
        for index, known in enumerate(self.words):
            if known.term == word.term and known.stats.terms == word.stats.terms:
                known.repeats += 1
                known.alone |= word.alone
                known.quoted |= word.quoted
                return index
        self.words.append(word)
        return len(self.words) - 1

    def _defer(self, phrases: list[Phrase], wanted: bool, having: Bits, certain: bool) -> Bits:
        """Record a check for the phrases, and return the documents that may satisfy the clause."""
        passages = candidates(self._term_reader, phrases)
        documents = self._term_reader.catalogue.document_of[passages].astype(np.int64)
        applies = np.zeros(self._size, bool)
        applies[documents] = True
        applies &= ~unpacked(having, self._size)
        self.checks.append(Check(phrases, wanted, passages, documents, applies, certain))
        return having | packed(applies)


def _lookup_of(choice: Choice) -> Lookup:
    return Lookup(int(choice.terms[0], 16), choice.exact, tuple(int(f, 16) for f in choice.forms))


def _words_of(clause: Clause) -> Iterator[Lookup]:
    """Yield the words that a clause surely needs."""
    for choice in clause.any:
        if len(choice.terms) == 1:
            yield _lookup_of(choice)
        elif clause.occur != "not":
            yield from (Lookup(int(term, 16), True) for term in choice.terms)
