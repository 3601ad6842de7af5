"""Picks the passages that may hold a phrase, from postings and their next-word masks.

Given whole lists, it never misses a passage in which the phrase starts. It does pick some where it
is not, so each is checked against the text.
"""

import numpy as np

from hushfind.index.postings import (
    ANY_NEXT,
    COUNT,
    HEADING,
    LAST,
    NO_POSTINGS,
    WORD_FIELDS,
    Field,
    Floats,
    Ints,
    Postings,
    list_key,
    mask_bit,
)
from hushfind.search.term_reader import TermReader

Phrase = tuple[int, ...]

FIELD_PENALTY = 15  # The text makes a better snippet than the title or description.


def candidates(term_reader: TermReader, phrases: list[Phrase]) -> tuple[Ints, Floats]:
    """Return where any of the phrases may start, and the odds: by document, the likeliest first."""
    best_odds = np.zeros(len(term_reader.catalogue.pages))
    for phrase in phrases:
        for field in WORD_FIELDS:
            if steps := _steps(term_reader, phrase, field):
                starts, odds = _follow(phrase, steps)
                np.maximum.at(best_odds, starts, odds / (1 + FIELD_PENALTY * field))
    passages = np.flatnonzero(best_odds)
    passages = passages[
        np.lexsort((-best_odds[passages], term_reader.catalogue.document_of[passages]))
    ]
    return passages, best_odds[passages]


def _steps(term_reader: TermReader, phrase: Phrase, field: Field) -> list[Postings]:
    """Return a list for each word, or none if the field lacks one.

    A word that is only partly read is taken to be wherever the best known word is.
    """
    found = term_reader.lists([list_key(term, field) for term in set(phrase)])
    lists = {term: found.get(list_key(term, field), NO_POSTINGS) for term in phrase}
    sizes = {term: len(own.passages) for term, own in lists.items()}
    whole = [term for term in lists if not term_reader.unread([term])]
    anchor = min(whole, key=sizes.__getitem__) if whole else max(lists, key=sizes.__getitem__)
    if not (size := sizes[anchor]):
        return []
    ones, masks = np.ones(size, np.uint8), np.full(size, ANY_NEXT, np.uint16)
    anywhere = Postings(lists[anchor].passages, ones, masks)
    return [lists[term] if term in (anchor, *whole) else anywhere for term in phrase]


def _follow(phrase: Phrase, lists: list[Postings]) -> tuple[Ints, Floats]:
    """Walk from each passage with the first word, through the next where a word ends one."""
    starts = here = lists[0].passages
    odds = np.ones(len(starts))
    for index, (passages, values, masks) in enumerate(lists):
        at = np.minimum(passages.searchsorted(here), len(passages) - 1)
        keep = passages[at] == here
        if index + 1 < len(phrase):
            keep &= masks[at] & mask_bit(phrase[index + 1]) > 0
        starts, here, at = starts[keep], here[keep], at[keep]
        odds = odds[keep] * (values[at] & COUNT) * (1 + (values[at] & HEADING > 0))
        if index + 1 < len(phrase):
            # The more bits a mask has, the less it means that the right one is among them.
            odds /= np.bitwise_count(masks[at])
            ends = np.flatnonzero(values[at] & LAST)
            starts, odds = np.append(starts, starts[ends]), np.append(odds, odds[ends] / 16)
            here = np.append(here, here[ends] + 1)
            if len(ends):
                starts, here, odds = _best_of_each(starts, here, odds)
    return starts, odds


def _best_of_each(starts: Ints, here: Ints, odds: Floats) -> tuple[Ints, Ints, Floats]:
    """Merge walks that have met, or a repeated word would double them at every step."""
    order = np.argsort(-odds, kind="stable")
    _, firsts = np.unique((starts << 8 | here - starts)[order], return_index=True)
    keep = order[firsts]
    return starts[keep], here[keep], odds[keep]
