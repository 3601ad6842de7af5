"""Folding is stable, terms stand where they say, and any text is found by quoting it."""

from hushfind.analysis.raw_tokens import analyse_token
from hushfind.analysis.spellings import joined
from hushfind.analysis.terms import (
    MAX_JOINED_WORDS,
    document_terms,
    fold,
    original_offsets,
    query_terms,
    term_hash,
    without_note_marks,
)
from hushfind.results.highlighter import find, occurrences
from tests.fuzzing.inputs import random_seeds, text_of
from tests.support.vectors import TEXTS

MAX_BYTES = 96


def seeds():
    return [vector["text"].encode() for vector in TEXTS] + random_seeds(30)


def check(data):
    text = " ".join(text_of(data).split())  # As a card holds it.
    folded = fold(text)
    assert fold(folded) == folded
    assert fold(without_note_marks(text)) == folded  # The query parser does that first.
    check_places(text, folded)
    check_found(text, folded)


def check_places(text, folded):
    terms, offsets = document_terms(folded), list(original_offsets(text, folded))
    assert len(offsets) == len(folded) + 1
    assert [0, *offsets, len(text)] == sorted([0, *offsets, len(text)])
    assert terms == sorted(terms, key=lambda term: term[1:3])
    for term, _, width, start, end in terms:
        assert 0 <= start < end <= len(folded) and 1 <= width <= MAX_JOINED_WORDS
        written = folded[start:end]
        as_written = term in (written.replace("‧", "-"), written.replace("‧", ""))
        assert as_written or (term, width, end) in joined(folded, start)
    for chunk in text.split():
        assert all(0 <= start <= end <= len(chunk) for *_, start, end in analyse_token(chunk))


def check_found(text, folded):
    """A document is read a chunk at a time, and a query whole."""
    phrase = tuple(term_hash(term.text) for run in query_terms(folded) for term in run)
    assert bool(phrase) == bool(document_terms(folded))
    if phrase:
        assert next(occurrences(find(text, frozenset(phrase)), [phrase]), None)
