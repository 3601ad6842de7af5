"""Gathers pieces of text into lines, and notes which lines are headings, rows, items and so on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Any

import regex

from hushfind.fetcher.convert.conversion import MAX_HEADING_LENGTH, join_lines
from hushfind.fetcher.convert.html.tables import Cell, Row
from hushfind.fetcher.convert.superscripts import CONTEXT_LENGTH, superscript
from hushfind.wire.documents import Heading, ItemList, MergedCell, Table

NEXT_CELL = "\0"
# Korean is left out: it has spaces between words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fc\uff01-\uff60]"
BREAK_WITHIN_CJK = regex.compile(rf"({UNSPACED})[ \t]*+\n[ \t\n]*+(?={UNSPACED})")
OWN_MARKER = re.compile(r"\((?:[\d.]{1,8}|[a-zA-Z]{1,4})\)|(?:\d[\d.]{0,7}|[a-z]|[ivx]+)[.)]\s")
MAX_PIECES_BEFORE_ANCHOR = 30
WORD_CHARACTER = re.compile(r"\w")

# Thousands of these are far quicker to make as dictionaries, which a document then checks at once.
Fields = dict[str, Any]
Calls = list[tuple[Callable[[Any], None], Any]]


@dataclass
class Coverage:
    """The characters that are within elements of one kind."""

    depth: int = 0
    pieces: list[int] = field(default_factory=list)
    """Which pieces of the current line are within one."""
    spans: list[Fields] = field(default_factory=list)

    def enter(self, step: int) -> None:
        self.depth += step

    def end_line(self, number: int, line: str, pieces: list[str]) -> None:
        """Find the pieces in the finished line, which differs from them only in white space."""
        sizes = (len("".join(piece.replace(NEXT_CELL, "").split())) for piece in pieces)
        starts = [0, *accumulate(sizes)]
        places = [at for at, character in enumerate(line) if not character.isspace()]
        covered = (at for piece in self.pieces for at in range(starts[piece], starts[piece + 1]))
        for _, run in groupby(enumerate(covered), lambda pair: pair[1] - pair[0]):
            span = [places[at] for _, at in run]
            self.spans.append({"line": number, "start": span[0], "end": span[-1] + 1})
        self.pieces = []


@dataclass
class _OpenList:
    ordered: bool
    items: dict[int, str] = field(default_factory=dict)
    """The marker of the item that starts at each line."""


class Lines:
    """Text with its white space collapsed and no blank lines."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.headings: list[Heading] = []
        self.anchors: list[Fields] = []
        self.tables: list[Table] = []
        self.lists: list[ItemList] = []
        self.links: list[Fields] = []
        self.struck, self.ignored = Coverage(), Coverage()
        self._pieces: list[str] = []
        self._has_text = False
        self._heading: tuple[int, str | None] | None = None
        self._anchor: str | None = None
        self._is_numbered = False
        self._waiting_links: list[tuple[str, str]] = []
        self._lists: list[_OpenList] = []
        self._rows: list[tuple[Row, int]] = []  # Of the open table, each with its line.
        self._column: int | None = None  # Not None within a row.
        self._raised_from: int | None = None  # The first piece of an open superscript.

    def fields(self) -> Fields:
        """Return the fields of a `Document` that hold its text and structure."""
        whole = [span["line"] for span in self.ignored.spans if self._is_whole_line(span)]
        return {
            "text": join_lines(self.lines),
            "headings": self.headings,
            "anchors": self.anchors,
            "tables": self.tables,
            "lists": sorted(self.lists, key=lambda each: (each.items[0], -each.end)),
            "struck": self.struck.spans,
            "links": self.links,
            "ignored": whole,
            "ignored_parts": [span for span in self.ignored.spans if not self._is_whole_line(span)],
            "structured": True,
        }

    def read(self, pieces: list[str], calls: Calls) -> None:
        """Take marks and text by turns. An empty mark ends a line, and any other numbers a call."""
        line, struck, ignored = self._pieces, self.struck, self.ignored
        for mark, piece in zip(pieces[::2], pieces[1::2], strict=True):
            if mark:
                method, argument = calls[int(mark)]
                method(argument)
            elif line:
                self.end_line()
            if not piece or piece.isspace():
                if line:
                    line.append(piece)
                continue
            self._has_text = True
            if self._waiting_links:
                self._place_links(len(self.lines))
            if struck.depth:
                struck.pieces.append(len(line))
            if ignored.depth:
                ignored.pieces.append(len(line))
            line.append(piece)
        self.end_line()
        if self.lines:
            self._place_links(len(self.lines) - 1)

    def end_line(self) -> None:
        """End the line. A row is one line, whatever blocks its cells have."""
        if self._column is not None:
            self._pieces.append(" ")
            return
        if self._has_text:
            self._keep_line()
        self._pieces.clear()
        self._raised_from = None

    def heading(self, level_and_anchor: tuple[int, str | None] | None) -> None:
        """Start a heading, or end one. Only its first line counts."""
        self.end_line()
        if self._column is None:
            self._heading = level_and_anchor
        elif level_and_anchor and level_and_anchor[1]:
            self.anchor(level_and_anchor[1])

    def anchor(self, name: str) -> None:
        """Offer an anchor for the line. Of those before its first word, the nearest is best."""
        is_worse = self._anchor is not None and name.isdigit()  # A serial number tells nothing.
        if self._takes_anchor() and not is_worse:
            self._anchor = name

    def number_anchor(self, name: str) -> None:
        """Offer the anchor of a number. If that opens the line, it is the one that readers cite."""
        if self._takes_anchor():
            self._anchor, self._is_numbered = name, True

    def link(self, text_and_target: tuple[str, str]) -> None:
        """Start a link. It belongs to the line of the next text."""
        self._waiting_links.append(text_and_target)

    def picture_link(self, text_and_target: tuple[str, str]) -> None:
        """Add a link that has no text of its own to the line that it stands in, or the next."""
        self.link(text_and_target)
        if self._has_text:
            self._place_links(len(self.lines))

    def start_superscript(self, _: None) -> None:
        self._raised_from = len(self._pieces)

    def end_superscript(self, is_note: bool) -> None:
        """Rewrite the raised pieces as one. The others stay, empty, since they are counted."""
        pieces, start, self._raised_from = self._pieces, self._raised_from, None
        if start is None or not (raised := "".join(pieces[start:])).strip():
            return
        before = "".join(pieces[max(start - CONTEXT_LENGTH, 0) : start]).rpartition(NEXT_CELL)[2]
        first = next(at for at in range(start, len(pieces)) if pieces[at].strip())
        pieces[start:] = [""] * (len(pieces) - start)
        pieces[first] = superscript(before, raised, is_note)

    def start_list(self, ordered: bool) -> None:
        self.end_line()
        self._lists.append(_OpenList(ordered))

    def start_item(self, marker: str) -> None:
        self.end_line()
        if self._lists and self._column is None:
            self._lists[-1].items[len(self.lines)] = marker

    def end_list(self, _: None) -> None:
        self.end_line()
        closed, end = self._lists.pop(), len(self.lines)
        closed.items.pop(end, None)  # Its last item was empty.
        if not closed.items:
            return
        markers = list(closed.items.values())
        if not all(markers) or all(OWN_MARKER.match(self.lines[at]) for at in closed.items):
            markers = []
        items = list(closed.items)
        self.lists.append(ItemList(items=items, end=end, ordered=closed.ordered, markers=markers))

    def start_row(self, row: Row) -> None:
        self.end_line()
        self._rows.append((row, len(self.lines)))
        self._column = 0

    def start_cell(self, cell: Cell) -> None:
        self._pieces.append(NEXT_CELL * (cell.column - (self._column or 0)))
        self._column = cell.column

    def end_row(self, _: None) -> None:
        self._column = None
        self.end_line()

    def end_table(self, _: None) -> None:
        """Make a table of the rows since the last one. Empty rows have no line."""
        rows, self._rows = self._rows, []
        starts = [*(line for _, line in rows), len(self.lines)]
        if starts[0] == starts[-1]:
            return
        body = next((line for row, line in rows if row.cells and not row.is_header), starts[0])
        merged = [
            MergedCell(line=line, column=cell.column, rows=height, columns=cell.columns)
            for at, (row, line) in enumerate(rows)
            for cell in row.cells
            if starts[at + 1] > line
            and (height := starts[at + cell.rows] - line) * cell.columns > 1
        ]
        table = Table(first=starts[0], end=starts[-1], header_rows=body - starts[0], merged=merged)
        self.tables.append(table)

    def _takes_anchor(self) -> bool:
        if self._is_numbered or len(self._pieces) > MAX_PIECES_BEFORE_ANCHOR:
            return False
        return not any(map(WORD_CHARACTER.search, self._pieces))

    def _keep_line(self) -> None:
        text, number = "".join(self._pieces), len(self.lines)
        if not text.isascii() and "\n" in text:
            text = BREAK_WITHIN_CJK.sub(r"\1", text)
        if NEXT_CELL in text:
            line = "\t".join([" ".join(cell.split()) for cell in text.split(NEXT_CELL)])
        else:
            line = " ".join(text.split())
        self.lines.append(line)
        if self.struck.pieces:
            self.struck.end_line(number, line, self._pieces)
        if self.ignored.pieces:
            self.ignored.end_line(number, line, self._pieces)
        level, anchor = self._heading or (None, self._anchor)
        if level and len(line) <= MAX_HEADING_LENGTH:
            self.headings.append(Heading(line=number, anchor=anchor, level=level))
        elif anchor:
            self.anchors.append({"line": number, "name": anchor})
        self._heading = self._anchor = None
        self._has_text = self._is_numbered = False

    def _place_links(self, line: int) -> None:
        for text, target in self._waiting_links:
            self.links.append({"line": line, "text": text, "target": target})
        self._waiting_links.clear()

    def _is_whole_line(self, span: Fields) -> bool:
        return bool(span["end"] - span["start"] == len(self.lines[span["line"]].strip()))
