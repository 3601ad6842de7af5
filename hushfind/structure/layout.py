"""Finds the lines that belong to each provision: its heading, its text and the notes below it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from hushfind.structure.lines import RUN_IN_WORDS, STOPS, Lines, is_note, is_title
from hushfind.structure.marks import Mark
from hushfind.structure.numbers import SECTION
from hushfind.structure.scopes import Scope, numbering
from hushfind.structure.subsections import is_item
from hushfind.wire.documents import Document

TITLE_WORDS = 20  # More beside a number are the start of a paragraph.
LEAST_PARAGRAPHS = 20  # Fewer may be the sections of a short order.

_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|[\w,] (?:19|20)\d\d|\d[./]\d{4})$")
_WORD = re.compile(r"(?!第)[^\W\d]+\.?")
_DAY = re.compile(r"(?:\d{4}-\d\d-\d\d|\d[./]\d\d?[./]\d{4})$")


class Provision(NamedTuple):
    """A numbered section, with its heading."""

    mark: Mark
    scope: Scope
    first: int  # That of its marginal note, if it has one.
    body: int  # The first line after its number and heading.
    heading: str | None


def _cited_as(lines: Lines, provisions: list[Provision]) -> str:
    """Return the word that goes before the numbers of a body's provisions, if any does."""
    if worded := [each.mark for each in provisions if each.mark.is_worded]:
        if worded[0].style == "section":
            return SECTION
        match = _WORD.match(lines.text[worded[0].line])
        word = match[0].capitalize() if match else "Article"  # Chinese has it around the number.
        return "§" if worded[0].style == "sign" else word
    if _are_paragraphs(lines, provisions):
        return "paragraph"
    # A manual or a standard has titles beside its numbers, and no `(1)` below them.
    titled = [e.body for e in provisions if e.heading and e.first == e.mark.line]
    is_law = any(lines.text[line].startswith("(1)") for line in titled if line < len(lines.text))
    return "" if 2 * len(titled) > len(provisions) and not is_law else SECTION


def _are_paragraphs(lines: Lines, provisions: list[Provision]) -> bool:
    """Say whether they are numbered as in a judgment: seldom headed, and seldom subdivided."""
    if not provisions or provisions[0].mark.style != ".":
        return bool(provisions) and provisions[0].mark.style == "]"
    headed = sum(bool(each.heading) for each in provisions)
    divided = sum(text.startswith("(2)") for text in lines.text)
    return len(provisions) >= max(LEAST_PARAGRAPHS, 3 * headed, 8 * divided)


