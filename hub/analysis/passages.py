"""Splits a document into passages, each about a printed page and each with its card.

A split falls between pages, else before a heading, else between lines, else between words. No text
is dropped, and a deflated card fits `CARD_BYTES` unless its URL and title alone nearly fill that.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from hushfind.analysis.raw_tokens import token_terms, word_count
from hushfind.index.cards import CARD_BYTES, Card
from hushfind.wire.documents import Document
from hushfind.wire.search import MAX_PHRASE_TERMS

PASSAGE_LENGTH = 3600  # In characters: some 550 words of English.
SHORTEST_LENGTH = 200
TITLE_LENGTH = 400
DESCRIPTION_LENGTH = 300
SECTION_LENGTH = 120
ANCHOR_LENGTH = 200
MAX_HEADINGS = 100  # In a passage, so that its card stays small when inflated too.

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_LAST_STOP = regex.compile(r"(?r)[。、，；！？.,;]")


class Passage(NamedTuple):
    """A card, ready to store."""

    card: Card
    deflated: bytes
    page: int  # Counted from 1; 0 in a document without pages.


def passages(
    url: str,
    document: Document,
    preview: bool = False,
    keywords: Sequence[str] = (),
    like: str = "",
) -> Iterator[Passage]:
    """Yield a document's passages. Even an empty document has one."""
    text = _Text(document)
    blank = Card(
        url,
        _clip(document.title, TITLE_LENGTH),
        _clip(document.description or "", DESCRIPTION_LENGTH),
        _clip(document.author or "", SECTION_LENGTH),
        *("", "", [], ("", ""), preview, list(keywords)),
        (document.picture.thumbnail, document.picture.page) if document.picture else None,
        document.via or "",
        like,
    )
    start, length = 0, PASSAGE_LENGTH
    while True:
        end = text.end_of_passage(start, length)
        card = text.card(blank, start, end)
        deflated = card.deflate()
        if len(deflated) > CARD_BYTES and end - start > SHORTEST_LENGTH:
            # Shorten it in proportion, aiming 100 bytes low so that one more try is enough.
            length = max(SHORTEST_LENGTH, (end - start) * (CARD_BYTES - 100) // len(deflated))
            continue
        yield Passage(card, deflated, bisect_right(text.pages, start))
        start = end + text.whole[end : end + 1].isspace()
        if start >= len(text.whole):
            return
        length = min(PASSAGE_LENGTH, length * 5 // 4)


class _Text:
    """A document's tidied text, with its headings and pages as offsets."""

    def __init__(self, document: Document) -> None:
        lines = list(map(_tidied, document.text.split("\n")))
        offsets = [0, *accumulate(len(line) + 1 if line else 0 for line in lines)]
        self.whole = "\n".join(filter(None, lines))
        self.pages = sorted(offsets[min(line, len(lines))] for line in document.pages)
        anchors = {
            heading.line: heading.anchor
            if heading.anchor and len(heading.anchor) <= ANCHOR_LENGTH
            else ""
            for heading in document.headings
            if heading.line < len(lines) and lines[heading.line]
        }
        self._headings = [offsets[line] for line in sorted(anchors)]
        self._anchors = [anchors[line] for line in sorted(anchors)]
        self._sections = [("", "")]
        for line in sorted(anchors):
            anchor = anchors[line] or self._sections[-1][1]
            self._sections.append((_clip(lines[line], SECTION_LENGTH), anchor))

    def end_of_passage(self, start: int, length: int) -> int:
        """Choose where a passage of at most this length ends."""
        following = bisect_right(self.pages, start)
        stop = self.pages[following] - 1 if following < len(self.pages) else len(self.whole)
        excess = bisect_right(self._headings, start) + MAX_HEADINGS
        if excess < len(self._headings):
            stop = min(stop, self._headings[excess] - 1)
        if stop - start <= length:
            return stop
        latest, earliest = start + length, start + length * 2 // 3
        heading = bisect_right(self._headings, latest) - 1
        if heading >= 0 and self._headings[heading] > earliest:
            return self._headings[heading] - 1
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
        text, section = self.whole[start:end], self._sections[first]
        return blank._replace(text=text, tail=self._tail(end), headings=headings, section=section)

    def _tail(self, end: int) -> str:
        tokens: list[str] = []
        words = 0
        for token in self.whole[end : end + 1000].split():
            tokens.append(token[: 4 * MAX_PHRASE_TERMS])
            words += (token.isascii() and token.isalnum()) or word_count(token_terms(tokens[-1]))
            if words >= MAX_PHRASE_TERMS:
                break
        return " ".join(tokens)


def _tidied(text: str) -> str:
    if text.isprintable() and "  " not in text:  # Nearly all text, and much quicker.
        return text.strip()
    return " ".join(_CONTROLS.sub(" ", text).split())


def _clip(text: str, length: int) -> str:
    text = _tidied(text)
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
