"""Settles a tree of conditions against the text of cards, and finds where it holds.

What it says depends only on the cards that it is given. It keeps what each text showed.
"""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import NamedTuple

from hushfind.analysis.labels import covered_labels, label_term
from hushfind.analysis.raw_tokens import token_terms, word_count
from hushfind.analysis.terms import term_hash
from hushfind.index.card_sections import CardSection, card_sections
from hushfind.index.cards import Card
from hushfind.index.postings import COUNT
from hushfind.results.highlighter import Find, occurrences
from hushfind.search.connectors import Condition, Conditions, Level, TextCheck
from hushfind.search.proximity import Place, chains
from hushfind.search.term_reader import TermReader
from hushfind.search.windows import RUNS_ON, listed

Cards = Mapping[int, Card]
Verdict = bool | list[int]  # In doubt, it is the passages to read.


class Window(NamedTuple):
    """A run of passages to read as one text, or else the title on a document's first card."""

    passages: range
    is_title: bool = False


class Spot(NamedTuple):
    """Where a match starts. One in a title has no offset."""

    passage: int
    offset: int | None


class Settler:
    """Reads cards for the conditions of one request."""

    def __init__(self, term_reader: TermReader, conditions: Conditions, find: Find) -> None:
        self._term_reader, self._conditions, self._find = term_reader, conditions, find
        self._is_scoped = bool(conditions.wanted_labels or conditions.excluded_labels)
        self._windows: dict[tuple[TextCheck, int], list[Window]] = {}
        self._spots: dict[tuple[TextCheck, Window], Spot | None] = {}
        self._places: dict[tuple[TextCheck, int], list[list[Place]]] = {}
        self._goes_on: dict[int, bool] = {}  # By passage, whether a wanted section does.

    def verdict(self, condition: Condition, document: int, cards: Cards) -> Verdict:
        """Say whether a document satisfies a condition."""
        if (level := int(condition.levels[document])) != Level.IN_DOUBT:
            return level > Level.IN_DOUBT
        if check := condition.check:
            lacking: list[int] = []
            for window in self._open_windows(check, document, cards):
                if unread := [each for each in window.passages if each not in cards]:
                    lacking += unread
                elif self._spot(check, window, cards):
                    return not condition.negated
            return list(dict.fromkeys(lacking)) or condition.negated
        verdicts = [self.verdict(part, document, cards) for part in condition.parts]
        if (not condition.needs_all) in verdicts:
            return not condition.needs_all
        return next((each for each in verdicts if isinstance(each, list)), condition.needs_all)

    def to_show(self, condition: Condition, document: int, cards: Cards) -> Spot | int | None:
        """Return the likeliest spot where a true condition holds, or a passage to read first."""
        if condition.negated or int(condition.levels[document]) == Level.HAS_WORDS:
            return None
        if check := condition.check:
            for window in self._open_windows(check, document, cards):
                unread = next((each for each in window.passages if each not in cards), None)
                if found := unread or self._spot(check, window, cards):
                    return found
        in_title = None
        for part in condition.parts:
            verdict = condition.needs_all or self.verdict(part, document, cards)
            if isinstance(verdict, list):
                return verdict[0]
            found = self.to_show(part, document, cards) if verdict else None
            if isinstance(found, Spot) and found.offset is None:
                in_title, found = found, None
            if found or (verdict and not condition.needs_all):
                return found or in_title
        return in_title

    def _open_windows(self, check: TextCheck, document: int, cards: Cards) -> list[Window]:
        """Return a document's windows, but those that start after every wanted section's end."""
        if (key := (check, document)) not in self._windows:
            self._windows[key] = self._ordered(check, document)
        if not self._conditions.wanted_labels:
            return self._windows[key]
        own, openings = self._term_reader.catalogue.bounds(document), self._conditions.openings
        opening = set(openings[slice(*openings.searchsorted((own.start, own.stop)))].tolist())
        outside, is_inside = set(), False
        for passage in range(own.start, own.stop):
            if not (is_inside := is_inside or passage in opening):
                outside.add(passage)
            elif passage in cards:
                is_inside = self._section_goes_on(passage, cards[passage])
        return [w for w in self._windows[key] if w.is_title or not outside.issuperset(w.passages)]

    def _ordered(self, check: TextCheck, document: int) -> list[Window]:
        """Single passages come first, the likeliest first, by counts that both modes share.

        A section's come in order, so that the first past its end rules out the rest.
        """
        own = self._term_reader.catalogue.bounds(document)
        span = slice(*check.firsts.searchsorted((own.start, own.stop)))
        runs = list(map(range, check.firsts[span].tolist(), (check.lasts[span] + 1).tolist()))

        def odds(run: range) -> float:
            if len(run) > 1 or self._conditions.wanted_labels:
                return len(run) == 1
            return prod(
                1 + sum(int(word.frequencies.cells[run[0]]) & COUNT for word in operand.words)
                for operand in check.operands
            )

        found = [Window(run) for run in sorted(runs, key=odds, reverse=True)]
        is_titled = own.start in check.titled[check.titled.searchsorted(own.start) :][:1]
        return found + [Window(range(own.start, own.start + 1), True)] * is_titled

    def _spot(self, check: TextCheck, window: Window, cards: Cards) -> Spot | None:
        if (key := (check, window)) not in self._spots:
            first = window.passages[0]
            if window.is_title:
                self._spots[key] = (
                    Spot(first, None) if self._in_title(check, cards[first]) else None
                )
            elif check.operands:
                self._spots[key] = self._in_text(check, window.passages, cards)
            else:
                self._spots[key] = self._opening(first, cards[first])
        return self._spots[key]

    def _in_title(self, check: TextCheck, card: Card) -> bool:
        texts = [card.title, *card.about()] if check.described else [card.title]
        return any(all(chains(t, self._found(check, t, ""), check.distances)) for t in texts)

    def _opening(self, passage: int, card: Card) -> Spot | None:
        labels = self._conditions.wanted_labels or self._conditions.excluded_labels
        if not (sections := _labelled(card, labels)):
            return None
        above = card.text.split("\n")[: max(0, sections[0].first)]
        return Spot(passage, sum(len(line) + 1 for line in above))

    def _in_text(self, check: TextCheck, passages: range, cards: Cards) -> Spot | None:
        text, words, offsets = "", 0, []
        operands: list[list[Place]] = [[] for _ in check.operands]
        for passage in passages:
            offsets.append(shift := len(text))
            for places, own in zip(operands, self._in_card(check, passage, cards), strict=True):
                places += [Place(a + words, b + words, c + shift, d + shift) for a, b, c, d in own]
            text += cards[passage].text
            if passage != passages[-1]:
                words += sum(word_count(token_terms(each)) for each in cards[passage].text.split())
                text += " " if self._runs_on(check, passage) else "\n"
        starts = [place.start for own in chains(text, operands, check.distances) for place in own]
        if not starts:
            return None
        at = bisect_left(offsets, min(starts) + 1) - 1
        return Spot(passages[at], min(starts) - offsets[at])

    def _runs_on(self, check: TextCheck, passage: int) -> bool:
        is_asked = not all(isinstance(each, int) for each in check.distances)
        return is_asked and passage in self._running_on

    @cached_property
    def _running_on(self) -> set[int]:
        return set(listed(self._term_reader, RUNS_ON).tolist())

    def _in_card(self, check: TextCheck, passage: int, cards: Cards) -> list[list[Place]]:
        """Return each operand's occurrences that start in a passage, in the sections that count."""
        if (key := (check, passage)) not in self._places:
            card = cards[passage]
            found = self._found(check, card.text, card.tail)
            if self._is_scoped:
                counts = self._counted_lines(card)
                found = [
                    [p for p in own if counts[card.text.count("\n", 0, p.start)]] for own in found
                ]
            self._places[key] = found
        return self._places[key]

    def _found(self, check: TextCheck, text: str, tail: str) -> list[list[Place]]:
        alone = [frozenset[int]().union(*(w.terms for w in each.words)) for each in check.operands]
        phrases = [phrase for each in check.operands for phrase in each.phrases]
        found = self._find(f"{text} {tail}", frozenset[int]().union(*alone, *phrases))
        return [
            [
                Place(own[0][1], own[-1][1] + own[-1][2] - 1, own[0][3], own[-1][4])
                for own in [
                    *([t] for t in found if t[0] in terms),
                    *occurrences(found, each.phrases),
                ]
                if own[0][3] < len(text)
            ]
            for each, terms in zip(check.operands, alone, strict=True)
        ]

    def _counted_lines(self, card: Card) -> list[bool]:
        conditions, length = self._conditions, card.text.count("\n") + 1
        counts = [not conditions.wanted_labels] * length
        for labels, value in (
            (conditions.wanted_labels, True),
            (conditions.excluded_labels, False),
        ):
            for section in _labelled(card, labels):
                for line in range(length)[max(0, section.first) : section.end]:
                    counts[line] = value
        return counts

    def _section_goes_on(self, passage: int, card: Card) -> bool:
        if passage not in self._goes_on:
            sections = _labelled(card, self._conditions.wanted_labels)
            self._goes_on[passage] = any(each.end is None for each in sections)
        return self._goes_on[passage]


def _labelled(card: Card, labels: list[int]) -> list[CardSection]:
    """Return a card's sections that have one of the labels."""
    return [
        section
        for section in (card_sections(card) if labels else ())
        if section.label
        and any(term_hash(label_term(each)) in labels for each in covered_labels(section.label))
    ]