class Layout:
    """A document's provisions and titles, each by its first line."""

    def __init__(self, document: Document) -> None:
        self.lines, self._title = Lines(document), document.title
        scopes, self.divisions, self.quotations = numbering(self.lines, document.title)
        self.scope_ends = {scope.first: scope.end for scope in scopes[1:]}
        self._marked = {mark.line for scope in scopes for mark in scope.provisions}
        placed = [each for scope in scopes for each in self._placed(scope)]
        self._notices = self._find_notices(placed)
        placed = [each._replace(first=self.with_notice(each.first)) for each in placed]
        self.provisions = {each.first: each for each in placed}
        self.cited_as = _cited_as(self.lines, [each for each in placed if not each.scope.label])
        self._firsts = sorted(self.provisions)
        titles = [*self.lines.levels, *self.divisions, *self.quotations, *self._group_titles()]
        self.emptied = self._emptied_titles() - self.provisions.keys()
        titles += [*self.emptied, *self._quoted_titles()]
        self._titles = set(titles)
        self.starts = sorted({*titles, *self.provisions})

    def is_free_title(self, line: int) -> bool:
        """Say whether a line could be a heading, and has no number of its own."""
        return (
            self.lines.is_title(line)
            and not (line in self._marked or line in self.divisions or line in self.quotations)
            and self.lines.text[line] != self._title
            and not is_item(self.lines.text[line])
        )

    def with_notice(self, line: int) -> int:
        """Return the line above this one if it holds a notice, and otherwise this one."""
        return line - (line > 0 and self.lines.text[line - 1] in self._notices)

    def title_below(self, line: int) -> str | None:
        """Return the title under a number that has its line to itself."""
        is_whole = self.is_free_title(line + 1) and self._is_whole(line + 1)
        return self.lines.text[line + 1] if is_whole else None

    def end_of_text(self, provision: Provision, level: int) -> int:
        """Return the line that opens the next section, given the level of the heading above.

        Headings in text that the provision quotes, and those of its subsections, are passed over.
        """
        lines, lead_in = self.lines, self._lead_in_after(provision)
        is_quoting = False
        for at in range(bisect_left(self.starts, provision.body), len(self.starts)):
            line = self.starts[at]
            if line in self.provisions or line in self.scope_ends:
                return line
            is_quoting |= lines.text[line - 1].endswith(":")
            is_lower = lines.levels.get(line, 0) > level and provision.mark.line not in lines.levels
            heads_item = line + 1 < len(lines.text) and is_item(lines.text[line + 1])
            if not ((line < lead_in and (is_quoting or is_lower)) or (is_lower and heads_item)):
                return line
        return self._footer(provision.body)

    def _footer(self, body: int) -> int:
        """Return where the dated lines at the document's end start. They are no provision's."""
        lines = self.lines
        end = line = len(lines.text)
        while line > body and not lines.text[line - 1].endswith(STOPS):
            line -= 1
            is_cell = line in lines.rows and (line - 1 in lines.rows or line + 1 in lines.rows)
            if is_cell or is_item(lines.text[line]):
                break
            if _DATE.search(lines.text[line][-12:]):
                end = line
        return end

    def _find_notices(self, placed: list[Provision]) -> set[str]:
        """Return the sentences that stand above several provisions to say something of each.

        Such a line looks like the end of the provision before, except where it follows a heading.
        """
        lines = self.lines
        above = [p.first - 1 for p in placed if p.first > 1 and p.first - 1 not in self._marked]
        above = [
            line
            for line in above
            if lines.text[line].endswith(".") and not is_item(lines.text[line])
        ]
        counts = Counter(lines.text[line] for line in above)
        bodies = {each.body for each in placed}
        return {
            lines.text[line]
            for line in above
            if counts[lines.text[line]] > 1
            and line - 1 in lines.levels
            and not (line in bodies or line in lines.levels or is_note(lines.text[line]))
        }

    def _lead_in_after(self, provision: Provision) -> int:
        """Return the first of the titles above the next provision, or 0 after the last one."""
        later = bisect_right(self._firsts, provision.first)
        if (
            later == len(self._firsts)
            or self.provisions[self._firsts[later]].scope is not provision.scope
        ):
            return 0
        lines, line = self.lines, self._firsts[later] - 1
        while line >= provision.body and (
            line in self._titles or lines.is_title(line) or is_note(lines.text[line])
        ):
            line -= 1
        return line + 1

    def _placed(self, scope: Scope) -> list[Provision]:
        """Find each provision's heading: beside its number, below it or above it."""
        placed, marks = list[Provision](), scope.provisions
        for mark, following in zip(marks, [*marks[1:], None], strict=False):
            first, body, heading = mark.line, mark.line + 1, self._heading_beside(mark)
            if not mark.rest and body + 1 not in self._marked:
                heading = self.title_below(mark.line)
                body += bool(heading)
            is_free = not placed or placed[-1].body < mark.line
            if not heading and is_free and self._has_note(mark, following):
                first, heading = first - 1, self.lines.text[first - 1]
            placed.append(Provision(mark, scope, first, body, heading))
        return placed

    def _heading_beside(self, mark: Mark) -> str | None:
        line, rest = mark.line, mark.rest
        if is_item(rest):
            return None
        is_brief = rest.count(" ") < TITLE_WORDS and ". " not in rest
        if self.lines.is_heading(line) or (is_brief and is_title(rest) and self._is_whole(line)):
            return rest
        has_body = line + 1 < len(self.lines.text) and line + 1 not in self._marked
        is_run_in = mark.is_worded and has_body and len(rest.split(None, 9)) <= RUN_IN_WORDS
        return rest[:-1] if is_run_in and rest.endswith(".") else None

    def _is_whole(self, line: int) -> bool:
        """Say whether a line without a stop does not run on into the next."""
        below = "".join(self.lines.text[line + 1 : line + 2])
        is_sentence = below.startswith("(a)") and self.lines.text[line].count(" ") > RUN_IN_WORDS
        return line in self.lines.levels or not (below[:1].islower() or is_sentence)

    def _has_note(self, mark: Mark, following: Mark | None) -> bool:
        levels, above = self.lines.levels, mark.line - 1
        if mark.line in levels or not self.is_free_title(above):
            return False
        if above not in levels:
            if _DAY.search(self.lines.text[above][-12:]):
                return False  # It dates the document.
            part = self.divisions.get(above - 1)
            return not part or bool(part.rest)
        # A heading over several provisions is not the first one's.
        return above > 0 and (following is None or following.line - 1 in levels)

    def _may_be_text(self, line: int) -> bool:
        """Say whether a short line may be a part's title, or one of a run such as a table's."""
        part = self.divisions.get(line)
        return not part.rest if part else self.lines.is_title(line - 1)

    def _emptied_titles(self) -> set[int]:
        """Return the unmarked titles that have only a note below them, such as `[Repealed]`."""
        text = self.lines.text if self.provisions and not self.lines.levels else []
        return {
            line - 1
            for line in range(2, len(text))
            if text[line][0] == "[" and text[line][-1] == "]" and "," in text[line]
            if self.is_free_title(line - 1)
            and (text[line - 2].endswith((".", "]")) or is_note(text[line - 2]))
        }

    def _quoted_titles(self) -> list[int]:
        """Return the unmarked titles of passages from other documents, below their sources."""
        text = self.lines.text
        return [
            line + 1
            for line in range(min(self.quotations, default=len(text)), len(text) - 2)
            if text[line][0] in "—–" and is_note(text[line]) and self.is_free_title(line + 1)
        ]

    def _group_titles(self) -> list[int]:
        """Return the titles above marginal notes, in text that marks no headings."""
        if self.lines.levels:
            return []
        return [
            each.first - 1
            for before, each in pairwise(map(self.provisions.__getitem__, self._firsts))
            if before.body < each.first < each.mark.line
            and self.is_free_title(each.first - 1)
            and not (self.lines.is_title(each.first - 2) and self._may_be_text(each.first - 2))
        ]
