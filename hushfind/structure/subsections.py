"""Finds the numbered parts of one provision: `(1)`, `(a)`, `(ii)`, `2.`, `b)`, `3°`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hushfind.structure.lines import Lines, is_note
from hushfind.structure.numbers import HAN, han, roman

MOST_SKIPPED = 3  # Numbers that a repeal may leave out.
MOST_LEVELS = 8

_NAME = r"(?:\d{1,3}[A-Za-z]{0,2}|[a-z]{1,5}|[A-Z]{1,5})(?:\.\d{1,4}){0,2}"
_ITEM = re.compile(
    rf"(?:(?:[^\W\d]+ ?)?\*+ ?)?(?:\(({_NAME})\)|({_NAME})\)\s|(\d{{1,3}}[a-z]?|[a-z])[.°]\s)"
    rf"\s*(?![,;.])|[（(]([{HAN}]{{1,4}})[）)]"
)
# A heading that runs into the first part below it: `(e) Early disclosures—(1) The creditor…`.
_RUN_IN = re.compile(r"[A-Z][^.(]{0,160}(?:\.?— ?|\. )(?=\([1aiA]\)[ (])")
_PARTS = re.compile(r"(\d+|[^.]+)(.*)")

Reading = tuple[str, int, str]  # A kind of numbering, a place in it, and a suffix such as `.1`.


@dataclass
class Subsection:
    """The lines of a numbered part, from that of its number."""

    line: int
    end: int
    depth: int
    label: str  # Without its provision's: `(1)(a)`.
    reading: Reading
    after: int | None = None  # The first line after its own sentence.


def is_item(text: str) -> bool:
    """Say whether a line starts as a subsection or a paragraph does."""
    return bool(_ITEM.match(text))


def subsections(lines: Lines, first: int, rest: str, end: int) -> list[Subsection]:
    """Return the parts of a provision, whose first line has `rest` after its number."""
    items = list(_items(lines, first, rest, end))
    found, stack = list[Subsection](), list[Subsection]()
    labels, previous, is_aside = set[str](), first, False
    for place, (line, name, readings) in enumerate(items):
        if stack and stack[-1].after is None and line > previous + 1:
            stack[-1].after = _after_sentence(lines, previous, line)
        is_aside, previous = is_aside and line <= previous + 1, line
        if len(readings) > 1 and place + 1 < len(items) and items[place + 1][1] in ("ii", "II"):
            readings = readings[1:]  # This `(i)` is no letter, even after `(h)`.
        depth, reading = _continued(stack, readings)
        if stack and stack[-1].line == line:  # A second number in a line opens a level, or nothing.
            depth, kinds = len(stack), {each.reading[0] for each in stack}
            reading = next((e for e in readings if e[1:] == (1, "") and e[0] not in kinds), None)
            if reading is None or depth == MOST_LEVELS:
                continue
        if reading is None:
            reading = next((each for each in readings if each[1:] == (1, "")), None)
            if reading is None or depth == MOST_LEVELS or is_aside:
                continue
            if any(each.reading[0] == reading[0] for each in stack) or _is_aside(lines, line):
                # The list belongs to a definition or to quoted text, and ends any list before it.
                _close(stack, _lettered_depth(stack), line)
                is_aside = True  # Its `(i)` opens nothing either.
                continue
        is_aside = False
        label = f"{stack[depth - 1].label if depth else ''}({name})"
        if label not in labels:
            labels.add(label)
            _close(stack, depth + 1, line)
            if len(stack) > depth:
                stack.pop().end = line
            stack.append(Subsection(line, end, depth, label, reading))
            found.append(stack[-1])
    if stack:
        if stack[-1].after is None:
            stack[-1].after = _after_sentence(lines, previous, end)
        while end - 1 > previous and (is_note(lines.text[end - 1]) or len(lines.text[end - 1]) < 2):
            end -= 1
        _close(stack, _lettered_depth(stack), end)
        for each in stack:
            each.end = end
    return found


def _items(
    lines: Lines, first: int, rest: str, end: int
) -> Iterator[tuple[int, str, tuple[Reading, ...]]]:
    for line in range(first, end):
        text, at = rest if line == first else lines.text[line], 0
        if line in lines.rows and (text.count("\t") != 1 or text[0] != "("):
            continue
        while (match := _ITEM.match(text, at)) and match.lastindex:
            name = str(han(match[4])) if match[4] else match[match.lastindex]
            yield line, name, _readings(name, match.lastindex == 3)
            at = (_RUN_IN.match(text, match.end()) or match).end()
            if not text.startswith("(", at):
                break


@lru_cache(maxsize=1024)
def _readings(name: str, is_dotted: bool) -> tuple[Reading, ...]:
    stem, suffix = _PARTS.findall(name)[0]
    if stem.isdecimal():
        return (("1." if is_dotted else "1", int(stem), suffix),)
    readings = []
    if len(set(stem)) == 1:  # `(aa)` comes after `(z)`.
        place = ord(stem[0].lower()) - 96 + 26 * (len(stem) - 1)
        readings.append(("a" if stem.islower() else "A", place, suffix))
    if value := roman(stem.upper()):
        readings.append(("i" if stem.islower() else "I", value, suffix))
    if not readings and len(stem) == 2:  # `(ba)` is inserted after `(b)`.
        return _readings(f"{stem[0]}.{stem[1]}", is_dotted)
    return tuple(readings)


def _continued(
    stack: list[Subsection], readings: tuple[Reading, ...]
) -> tuple[int, Reading | None]:
    """Return the depth whose numbering goes on most closely, or else that of a new level."""
    best: tuple[int, Reading | None] = len(stack), None
    least = MOST_SKIPPED + 2
    for depth in reversed(range(len(stack))):
        kind, place, suffix = stack[depth].reading
        for reading in readings:
            distance = reading[1] - place
            if reading[0] == kind and (distance > 0 or (distance == 0 and reading[2] > suffix)):
                if distance <= 1:
                    return depth, reading
                if distance < least and all(each[1] != 1 for each in readings):
                    best, least = (depth, reading), distance
    return best


def _is_aside(lines: Lines, line: int) -> bool:
    """Say whether a list is introduced by a definition, which has no number to cite it by."""
    if line < 2 or is_item(above := lines.text[line - 1]):
        return False
    is_term = above[0].islower() or above[0] in '“"«„'
    return is_term and (lines.text[line - 2].endswith(tuple(".:;,)]—")) or lines.is_title(line - 2))


def _after_sentence(lines: Lines, line: int, end: int) -> int | None:
    ends = (".", ")", "]", "。")
    return next((at for at in range(line + 1, end) if lines.text[at - 1].endswith(ends)), None)


def _lettered_depth(stack: list[Subsection]) -> int:
    """Return how many levels stay open after a list: a subsection may have several paragraphs."""
    return int(bool(stack) and stack[0].reading[0][0] == "1")


def _close(stack: list[Subsection], depth: int, line: int) -> None:
    if len(stack) > depth:
        end = min(line, stack[-1].after or line)
        for each in stack[depth:]:
            each.end = end
        del stack[depth:]
