"""The lines and structure of an Office or CSV file, gathered in reading order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any, NamedTuple

from hushfind.fetcher.convert.conversion import MAX_HEADING_LENGTH, join_lines, label
from hushfind.fetcher.convert.titles import is_junk
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import (
    MAX_MERGED_COLUMNS,
    MAX_TEXT_LENGTH,
    MAX_URL_LENGTH,
    Clutter,
    Document,
    Heading,
    ItemList,
    Link,
    MergedCell,
    Struck,
    Table,
)

HEADER_SAMPLE_ROWS = 30
MAX_PADDED_COLUMNS = 100
"""A short row is filled up with empty cells, but one far-off cell must not widen every row."""

_INVISIBLE = re.compile("[\0\xad\ufeff]")


class Run(NamedTuple):
    """A stretch of text that is marked in one way."""

    text: str
    struck: bool = False
    target: str | None = None


class Merge(NamedTuple):
    """A cell that spans others, placed among the rows as they are given, empty ones too."""

    row: int
    column: int
    rows: int
    columns: int


Text = str | Sequence[Run]


def words(text: Text) -> str:
    """Return the text without its marks, with single spaces."""
    whole = text if isinstance(text, str) else "".join(run.text for run in text)
    return " ".join(_INVISIBLE.sub("", whole).split())


@dataclass
class Outline:
    """No line is empty, and the text is refused as soon as it is too long."""

    lines: list[str] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    lists: list[ItemList] = field(default_factory=list)
    struck: list[Struck] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    clutter: list[Clutter] = field(default_factory=list)
    _length: int = 0

    def add(self, text: Text, level: int | None = None) -> None:
        """Add a paragraph, or a heading if it has a level."""
        if self._add_line([text]) and level and len(self.lines[-1]) <= MAX_HEADING_LENGTH:
            self.headings.append(Heading(line=len(self.lines) - 1, level=level))

    def add_table(
        self,
        rows: Iterable[Sequence[Text]],
        header_rows: int | None = None,
        merges: Iterable[Merge] = (),
    ) -> None:
        """Add a table. Unless its header rows are known, the header is found below its titles.

        The merges are read after the rows, as a sheet lists them.
        """
        starts = [first := len(self.lines)]
        for row in rows:
            self._add_line(row)
            starts.append(len(self.lines))
        if (end := len(self.lines)) == first:
            return
        margin = self._drop_margin(first) if end - first > 1 else 0
        if header_rows is None:
            titles = _title_rows(self.lines[first : first + HEADER_SAMPLE_ROWS])
            if any("\t" in line for line in self.lines[first : first + titles]):
                self.tables.append(Table(first=first, end=first + titles, header_rows=0))
            first += titles
            header_rows = int(end - first > 1)
        merged = list(_merged_cells(merges, starts, first, margin))
        if header_rows:  # A heading that spans rows shows how deep the header is.
            header_rows = max([header_rows, *(cell.rows for cell in merged if cell.line == first)])
        header_rows = min(header_rows, end - first)
        self.tables.append(Table(first=first, end=end, header_rows=header_rows, merged=merged))
        tabs = min(self.lines[first].count("\t"), MAX_PADDED_COLUMNS)
        for row_number in range(first, end):
            self.lines[row_number] += "\t" * (tabs - self.lines[row_number].count("\t"))

    def set_aside(self, texts: Iterable[Text], navigation: bool = False) -> None:
        """Keep paragraphs out of search, each once. Headers and footers are navigation."""
        if lines := list(dict.fromkeys(filter(None, map(words, texts)))):
            self.clutter.append(Clutter(lines=lines, navigation=navigation))
            self._count(sum(map(len, lines)))

    def start_page(self) -> None:
        self.pages.append(len(self.lines))

    @property
    def first_heading(self) -> str | None:
        """The first heading, unless it is a placeholder, such as "Sheet1", or leads into text."""
        first = self.lines[self.headings[0].line] if self.headings else ""
        return None if is_junk(first) or first.endswith(":") else first

    def document(self, **metadata: Any) -> Document:
        return Document(
            text=join_lines(self.lines),
            headings=self.headings,
            pages=self.pages,
            tables=self.tables,
            lists=self.lists,
            struck=self.struck,
            links=self.links,
            clutter=self.clutter,
            structured=True,
            **metadata,
        )

    def _add_line(self, cells: Sequence[Text]) -> bool:
        shown = [words(cell) if cell else "" for cell in cells]
        if not (line := "\t".join(shown).rstrip("\t")):
            return False
        offset = 0
        for cell, text in zip(cells, shown, strict=True):
            if not isinstance(cell, str):
                self._mark(cell, text, offset)
            offset += len(text) + 1
        self.lines.append(line)
        self._count(len(line))
        return True

    def _mark(self, runs: Sequence[Run], shown: str, offset: int) -> None:
        """Note the links and struck text of a cell that starts at an offset in the next line."""
        line, end = len(self.lines), 0
        for target, linked in groupby(runs, lambda run: run.target):
            if target:
                text = label(words(list(linked))) or ""
                self.links.append(Link(line=line, text=text, target=target[:MAX_URL_LENGTH]))
                self._count(len(target))
        if not any(run.struck for run in runs):
            return
        for is_struck, alike in groupby(filter(lambda run: words(run.text), runs), _is_struck):
            start = None
            for word in (word for run in alike for word in words(run.text).split()):
                at = shown.index(word, end)
                start, end = at if start is None else start, at + len(word)
            if is_struck and start is not None:
                self.struck.append(Struck(line=line, start=offset + start, end=offset + end))

    def _drop_margin(self, first: int) -> int:
        """Take away the empty columns to the left of the last table, and return how many."""
        margin = min(len(line) - len(line.lstrip("\t")) for line in self.lines[first:])
        self.lines[first:] = [line[margin:] for line in self.lines[first:]]
        for span in reversed(self.struck):
            if span.line < first:
                break
            span.start -= margin
            span.end -= margin
        return margin

    def _count(self, length: int) -> None:
        """Refuse too much text before a repeated string can fill the memory."""
        self._length += length
        if self._length > MAX_TEXT_LENGTH:
            detail = f"It has over {MAX_TEXT_LENGTH:,} characters of text. Import it in parts."
            raise FetchError("too-large", detail)


def _is_struck(run: Run) -> bool:
    return run.struck


def _merged_cells(
    merges: Iterable[Merge], starts: list[int], first: int, margin: int
) -> Iterator[MergedCell]:
    """Yield those that lie in the table and overlap no other. `starts` has each row's line."""
    free: dict[int, int] = {}  # For each column, the first line that is not covered.
    for row, column, rows, columns in sorted(merges):
        line, end = (starts[min(at, len(starts) - 1)] for at in (row, row + max(1, rows)))
        covered = range(column - margin, min(column - margin + columns, MAX_MERGED_COLUMNS))
        if (
            covered.start >= 0
            and (end - line) * len(covered) > 1
            and starts[row + 1] > line
            and all(free.get(each, first) <= line for each in covered)
        ):
            free.update(dict.fromkeys(covered, end))
            yield MergedCell(line=line, column=covered.start, rows=end - line, columns=len(covered))


def _title_rows(rows: list[str]) -> int:
    """Return how many rows stand above the header: the first to fill most of the columns."""
    columns = [[at for at, cell in enumerate(row.split("\t")) if cell] for row in rows]
    filled, uses = list(map(len, columns)), Counter(chain.from_iterable(columns))
    # A column that only one row fills holds a stray note.
    width = min(max(2, sum(count > 1 for count in uses.values())), max(filled))
    for number, (row, count) in enumerate(zip(rows, filled, strict=True)):
        has_empty_corner = row.startswith("\t") and (count > 1 or width == 2)
        if 3 * (count + has_empty_corner) > 2 * width:
            return number
    return 0
