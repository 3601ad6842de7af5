"""Picks the passages that may hold a phrase, by where each of its words is followed by the next.

A snapshot has exact lists of such pairs, and may have some of triples. The hub's index has
next-word masks, which also pass some passages that lack the pair. Given whole lists, no passage in
which the phrase starts is missed.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hushfind.index.postings import (
    COUNT,
    HEADING,
    LAST,
    NO_POSTINGS,
    WORD_FIELDS,
    Field,
    Flags,
    Ints,
    Postings,
    list_key,
    mask_bit,
    pair_term,
    triple_term,
)
from hushfind.search.term_reader import TermReader

Phrase = tuple[int, ...]

DESCRIBING_ODDS = 0.5  # Below any text's, which makes a better snippet than a title does.
FEW_PASSAGES = 12  # A round of cards can check so many.


def pair_terms(phrase: Phrase) -> list[int]:
    """Return the terms of a phrase's pairs."""
    return [pair_term(*pair) for pair in pairwise(phrase)]


def triple_terms(phrase: Phrase) -> list[int]:
    """Return the terms of a phrase's triples."""
    return [triple_term(*phrase[at : at + 3]) for at in range(len(phrase) - 2)]


def candidates(
    term_reader: TermReader, phrases: list[Phrase], fields: Sequence[Field] = WORD_FIELDS
) -> tuple[Ints, Flags]:
    """Return where a phrase may start, by document and likeliest first, and if it surely does.

    The odds come from the words' counts alone, so that both modes show the same passage. A common
    word has no part in them, as a blind client does not read its list.
    """
    best_odds = np.zeros(len(term_reader.catalogue.pages))
    sure = np.zeros(len(best_odds), bool)
    terms = set[int]().union(*phrases)
    common = set(filter(term_reader.is_common, terms))
    for field in fields:
        needed = terms - common if term_reader.has_pairs else terms
        found = term_reader.lists([list_key(term, field) for term in needed])
        words = {term: found.get(list_key(term, field), NO_POSTINGS) for term in needed}
        parts = [_starts(term_reader, each, field, words) for each in phrases]
        for own, sure_end in parts:
            sure[own[own < sure_end]] = True
        starts = np.concatenate([own for own, _ in parts])
        best_odds[starts] = np.maximum(best_odds[starts], DESCRIBING_ODDS)
        # Which of the phrases may start there differs between the modes.
        for phrase in phrases if field == Field.TEXT else ():
            odds = np.ones(len(starts))
            for values in (_values_at(words[t], starts) for t in phrase if t not in common):
                odds *= np.maximum(values & COUNT, 1) * (1 + (values & HEADING > 0))
            best_odds[starts] = np.maximum(best_odds[starts], odds)
    passages = np.flatnonzero(best_odds)
    documents = term_reader.catalogue.document_of[passages]
    passages = passages[np.lexsort((-best_odds[passages], documents))]
    return passages, sure[passages]


def followed(
    term_reader: TermReader, pair: tuple[int, int], field: Field, first: Postings
) -> Postings:
    """Return where a pair's second term may follow its first, whose postings are given."""
    if term_reader.has_pairs:
        return term_reader.postings(pair_term(*pair), field)
    return first.part(np.flatnonzero(first.masks & mask_bit(pair[1])))


def _starts(
    term_reader: TermReader, phrase: Phrase, field: Field, words: dict[int, Postings]
) -> tuple[Ints, int]:
    """Return where a phrase may start in one field, and the passage before which it surely does.

    `words` are the lists of those that are read.
    """
    steps = [
        followed(term_reader, pair, field, words.get(pair[0], NO_POSTINGS))
        for pair in pairwise(phrase)
    ]
    if not steps:
        return term_reader.postings(phrase[0], field).passages, 0
    sure_end = len(term_reader.catalogue.pages) * (term_reader.has_pairs and len(steps) == 1)
    for at, triple in enumerate(triple_terms(phrase) if field == Field.TEXT else ()):
        passages, end = term_reader.triple(triple)
        if end:
            own = steps[at].passages
            steps[at] = steps[at].part(np.flatnonzero((own >= end) | np.isin(own, passages)))
            sure_end = end * (len(steps) == 2)
    starts, ends = _walk(steps)
    whole = [at for at, term in enumerate(pair_terms(phrase)) if not term_reader.unread([term])]
    if len(whole) < len(steps):
        size = [len(step.passages) for step in steps].__getitem__
        anchor = min(whole, key=size) if whole else max(range(len(steps)), key=size)
        if not len(starts) or size(anchor) <= FEW_PASSAGES:
            # A partly read pair is taken to be wherever the best known one is.
            sure_end *= anchor == 0
            anywhere = steps[anchor]._replace(values=np.ones(size(anchor), np.uint8))
            starts, ends = _walk(
                [s if at in (anchor, *whole) else anywhere for at, s in enumerate(steps)]
            )
    # Masks and the terms of pairs are both short hashes, so the words must be there too.
    present = np.ones(len(starts), bool)
    for term, passages in ((phrase[0], starts), (phrase[-1], ends)):
        if term in words and not term_reader.unread([term]):
            present &= _values_at(words[term], passages) > 0
    return starts[present], sure_end


def _walk(steps: list[Postings]) -> tuple[Ints, Ints]:
    """Walk from each passage with the first pair, through the next where a word ends one.

    Return where each walk starts and ends.
    """
    starts = here = steps[0].passages
    for step in steps:
        values = _values_at(step, here)
        keep, ends = np.flatnonzero(values), np.flatnonzero(values & LAST)
        starts, here = np.append(starts[keep], starts[ends]), np.append(here[keep], here[ends] + 1)
        if len(ends):  # Merge walks that have met, or a repeated word would double them each step.
            walks = np.unique(starts << 8 | here - starts)
            starts, here = walks >> 8, (walks >> 8) + (walks & 255)
    return starts, here


def _values_at(postings: Postings, passages: Ints) -> Ints:
    """Return a list's value in each passage, or 0."""
    if not len(postings.passages):
        return np.zeros(len(passages), np.int64)
    at = np.minimum(postings.passages.searchsorted(passages), len(postings.passages) - 1)
    return np.where(postings.passages[at] == passages, postings.values[at], 0)
