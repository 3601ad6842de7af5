"""A page as it is printed, and the paragraphs that a part of it makes."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hushfind.fetcher.convert.pdf.footnotes import Edit, Mark
from hushfind.fetcher.convert.pdf.layer import PDFIUM_HYPHEN, PrintedLine
from hushfind.fetcher.convert.pdf.line_numbers import LineNumbers
from hushfind.fetcher.convert.pdf.margins import Rows, find_edges
from hushfind.fetcher.convert.pdf.paragraphs import Places, paragraphs
from hushfind.wire.documents import Link, Struck


class Part(NamedTuple):
    """Paragraphs, with lines counted from the first of them."""

    lines: list[str]
    links: list[Link]
    struck: list[Struck]


@dataclass
class Sheet:
    """A page's text, and what is known of it by offset. Other pages decide what is margin."""

    text: str = ""
    lines: list[PrintedLine] = field(default_factory=list)
    edges: list[Rows] = field(default_factory=list)
    overprints: set[PrintedLine] = field(default_factory=set)
    line_numbers: LineNumbers | None = None
    marks: list[Mark] = field(default_factory=list)
    links: list[tuple[int, Link]] = field(default_factory=list)
    """The offset is negative for a link that covers no text."""
    struck: list[tuple[int, int]] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)
    """What is not in the text: form values, comments and the words in figures."""
    unsearched: list[str] = field(default_factory=list)
    """The lines of a false text layer."""

    def add_scan(self, lines: list[PrintedLine], height: float) -> None:
        """Append the lines that OCR has read."""
        placed = []
        for line in lines:
            placed.append(line._replace(start=len(self.text) + 1))
            self.text += "\n" + line.text
        self.lines += placed
        self.edges += find_edges(placed, height)

    def cuts(self, lines: Iterable[PrintedLine], keep: bool = False) -> list[Edit]:
        """Return the edits that take some lines out, or else all the others."""
        chosen = set(lines)
        gone = [line for line in self.lines if line not in chosen] if keep else chosen
        return [
            Edit(line.start, line.end + self.text.startswith(PDFIUM_HYPHEN, line.end))
            for line in gone
        ]

    def part(self, cuts: list[Edit], headings: Iterable[str] = (), is_main: bool = True) -> Part:
        """Return what is left after some cuts, with its marks written as such."""
        is_cut = bytearray(len(self.text) + 1)
        for start, end, _ in cuts:
            is_cut[start:end] = b"\1" * (end - start)
        marks = (mark.edit for mark in self.marks if not is_cut[mark.offset])
        starts, ends, growth, pieces = list[int](), [0], [0], list[str]()
        for edit in sorted([*cuts, *marks]):
            start, end = max(edit.start, ends[-1]), max(edit.end, ends[-1])
            pieces += self.text[ends[-1] : start], edit.text
            starts.append(start)
            ends.append(end)
            growth.append(growth[-1] + len(edit.text) - (end - start))
        text = "".join([*pieces, self.text[ends[-1] :]])

        def moved(offset: int) -> int:
            count = bisect_right(starts, offset)
            return max(offset, ends[count]) + growth[count]

        lines = paragraphs(text, headings)
        places, links = Places(text, lines), []
        for offset, link in self.links:
            if not is_cut[offset] if 0 <= offset < len(is_cut) else is_main:
                if (line := places.only_line_with(link.text)) is None:
                    line = places.line(moved(offset)) if offset >= 0 else 0
                links.append(link.model_copy(update={"line": line}))
        spans = places.spans([(moved(start), moved(end)) for start, end in self.struck])
        return Part(lines, links, [Struck(line=at, start=a, end=b) for at, a, b in spans])
