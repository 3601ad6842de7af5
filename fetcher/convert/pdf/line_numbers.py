"""The line numbers in the margin of a pleading, a bill or a transcript.

Rows and paragraphs are numbered too. What tells line numbers from those is that sentences run on
past them, or that they count blank lines.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from hushfind.fetcher.convert.pdf.footnotes import Edit
from hushfind.fetcher.convert.pdf.layer import Layer, PrintedLine

STEPS = {1: 5, 5: 3}  # Every line or every fifth, and how many numbers it takes to show that.
MARGIN_SHARE = 0.28  # Of the page's width. American bills have very wide margins.
ALIGNMENT_POINTS = 8
MIN_RUN_ON_SHARE = 0.2
MIN_LINES_OF_RULED_PAPER = 20

_OPENING = re.compile(r"([0-9]{1,5})(?: +|$|(?=[A-Za-z]{2}))")
_CLOSING = re.compile(r"(?<=\D) ?(?<![.,/])([0-9]{1,5})$")


class LineNumbers(NamedTuple):
    """A column of numbers in a margin."""

    cuts: list[Edit]
    x: float
    step: int
    is_sure: bool
    """The page itself shows that they count lines. Otherwise another page must."""

    def is_like(self, other: "LineNumbers") -> bool:
        return self.step == other.step and abs(self.x - other.x) < ALIGNMENT_POINTS


class _Number(NamedTuple):
    value: int
    cut: Edit
    last_digit: int
    at: int  # Its place among the page's lines.


def find_line_numbers(layer: Layer) -> LineNumbers | None:
    lines = [line for line in layer.lines if not line.degrees]
    opening = [(at, _OPENING.match(line.text)) for at, line in enumerate(lines)]
    closing = [
        (at, _CLOSING.search(line.text, max(0, len(line.text) - 7)))
        for at, line in enumerate(lines)
        if line.text[-1].isdigit()
    ]
    columns = (
        column
        for side in (opening, closing)
        for numbers in [[_number(lines[at], at, found) for at, found in side if found]]
        for step in STEPS
        for column in _columns(layer, lines, numbers, step)
    )
    return max(columns, key=lambda each: (each.is_sure, len(each.cuts)), default=None)


def _number(line: PrintedLine, at: int, found: re.Match[str]) -> _Number:
    cut = Edit(line.start + found.start(), line.start + found.end())
    return _Number(int(found[1]), cut, line.start + found.end(1) - 1, at)


def _columns(
    layer: Layer, lines: list[PrintedLine], numbers: list[_Number], step: int
) -> Iterator[LineNumbers]:
    values = {number.value for number in numbers if number.value % step == 0}
    expected = {step, *(value + change for value in values for change in (step, -step))}
    counting = [number for number in numbers if number.value in expected]
    by_place: dict[float, dict[int, _Number]] = {}
    for number in counting:
        x = layer.x(number.last_digit)
        if min(x, layer.width - x) < MARGIN_SHARE * layer.width:
            place = next((each for each in by_place if abs(each - x) < ALIGNMENT_POINTS), x)
            by_place.setdefault(place, {}).setdefault(number.value, number)
    for x, by_value in by_place.items():
        column = [by_value[value] for value in sorted(by_value)]
        drops = [lines[a.at].baseline - lines[b.at].baseline for a, b in pairwise(column)]
        if min(drops, default=1) > 0:
            is_sure = len(column) >= STEPS[step] and _count_lines(lines, column, drops, step)
            yield LineNumbers([number.cut for number in column], x, step, is_sure)


def _count_lines(
    lines: list[PrintedLine], column: list[_Number], drops: list[float], step: int
) -> bool:
    texts = [line.text for line in lines]
    for number in column:
        line = lines[number.at]
        start, end = number.cut.start - line.start, number.cut.end - line.start
        texts[number.at] = line.text[:start] + line.text[end:]
    pitch = median(drops)
    is_even = sum(abs(drop - pitch) < 1 for drop in drops) >= 0.8 * len(drops)
    numbered = {number.at for number in column if texts[number.at]}
    worded = [at for at, text in enumerate(texts) if text]
    if step == 1 and 2 * len(numbered) < len(column):  # They were written apart from the text.
        is_ruled = is_even and column[0].value == 1 and len(column) >= MIN_LINES_OF_RULED_PAPER
        if is_ruled and len(worded) < len(column):
            return True
        if not is_even:
            return False
    judged = numbered if step == 1 and 2 * len(numbered) >= len(column) else set(worded)
    run_on = sum(at in judged and _runs_on(texts[up], texts[at]) for up, at in pairwise(worded))
    return run_on >= max(1, MIN_RUN_ON_SHARE * len(judged))


def _runs_on(line: str, following: str) -> bool:
    is_prose = line.count(" ") >= 3 and not line.endswith((".", ";", ":", "; and", "; or"))
    return is_prose and following[0].islower()
