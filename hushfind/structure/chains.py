"""Chooses the marks that number a document: the likeliest rising sequence, by the Viterbi method.

Each mark adds a weight for how much it looks like a provision, and each step from one to the next
costs by how far it jumps. So a stray number is left out, a gap is bridged where the numbering goes
on after it, and the text wins over its table of contents.
"""

from collections import defaultdict
from itertools import pairwise
from math import inf
from typing import NamedTuple

from hushfind.structure.lines import Lines, is_title
from hushfind.structure.marks import Mark
from hushfind.structure.numbers import gap_cost, step_cost

YEARS = range(1800, 2100)
LOOK_BACK = 3  # How many of the latest marks, and of the next lower numbers, a mark may follow.
BREAK_IN_COST = 1.5  # Of taking a mark away from the one just before it, which it follows.
QUOTED_COST = 1.0  # Of jumping to a mark that a colon introduces.
MOST_OPENING_COST = 0.7  # An excerpt may start at any number.
LEAST_SCORE = 0.55
EXPLICIT_FACTOR = 3  # A heading, or a word such as `Article`, says outright what the number is.


class _Link(NamedTuple):
    score: float
    mark: Mark
    before: "_Link | None"


class _Chain(NamedTuple):
    score: float
    marks: list[Mark]
    is_explicit: bool


def best_chain(lines: Lines, marks: list[Mark]) -> list[Mark]:
    """Return the marks that open provisions. They are all written in one style."""
    if not marks:
        return []
    styles, compound = defaultdict[tuple[str, bool], list[Mark]](list), list[Mark]()
    for mark in marks:
        if mark.is_worded:
            styles[mark.style, True].append(mark)
        elif len(mark.first) > 1:  # `3.2` may come under `3`, `3.` or `Article 3`.
            compound.append(mark)
        else:
            styles[mark.style, lines.is_heading(mark.line)].append(mark)
    styles.setdefault(("", False), [])
    marked = {mark.line for mark in marks}
    weights = {mark.line: _weight(lines, mark, marked) for mark in marks}
    chains = []
    for (_, is_explicit), own in styles.items():
        score, chain = _viterbi(lines, sorted(own + compound), weights)
        if score >= LEAST_SCORE and _is_sequence(chain):
            explicit = sum(weights[m.line] for m in set(own).intersection(chain)) * is_explicit
            chains.append(_Chain(score + (EXPLICIT_FACTOR - 1) * explicit, chain, explicit > 0))
    if not chains:
        return []
    best = max(chains, key=lambda chain: chain.score)
    best = next((chain for chain in chains if _encloses(chain, best)), best)
    return _with_every_series(lines, best.marks, marks, weights) or _filled(best.marks, marks)


def _with_every_series(
    lines: Lines, chain: list[Mark], marks: list[Mark], weights: dict[int, float]
) -> list[Mark]:
    """Return a chain for each series, if there are several: a French code has `L1`, `R1`, `D1`."""
    series = defaultdict[str, list[Mark]](list)
    for mark in filter(_is_in_series, marks):
        series[mark.label[0]].append(mark)
    if len(series) < 2 or not all(map(_is_in_series, chain)):
        return []
    return sorted(mark for own in series.values() for mark in _viterbi(lines, own, weights)[1])


def _is_in_series(mark: Mark) -> bool:
    return mark.is_worded and mark.label[0] in "LRD" and mark.label[1:2].isdecimal()


def _weight(lines: Lines, mark: Mark, marked: set[int]) -> float:
    if mark.line in lines.levels:
        return 1.4
    if mark.rest.startswith("(1)"):
        return 1.6
    if not mark.rest or is_title(mark.rest):
        has_body = mark.line + 1 < len(lines.text) and mark.line + 1 not in marked
        return 0.25 if not has_body else 1.3 if mark.is_worded else 0.8
    has_note = mark.line - 1 not in marked and lines.is_title(mark.line - 1)
    return 1 + 0.2 * has_note + 0.2 * (mark.line in lines.anchors)


def _viterbi(
    lines: Lines, marks: list[Mark], weights: dict[int, float]
) -> tuple[float, list[Mark]]:
    links: list[_Link] = []
    latest = defaultdict[int, list[_Link]](list)  # By the first part of the number.
    strongest: dict[int, _Link] = {}
    best: _Link | None = None
    for mark in marks:
        number = int(mark.first[0])
        is_year = number in YEARS and not mark.is_worded
        score = -inf if is_year else -min(MOST_OPENING_COST, gap_cost(max(1, number)))
        is_quoted = bool(links) and _is_introduced(lines, mark.line)
        follows = bool(links) and step_cost(links[-1].mark.last, mark.first) == 0
        score -= BREAK_IN_COST * follows + QUOTED_COST * is_quoted
        options = [*links[-LOOK_BACK:], *latest[number][-LOOK_BACK:], *latest[number - 1][-1:]]
        options += filter(None, [best, *map(strongest.get, range(number - LOOK_BACK, number + 1))])
        before = None
        for option in options:
            if option.score <= score:
                continue
            cost = step_cost(option.mark.last, mark.first)
            if cost:
                cost += inf if is_year else QUOTED_COST * is_quoted
            if follows and option is not links[-1]:
                cost += BREAK_IN_COST
            if option.score - cost > score:
                score, before = option.score - cost, option
        link, number = _Link(score + weights[mark.line], mark, before), int(mark.last[0])
        links.append(link)
        latest[number].append(link)
        if number not in strongest or link.score > strongest[number].score:
            strongest[number] = link
        if best is None or link.score > best.score:
            best = link
    total, chain = best.score if best else 0, []
    while best:
        chain.append(best.mark)
        best = best.before
    return total, chain[::-1]


def _filled(chain: list[Mark], marks: list[Mark]) -> list[Mark]:
    """Add marks of any style that close a gap exactly, such as one that lacks its stop."""
    places, filled = {mark.line: place for place, mark in enumerate(marks)}, chain[:1]
    for before, after in pairwise(chain):
        if step_cost(before.last, after.first):
            run = [before]
            for mark in marks[places[before.line] + 1 : places[after.line]]:
                is_alike = mark.is_worded == before.is_worded
                if is_alike and not step_cost(run[-1].last, mark.first):
                    run.append(mark)
            if not step_cost(run[-1].last, after.first):
                filled += run[1:]
        filled.append(after)
    return filled


def _is_introduced(lines: Lines, line: int) -> bool:
    line -= 1 + lines.is_title(line - 1)
    return line >= 0 and lines.text[line].endswith((":", "—"))


def _is_sequence(chain: list[Mark]) -> bool:
    """Say whether some mark follows another, or one is a provision beyond doubt."""
    return any(step_cost(a.last, b.first) == 0 for a, b in pairwise(chain)) or any(
        mark.is_worded
        or mark.rest.startswith("(1)")
        or (mark.label == "1" and not is_title(mark.rest))
        for mark in chain
    )


def _encloses(outer: _Chain, inner: _Chain) -> bool:
    """Say whether one chain is only the paragraphs or steps within one provision of another."""
    first, last = inner.marks[0].line, inner.marks[-1].line
    return (
        outer.is_explicit
        and not inner.is_explicit
        and len(outer.marks) > 1
        and outer.marks[0].line < first
        and not any(first <= mark.line <= last for mark in outer.marks)
        and any(0 < first - mark.line <= LOOK_BACK for mark in outer.marks)
    )
