"""Divides a document into a tree of sections, by its headings and its numbered provisions."""

from collections import Counter
from typing import NamedTuple

from hushfind.structure.layout import Layout, Provision
from hushfind.structure.subsections import subsections
from hushfind.wire.documents import MAX_LABEL_LENGTH, Document

UNMARKED_LEVEL = 10  # Of a title that is not marked as a heading: below all that are.


class Section(NamedTuple):
    """The lines from `first` up to `end`, those of the sections within it among them."""

    first: int
    end: int
    parent: int | None  # Its place in the list of sections.
    label: str | None  # Its whole number as a reader cites it: `9.6`, `9.6(1)`, `Schedule 2, 4`.
    heading: str | None
    anchor: str | None
    is_cited: bool  # It is what a reader calls a section: not a part, and not a subsection.
    is_schedule: bool = False  # Or a run of quotations: what is appended to the body.


def sections(document: Document) -> list[Section]:
    """Return the sections in the order of their first lines, each before those within it."""
    return sections_of(Layout(document))


def sections_of(layout: Layout) -> list[Section]:
    """Return the same, for a caller that needs the layout too."""
    return _Tree(layout).sections() if layout.starts else []


def _is_reference(text: str) -> bool:
    """Say whether text only names what refers to a schedule: `(Section 5)`."""
    return text.startswith("(") and text.endswith(")")


class _Open(NamedTuple):
    """A section whose end is not known yet."""

    place: int
    level: int
    word: str | None  # Of a part: `chapter`.
    number: str | None  # Of a provision.
    prefix: str  # Of the labels of parts within it.
    in_schedule: bool


