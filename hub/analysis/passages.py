"""Splits a document into passages, each about a printed page and each with its card.

A split falls between pages, else before a section, the outermost first, else between lines, else
between words. No text is dropped.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import accumulate, islice
from typing import NamedTuple

import regex
from pydantic_core import to_json

from hushfind.analysis.raw_tokens import token_terms, word_count
from hushfind.hub.analysis.boundaries import MAX_DEPTH, Boundaries, Placed
from hushfind.hub.analysis.definitions import GLOSSARY, HEADED, LISTED, Definition, definitions
from hushfind.hub.analysis.hyphens import with_kept_hyphens
from hushfind.index.card_sections import HEADING_REACH, Kind
from hushfind.index.cards import Card, Listed
from hushfind.structure.layout import Layout
from hushfind.structure.sections import Section, sections_of
from hushfind.wire.documents import Document
from hushfind.wire.search import MAX_PHRASE_TERMS

PASSAGE_LENGTH = 3600  # In bytes of UTF-8: some 550 words of English.
TITLE_LENGTH = 400
DESCRIPTION_LENGTH = 300
SECTION_LENGTH = 120
NAME_BYTES = 200  # Of an anchor or a label, as JSON. A longer one is left out.
MAX_STARTS = 64  # Of lines that are headings or open sections, so that a card stays small.

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_LAST_STOP = regex.compile(r"(?r)[。、，；！？.,;]")


class Passage(NamedTuple):
    """A card, ready to store."""

    card: Card
    deflated: bytes
    page: int  # Counted from 1; 0 in a document without pages.
    heading_lines: list[int]  # Those of the card's `headings`, and of its sections' headings.
    labels: list[str]  # Of the sections that are to be found here.
    defined: dict[str, int]  # The terms of the phrases that it defines, and how surely.
    runs_on: bool  # Its last paragraph goes on in the next passage.
    section_headings: list[str]  # Of the sections that open in it.


def passages(
    url: str,
    document: Document,
    preview: bool = False,
    keywords: Sequence[str] = (),
    like: str = "",
    seen: date | None = None,
) -> Iterator[Passage]:
    """Yield a document's passages. Even an empty document has one."""
    text = _Text(document)
    starts, ends = zip(*text.cuts(), strict=True)
    parts, unlisted = text.boundaries.outline(starts)
    blank = Card(
        url,
        _clip(document.title, TITLE_LENGTH),
        _clip(document.description or "", DESCRIPTION_LENGTH),
        _clip(document.author or "", SECTION_LENGTH),
        *("", "", []),
        unlisted=unlisted,
        seen=seen,
        preview=preview,
        keywords=list(keywords),
        picture=(document.picture.thumbnail, document.picture.page) if document.picture else None,
        via=document.via or "",
        like=like,
        cited_as=text.cited_as,
    )
    labels: list[list[str]] = [[] for _ in starts]
    for passage, label in text.boundaries.labels(starts):
        labels[passage].append(label)
    outlines = [list[Listed]()] * (len(starts) - len(parts)) + parts
    for start, end, outline, own in zip(starts, ends, outlines, labels, strict=True):
        card = text.card(blank._replace(outline=outline) if outline else blank, start, end)
        page = bisect_right(text.pages, start)
        found = definitions(card.text, card.tail, text.glossaries(start, end))
        card = card._replace(definitions=list(map(Definition.in_card, found))) if found else card
        defined: dict[str, int] = {each.name: each.grade for each in sorted(found)}
        headings = text.heading_lines(start, end)
        runs_on, opened = text.runs_on(end), text.boundaries.headings(start, end)
        yield Passage(card, card.deflate(), page, headings, own, defined, runs_on, opened)


