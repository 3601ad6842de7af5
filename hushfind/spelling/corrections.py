"""Finds the word that was most likely meant: a common one, reached by a likely typo.

An edit is a letter left out, added or replaced, or two that are swapped.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from hushfind.query.parser import shorter_forms
from hushfind.spelling.vocabulary import Vocabulary, is_spellable

SHORTEST_FOR_ONE_EDIT = 3
SHORTEST_FOR_TWO_EDITS = 6
SHORTEST_BASE = 6  # A word that starts with a known one this long is not given two edits unasked.
RARE_LEVEL = 2  # A word that is used three times at most may be a typo in the documents too.
FAR_COMMONER_LEVELS = 8

# What a typo costs, in levels of frequency. Leaving out, doubling and swapping cost nothing: there
# is one way to do each at a place, and there are many ways to put a wrong letter there.
ALIKE_COST = 3
STRAY_COST = 6
FIRST_LETTER_COST = 2
NEIGHBOUR_GAIN = 10  # For a word that is known to stand beside the one before or after it.
MAX_RIVALS = 3

_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_SOUNDS = ("aeiouy", "cks", "sz")
# English and French. In other languages an ending usually takes two edits, so `shorter` wins.
_ENDINGS = {"s", "es", "ed", "ing", "ings", "ly", "er", "ers", "est", "able", "ment", "ness"}
_ENDINGS |= {"e", "ee", "ees", "ent", "ez", "ait"}


class Correction(NamedTuple):
    """A word to put in place of one that was typed."""

    typed: str
    key: str
    written: str
    unasked: bool  # Search for it if the typed word finds nothing.
    striking: bool  # Offer it even if the typed word finds something.
    rivals: tuple["Correction", ...] = ()  # The next best. One may complete a defined phrase.


def is_doubtful(word: str, vocabulary: Vocabulary) -> bool:
    """Say whether a folded word is worth looking for a correction of."""
    is_rare = vocabulary.levels.get(word, 0) <= RARE_LEVEL
    return is_rare and len(word) >= SHORTEST_FOR_ONE_EDIT and is_spellable(word)


def correct(word: str, vocabulary: Vocabulary, neighbours: Sequence[str] = ()) -> Correction | None:
    """Return the best correction of a doubtful word. One edit always beats two."""
    levels, own = vocabulary.levels, vocabulary.levels.get(word, 0)
    for edits in (1,) if own or len(word) < SHORTEST_FOR_TWO_EDITS else (1, 2):
        if near := _near(word, edits, vocabulary):
            ranked = sorted(
                (_cost(word, key, edits) - levels[key] - _gain(key, neighbours, vocabulary), key)
                for key in near
            )
            is_longer = edits == 2 and any(
                form in levels and len(form) >= SHORTEST_BASE for form in shorter_forms(word)
            )
            # `crypto` is no typo of `cryptic` where there is `cryptography`.
            is_start = (
                edits == 2 and vocabulary.starting(word) and not ranked[0][1].startswith(word)
            )
            unasked = not (own or is_longer or is_start or _is_inflection(word, vocabulary))
            least = own + FAR_COMMONER_LEVELS if edits == 1 else math.inf
            best, *rivals = (
                Correction(word, key, vocabulary.written(key), unasked, levels[key] >= least)
                for _, key in ranked[: 1 + MAX_RIVALS]
            )
            return best._replace(rivals=tuple(rivals))
    return None


def _gain(key: str, neighbours: Sequence[str], vocabulary: Vocabulary) -> int:
    return NEIGHBOUR_GAIN * any(
        key in vocabulary.companions(other)
        or f"{other} {key}" in vocabulary.levels
        or f"{key} {other}" in vocabulary.levels
        for other in neighbours
    )


def _near(word: str, edits: int, vocabulary: Vocabulary) -> list[str]:
    lengths = range(len(word) - edits, len(word) + edits + 1)
    return [
        key
        for keys in map(vocabulary.of_length, lengths)
        for key, distance, _ in process.extract(
            word, keys, scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        if distance
    ]


def _cost(typed: str, meant: str, edits: int, here: int = 0, there: int = 0) -> float:
    """Return the cost of the cheapest typos that give `typed[here:]` from `meant[there:]`."""
    agreed = Prefix.similarity(typed[here:], meant[there:])
    here, there = here + agreed, there + agreed
    ours, theirs = typed[here : here + 1], meant[there : there + 1]
    if not (ours or theirs):
        return 0
    if not edits:
        return math.inf
    typos = [(0, 0, 1)] if theirs else []  # Its cost, and how far it goes in each word.
    if ours:
        typos.append((0 if meant[:there].endswith(ours) else STRAY_COST, 1, 0))
    if ours and theirs:
        typos.append((ALIKE_COST if _are_alike(ours, theirs) else STRAY_COST, 1, 1))
        if typed.startswith(theirs, here + 1) and meant.startswith(ours, there + 1):
            typos.append((0, 2, 2))
    best = min(cost + _cost(typed, meant, edits - 1, here + a, there + b) for cost, a, b in typos)
    return best + (0 if there else FIRST_LETTER_COST)


def _are_alike(one: str, other: str) -> bool:
    are_neighbours = one + other in _KEYBOARD or other + one in _KEYBOARD
    return are_neighbours or any(one in sound and other in sound for sound in _SOUNDS)


def _is_inflection(word: str, vocabulary: Vocabulary) -> bool:
    """Say whether it is a known word with another ending, which `Choice.shorter` should find."""
    bases = (form for form in shorter_forms(word) if word[len(form) :] in _ENDINGS)
    return any(base + ending in vocabulary.levels for base in bases for ending in ("", *_ENDINGS))
