"""Settles a tree of conditions against the text of cards, and finds where it holds.

What it says depends only on the cards that it is given. It keeps what each text showed.
"""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import NamedTuple

from hushfind.analysis.labels import covered_labels, label_term
from hushfind.analysis.raw_tokens import HashedTerm, token_terms, word_count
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


class _Scan:
    """What one card's text shows. Every check shares it, so that many take little more than one."""

    def __init__(self, card: Card, found: list[HashedTerm], conditions: Conditions) -> None:
        self.text, self.found = card.text, found
        wanted = _labelled(card, conditions.wanted_labels)
        self.goes_on = any(each.end is None for each in wanted)  # A wanted section does.
        self._counts = [not conditions.wanted_labels] * (card.text.count("\n") + 1)
        for sections, value in (
            (wanted, True),
            (_labelled(card, conditions.excluded_labels), False),
        ):
            for section in sections:
                for line in range(len(self._counts))[max(0, section.first) : section.end]:
                    self._counts[line] = value

    @cached_property
    def words(self) -> int:
        return sum(word_count(token_terms(each)) for each in self.text.split())

    def places(self, check: TextCheck) -> list[list[Place]]:
        """Return each operand's occurrences that start in the text, in the sections that count."""
        found = _places(check, self.found, len(self.text))
        if all(self._counts):
            return found
        return [
            [p for p in own if self._counts[self.text.count("\n", 0, p.start)]] for own in found
        ]


class Settler:
    """Reads cards for the conditions of one request."""

    def __init__(self, term_reader: TermReader, conditions: Conditions, find: Find) -> None:
        self._term_reader, self._conditions, self._find = term_reader, conditions, find
        self._terms = frozenset(conditions.terms)
        self._windows: dict[tuple[TextCheck, int], list[Window]] = {}
        self._spots: dict[tuple[TextCheck, Window], Spot | None] = {}
        self._scans: dict[int, _Scan] = {}  # By passage.

    def verdict(self, condition: Condition, document: int, cards: Cards) -> Verdict:
        """Say whether a document satisfies a condition."""
        if (level := int(condition.levels[document])) != Level.IN_DOUBT:
            return level > Level.IN_DOUBT
        if check := condition.check:
            read = (w for w in self._all_windows(check, document) if _is_read(w, cards))
            if any(self._spot(check, window, cards) for window in read):
                return not condition.negated
            passages = (p for w in self._open_windows(check, document, cards) for p in w.passages)
            return [p for p in dict.fromkeys(passages) if p not in cards] or condition.negated
        verdicts = (self.verdict(part, document, cards) for part in condition.parts)
        return next((each for each in verdicts if each != condition.needs_all), condition.needs_all)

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

    def _all_windows(self, check: TextCheck, document: int) -> list[Window]:
        if (key := (check, document)) not in self._windows:
            self._windows[key] = self._ordered(check, document)
        return self._windows[key]

    def _open_windows(self, check: TextCheck, document: int, cards: Cards) -> list[Window]:
        """Return a document's windows, but those that start after every wanted section's end."""
        found = self._all_windows(check, document)
        if not self._conditions.wanted_labels:
            return found
        own, openings = self._term_reader.catalogue.bounds(document), self._conditions.openings
        opening = set(openings[slice(*openings.searchsorted((own.start, own.stop)))].tolist())
        outside, is_inside = set(), False
        for passage in range(own.start, own.stop):
            if not (is_inside := is_inside or passage in opening):
                outside.add(passage)
            elif passage in cards:
                is_inside = self._scan(passage, cards).goes_on
        return [w for w in found if w.is_title or not outside.issuperset(w.passages)]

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
        places = (_places(check, self._find(text, self._terms), len(text)) for text in texts)
        return any(all(chains(*each, check.distances)) for each in zip(texts, places, strict=True))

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
            scan = self._scan(passage, cards)
            for places, own in zip(operands, scan.places(check), strict=True):
                places += [Place(a + words, b + words, c + shift, d + shift) for a, b, c, d in own]
            text += scan.text
            if passage != passages[-1]:
                words += scan.words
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

    def _scan(self, passage: int, cards: Cards) -> _Scan:
        if passage not in self._scans:
            card = cards[passage]
            found = self._find(card.whole_text, self._terms)
            self._scans[passage] = _Scan(card, found, self._conditions)
        return self._scans[passage]


def _is_read(window: Window, cards: Cards) -> bool:
    return all(map(cards.__contains__, window.passages))


def _places(check: TextCheck, found: list[HashedTerm], length: int) -> list[list[Place]]:
    """Return each operand's occurrences that start before an offset."""
    operands = []
    for words, phrases in check.operands:
        matches = [[term] for word in words for term in found if term[0] in word.terms]
        matches += occurrences(found, phrases) if phrases else ()
        places = (Place(m[0][1], m[-1][1] + m[-1][2] - 1, m[0][3], m[-1][4]) for m in matches)
        operands.append([place for place in places if place.start < length])
    return operands


def _labelled(card: Card, labels: list[int]) -> list[CardSection]:
    """Return a card's sections that have one of the labels."""
    return [
        section
        for section in (card_sections(card) if labels else ())
        if section.label
        and any(term_hash(label_term(each)) in labels for each in covered_labels(section.label))
    ]
