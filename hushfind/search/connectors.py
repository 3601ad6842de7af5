"""Turns groups, `title:`, proximity and `section:` into a tree of conditions, from postings alone.

Each condition gives every document a `Level`. AND takes the lowest of its parts' levels and OR the
highest. NOT is moved down to the leaves. `results/settling.py` reads the text left in doubt.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import numpy as np

from hushfind.index.postings import COUNT, Bytes, Field, Flags, Ints
from hushfind.search.phrases import Phrase, candidates, pair_terms
from hushfind.search.term_reader import TermReader, TermStats
from hushfind.search.windows import reach_terms, windows
from hushfind.wire.search import Choice, Clause, Distance, SearchRequest

# Returns the statistics of a word, or of a phrase's words, and makes them score if they are wanted.
LookUp = Callable[[Choice, bool], list[TermStats]]

_NONE: Ints = np.empty(0, np.int64)


class Level(IntEnum):
    """What postings say of a document. Only the lowest and highest are the same in both modes."""

    LACKS_WORDS = 0
    FAILS = 1
    IN_DOUBT = 2
    HOLDS = 3
    HAS_WORDS = 4  # Single words settle it, so there is no place to show.


class Operand(NamedTuple):
    """Words and phrases that are joined by OR."""

    words: list[TermStats]
    phrases: list[Phrase]


@dataclass(eq=False)
class TextCheck:
    """A chain of operands to look for in the text. With none, it looks for a wanted section."""

    operands: list[Operand]
    distances: Sequence[Distance]
    firsts: Ints  # The runs of passages where it may be, in order.
    lasts: Ints
    titled: Ints = field(default_factory=_NONE.copy)  # First passages, where the title may hold it.
    described: bool = False  # What describes a document counts as its title does.


class Condition(NamedTuple):
    """A node of the tree. It keeps only those of its parts that may need text."""

    levels: Bytes  # For each document.
    parts: Sequence["Condition"] = ()
    needs_all: bool = True
    check: TextCheck | None = None
    negated: bool = False  # Its `check` must fail.


def is_compound(request: SearchRequest, clause: Clause) -> bool:
    """Say whether a clause needs more than a list of words and phrases does."""
    return bool(request.sections) or any(each.title or not each.terms for each in clause.any)


def flattened(request: SearchRequest) -> list[Clause]:
    """Return the clauses, with each compound one as a list of its words and phrases."""
    return [
        Clause.model_construct(
            any=[leaf for choice in clause.any for leaf in choice.leaves()],
            occur="not" if clause.occur == "not" else "must",
        )
        if is_compound(request, clause)
        else clause
        for clause in request.all_clauses()
    ]


def structure_terms(request: SearchRequest) -> list[int]:
    """Return the terms in `Field.LABEL` that a request's conditions read."""

    def distances(choices: Iterable[Choice]) -> Iterator[Distance]:
        for choice in choices:
            yield from choice.near.distances if choice.near else distances(choice.inner())

    labels = [int(term, 16) for section in request.sections for term in section.label]
    return labels + reach_terms([d for each in request.clauses for d in distances(each.any)])


def combined(parts: Iterable[Condition], needs_all: bool) -> Condition:
    """Join one condition or more by AND, or by OR."""
    levels, kept = None, []
    join = np.minimum if needs_all else np.maximum
    for part in parts:
        levels = part.levels if levels is None else join(levels, part.levels)
        kept += [part] if part.check or part.parts else []
    assert levels is not None
    return Condition(levels, kept, needs_all)