class _Text:
    """A document's tidied text, with its headings, sections and pages as offsets."""

    def __init__(self, document: Document) -> None:
        if (marked := with_kept_hyphens(document.text)) is not document.text:
            document = document.model_copy(update={"text": marked})
        lines = list(map(_tidied, document.text.split("\n")))
        offsets = [0, *accumulate(len(line) + 1 if line else 0 for line in lines)]
        self.whole = "\n".join(filter(None, lines))
        self.pages = sorted(offsets[min(line, len(lines))] for line in document.pages)
        anchors = {
            heading.line: _name(heading.anchor)
            for heading in document.headings
            if heading.line < len(lines) and lines[heading.line]
        }
        self._headings = [offsets[line] for line in sorted(anchors)]
        self._anchors = [anchors[line] for line in sorted(anchors)]
        self._titles = set(self._headings)  # With the sections' headings, which need no mark.
        layout = Layout(document)
        found, self.cited_as = sections_of(layout), layout.cited_as
        placed = list(self._placed(found, lines, offsets))
        self.boundaries = Boundaries(placed)
        self._is_glossary = bytearray(len(self.whole))  # For each character.
        headed = [
            (each.start, each.end)
            for each in placed
            if each.heading and GLOSSARY.search(each.heading)
        ]
        for start, end in [(0, len(self.whole))] if GLOSSARY.search(document.title) else headed:
            self._is_glossary[start:end] = bytes([LISTED]) * (end - start)
        for start in filter(self._is_glossary.__getitem__, self._headings):
            self._is_glossary[start] = HEADED
        self._title_starts = sorted(self._titles - _in_schedules(self._titles, found, offsets))
        self._depths = dict.fromkeys(self._headings, MAX_DEPTH)
        self._depths |= {each.start: each.depth for each in reversed(placed)}
        self._starts = sorted(self._depths)

    def cuts(self) -> Iterator[tuple[int, int]]:
        """Yield where each passage starts and ends."""
        start = 0
        while True:
            end = self._end_of_passage(start)
            yield start, end
            start = end + self.whole[end : end + 1].isspace()
            if start >= len(self.whole):
                return

    def runs_on(self, end: int) -> bool:
        """Say whether a cut falls within a line, or at a page's end in the middle of a sentence."""
        if self.whole[end : end + 1] != "\n":
            return end < len(self.whole)
        is_turn = bisect_right(self.pages, end + 1) > bisect_right(self.pages, end)
        last, following = self.whole[end - 1], self.whole[end + 1]
        return is_turn and (last.isalnum() or last == ",") and following.islower()

    def heading_lines(self, start: int, end: int) -> list[int]:
        """Return the lines between two offsets that are headings or marginal notes of the body."""
        starts = self._title_starts
        own = starts[bisect_left(starts, start) : bisect_left(starts, end)]
        return [self.whole.count("\n", start, offset) for offset in own]

    def glossaries(self, start: int, end: int) -> bytes:
        """Flag each character between two offsets that is in a glossary."""
        return bytes(self._is_glossary[start:end])

    def _placed(
        self, found: list[Section], lines: list[str], offsets: list[int]
    ) -> Iterator[Placed]:
        """Yield the sections, and note the lines of their headings."""
        depths = list[int]()
        for first, end, parent, label, heading, anchor, is_cited, _ in found:
            depths.append(0 if parent is None else depths[parent] + 1)
            outer = parent is not None and found[parent].label
            is_within = label and outer and label.startswith(f"{outer}(")
            kind = Kind.SUBSECTION if is_within else Kind.CITED if is_cited else Kind.OTHER
            title = _tidied(heading or "")
            if title:
                for line in islice(filter(lines.__getitem__, range(first, end)), HEADING_REACH):
                    if title in lines[line]:
                        self._titles.add(offsets[line])
                        break
            if offsets[first] < offsets[end]:
                names = _name(label), _clip(title, SECTION_LENGTH), _name(anchor)
                yield Placed(offsets[first], offsets[end], depths[-1], kind, *names)

    def _end_of_passage(self, start: int) -> int:
        following = bisect_right(self.pages, start)
        stop = self.pages[following] - 1 if following < len(self.pages) else len(self.whole)
        excess = bisect_right(self._starts, start) + MAX_STARTS
        crowded = self._starts[excess] if excess < len(self._starts) else stop + 1
        ahead = self.whole[start : start + PASSAGE_LENGTH]
        length = min(len(ahead.encode()[:PASSAGE_LENGTH].decode(errors="ignore")), crowded - start)
        if stop - start <= length:
            return stop
        latest, earliest = start + length, start + length * 3 // 4
        near = slice(bisect_right(self._starts, earliest), bisect_right(self._starts, latest))
        if starts := self._starts[near]:
            cut = min(reversed(starts), key=self._depths.__getitem__)
            above = self.whole.rfind("\n", start, cut - 1) + 1
            return (above if above > start and above in self._titles else cut) - 1
        for separator, reach in (("\n", earliest), (" ", start + length // 4)):
            if (end := self.whole.rfind(separator, reach, latest)) > 0:
                return end
        stop_mark = _LAST_STOP.search(self.whole, start + 1, latest)
        return stop_mark.end() if stop_mark else latest

    def card(self, blank: Card, start: int, end: int) -> Card:
        """Fill in a card for the text between two offsets."""
        first, last = bisect_left(self._headings, start), bisect_left(self._headings, end)
        headings = [
            (self.whole.count("\n", start, self._headings[index]), self._anchors[index])
            for index in range(first, last)
        ]
        text = self.whole[start:end]
        boundaries = self.boundaries.of_passage(self.whole, start, end)
        tail = self._tail(end)
        return blank._replace(text=text, tail=tail, headings=headings, boundaries=boundaries)

    def _tail(self, end: int) -> str:
        tokens: list[str] = []
        words = 0
        for token in self.whole[end : end + 1000].split():
            tokens.append(token[: 4 * MAX_PHRASE_TERMS])
            words += (token.isascii() and token.isalnum()) or word_count(token_terms(tokens[-1]))
            if words >= MAX_PHRASE_TERMS:
                break
        return " ".join(tokens)


def _in_schedules(titles: set[int], found: list[Section], offsets: list[int]) -> set[int]:
    """Return the titles in schedules. They count as text, so that the body's sections lead."""
    starts = sorted(titles)
    spans = ((offsets[each.first], offsets[each.end]) for each in found if each.is_schedule)
    return {at for a, b in spans for at in starts[bisect_left(starts, a) : bisect_left(starts, b)]}


def _tidied(text: str) -> str:
    if text.isprintable() and "  " not in text:  # Nearly all text, and much quicker.
        return text.strip()
    return " ".join(_CONTROLS.sub(" ", text).split())


def _name(text: str | None) -> str:
    if not text or (len(text) < NAME_BYTES // 6 and text.isprintable()):
        return text or ""
    text = _CONTROLS.sub(" ", text)
    return text if len(to_json(text)) <= NAME_BYTES + 2 else ""


def _clip(text: str, length: int) -> str:
    text = _tidied(text)
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
