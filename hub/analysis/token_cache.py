"""The hub's one compiled tokenizer: splits text into raw tokens, and caches a number for each.

It is several times faster than a dict. It keeps 63 bits of hash, so a million tokens take 34 MB.
"""

import secrets
import string
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hushfind.hub.compilation.intrinsics import prefetch
from hushfind.hub.compilation.jit import njit
from hushfind.index.postings import Ints

_SPACE, _TRAILING, _DIGIT, _LETTER = 1, 2, 3, 4
_DOT = ord(".")
_SPACES = np.array([chr(point).isspace() for point in range(0x3001)])  # U+3000 is the last.
_INITIAL_SLOTS = 1  # So that the first text loads all the compiled code.


class Tokens(NamedTuple):
    """The tokens that `text.split()` would give, as offsets."""

    text: str
    bounds: Ints  # Where each starts and ends.

    def at(self, places: Ints) -> list[str]:
        """Return the tokens at these indexes."""
        return [self.text[start:end] for start, end in self.bounds.take(places, 0).tolist()]


class TokenCache:
    """For one thread at a time. Characters of `trailing` are stripped from each token's end.

    If it `joins`, it keeps the spaces that `raw_tokens.BETWEEN_TOKENS` keeps within a token.
    """

    def __init__(self, trailing: str = "", joins: bool = False) -> None:
        self._roles = _SPACES.astype(np.uint8)
        self._roles[list(map(ord, trailing))] = _TRAILING
        if joins:
            self._roles[list(string.digits.encode())] = _DIGIT
            self._roles[list(string.ascii_letters.encode())] = _LETTER
        self._seed = secrets.randbits(62)  # So that no page can be written to collide.
        self.clear()

    def __len__(self) -> int:
        return self._count

    def clear(self) -> None:
        """Forget every token."""
        self._count = 0
        self._table = np.zeros(
            (_INITIAL_SLOTS, 2), np.int64
        )  # A hash, which is odd, and its number.

    def look_up(self, text: str, read: Callable[[str], int], kind: str = "") -> tuple[Tokens, Ints]:
        """Return a text's tokens and their numbers. `read` gives that of one not seen before.

        Tokens of different kinds are remembered apart.
        """
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        # The table stays under two thirds full, even if every second character is a new token.
        if 3 * (most := self._count + len(points) // 2 + 1) > 2 * len(self._table):
            self._table = _grown(self._table, 1 << (3 * most // 2).bit_length())
        bounds, slots, numbers, firsts = _look_up(
            points, self._roles, self._seed ^ hash(kind), self._table
        )
        tokens = Tokens(text, bounds)
        if len(firsts):
            self._count += len(firsts)
            known = self._table[:, 1]
            try:
                known[slots[firsts]] = list(map(read, tokens.at(firsts)))
            except BaseException:
                self.clear()
                raise
            numbers = known[slots]
        return tokens, numbers


@njit()
def _look_up(points: Any, roles: Any, seed: int, table: Any) -> Any:
    """Return each token's bounds, slot and number, and the places of those that took a new slot."""
    hashes, bounds = _split(points, roles, seed, table)
    slots, firsts, added = np.empty_like(hashes), np.empty_like(hashes), 0
    numbers = np.empty_like(hashes)
    for at, hashed in enumerate(hashes):
        slots[at] = slot = _slot(table, hashed)
        numbers[at] = table[slot, 1]
        if not table[slot, 0]:
            table[slot, 0], firsts[added] = hashed, at
            added += 1
    return bounds, slots, numbers, firsts[:added]


@njit()
def _split(points: Any, roles: Any, seed: int, table: Any) -> Any:
    """Return each token's hash and bounds, and have its slot loaded meanwhile."""
    most = len(points) // 2 + 1
    hashes, bounds = np.empty(most, np.int64), np.empty((most, 2), np.int64)
    count, start, end, mixed, kept = 0, 0, 0, seed, seed
    for at in range(len(points) + 1):
        point: Any = np.int64(points[at]) if at < len(points) else 32
        role = roles[point] if point < len(roles) else 0
        if role != _SPACE or (start < at < len(points) - 2 and _is_within(points, roles, at)):
            mixed = (mixed ^ mixed >> 29 & (1 << 35) - 1 ^ point) * 0x2545F4914F6CDD1D
            if role != _TRAILING:
                end, kept = at + 1, mixed
            continue
        hashes[count], bounds[count, 0], bounds[count, 1] = kept | 1, start, end
        prefetch(table, 2 * (kept >> 32 & len(table) - 1))
        count += at > start
        start, end, mixed, kept = at + 1, at + 1, seed, seed
    return hashes[:count], bounds[:count]


@njit(inline="always")
def _is_within(points: Any, roles: Any, at: Any) -> Any:
    """Say whether a space is like that of `250 000` or `U. S.`."""
    if points[at - 1] == _DOT:
        return points[at + 2] == _DOT and roles[min(points[at + 1], 127)] == _LETTER
    if roles[min(points[at - 1], 127)] != _DIGIT:
        return False
    end = at + 1
    while end < min(len(points), at + 5) and roles[min(points[end], 127)] == _DIGIT:
        end += 1
    return end == at + 4


@njit(inline="always")
def _slot(table: Any, hashed: Any) -> Any:
    """Return the slot that has a hash, or else a free one for it."""
    slot = hashed >> 32 & len(table) - 1
    while table[slot, 0] != hashed and table[slot, 0]:
        slot = slot + 1 & len(table) - 1
    return slot


@njit()
def _grown(table: Any, slots: int) -> Any:
    grown = np.zeros((slots, 2), np.int64)
    for old in range(len(table)):
        if table[old, 0]:
            slot = _slot(grown, table[old, 0])
            grown[slot, 0], grown[slot, 1] = table[old, 0], table[old, 1]
    return grown
