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
from hushfind.search.common_words import LEAST_TITLES
from hushfind.search.connectors import (
    Condition,
    Conditions,
    Level,
    combined,
    flattened,
    is_compound,
)
from hushfind.search.phrases import Phrase, candidates, pair_terms
from hushfind.search.term_reader import Lookup, QueryTerm, TermReader, TermStats
from hushfind.wire.search import Choice, Clause, SearchRequest

SHORT_QUERY_CLAUSES = 6
# The documents seen to have a partly read word come first, if they are this share of all that do.
LEADING_SHARE = 0.4


@dataclass
class Check:
    """A clause with phrases, and the passages that settle it."""

    phrases: list[Phrase]
    required: bool  # False if a document must not hold them.
    passages: Ints  # Where they may be: by document, the likeliest first.
    documents: Ints  # For each of `passages`.
    applies: Flags  # For each document.
    sure: Flags  # For each of `passages`, whether it is known to hold a phrase without reading.
    certain: Flags  # For each document, whether it has such a passage.
    verdicts: dict[int, bool]  # Whether the text of each passage that was read holds one.

    def passages_in(self, document: int) -> dict[int, bool]:
        """Return one document's passages, and whether each is sure."""
        span = slice(*self.documents.searchsorted((document, document + 1)))
        return dict(zip(self.passages[span].tolist(), self.sure[span].tolist(), strict=True))


