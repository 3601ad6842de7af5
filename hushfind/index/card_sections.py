"""Reads the sections of a passage from its card, and a document's outline from its last cards."""

from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from hushfind.analysis.terms import readable
from hushfind.index.cards import Card
from hushfind.wire.results import Outline, OutlineEntry

OUTLINE_CARDS = 32
HEADING_REACH = 3  # A notice and a number may have lines of their own above a heading.


class Kind(IntEnum):
    """What opens at a boundary."""

    NONE = 0  # Sections only close there.
    SUBSECTION = 1
    OTHER = 2  # A part, a heading over provisions, or anything within a schedule.
    CITED = 3  # What a reader calls a section.


class CardSection(NamedTuple):
    """A section, as far as one card shows it. A text that it lacks is empty."""

    first: int  # Its first line in the card's text, or -1 if it opened in an earlier passage.
    end: int | None  # The line after its last, or None if it goes on in the next passage.
    depth: int
    kind: int
    label: str
    heading: str
    anchor: str


_END, _LABEL, _ANCHOR = map(CardSection._fields.index, ("end", "label", "anchor"))
_SUBSECTION = Kind.SUBSECTION.value
_section_of = partial(tuple.__new__, CardSection)


def card_sections(card: Card) -> list[CardSection]:
    """Return the sections that a passage has some of, each before those within it."""
    found: list[list[Any]] = []  # The fields of each, as lists are much quicker to make and change.
    enclosing: list[list[Any]] = []
    lines, line = card.text.split("\n"), -1
    for step, depth, kind, label, heading, anchor in card.boundaries:
        line += step
        if depth < len(enclosing):
            for closed in enclosing[depth:]:
                closed[_END] = line
            del enclosing[depth:]
        if not kind:
            continue
        if isinstance(label, int):
            label = _line(lines, line + label).partition(" ")[0]
        if heading != "":
            heading = readable(
                _line(lines, line + heading) if isinstance(heading, int) else heading
            )
        if kind == _SUBSECTION and enclosing:
            label, anchor = enclosing[-1][_LABEL] + label, anchor or enclosing[-1][_ANCHOR]
        found.append(fields := [line, None, len(enclosing), kind, label, heading, anchor])
        enclosing.append(fields)
    return list(map(_section_of, found))


def outline_passages(passage_count: int) -> range:
    """Return the passages, counted from 0, whose cards give a document's outline."""
    return range(max(0, passage_count - OUTLINE_CARDS), passage_count)


def outline(cards: Sequence[Card], passage_count: int) -> Outline:
    """Return a document's outline, given the cards of its `outline_passages`."""
    entries, passage = [], 0
    for card in cards:
        for step, depth, kind, label, heading, anchor in card.outline:
            passage += step
            entries.append(_entry(passage, depth, kind, label, readable(heading), anchor))
    for passage, card in zip(outline_passages(passage_count), cards, strict=True):
        entries += [
            _entry(passage, each.depth, each.kind, each.label, each.heading, each.anchor)
            for each in card_sections(card)
            if each.first >= 0 and each.kind != Kind.SUBSECTION
        ]
    return Outline(entries=entries, unlisted=cards[-1].unlisted, passages=passage_count)


def _line(lines: list[str], number: int) -> str:
    return lines[number] if 0 <= number < len(lines) else ""


def _entry(
    passage: int, depth: int, kind: int, label: str, heading: str, anchor: str
) -> OutlineEntry:
    return OutlineEntry(
        depth=depth,
        label=label or None,
        heading=heading or None,
        anchor=anchor or None,
        cited=kind == Kind.CITED,
        passage=passage,
    )
