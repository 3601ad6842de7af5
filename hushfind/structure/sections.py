"""Divides a document into a tree of sections, by its headings and its numbered provisions."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from hushfind.structure.lines import Lines, is_note, is_title
from hushfind.structure.marks import Mark
from hushfind.structure.scopes import Scope, numbering
from hushfind.structure.subsections import is_item, subsections
from hushfind.wire.documents import MAX_LABEL_LENGTH, Document

UNMARKED_LEVEL = 10  # Of a title that is not marked as a heading: below all that are.
RUN_IN_WORDS = 6  # The most in a heading that ends with a stop: `Sec. 2. Definitions.`


class Section(NamedTuple):
    """The lines from `first` up to `end`, those of the sections within it among them."""

    first: int
    end: int
    parent: int | None  # Its place in the list of sections.
    label: str | None  # Its whole number as a reader cites it: `9.6`, `9.6(1)`, `Schedule 2, 4`.
    heading: str | None
    anchor: str | None
    is_cited: bool  # It is what a reader calls a section: not a part, and not a subsection.


def sections(document: Document) -> list[Section]:
    """Return the sections in the order of their first lines, each before those within it."""
    return _Tree(Lines(document), document.title).sections()


class _Provision(NamedTuple):
    mark: Mark
    scope: Scope
    first: int  # That of its marginal note, if it has one.
    body: int  # The first line after its number and heading.
    heading: str | None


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

    def __init__(self, lines: Lines, title: str) -> None:
        self._lines, self._title = lines, title
        self._scopes, self._divisions, self._quotations = numbering(lines)
        self._marked = {mark.line for scope in self._scopes for mark in scope.provisions}
        self._provisions = {each.first: each for s in self._scopes for each in self._placed(s)}
        self._titles = {*lines.levels, *self._divisions, *self._quotations, *self._group_titles()}
        self._starts = sorted({*self._titles, *self._provisions})
        self._firsts = sorted(self._provisions)
        self._found: list[Section] = []
        self._open: list[_Open] = []
        self._notes: list[int] = []  # The places of the sections that have marginal notes.
        self._holders: set[int] = set()  # Of those that only group cited provisions.

    def sections(self) -> list[Section]:
        taken = 0
        for line in self._starts:
            if line >= taken:
                provision = self._provisions.get(line)
                taken = self._add_provision(provision) if provision else self._add_title(line)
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
            )
            for place, (first, end, parent, label, heading, anchor, is_cited) in enumerate(
                self._found
            )
        ]

    def _is_free_title(self, line: int) -> bool:
        """Say whether a line could be a heading, and has no number of its own."""
        lines = self._lines
        return (
            lines.is_title(line)
            and not (line in self._marked or line in self._divisions or line in self._quotations)
            and lines.text[line] != self._title
            and not is_item(lines.text[line])
        )

    def _title_below(self, line: int) -> str | None:
        """Return the title under a number that has its line to itself."""
        return self._lines.text[line + 1] if self._is_free_title(line + 1) else None

    def _placed(self, scope: Scope) -> list[_Provision]:
        """Find each provision's heading: beside its number, below it or above it."""
        lines, placed, marks = self._lines, list[_Provision](), scope.provisions
        for mark, following in zip(marks, [*marks[1:], None], strict=False):
            line, rest = mark.line, mark.rest
            first, body, heading = line, line + 1, None
            has_body = body < len(lines.text) and body not in self._marked
            is_run_in = mark.is_worded and has_body and len(rest.split(None, 9)) <= RUN_IN_WORDS
            if not rest:
                if body + 1 not in self._marked and (heading := self._title_below(line)):
                    body += 1
            elif line in lines.levels or (
                is_title(rest) and not is_item(rest) and self._ends(line)
            ):
                heading = rest
            elif is_run_in and rest.endswith(".") and not is_item(rest):
                heading = rest[:-1]
            is_free = not placed or placed[-1].body < line
            if not heading and is_free and self._has_note(mark, following):
                first, heading = line - 1, lines.text[line - 1]
            placed.append(_Provision(mark, scope, first, body, heading))
        return placed

    def _ends(self, line: int) -> bool:
        """Say whether a line without a stop is whole, and does not run on into the next."""
        following = self._lines.text[line + 1 : line + 2]
        return not following or not (following[0][0].islower() or following[0].startswith("(a)"))

    def _has_note(self, mark: Mark, following: Mark | None) -> bool:
        levels, above = self._lines.levels, mark.line - 1
        if mark.line in levels or not self._is_free_title(above):
            return False
        if above not in levels:
            part = self._divisions.get(above - 1)
            return not part or bool(part.rest)
        # A heading over several provisions is not the first one's.
        return above > 0 and (following is None or following.line - 1 in levels)

    def _group_titles(self) -> list[int]:
        """Return the titles above marginal notes, in text that marks no headings."""
        if self._lines.levels:
            return []
        placed = sorted(self._provisions.values(), key=lambda each: each.first)
        return [
            each.first - 1
            for before, each in zip(placed, placed[1:], strict=False)
            if before.body < each.first < each.mark.line
            and self._is_free_title(each.first - 1)
            and not self._lines.is_title(each.first - 2)
        ]

    def _add_title(self, line: int) -> int:
        """Open a heading, a part or a schedule, and return the first line after its title."""
        lines, part = self._lines, self._divisions.get(line)
        is_outermost = line in self._quotations or bool(part and part.is_schedule)
        level = lines.levels.get(line, UNMARKED_LEVEL + (not part and not is_outermost))
        depth = self._depth(level)
        if line not in lines.levels and (part or is_outermost):
            depth = self._unmarked_depth(part.word if part and not is_outermost else None)
        self._close(depth, line)
        outer = self._open[-1] if self._open else _Open(0, 0, None, None, "", False)
        label, heading, body = None, lines.text[line], line + 1
        if part:
            label = part.label if is_outermost else outer.prefix + part.label
            heading = part.rest
            if not heading and body not in self._provisions and self._title_below(line):
                heading, body = lines.text[body], body + 1
        place = self._append(line, label, heading, self._anchor(line), not outer.in_schedule)
        prefix = f"{label}, " if label else outer.prefix
        in_schedule = outer.in_schedule or is_outermost
        self._open.append(_Open(place, level, part and part.word, None, prefix, in_schedule))
        return body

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

    def _add_provision(self, provision: _Provision) -> int:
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
        self._close(depth, first)
        end = self._end_of_text(provision)
        prefix = f"{scope.label}, " if scope.label else ""
        label = prefix + mark.label
        is_cited = not (self._open and self._open[-1].in_schedule)
        if is_cited:
            self._holders.update(each.place for each in self._open if not each.number)
        place = self._append(first, label, heading, self._anchor(mark.line, first), is_cited)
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

    def _end_of_text(self, provision: _Provision) -> int:
        """Return the line that opens the next section, passing over headings within the text."""
        lines, starts = self._lines, self._starts
        later = bisect_right(self._firsts, provision.first)
        following = self._provisions[self._firsts[later]] if later < len(self._firsts) else None
        goes_on = following is not None and following.scope is provision.scope
        lead_in = following.first if following and goes_on else 0
        while lead_in > provision.body and self._leads_in(lead_in - 1):
            lead_in -= 1
        level = next((e.level for e in reversed(self._open) if e.level < UNMARKED_LEVEL), 0)
        is_quoting = False
        for at in range(bisect_right(starts, provision.body - 1), len(starts)):
            line = starts[at]
            if line in self._provisions or provision.mark.line in lines.levels:
                return line
            is_quoting |= lines.text[line - 1].endswith(":")
            is_lower = lines.levels.get(line, 0) > level
            heads_item = line + 1 < len(lines.text) and is_item(lines.text[line + 1])
            if not ((line < lead_in and (is_quoting or is_lower)) or (is_lower and heads_item)):
                return line
        return len(lines.text)

    def _leads_in(self, line: int) -> bool:
        return line in self._titles or self._lines.is_title(line) or is_note(self._lines.text[line])

    def _add_subsections(self, provision: _Provision, place: int, label: str, end: int) -> None:
        lines, found, parents = self._lines, self._found, [place]
        parts = subsections(lines, provision.mark.line, provision.mark.rest, end)
        noted = {
            each.line
            for each in parts
            if each.depth == 0
            and each.line > provision.body
            and each.reading[0][0] == "1"
            and self._is_free_title(each.line - 1)
        }
        for each in parts:
            first, heading = each.line, None
            if each.line in noted and each.depth == 0:
                first, heading = first - 1, lines.text[first - 1]
                self._notes.append(len(found))
            parents[each.depth + 1 :] = [len(found)]
            anchor = lines.anchors.get(each.line) or found[parents[-2]].anchor
            stop = each.end - (each.end in noted)
            stop = max(stop, each.line + 1)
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
