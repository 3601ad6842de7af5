"""Decides whether words stand near each other in a text: `/5`, `/s` and `/p`.

A paragraph is a line of the text, and a sentence ends with its paragraph at the latest. A phrase
is in the sentence and paragraph where it starts. Searches and watches both decide here.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import regex

from hushfind.wire.search import Distance

ABBREVIATIONS = (
    "abs|al|approx|arts?|bzw|cf|ch|co|corp|dept|dr|etc|figs?|gem|ggf|inc|jr|lit|ltd|ltée|mme|mrs?"
    "|ms|nr|paras?|pp|prof|pub|regs?|sched|secs?|seq|ss|st|stat|subs|subsec|supp|vgl|vol|vs"
)
_MONTHS = "januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember"
_FULL_STOP = (
    rf"\.(?<!(?<![\p{{L}}\p{{N}}])(?:{ABBREVIATIONS})\.)"
    r"(?<!(?<![\p{L}\p{N}'’])\p{L}\.)"  # `s. 5`, `U.S.`
    r"(?!(?<=(?<!\p{L})\p{L}{2,4}\.) [0-9§])"  # `No. 3`
    rf"(?!(?<=[0-9]\.) (?:{_MONTHS}) [0-9])"  # `3. Mai 2024`
)
_ENDS = {
    "paragraph": regex.compile("\n"),
    "sentence": regex.compile(rf"""(?i)[\n。！？]|(?:[!?؟।]|{_FULL_STOP})(?=[)\]"'”’“»]* )"""),
}


class Place(NamedTuple):
    """One occurrence of a word or phrase."""

    first: int  # The positions of its first and last word.
    last: int
    start: int  # Its offsets in the text.
    end: int


def chains(
    text: str, operands: Sequence[Sequence[Place]], distances: Sequence[Distance]
) -> list[list[Place]]:
    """Return each operand's occurrences that are part of a whole chain. All have some, or none.

    In a chain each is within its distance of the next, on either side, and does not overlap it.
    """

    @cache
    def ends(unit: str) -> list[int]:
        return [match.start() for match in _ENDS[unit].finditer(text)]

    kept = [list(places) for places in operands]
    for at, distance in enumerate(distances):
        kept[at + 1] = _near(kept[at + 1], kept[at], distance, ends)
    for at, distance in reversed(list(enumerate(distances))):
        kept[at] = _near(kept[at], kept[at + 1], distance, ends)
    return kept


def _near(
    places: list[Place], others: list[Place], distance: Distance, ends: Callable[[str], list[int]]
) -> list[Place]:
    """Return the places that are within the distance of one of the others."""
    if not (places and others):
        return []
    by_last, by_first = sorted(others, key=lambda each: each.last), sorted(others)
    lasts, firsts = [each.last for each in by_last], [each.first for each in by_first]

    def is_close(earlier: Place, later: Place) -> bool:
        if isinstance(distance, int):
            return later.first - earlier.last <= distance
        return len({bisect_left(ends(distance), each.start) for each in (earlier, later)}) == 1

    def has_neighbour(place: Place) -> bool:
        before, after = bisect_left(lasts, place.first), bisect_right(firsts, place.last)
        if after < len(others) and is_close(place, by_first[after]):
            return True
        return before > 0 and is_close(latest[before - 1], place)

    # Of those that have ended, words are counted from the last to end, and a sentence or
    # paragraph is that of the last to start.
    latest = by_last if isinstance(distance, int) else list(accumulate(by_last, max))
    return list(filter(has_neighbour, places))
