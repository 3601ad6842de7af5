"""Divides a document into the stretches that are numbered apart: its body, and each schedule."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise
from typing import NamedTuple

from hushfind.structure.chains import best_chain
from hushfind.structure.lines import STOPS, Lines, is_note, is_title
from hushfind.structure.marks import Division, Mark, candidates, find_divisions, find_marks
from hushfind.structure.numbers import key, roman, step_cost
from hushfind.structure.subsections import is_item

MOST_POINTS = 5  # Of a summary.
LONG_TEXT = 20_000  # In characters.


class Scope(NamedTuple):
    """Lines with one sequence of provisions."""

    first: int
    end: int
    label: str | None  # Of the schedule or part that it is. The body has none.
    provisions: list[Mark]


class Numbering(NamedTuple):
    """The lines that open something."""

    scopes: list[Scope]
    divisions: dict[int, Division]
    quotations: set[int]  # The titles of runs of passages from other documents.


def numbering(lines: Lines, title: str) -> Numbering:
    """Find the provisions, parts and schedules."""
    among = candidates(lines)
    marks, divisions = find_marks(lines, among), find_divisions(lines, among)
    # The text has begun, and any table of contents is over, at the third numbered sentence.
    sentences = [mark.line for mark in marks if mark.rest.endswith(STOPS)]
    begun = min(sentences[2:], default=len(lines.text))
    divisions = [
        each for each in divisions if lines.text[each.line] != title or each.line in lines.levels
    ]
    schedules = _schedules(lines, divisions, marks, begun)
    # A dash and a citation give the source of a passage that is quoted from another document.
    quotations = {
        line - 1
        for line, text in enumerate(lines.text)
        if text[0] in "—–" and "," in text and is_note(text) and _is_main_title(lines, line - 1)
    }
    body_end = schedules[0].line if schedules else len(lines.text)
    restarts = _restarting([each for each in divisions if each.line < body_end], marks, begun)
    labels: dict[int, str | None] = {each.line: each.label for each in restarts + schedules}
    labels |= dict.fromkeys(quotations)
    starts, headings = sorted(labels), sorted(lines.levels)
    places, scopes, body, at = [mark.line for mark in marks], [], [], 0
    resumed = _resumptions(divisions, schedules, marks)
    for first, end in pairwise([*starts, len(lines.text)]):
        end = min(end, resumed.get(first, end))
        if first in lines.levels:
            later = headings[bisect_right(headings, first + 1) : bisect_left(headings, end)]
            end = _end_of_scope(lines, lines.levels[first], later, end, marks, places)
        start, stop = bisect_left(places, first), bisect_left(places, end)
        body += marks[at:start]
        at = stop
        own = [mark for mark in marks[start:stop] if mark.line != first and labels[first]]
        scopes.append(Scope(first, end, labels[first], best_chain(lines, own)))
    chain = best_chain(lines, body + marks[at:])
    is_aside = _is_list(lines, chain) or _is_summary(lines, chain, body_end)
    scopes.insert(0, Scope(0, len(lines.text), None, [] if is_aside else chain))
    opened = {mark.line for scope in scopes for mark in scope.provisions}
    kept = [each for each in divisions if not each.is_schedule and each.line not in opened]
    kept = _without_contents(lines, kept, min(opened, default=0))
    return Numbering(scopes, {each.line: each for each in kept + restarts + schedules}, quotations)


def _end_of_scope(
    lines: Lines, level: int, headings: list[int], end: int, marks: list[Mark], places: list[int]
) -> int:
    """Return where a schedule ends. Its own parts are often headings of the same level as it."""
    last = bisect_left(places, end) - 1
    for line in headings:
        at = bisect_left(places, line)
        is_peer = at > last or (places[at] == line and not marks[at].is_worded)
        if lines.levels[line] < level + is_peer:
            return line
    return end


def _resumptions(
    divisions: list[Division], schedules: list[Division], marks: list[Mark]
) -> dict[int, int]:
    """Return where the body goes on after each schedule that belongs to one of its parts.

    That is at the first part below the schedule, if it is the next of the body's.
    """
    starts, places = {each.line for each in schedules}, [mark.line for mark in marks]
    found, latest, schedule, is_first = dict[int, int](), dict[str, str](), 0, False
    for each in divisions:
        number = each.label.partition(" ")[2]
        if each.line in starts:
            schedule, is_first = each.line, True
        elif not each.is_schedule and (number.isdecimal() or roman(number)):
            if is_first and each.word in latest:
                at = bisect_right(places, each.line)
                is_next = not step_cost(key(latest[each.word]), key(number))
                if is_next and at < len(marks) and not _is_opening(marks[at]):
                    found[schedule], schedule = each.line, 0
                is_first = False
            if not schedule:
                latest[each.word] = number
    return found


def _is_opening(mark: Mark) -> bool:
    """Say whether a numbering could start with this mark, as with `1` or `1.1`."""
    return mark.first[0] == "1" and all(part.lstrip("0") in ("", "1") for part in mark.first)


def _is_main_title(lines: Lines, line: int) -> bool:
    return line in lines.levels or (lines.is_title(line) and lines.text[line].isupper())


def _schedules(
    lines: Lines, divisions: list[Division], marks: list[Mark], begun: int
) -> list[Division]:
    """Return the schedules, without those that are quoted, listed as contents or repeated."""
    named = [each for each in divisions if each.is_schedule]
    if not named:
        return []
    offsets = [0, *accumulate(map(len, lines.text))]
    last = {each.label: each.line for each in named}
    later = {m.line for m in marks if m.label[0].isdecimal() and not _is_opening(m)}
    found: dict[str, Division] = {}
    for each in named:
        line, below = each.line, "".join(lines.text[each.line + 1 : each.line + 2])
        is_listed = line < begun and not found and offsets[last[each.label]] > 2 * offsets[line]
        is_quoted = line > 0 and lines.text[line - 1].endswith(":")
        # A provision about a schedule may have the schedule's name as its heading.
        heads_provision = not lines.text[line][:3].isupper() and (
            line + 1 in later or (is_item(below) and not below.startswith(("1", "(1)", "(a)")))
        )
        is_timetable = (
            each.label == lines.text[line] and each.label.isascii() and each.label.isalpha()
        )
        if not (
            is_quoted or heads_provision or is_timetable or (is_listed and line not in lines.levels)
        ):
            found.setdefault(each.label, each)
    return list(found.values())


def _restarting(divisions: list[Division], marks: list[Mark], begun: int) -> list[Division]:
    """Return the parts of a document whose sections are numbered from 1 in each part."""
    by_word = defaultdict[str, list[Division]](list)
    for each in divisions:
        by_word[each.word].append(each)
    places = [mark.line for mark in marks]
    worded = {mark.line for mark in marks if mark.is_worded}
    for parts in by_word.values():
        restarted: dict[str, int] = {}
        for part, following in zip(parts, [*parts[1:], None], strict=True):
            at = bisect_right(places, part.line)
            if at < len(marks) and (following is None or places[at] < following.line):
                # Bare numbers under `Article 6` are its paragraphs.
                is_section = marks[at].is_worded or part.line not in worded
                if is_section and marks[at].first == ("1",) and not _is_passed_over(marks, at):
                    restarted[part.label] = part.line
        is_usual = len(restarted) > max(1, len({part.label for part in parts}) / 2)
        if is_usual and min(restarted.values()) < begun:
            return list({part.label: part for part in parts}.values())
    return []


def _is_passed_over(marks: list[Mark], at: int) -> bool:
    """Say whether a numbering in another style goes on across a mark, as across `SECTION I`."""
    if not 0 < at < len(marks) - 1:
        return False
    before, mark, after = marks[at - 1 : at + 2]
    return before.style == after.style != mark.style and not step_cost(before.last, after.first)


def _is_list(lines: Lines, chain: list[Mark]) -> bool:
    """Say whether numbers are only a list under one of several headings, such as steps to take."""
    if any(m.style != "." or m.line in lines.levels or m.rest.startswith("(1)") for m in chain):
        return False
    above = [line for line in lines.levels if chain and line < chain[-1].line]
    if not above or max(above) > chain[0].line:
        return False
    level = lines.levels[max(above)]
    return sum(each == level for each in lines.levels.values()) > 1


def _is_summary(lines: Lines, chain: list[Mark], end: int) -> bool:
    """Say whether numbers are a few points ahead of a long text, as in a judgment's headnote."""
    if not 0 < len(chain) <= MOST_POINTS:
        return False
    if any(m.style != "." or is_title(m.rest) or lines.is_title(m.line - 1) for m in chain):
        return False
    points, rest = lines.text[chain[0].line : chain[-1].line], lines.text[chain[-1].line : end]
    return sum(map(len, rest)) > max(LONG_TEXT, 3 * sum(map(len, points)))


def _without_contents(lines: Lines, parts: list[Division], start: int) -> list[Division]:
    """Leave out the parts that are listed before the first provision and come again later."""
    last = {each.label: each.line for each in parts}
    nearest = {each.word: each.line for each in parts if each.line < start}
    return [
        each
        for each in parts
        if each.line in lines.levels
        or each.line > start
        or last[each.label] == each.line
        or (nearest.get(each.word) == each.line and start - each.line <= 2 * len(nearest) + 2)
    ]