class Matcher:
    """The outcome of the clauses, before filters and before any text is read."""

    def __init__(self, term_reader: TermReader, request: SearchRequest) -> None:
        self._term_reader, self._size = term_reader, len(term_reader.catalogue)
        self.words: list[QueryTerm] = []
        self.checks: list[Check] = []
        self.phrases: list[Phrase] = []  # Those that are wanted.
        self._conditions: list[Bits] = []  # A matching document is in every one of these sets.
        self._by_phrases: list[Bits] = []  # And in these, which differ between the modes.
        self._optional: list[tuple[Bits, list[int]]] = []  # Each clause's documents and words.
        self._close: list[Bits] = []  # The documents with an optional clause or a related word.
        self._required = 0
        self.conditions: Conditions | None = None  # What built `tree`.
        clauses, flat = request.all_clauses(), flattened(request)
        self._in_full = not term_reader.is_large
        self._stats = self._look_up_all(flat)
        if not self._in_full and self._needs_text(flat):
            self._in_full = True
            self._stats = self._look_up_all(flat)
        self.tree = self._apply_all(request, clauses)
        if not self._required:  # Words and phrases are only ever in live documents.
            anyone = self._close or [packed(term_reader.catalogue.live & request.asks_anything())]
            self._conditions.append(reduce(or_, anyone))
        is_short = len(self._close) + self._required <= SHORT_QUERY_CLAUSES
        optional = [(having, [self.words[w].stats for w in own]) for having, own in self._optional]
        leading = [having for having, own in optional if is_short and all(map(self._leads, own))]
        self._optional = [
            clause
            for clause, (_, own) in zip(self._optional, optional, strict=True)
            if is_short and not any(stats.partial or stats.common for stats in own)
        ]
        # Ranking treats the best few apart, so it must start from the same documents in both modes.
        eligible = reduce(and_, self._conditions)
        self.eligible = self.matching = unpacked(eligible, self._size)
        if self._by_phrases:
            self.matching = unpacked(reduce(and_, self._by_phrases, eligible), self._size)
        # These have every word of a short query that any document has.
        seen = [having for having in leading if np.count_nonzero(having)]
        self.first_class = unpacked(reduce(and_, seen, eligible), self._size)

    @property
    def reads_text(self) -> bool:
        """Whether any document may have to be read to be sure of it."""
        return bool(self.checks or self.tree)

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

    def _leads(self, stats: TermStats) -> bool:
        """Say whether the documents seen to have a word come first."""
        return not stats.common and stats.frequencies.seen >= LEADING_SHARE * stats.documents

    def _look_up_all(self, clauses: list[Clause]) -> dict[Lookup, TermStats]:
        """Fetch together the words that the clauses surely need."""
        words = [
            word
            for clause in clauses
            for choice in clause.any
            if clause.occur != "not" or len(choice.terms) == 1
            for word in lookups(clause, choice, self._in_full)
        ]
        return self._term_reader.stats_of_all(words)

    def _needs_text(self, clauses: list[Clause]) -> bool:
        """Say whether all that is asked for is common words that hardly any title has."""
        choices = [(c, choice) for c in clauses if c.occur != "not" for choice in c.any]
        if not choices or any(len(choice.terms) > 1 for _, choice in choices):
            return False
        found = [self._stats[lookups(*each, False)[0]] for each in choices]
        return all(s.common and not s.partial and s.frequencies.seen < LEAST_TITLES for s in found)

    def _apply_all(self, request: SearchRequest, clauses: list[Clause]) -> Condition | None:
        """Apply the clauses, and return the condition that the compound ones set together."""
        if not (request.sections or any(is_compound(request, each) for each in clauses)):
            for clause in clauses:
                self._apply(clause)
            return None
        self.conditions = conditions = Conditions(self._term_reader, request, self._look_up_leaf)

        def parts() -> Iterator[Condition]:
            for clause in clauses:
                if is_compound(request, clause):
                    self._required += clause.occur != "not"
                    yield conditions.of_clause(clause)
                else:
                    self._apply(clause)
            yield from conditions.of_sections()

        tree = combined(parts(), needs_all=True)
        live = self._term_reader.catalogue.live
        self._conditions.append(packed(live & (tree.levels > Level.LACKS_WORDS)))
        self._by_phrases.append(packed(tree.levels > Level.FAILS))
        return tree

    def _look_up_leaf(self, choice: Choice, wanted: bool) -> list[TermStats]:
        """Return the statistics of a word or a wanted phrase within a compound clause."""
        sought = lookups(Clause(any=[choice], occur="must"), choice, self._in_full)
        if len(sought) == 1:
            words = [self._look_up(sought[0], choice)]
            words[0].quoted = choice.exact
        elif wanted:
            self.phrases.append(tuple(each.term for each in sought))
            found = self._term_reader.stats_of_all(sought)
            words = [QueryTerm(each.term, found[each], 0, alone=False) for each in sought]
        else:
            return []
        for word in words if wanted else ():
            self._add_term(word)
        return [word.stats for word in words]

    def _apply(self, clause: Clause) -> None:
        wanted = clause.occur != "not"
        phrases, own, alone, unread = [], [], [], 0
        for choice in clause.any:
            sought = lookups(clause, choice, self._in_full)
            terms = tuple(each.term for each in sought)
            if len(terms) > 1:
                phrases.append(terms)
                unread += self._term_reader.unread(pair_terms(terms))
                for each in sought if wanted else ():
                    self._add_term(QueryTerm(each.term, self._stats[each], 0, alone=False))
                continue
            word = self._look_up(sought[0], choice)
            word.quoted = choice.exact
            alone.append(word.stats.frequencies.having)
            unread += word.stats.partial
            if wanted:
                own.append(self._add_term(word))
        having = reduce(or_, alone or [packed(np.zeros(self._size, bool))])
        possible = having
        if phrases:
            self.phrases += phrases * wanted
            check = self._defer(phrases, wanted, having)
            possible = having | packed(check.applies)
            self._by_phrases.append(possible if wanted else ~packed(check.certain))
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
        found = (self._stats[Lookup(term, True, (), self._in_full)] for term in phrase)
        having = [stats.frequencies.having for stats in found if not stats.common]
        return reduce(and_, having or [packed(self._term_reader.catalogue.live)])

    def _look_up(self, word: Lookup, choice: Choice) -> QueryTerm:
        term, stats = word.term, self._stats[word]
        forms = [] if stats.documents or stats.expansions else [choice.instead, *choice.shorter]
        for letters, form in enumerate(forms):
            if not form:
                continue
            other = self._term_reader.stats(word._replace(term=int(form, 16), forms=()))
            if other.documents:
                if not (other.frequencies.seen or other.common):
                    return QueryTerm(term, replace(stats, partial=True), 0, alone=True)
                own = term if letters else int(form, 16)
                return QueryTerm(own, other, letters, alone=True, corrected=not letters)
        return QueryTerm(term, stats, 0, alone=True)

    def _add_term(self, word: QueryTerm) -> int:
        """Add a word to those that score, once, and return its place among them."""
        for index, known in enumerate(self.words):
            ours, theirs = word.stats, known.stats
            is_alike = ours.common == theirs.common and (ours.common or ours.terms == theirs.terms)
            if known.term == word.term and is_alike:
                known.repeats += 1
                known.alone |= word.alone
                known.quoted |= word.quoted
                return index
        self.words.append(word)
        return len(self.words) - 1

    def _defer(self, phrases: list[Phrase], wanted: bool, having: Bits) -> Check:
        """Record a check for the phrases. `having` satisfy the clause by a single word."""
        passages, sure = candidates(self._term_reader, phrases)
        documents = self._term_reader.catalogue.document_of[passages].astype(np.int64)
        applies, certain = np.zeros((2, self._size), bool)
        applies[documents] = certain[documents[sure]] = True
        applies &= ~unpacked(having, self._size)
        self.checks.append(Check(phrases, wanted, passages, documents, applies, sure, certain, {}))
        return self.checks[-1]


def lookups(clause: Clause, choice: Choice, in_full: bool) -> list[Lookup]:
    """Return the words of a choice. Unless `in_full`, those that may be are taken as common."""
    terms = [int(term, 16) for term in choice.terms]
    if len(terms) > 1:
        return [Lookup(term, True, (), in_full) for term in terms]
    is_optional = clause.occur == "should" and all(len(each.terms) == 1 for each in clause.any)
    in_full = in_full or choice.exact or not is_optional
    return [Lookup(terms[0], choice.exact, tuple(int(f, 16) for f in choice.forms), in_full)]
