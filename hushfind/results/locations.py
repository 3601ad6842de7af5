"""Says where a line of a card is in its document: its label, its headings and a link to it."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote

import regex

from hushfind.analysis.terms import readable
from hushfind.index.card_sections import HEADING_REACH, CardSection, Kind, card_sections
from hushfind.index.cards import Card
from hushfind.urls import is_folder_url

FRAGMENT_WORDS = 12
DISTINCT_WORDS = 5  # Fewer may well stand earlier on the page too.
MAX_FRAGMENT_LENGTH = 200
FRAGMENT_TYPES = ("html", "text")  # What a browser shows, and so can search for a text fragment.

# A page may draw a line's number with its style sheet, where a text fragment cannot match it.
_NUMBERING = regex.compile(r"(?:(?!\p{L}{2}|\p{L} )[^ ]+ )*")
_SAFE = "!'()*"
_ESCAPES = [quote(chr(code), _SAFE) for code in range(128)]
_SUBSECTION = Kind.SUBSECTION.value


class Location(NamedTuple):
    """A line's place. A text that it lacks is empty."""

    label: str
    headings: list[str]  # The outermost first, without one that only repeats the title.
    section: str  # The innermost heading.
    link: str


class Locator:
    """Locates the lines of one card, which is on a `page` of a document of some `type`."""

    def __init__(self, card: Card, page: int = 0, type: str = "") -> None:
        self.card, self.lines, self.sections = card, card.text.split("\n"), card_sections(card)
        self._starts = [0, *accumulate([len(line) + 1 for line in self.lines])]
        self._page = page
        self._takes_text = type in FRAGMENT_TYPES and not page and not is_folder_url(card.url)
        self._around: dict[int, list[CardSection]] = {}
        self.main_sections = [each for each in self.sections if each.kind != _SUBSECTION]

    def line_at(self, offset: int) -> int:
        """Return the line of an offset into the text. The tail counts as its last line."""
        return min(bisect_right(self._starts, offset), len(self.lines)) - 1

    def start_of(self, line: int) -> int:
        """Return the offset at which a line starts."""
        return self._starts[min(line, len(self.lines))]

    def around(self, line: int) -> list[CardSection]:
        """Return the sections that a line is in, the outermost first."""
        if line not in self._around:
            self._around[line] = [
                s for s in self.sections if s.first <= line and (s.end is None or line < s.end)
            ]
        return self._around[line]

    def section_of(self, line: int) -> CardSection | None:
        """Return the innermost section around a line that is not a subsection."""
        for section in reversed(self.main_sections):
            if section.first <= line and (section.end is None or line < section.end):
                return section
        return None

    def is_title(self, section: CardSection) -> bool:
        """Say whether a section is only the document's title, written as a heading."""
        return not (section.depth or section.label) and section.heading in self.card.title

    def locate(self, line: int) -> Location:
        """Return a line's place."""
        label = section = ""
        headings = []
        for each in self.around(line):
            label, section = each.label or label, each.heading or section
            if each.heading and not self.is_title(each):
                headings.append(each.heading)
        return Location(label, headings, section, self.link_to(line))

    def link_to(self, line: int) -> str:
        """Return the link that leads nearest to a line."""
        around, own, anchor = self.around(line), self.section_of(line), ""
        for each in around:
            anchor = each.anchor or anchor
        is_unanchored = own and not (own.anchor or around[-1].anchor or self.is_title(own))
        words = self._opening(line, own) if own and is_unanchored and self._takes_text else ""
        return link(self.card, self._page, anchor, words)

    def _opening(self, line: int, section: CardSection) -> str:
        """Return the first words of a line, or of a later one if a heading's few would not do."""
        texts = []
        for each in self.lines[line : section.end][: HEADING_REACH + 1]:
            texts.append(readable(_NUMBERING.sub("", each, 1)))
            if texts[-1].count(" ") + 1 >= DISTINCT_WORDS:
                del texts[:-1]
                break
        words = " ".join("".join(texts[:1]).split(" ", FRAGMENT_WORDS)[:FRAGMENT_WORDS])
        return words if len(words) <= MAX_FRAGMENT_LENGTH else ""


def locate(card: Card, line: int, page: int, type: str) -> Location:
    """Return the place of one line of a card. For several, keep a `Locator`."""
    return Locator(card, page, type).locate(line)


def line_at(card: Card, offset: int) -> int:
    """Return the line of an offset into a card's text."""
    return card.text.count("\n", 0, offset)


def heading_line(lines: list[str], section: CardSection) -> int | None:
    """Return the line of a card that holds a section's heading, if that is in the card."""
    if section.first < 0 or not (heading := section.heading.removesuffix("…")):
        return None
    near = enumerate(lines[section.first : section.first + HEADING_REACH], section.first)
    return next((number for number, line in near if heading in readable(line)), None)


def link(card: Card, page: int = 0, anchor: str = "", words: str = "") -> str:
    """Return the document's address, with a fragment for a page, or for an anchor and words."""
    fragment = f"page={page}" if page else escaped(anchor)
    if words:
        fragment += ":~:text=" + escaped(words).replace("-", "%2D")
    url = card.via or card.url
    address = f"api/v1/file?url={escaped(url)}" if is_folder_url(url) else url
    return f"{address}#{fragment}" if fragment and "#" not in address else address


def escaped(text: str) -> str:
    """Return text as a part of an address, as JavaScript's `encodeURIComponent` does."""
    return text.translate(_ESCAPES) if text.isascii() else quote(text, _SAFE)
