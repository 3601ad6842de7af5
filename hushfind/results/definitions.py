"""Lists the sources that define a phrase.

The hub finds definitions as it indexes. Each defined phrase is one term, whose postings name the
passages, and a passage's card says where the definition stands.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import product

import numpy as np

from hushfind.analysis.terms import term_hash
from hushfind.index.cards import Card
from hushfind.index.postings import COUNT, Field, Flags
from hushfind.search.term_reader import QueryTerm, TermReader
from hushfind.wire.search import Choice, SearchRequest

TAGS = 1 << 24  # A card tells its definitions apart by their terms, modulo this.

_ARTICLES = frozenset(map(term_hash, ("a", "an", "the", "un", "une", "le", "la", "les", "l")))


class Grade(IntEnum):
    """How surely a passage defines a phrase. It is the count of the phrase's posting."""

    DOUBTFUL = 1  # `The levy is a burden`. It is listed only if nothing is surer.
    PROSE = 2  # `A levy is a charge`
    REFERS = 3  # `levy has the same meaning as in`
    INCLUDES = 4
    ENTRY = 5  # Of a glossary.
    MEANS = 6
    GENERAL = 7  # The same, under a heading such as "Definitions".


def definition_name(phrase: Sequence[int]) -> str:
    """Return the term of a defined phrase, given its words' hashes. An article does not count."""
    words = phrase[len(phrase) > 1 and phrase[0] in _ARTICLES :]
    return " ".join(["=", *(f"{word:012x}" for word in words)])


def definition_terms(request: SearchRequest) -> list[int]:
    """Return the terms that a request's subject may turn out to be, the typed one first."""
    if not (choices := _choices(request)):
        return []
    spellings = [_hashes(*each.terms, each.instead) for each in choices]
    return [*dict.fromkeys(map(_term, (*product(*spellings), *_forms(request))))]


def rival_terms(request: SearchRequest, choice: Choice) -> list[str]:
    """Return the other corrections of a word of the subject, which `as_defined` may choose."""
    if not choice.instead or choice.terms[0] not in request.subject:
        return []
    at = request.subject.index(choice.terms[0])
    return [term for form in request.subject_forms for term in form[at : at + 1]]


def as_defined(term_reader: TermReader, request: SearchRequest) -> SearchRequest:
    """Return the request with those corrections of its subject that make a defined phrase."""
    if not any(each.instead for each in _choices(request)):
        return request
    request = request.model_copy(deep=True)
    choices = _choices(request)
    likeliest = _hashes(*(each.instead or each.terms[0] for each in choices))
    for phrase in (likeliest, *_forms(request)):
        if len(term_reader.postings(_term(phrase), Field.LABEL).passages):
            for choice, own, term in zip(choices, likeliest, phrase, strict=True):
                if choice.instead and term not in term_reader.family(own, False):
                    choice.instead = f"{term:012x}"
            break
    return request


class Definitions:
    """The passages that define a request's subject: the surest first, then longer documents'."""

    def __init__(
        self, term_reader: TermReader, request: SearchRequest, words: list[QueryTerm], among: Flags
    ) -> None:
        self.passages: list[int] = []
        self.is_whole = True  # No posting that may name another is unread.
        self._term, catalogue = 0, term_reader.catalogue
        for phrase in _subjects(request, words):
            self._term = _term(phrase)
            self.is_whole &= not term_reader.unread([self._term])
            passages, values, _ = term_reader.postings(self._term, Field.LABEL)
            grades = (values & COUNT).astype(np.int64) * among[catalogue.document_of[passages]]
            if grades.any():
                listed = grades >= min(grades.max(), Grade.PROSE)
                documents = catalogue.document_of[passages[listed]]
                lengths = catalogue["passages"][documents].astype(np.int64)
                order = np.lexsort((*catalogue.tie_keys(documents), -lengths, -grades[listed]))
                self.passages = passages[listed][order].tolist()
                break

    def stretches(self, card: Card) -> list[tuple[int, int]]:
        """Return where each definition starts and ends in a card's text and tail."""
        return [
            (at, at + length) for tag, at, length in card.definitions if tag == self._term % TAGS
        ]


def _term(phrase: Sequence[int]) -> int:
    return term_hash(definition_name(phrase))


def _forms(request: SearchRequest) -> list[list[int]]:
    return [_hashes(*each) for each in request.subject_forms if len(each) == len(request.subject)]


def _subjects(request: SearchRequest, words: list[QueryTerm]) -> list[list[int]]:
    """Return the subject as it was searched for, and then the forms that its words also find."""
    if not (choices := _choices(request)):
        return []
    corrected = {word.term for word in words if word.corrected}
    spellings = (_hashes(*each.terms, each.instead) for each in choices)
    phrase = [own[-1] if own[-1] in corrected else own[0] for own in spellings]
    alike = {*phrase, *(term for word in words for term in word.stats.terms)}
    return [phrase, *filter(alike.issuperset, _forms(request))]


def _choices(request: SearchRequest) -> list[Choice]:
    """Return each word of the subject, with the other forms that the request gives for it."""
    if not request.subject:
        return []
    plain = {c.terms[0]: c for each in request.clauses for c in each.any if len(c.terms) == 1}
    return [plain.get(term) or Choice(terms=[term]) for term in request.subject]


def _hashes(*terms: str | None) -> list[int]:
    return [int(term, 16) for term in terms if term]