class Conditions:
    """Builds the conditions of one request."""

    def __init__(self, term_reader: TermReader, request: SearchRequest, look_up: LookUp) -> None:
        self._term_reader, self._request, self._look_up = term_reader, request, look_up
        self.terms: set[int] = set()  # All that is looked for in the text.
        self._document_of = term_reader.catalogue.document_of
        labels = [(each.exclude, [int(t, 16) for t in each.label]) for each in request.sections]
        self.wanted_labels = [terms[0] for exclude, terms in labels if not exclude]
        self.excluded_labels = [terms[0] for exclude, terms in labels if exclude]
        # Where a wanted section may open, and an excluded one.
        self.openings, self._excluded_openings = (
            self._opening([t for exclude, terms in labels if exclude == side for t in terms])
            for side in (False, True)
        )
        self._are_labels_unread = any(term_reader.unread([t]) for _, own in labels for t in own)

    def of_clause(self, clause: Clause, wanted: bool = True) -> Condition:
        """Return the condition that a clause is satisfied, or unless `wanted` that it is not."""
        wanted ^= clause.occur == "not"
        return combined((self._of_choice(each, wanted) for each in clause.any), not wanted)

    def of_sections(self) -> list[Condition]:
        """Return the condition, if any, that the sections set by themselves."""
        wanted = bool(self.wanted_labels)
        if not wanted and (self._request.all_clauses() or not self.excluded_labels):
            return []
        openings = self.openings if wanted else self._excluded_openings
        sure = self._opening(self.wanted_labels or self.excluded_labels)
        check = TextCheck([], [], openings, openings)
        return [self._leaf(check, self._marked(openings), sure, wanted, self._are_labels_unread)]

    def _of_choice(self, choice: Choice, wanted: bool) -> Condition:
        if choice.group:
            return combined((self.of_clause(each, wanted) for each in choice.group), wanted)
        if len(choice.terms) != 1 or (self._request.sections and not choice.title):
            return self._of_text(choice, wanted)
        (stats,) = self._look_up(choice, wanted)
        having = (
            stats.frequencies.marks & COUNT if choice.title else stats.frequencies.frequency
        ) > 0
        holds = having if wanted else ~having & (not stats.partial)
        return Condition(holds * np.uint8(Level.HAS_WORDS))

    def _of_text(self, choice: Choice, wanted: bool) -> Condition:
        """Return the condition for a phrase, a chain, or a word that must be in a section."""
        chain = choice.near.operands if choice.near else [[choice]]
        distances = choice.near.distances if choice.near else []
        operands, eligible = zip(*(self._operand(each, wanted) for each in chain), strict=True)
        check = TextCheck(list(operands), distances, _NONE, _NONE)
        unread = [pair_terms(phrase) for each in operands for phrase in each.phrases]
        is_unread = any(word.partial for each in operands for word in each.words)
        sure = _NONE
        if not choice.title:
            unread += [[term] for term in reach_terms(distances)]
            is_unread |= self._are_labels_unread
            starts, certain = zip(*map(self._in_text, operands), strict=True)
            check.firsts, check.lasts = windows(self._term_reader, list(starts), distances)
            if not (self.wanted_labels or self._are_labels_unread):
                sure = certain[0][
                    ~self._marked(self._excluded_openings)[self._document_of[certain[0]]]
                ]
        if choice.title or not self._request.sections:
            check.described = not (choice.title or choice.near)
            starts, certain = zip(
                *(self._in_title(e, check.described) for e in operands), strict=True
            )
            check.titled, sure = reduce(np.intersect1d, starts), np.append(sure, certain[0])
        is_unread |= sum(map(self._term_reader.unread, unread)) > 0
        having = reduce(np.logical_and, eligible)
        return self._leaf(check, having, _NONE if distances else sure, wanted, is_unread)

    def _leaf(
        self, check: TextCheck, having: Flags, sure: Ints, wanted: bool, is_unread: bool
    ) -> Condition:
        """`having` are the documents with its words, and `sure` passages known to hold it."""
        if is_unread and not wanted:  # Any document may hold it.
            return Condition(np.zeros(len(having), np.uint8))
        levels = having.astype(np.uint8) if wanted else np.full(len(having), Level.HOLDS, np.uint8)
        levels[self._document_of[np.append(check.firsts, check.titled)]] = Level.IN_DOUBT
        levels[self._document_of[sure]] = Level.HOLDS if wanted else Level.FAILS
        return Condition(levels, check=check, negated=not wanted)

    def _operand(self, choices: list[Choice], wanted: bool) -> tuple[Operand, Flags]:
        """Return an operand, and the documents that have the words of one of its choices."""
        operand, having = Operand([], []), self._marked(_NONE)
        for choice in choices:
            found = self._look_up(choice, wanted)
            if len(choice.terms) > 1:
                operand.phrases.append(tuple(int(term, 16) for term in choice.terms))
            else:
                operand.words.extend(found)
            own = (stats.frequencies.frequency > 0 for stats in found if not stats.common)
            having |= reduce(np.logical_and, own, np.ones_like(having))
        self.terms.update(*operand.phrases, *(word.terms for word in operand.words))
        return operand, having

    def _in_text(self, operand: Operand) -> tuple[Ints, Ints]:
        """Return the passages where an operand may start, and those where it surely does."""
        by_words = [np.flatnonzero(word.frequencies.cells) for word in operand.words]
        starts, sure = self._with_phrases(by_words, operand.phrases, [Field.TEXT])
        if self.wanted_labels:
            opening = np.append(0, self.openings)[self.openings.searchsorted(starts, "right")]
            starts = starts[self._document_of[opening] == self._document_of[starts]]
        return starts, sure

    def _in_title(self, operand: Operand, described: bool) -> tuple[Ints, Ints]:
        """Return the same for titles, each by its document's first passage."""
        documents = (np.flatnonzero(word.frequencies.marks & COUNT) for word in operand.words)
        by_words = [self._term_reader.catalogue["first"][each] for each in documents]
        fields = [Field.TITLE, Field.ABOUT] if described else [Field.TITLE]
        return self._with_phrases(by_words, operand.phrases, fields)

    def _with_phrases(
        self, by_words: list[Ints], phrases: list[Phrase], fields: list[Field]
    ) -> tuple[Ints, Ints]:
        sure = np.concatenate([_NONE, *by_words])
        if not phrases:
            return np.unique(sure), sure
        starts, is_sure = candidates(self._term_reader, phrases, fields)
        return np.union1d(sure, starts), np.append(sure, starts[is_sure])

    def _opening(self, terms: list[int]) -> Ints:
        lists = (self._term_reader.postings(term, Field.LABEL).passages for term in terms)
        return reduce(np.union1d, lists, _NONE)

    def _marked(self, passages: Ints) -> Flags:
        marked = np.zeros(len(self._term_reader.catalogue), bool)
        marked[self._document_of[passages]] = True
        return marked
