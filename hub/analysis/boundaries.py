"""Writes a document's sections as its cards hold them: where each opens, and the outline.

`hushfind/index/card_sections.py` reads them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic_core import to_json

from hushfind.analysis.labels import covered_labels
from hushfind.index.card_sections import OUTLINE_CARDS, Kind, outline_passages
from hushfind.index.cards import Boundary, Listed

MAX_DEPTH = 16  # The text of a deeper section counts as that of the one around it.
OUTLINE_BYTES = 6000  # Of JSON in one card, which is then at most about twice its usual size.


class Placed(NamedTuple):
    """A section, with offsets into its document's text."""

    start: int
    end: int
    depth: int
    kind: int
    label: str
    heading: str
    anchor: str


class _Change(NamedTuple):
    offset: int
    written: tuple[int, int, str, str, str]  # A `Boundary` without its step.
    section: Placed | None  # The one that opens.
    outer: "_Change | None"  # That which opened the innermost of the sections that stay open.


class Boundaries:
    """The places where a document's sections open and close."""

    def __init__(self, sections: Sequence[Placed]) -> None:
        self._changes: list[_Change] = []
        self._innermost: _Change | None = None
        for section in sections:
            if section.depth < MAX_DEPTH:
                self._close_before(section.start)
                self._open(section)
        self._close_before(1 << 62)
        self._offsets = [change.offset for change in self._changes]

    def of_passage(self, text: str, start: int, end: int) -> list[Boundary]:
        """Return the boundaries in a stretch of the text, after those of the sections around it."""
        first, last = bisect_left(self._offsets, start), bisect_left(self._offsets, end)
        found: list[Boundary] = []
        if first:
            around = self._innermost_after(first - 1)
            is_change = first < last and self._offsets[first] == start
            if is_change:  # What closes there has none of this passage.
                around = self._changes[first].outer
            while around:
                found.insert(0, (0, *around.written))
                around = around.outer
        lines, line, at, previous = text[start:end].split("\n"), 0, start, -1
        for offset, (depth, kind, label, heading, anchor), section, _ in self._changes[first:last]:
            if section or offset > start:
                line += text.count("\n", at, offset)
                own = lines[line : line + 2] if section else []
                words = [each.partition(" ")[0] for each in own]
                short_label = words.index(label) if label in words else label
                short_heading = own.index(heading) if heading in own else heading
                found.append((line - previous, depth, kind, short_label, short_heading, anchor))
                at, previous = offset, line
        for following in self._changes[last : last + 1] if found else ():
            is_closing = following.outer is not self._innermost_after(last - 1)
            if is_closing and following.offset == end + 1:
                found.append((len(lines) - previous, following.written[0], Kind.NONE, "", "", ""))
        return found

    def headings(self, start: int, end: int) -> list[str]:
        """Return those of the sections that open in a stretch of the text."""
        own = self._changes[bisect_left(self._offsets, start) : bisect_left(self._offsets, end)]
        return [each.section.heading for each in own if each.section and each.section.heading]

    def labels(self, starts: Sequence[int]) -> Iterator[tuple[int, str]]:
        """Yield the labels to index, each after its passage. `starts` are the passages'.

        A subsection is left out if it opens in the same passage as the section around it.
        """
        for offset, _, section, outer in self._changes:
            if section and section.label:
                passage = bisect_right(starts, offset) - 1
                if section.kind != Kind.SUBSECTION:
                    yield from ((passage, label) for label in covered_labels(section.label))
                elif outer and outer.offset < starts[passage]:
                    yield passage, section.label

    def outline(self, starts: Sequence[int]) -> tuple[list[list[Listed]], int]:
        """Return the outline's part for each of the last cards, and how many sections it lacks.

        It lists what opens before those cards, since they show the rest themselves.
        """
        if len(starts) <= OUTLINE_CARDS:
            return [], 0
        end = starts[outline_passages(len(starts)).start]
        earlier = self._changes[: bisect_left(self._offsets, end)]
        sections = [e.section for e in earlier if e.section and e.section.kind != Kind.SUBSECTION]
        listed = _fitting(sections)
        parts: list[list[Listed]] = []
        size = passage = 0
        for section in listed:
            if size >= len(parts) * OUTLINE_BYTES:
                parts.append([])
            step = bisect_right(starts, section.start) - 1 - passage
            parts[-1].append((step, *section[2:]))
            size, passage = size + _size(section), passage + step
        return parts, len(sections) - len(listed)

    def _innermost_after(self, place: int) -> _Change | None:
        change = self._changes[place]
        return change if change.section else change.outer

    def _open(self, section: Placed) -> None:
        outer = self._innermost
        while outer and outer.written[0] >= section.depth:
            outer = outer.outer
        _, _, _, kind, label, heading, anchor = section
        if kind == Kind.SUBSECTION and outer and (parent := outer.section):
            label, anchor = label.removeprefix(parent.label), anchor * (anchor != parent.anchor)
        written = (outer.written[0] + 1 if outer else 0, kind, label, heading, anchor)
        self._innermost = self._add(section.start, written, section, outer)

    def _close_before(self, offset: int) -> None:
        while (inner := self._innermost) and inner.section and inner.section.end < offset:
            last, self._innermost = self._changes[-1], inner.outer
            if not last.section and last.offset >= inner.section.end:
                self._changes.pop()  # One boundary closes both.
            closing = (inner.written[0], Kind.NONE, "", "", "")
            self._add(max(last.offset, inner.section.end), closing, None, inner.outer)

    def _add(
        self,
        offset: int,
        written: tuple[int, int, str, str, str],
        section: Placed | None,
        outer: _Change | None,
    ) -> _Change:
        self._changes.append(_Change(offset, written, section, outer))
        return self._changes[-1]


def _fitting(sections: list[Placed]) -> list[Placed]:
    """Return what fits an outline: the outer levels, and every so many of the next."""
    room = OUTLINE_CARDS * OUTLINE_BYTES
    for depth in sorted({each.depth for each in sections}):
        level, stride = [each for each in sections if each.depth == depth], 1
        while (size := sum(map(_size, level[stride - 1 :: stride]))) > room:
            stride = max(stride + 1, stride * size // max(1, room))
        if stride > 1:
            kept = set(level[stride - 1 :: stride])
            return [each for each in sections if each.depth < depth or each in kept]
        room -= size
    return sections


def _size(section: Placed) -> int:
    return len(to_json(section[2:])) + 3  # With its step, and a comma.
