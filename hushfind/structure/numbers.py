"""Numbers as documents write them, and how well one follows another."""

import re
from functools import lru_cache
from math import inf, log2

Key = tuple[str, ...]  # A number's parts: `12A.3` is `("12", "a", "3")`.

SECTION = "section"  # What goes before a number unless its document says otherwise.
ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
HAN = "〇零一二三四五六七八九十百千"
LATIN = ("bis", "ter", "quater", "quinquies", "sexies", "septies", "octies", "nonies", "decies")
FIRST_WORDS = ("premier", "1er", "unique", "primero", "único")

_IS_ROMAN = re.compile(ROMAN).fullmatch
_PARTS = re.compile(rf"\d+|[{HAN}]+|[a-z]+")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}


def roman(text: str) -> int | None:
    """Return the value of a Roman numeral in capitals."""
    if not _IS_ROMAN(text):
        return None
    values = [_ROMAN_VALUES[letter] for letter in text]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def han(text: str) -> int:
    """Return the value of a Chinese or Japanese numeral."""
    total = digit = 0
    for character in text:
        if character in _HAN_UNITS:
            total, digit = total + (digit or 1) * _HAN_UNITS[character], 0
        else:
            digit = digit * 10 + max(0, HAN.index(character) - 1)
    return total + digit


def key(number: str) -> Key:
    """Split a provision's number into parts, of which the first is always digits."""
    if number.isdecimal():
        return (number,)
    if value := roman(number):
        return (str(value),)
    parts = [
        str(han(part)) if part[0] in HAN else chr(97 + LATIN.index(part)) if part in LATIN else part
        for part in _PARTS.findall(number.lower())
    ]
    # A letter in front names a series. Series may alternate (`L1`, `R1`, `L2`) or follow each
    # other (`A.9`, `B.1`), and a dot after the letter tells the second kind.
    if not parts[0].isdecimal():
        return (str(_value(parts[0])), *parts[1:]) if number[1] == "." else tuple(parts[1:])
    return tuple(parts)


def gap_cost(distance: int) -> float:
    """Return how unlikely it is that numbering goes this far forward. A provision is worth 1."""
    return 0 if distance == 1 else 0.2 + 0.3 * log2(distance)


@lru_cache(maxsize=4096)
def step_cost(before: Key, after: Key) -> float:
    """Return how unlikely it is that one number comes straight after another.

    A part after the first may count as a whole number (`3.9`, `3.10`) or as a decimal fraction
    (`9.1`, `9.11`, `9.2`).
    """
    for place, part in enumerate(after):
        if place == len(before):
            return _opening_cost(after[place:])
        if part == before[place]:
            continue
        distance = _value(part) - _value(before[place])
        if place == 0:
            # Where each part has a hundred of its own, 201 comes straight after 105.
            is_next_hundred = _value(part) % 100 == 1 and 1 < distance <= 100 < _value(before[0])
            cost = inf if distance <= 0 else 0 if is_next_hundred else gap_cost(distance)
        elif distance == 1 or part > before[place]:
            cost = 0
        else:
            cost = 0.5 if distance > 0 or part.isdecimal() != before[place].isdecimal() else inf
        return cost + _opening_cost(after[place + 1 :])
    return inf


def _opening_cost(parts: Key) -> float:
    return 0 if all(part.lstrip("0") in ("", "1", "a") for part in parts) else 0.5


def _value(part: str) -> int:
    return int(part) if part.isdecimal() else ord(part[0]) - 96