class _Tree:
    """Builds the sections in one pass over the lines that open one."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._lines = layout, layout.lines
        self._found: list[Section] = []
        self._open: list[_Open] = []
        self._notes: list[int] = []  # The places of the sections that have marginal notes.
        self._holders: set[int] = set()  # Of those that only group cited provisions.
        self._scheduled: set[int] = set()  # Of schedules.

    def sections(self) -> list[Section]:
        taken, provision = 0, None
        for line in self._layout.starts:
            if line >= taken:
                provision = self._layout.provisions.get(line)
                taken = self._add_provision(provision) if provision else self._add_title(line)
        if provision and taken > provision.body:  # What is left is the document's footer.
            numbered = (at for at, each in enumerate(self._open) if each.number)
            self._close(next(numbered, len(self._open)), taken)
        self._close(0, len(self._lines.text))
        self._drop_common_prefix()
        numbers = self._lines.numbers
        return [
            Section(
                numbers[first],
                numbers[end],
                parent,
                label,
                heading and heading[:MAX_LABEL_LENGTH],
                anchor,
                is_cited and place not in self._holders,
                place in self._scheduled,
            )
            for place, (first, end, parent, label, heading, anchor, is_cited, _) in enumerate(
                self._found
            )
        ]

    def _add_title(self, line: int) -> int:
        """Open a heading, a part or a schedule, and return the first line after its title."""
        lines, part = self._lines, self._layout.divisions.get(line)
        is_outermost = line in self._layout.quotations or bool(part and part.is_schedule)
        level = lines.levels.get(line, UNMARKED_LEVEL + (not part and not is_outermost))
        depth = self._depth(level)
        if line not in lines.levels and (part or is_outermost):
            depth = self._unmarked_depth(part.word if part and not is_outermost else None)
        self._close(self._within_scope(depth, line), line)
        outer = self._open[-1] if self._open else _Open(0, 0, None, None, "", False)
        label, heading, body = None, lines.text[line], line + 1
        if part:
            label = part.label if is_outermost else outer.prefix + part.label
            heading = part.rest
            if (
                (not heading or (part.is_schedule and _is_reference(heading)))
                and body not in self._layout.provisions
                and self._layout.title_below(line)
            ):
                heading, body = lines.text[body], body + 1
        place = self._append(line, label, heading, self._anchor(line), not outer.in_schedule)
        prefix = f"{label}, " if label else outer.prefix
        in_schedule = outer.in_schedule or is_outermost
        if is_outermost:
            self._scheduled.add(place)
        self._open.append(_Open(place, level, part and part.word, None, prefix, in_schedule))
        if line in self._layout.emptied:
            self._close(len(self._open) - 1, body := line + 2)
        return body

    def _within_scope(self, depth: int, line: int) -> int:
        """Keep a schedule open to its end, whatever the levels of the headings in it."""
        for at, each in enumerate(self._open):
            if end := self._layout.scope_ends.get(self._found[each.place].first):
                return max(depth, at + 1) if line < end else min(depth, at)
        return depth

    def _depth(self, level: int) -> int:
        """Return how many open sections a heading of this level is within."""
        return next((at for at, e in enumerate(self._open) if e.level >= level), len(self._open))

    def _unmarked_depth(self, word: str | None) -> int:
        """Return the same for a part, or without a word a schedule, that is not a heading."""
        for depth, each in enumerate(self._open):
            is_peer = each.word == word if word else each.word or each.in_schedule
            if is_peer or each.number or each.level > UNMARKED_LEVEL:
                return depth
        return len(self._open)

    def _add_provision(self, provision: Provision) -> int:
        """Open a provision, add its subsections, and return the line after its own text."""
        lines, (mark, scope, first, body, heading) = self._lines, provision
        level = lines.levels.get(mark.line)
        depth = len(self._open)
        if marked := level or lines.levels.get(first):
            depth = self._depth(marked)
        for at, each in enumerate(self._open):
            if each.number and mark.label.startswith(f"{each.number}."):
                depth = max(depth, at + 1)
            elif each.number:
                depth = min(depth, at)
                break
        self._close(self._within_scope(depth, first), first)
        levels = [each.level for each in self._open if each.level < UNMARKED_LEVEL]
        end = self._layout.end_of_text(provision, max(levels, default=0))
        prefix = f"{scope.label}, " if scope.label else ""
        label = prefix + mark.label
        is_cited = not (self._open and self._open[-1].in_schedule)
        if is_cited:
            self._holders.update(each.place for each in self._open if not each.number)
        place = self._append(
            first,
            label,
            heading,
            self._anchor(mark.line, mark.line - (first < mark.line)),
            is_cited,
        )
        if first < mark.line:
            self._notes.append(place)
        self._add_subsections(provision, place, label, end)
        if level or (heading and first == mark.line) or not mark.rest:  # Others may come under it.
            self._open.append(
                _Open(place, level or UNMARKED_LEVEL, None, mark.label, prefix, not is_cited)
            )
        else:
            self._found[place] = self._found[place]._replace(end=end)
        return max(end, body)

    def _add_subsections(self, provision: Provision, place: int, label: str, end: int) -> None:
        layout, lines, found, parents = self._layout, self._lines, self._found, [place]
        parts = subsections(lines, provision.mark.line, provision.mark.rest, end)
        noted = {
            each.line
            for each in parts
            if each.depth == 0
            and each.line > provision.body
            and each.reading[0][0] == "1"
            and layout.is_free_title(each.line - 1)
        }
        firsts = {each.line: layout.with_notice(each.line - (each.line in noted)) for each in parts}
        firsts[provision.mark.line] = provision.mark.line
        for each in parts:
            heading = lines.text[each.line - 1] if each.line in noted and not each.depth else None
            if heading:
                self._notes.append(len(found))
            parents[each.depth + 1 :] = [len(found)]
            parent = found[parents[-2]]
            anchor = lines.anchors.get(each.line) or parent.anchor
            first = each.line if each.depth and each.line in noted else firsts[each.line]
            stop = min(firsts.get(each.end, each.end), parent.end if each.depth else end)
            found.append(
                Section(first, stop, parents[-2], label + each.label, heading, anchor, False)
            )

    def _anchor(self, *lines: int) -> str | None:
        return next(filter(None, map(self._lines.anchors.get, lines)), None)

    def _append(
        self, first: int, label: str | None, heading: str | None, anchor: str | None, is_cited: bool
    ) -> int:
        parent = self._open[-1].place if self._open else None
        self._found.append(Section(first, first, parent, label, heading or None, anchor, is_cited))
        return len(self._found) - 1

    def _close(self, depth: int, line: int) -> None:
        for each in self._open[depth:]:
            self._found[each.place] = self._found[each.place]._replace(end=line)
        del self._open[depth:]

    def _drop_common_prefix(self) -> None:
        """Take off words that nearly all marginal notes start with, meant for screen readers."""
        headings = {place: self._found[place].heading or "" for place in self._notes}
        prefixes = Counter(text[: text.find(":") + 1] for text in headings.values())
        for prefix, count in prefixes.most_common(1):
            if prefix and count > 1:
                for place, text in headings.items():
                    heading = text.removeprefix(prefix).strip() or None
                    self._found[place] = self._found[place]._replace(heading=heading)
