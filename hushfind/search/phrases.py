"""Picks the passages that may hold a phrase, by where each of its words is followed by the next.

A snapshot has exact lists of such pairs. The hub's index has next-word masks, which also pass some
passages that lack the pair. Given whole lists, no passage in which the phrase starts is missed.
"""

from itertools import pairwise

import numpy as np

from hushfind.index.postings import (
    COUNT,
    HEADING,
    LAST,
    NO_POSTINGS,
    WORD_FIELDS,
    Field,
    Ints,
    Postings,
    list_key,
    mask_bit,
    pair_term,
)
from hushfind.search.term_reader import TermReader

Phrase = tuple[int, ...]

FIELD_PENALTY = 15  # The text makes a better snippet than the title or description.


def pair_terms(phrase: Phrase) -> list[int]:
    """Return the terms of a phrase's pairs."""
    return [pair_term(*pair) for pair in pairwise(phrase)]


def candidates(term_reader: TermReader, phrases: list[Phrase]) -> Ints:
    """Return where any of the phrases may start: by document, the likeliest first.

    The odds come from the words' counts alone, so that both modes show the same passage.
    """
    best_odds = np.zeros(len(term_reader.catalogue.pages))
    for field in WORD_FIELDS:
        found = term_reader.lists([list_key(term, field) for term in set().union(*phrases)])
        lists = [[found.get(list_key(term, field), NO_POSTINGS) for term in p] for p in phrases]
        pairs = zip(phrases, lists, strict=True)
        starts = np.concatenate([_starts(term_reader, p, field, words) for p, words in pairs])
        for words in lists:  # Which of the phrases may start there differs between the modes.
            odds = np.ones(len(starts))
            for word in words:
                values = _values_at(word, starts)
                odds *= np.maximum(values & COUNT, 1) * (1 + (values & HEADING > 0))
            np.maximum.at(best_odds, starts, odds / (1 + FIELD_PENALTY * field))
    passages = np.flatnonzero(best_odds)
    documents = term_reader.catalogue.document_of[passages]
    return passages[np.lexsort((-best_odds[passages], documents))]


def followed(
    term_reader: TermReader, pair: tuple[int, int], field: Field, first: Postings
) -> Postings:
    """Return where a pair's second term may follow its first, whose postings are given."""
    if term_reader.has_pairs:
        return term_reader.postings(pair_term(*pair), field)
    return first.part(np.flatnonzero(first.masks & mask_bit(pair[1])))


def _starts(term_reader: TermReader, phrase: Phrase, field: Field, words: list[Postings]) -> Ints:
    """Walk from each passage with the first pair, through the next where a word ends one."""
    steps = _steps(term_reader, phrase, field, words)
    starts = here = (steps or words)[0].passages
    for step in steps:
        values = _values_at(step, here)
        keep, ends = np.flatnonzero(values), np.flatnonzero(values & LAST)
        starts, here = np.append(starts[keep], starts[ends]), np.append(here[keep], here[ends] + 1)
        if len(ends):  # Merge walks that have met, or a repeated word would double them each step.
            walks = np.unique(starts << 8 | here - starts)
            starts, here = walks >> 8, (walks >> 8) + (walks & 255)
    # Masks and the terms of pairs are both short hashes, so the words must be there too.
    present = np.ones(len(starts), bool)
    for index, passages in ((0, starts), (-1, here)):
        if not term_reader.unread([phrase[index]]):
            present &= _values_at(words[index], passages) > 0
    return starts[present]


def _steps(
    term_reader: TermReader, phrase: Phrase, field: Field, words: list[Postings]
) -> list[Postings]:
    """Return a list for each pair. A partly read one is taken to be wherever the best known is."""
    pairs = zip(pairwise(phrase), words, strict=False)
    steps = [followed(term_reader, pair, field, first) for pair, first in pairs]
    whole = [at for at, term in enumerate(pair_terms(phrase)) if not term_reader.unread([term])]
    if len(whole) == len(steps):
        return steps
    size = [len(step.passages) for step in steps].__getitem__
    anchor = min(whole, key=size) if whole else max(range(len(steps)), key=size)
    anywhere = steps[anchor]._replace(values=np.ones(size(anchor), np.uint8))
    return [step if at in (anchor, *whole) else anywhere for at, step in enumerate(steps)]


def _values_at(postings: Postings, passages: Ints) -> Ints:
    """Return a list's value in each passage, or 0."""
    if not len(postings.passages):
        return np.zeros(len(passages), np.int64)
    at = np.minimum(postings.passages.searchsorted(passages), len(postings.passages) - 1)
    return np.where(postings.passages[at] == passages, postings.values[at], 0)
