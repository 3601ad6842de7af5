"""A version as it is compared: its lines, each with all that the structure says about it."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from hushfind.structure.sections import Section, sections
from hushfind.wire.changes import Place
from hushfind.wire.documents import MARGIN_SIGN, Clutter, Document, ItemList, Link, Table

NAVIGATION = "Navigation"
MARGIN = "A running head, page number or stamp"
IGNORED = "Ignored on this site"
MAX_NAME_LENGTH = 200
MAX_PADDED_COLUMNS = 50  # A short row gets its empty cells, up to this many.

_WORD = re.compile(r"[^\W\d]{2}")
_NUMBERED = re.compile(r"\(?(?:\d[\d.]*|[a-z]{1,4}(?=\))|[a-zA-Z])[.)]|\S+ \d+[.:]")


class Division(NamedTuple):
    """A section, with what it inherits from those around it."""

    place: Place
    parent: "Division | None"
    block: int  # The number of the section, this or one around it, that is compared as a whole.


@dataclass(slots=True, eq=False)
class Line:
    """A line that is not blank, with single spaces between its words and tabs between its cells."""

    text: str
    division: Division
    at: int = 0
    level: int = 0  # Of a heading.
    item: Hashable = None  # The lists that it is in, and how they are numbered.
    columns: tuple[str, ...] | None = None  # Their headings, if it is a row of a table.
    is_header: bool = False
    row: str | None = None  # The heading of such a row.
    struck: tuple[tuple[int, str], ...] = ()  # Offsets, white space not counted, and the words.
    links: tuple[tuple[str, str], ...] = ()  # Texts and targets.
    minor: str | None = None  # Why a change to it is not news.
    unignored: str | None = None  # Its text without what ignore selectors match, if they do.
    items: "list[list[Line]] | None" = None  # Those of the unordered list that it starts.

    def shape(self) -> Hashable:
        """Return what kind of line it is. A paragraph has none."""
        is_row = self.columns is not None
        if self.level or self.item or is_row:
            return self.level, self.item, is_row, self.is_header
        return None

    def key(self) -> Hashable:
        """Return something that is equal for lines that do not differ."""
        return self.text, self.shape(), self.struck, self.links


TITLE = Division(Place(), None, -1)
PREAMBLE = Division(Place(), None, -1)
CLUTTER = Division(Place(), None, -2)
NOTES = Division(Place(), None, -3)
MARGINS = Division(Place(), None, -4)


def outline(document: Document, words_only: bool = False) -> list[Line]:
    """Return the title, unless the text opens with it, then the text, its notes and the clutter."""
    raw = document.text.split("\n")
    divisions = _divisions(sections(document), len(raw))
    lines = [Line(tidied(text), division) for text, division in zip(raw, divisions, strict=True)]
    _mark_ignored(lines, raw, document)
    if not words_only:
        _mark(lines, raw, document)
        lines = _with_asides_last(lines, document)
        edge = MARGIN if document.type == "pdf" else NAVIGATION
        lines += [line for part in document.clutter for line in _clutter(part, edge)]
    lines = [line for line in lines if line.text]
    if (title := tidied(document.title)) and not (lines and lines[0].text == title):
        lines.insert(0, Line(title, TITLE))
    for at, line in enumerate(lines):
        line.at = at
    return lines


def tidied(text: str) -> str:
    """Return text with single spaces between its words."""
    return " ".join(text.split())


def enclosing(first: Line, last: Line) -> Place:
    """Return the innermost place that holds two lines of one section."""
    around = set(map(id, _outward(last.division)))
    return next((d for d in _outward(first.division) if id(d) in around), first.division).place


def _outward(division: Division) -> Iterator[Division]:
    yield division
    if division.parent and division.parent.block == division.block:
        yield from _outward(division.parent)


def _divisions(found: list[Section], line_count: int) -> list[Division]:
    """Return the innermost section of each line."""
    of_lines, made, is_within_cited = [PREAMBLE] * line_count, list[Division](), list[bool]()
    for number, section in enumerate(found):
        parent = PREAMBLE if section.parent is None else made[section.parent]
        is_inner = section.parent is not None and is_within_cited[section.parent]
        heading = tidied(section.heading or "")[:MAX_NAME_LENGTH]
        outer = parent.place
        is_provision = is_inner and not section.is_cited
        place = Place(
            section=outer.section if is_provision else section.label or heading or outer.section,
            label=section.label or (outer.label if is_provision else None),
            headings=[*outer.headings, heading] if heading else outer.headings,
            anchor=section.anchor or outer.anchor,
        )
        made.append(Division(place, parent, parent.block if is_provision else number))
        is_within_cited.append(is_inner or section.is_cited)
        of_lines[section.first : section.end] = [made[-1]] * (section.end - section.first)
    return of_lines


def _mark(lines: list[Line], raw: list[str], document: Document) -> None:
    for heading in document.headings:
        if heading.line < len(lines):
            lines[heading.line].level = heading.level
    for table in document.tables:
        _mark_table(lines, raw, table)
    for each in document.lists:
        _mark_list(lines, each)
    _mark_spans(lines, raw, document)


def _with_asides_last(lines: list[Line], document: Document) -> list[Line]:
    """Move notes and margins out of the text, as where they stand depends on the page breaks."""
    for number in document.notes:
        lines[number].division = NOTES
    for line in lines if document.pages else []:
        if line.text.startswith(MARGIN_SIGN):
            line.text, line.division, line.minor = line.text[1:], MARGINS, MARGIN
    return sorted(lines, key=lambda line: (line.division is MARGINS, line.division is NOTES))


def _clutter(part: Clutter, edge: str) -> list[Line]:
    minor = IGNORED if part.ignored else edge if part.navigation else None
    lines = [Line(tidied(text), CLUTTER, minor=minor) for text in part.lines]
    _mark_spans(lines, part.lines, part)
    return lines


def _mark_ignored(lines: list[Line], raw: list[str], document: Document) -> None:
    for number in document.ignored:
        lines[number].minor = IGNORED
    kept: dict[int, list[str]] = {}
    for span in document.ignored_parts:
        characters = kept.get(span.line) or kept.setdefault(span.line, list(raw[span.line]))
        characters[span.start : span.end] = " " * (span.end - span.start)
    for number, characters in kept.items():
        lines[number].unignored = "".join(characters)


def _mark_spans(lines: list[Line], raw: list[str], source: Document | Clutter) -> None:
    for span in source.struck:
        if words := tidied(raw[span.line][span.start : span.end]):
            offset = len("".join(raw[span.line][: span.start].split()))
            lines[span.line].struck += ((offset, words),)
    links: dict[int, list[Link]] = {}
    for link in source.links:
        links.setdefault(link.line, []).append(link)
    for number, held in links.items():
        lines[number].links = tuple((tidied(link.text), link.target) for link in held)


def _mark_table(lines: list[Line], raw: list[str], table: Table) -> None:
    rows = [list(map(tidied, cells)) for cells in table.cells(raw)]
    names: dict[int, dict[str, None]] = {}
    for cells in rows[: table.header_rows]:
        for column, cell in enumerate(cells):
            names.setdefault(column, {})[cell] = None
    columns = tuple(tidied(" ".join(parts))[:MAX_NAME_LENGTH] for parts in names.values())
    width = min(len(columns), MAX_PADDED_COLUMNS)
    for number, cells in enumerate(rows):
        line = lines[table.first + number]
        text = "\t".join(map(tidied, raw[table.first + number].split("\t"))).rstrip()
        line.text = text and text + "\t" * (width - 1 - text.count("\t"))
        line.columns, line.is_header = columns, number < table.header_rows
        line.row = None if line.is_header else _row_heading([cell for cell in cells if cell])


def _row_heading(cells: list[str]) -> str:
    """Return the first cell, and the second too if the first is only the number of an item."""
    count = 2 if len(cells) > 2 and not _WORD.search(cells[0]) and _WORD.search(cells[1]) else 1
    return " ".join(cells[:count])[:MAX_NAME_LENGTH].rstrip(":")


def _mark_list(lines: list[Line], listed: ItemList) -> None:
    spans = pairwise([*listed.items, listed.end])
    items = [[line for line in lines[first:end] if line.text] for first, end in spans]
    for number, item in enumerate(items):
        for line in item:
            line.item = (line.item, listed.ordered, _numbering(listed.markers, number))
    items = [item for item in items if item]
    if items and not listed.ordered and not any(_NUMBERED.match(item[0].text) for item in items):
        items[0][0].items = items[0][0].items or items


def _numbering(markers: list[str], number: int) -> int | str | None:
    """Return what an item's list counts from, which an item inserted above it leaves alone."""
    if number >= len(markers):
        return None
    digits = markers[number].strip("().")
    return int(digits) - number if digits.isdecimal() else markers[0]
