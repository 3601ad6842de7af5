"""Finds the tables and bullet lists that are typed out in plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeVar

from hushfind.wire.documents import Document, ItemList, Table

AnyDocument = TypeVar("AnyDocument", bound=Document)

# The last two are the bullets of the Symbol and Wingdings fonts.
_BULLET = re.compile(r"([ \t]*)[-*+–•‣◦▪●○■·\uf0b7\uf0a7][ \t\xa0]+(?=.*\w)")
_MARKER = re.compile(r"\W|(?:§ ?|[A-Z]\w+\.? )?[(\[]?(?:\d[\d.]*[)\]]?|(?:[a-zA-Z]|[ivx]+)[.)\]])")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*[-=])(?=.*[|+])[-=|+:\s]+")


class Item(NamedTuple):
    """An item of a list, without the items that are within it."""

    first: int
    end: int
    depth: int
    marker: str | None = None
    """Its number, if its list is ordered."""


def with_structure(document: AnyDocument) -> AnyDocument:
    """Return the document with the tables and lists of its text, unless it names its own.

    Every line keeps its number. The text changes only in pipe tables, whose pipes become tabs.
    """
    if document.structured:
        return document
    lines, tables = document.text.split("\n"), document.tables
    if not tables:
        tables = list(_tab_tables(lines)) if "\t" in document.text else []
        if "|" in document.text:
            fixed = _rows_of(tables, lines) | {span.line for span in document.struck}
            tables = sorted([*tables, *_pipe_tables(lines, fixed)], key=lambda each: each.first)
    lists = document.lists or bullet_lists(lines, tables)
    found = {"text": "\n".join(lines), "tables": tables, "lists": lists, "structured": True}
    return document.model_copy(update=found)


def bullet_lists(lines: list[str], tables: Iterable[Table] = ()) -> list[ItemList]:
    """Return the lists of lines that start with a bullet. An indented line continues an item."""
    rows, items = _rows_of(tables, lines), list[Item]()
    for number, line in enumerate(lines):
        if number in rows:
            continue
        if bullet := _BULLET.match(line):
            items.append(Item(number, number + 1, len(bullet[1].expandtabs())))
        elif items and items[-1].end == number and not line[: items[-1].depth + 1].strip():
            items[-1] = items[-1]._replace(end=number + 1)
    return item_lists(items)


def item_lists(items: Iterable[Item]) -> list[ItemList]:
    """Gather items into lists. A deeper item starts a list within the item before it."""
    lists: list[ItemList] = []
    enclosing: list[tuple[int, ItemList]] = []
    for item in items:
        ordered = item.marker is not None
        while enclosing:
            depth, last = enclosing[-1]
            if last.end == item.first and (
                depth < item.depth or (depth, last.ordered) == (item.depth, ordered)
            ):
                break
            enclosing.pop()
        if not enclosing or enclosing[-1][0] < item.depth:
            lists.append(ItemList(items=[], end=item.end, ordered=ordered))
            enclosing.append((item.depth, lists[-1]))
        enclosing[-1][1].items.append(item.first)
        if item.marker is not None:
            enclosing[-1][1].markers.append(item.marker)
        for _, each in enclosing:
            each.end = item.end
    return lists


def _rows_of(tables: Iterable[Table], lines: list[str]) -> set[int]:
    return {row for table in tables for row in range(len(lines))[table.first : table.end]}


def _stretches(chosen: Iterable[bool]) -> Iterator[range]:
    """Yield the numbers of each two or more chosen lines in a row."""
    first = 0
    for is_chosen, run in groupby(chosen):
        end = first + sum(1 for _ in run)
        if is_chosen and end - first > 1:
            yield range(first, end)
        first = end


def _tab_tables(lines: list[str]) -> Iterator[Table]:
    """A tab also indents a line, or follows its bullet or number. Those start no table."""
    for rows in _stretches("\t" in line for line in lines):
        head = [cell for cell in map(str.strip, lines[rows[0]].split("\t")) if cell]
        if len(head) > 2 or (len(head) == 2 and not _MARKER.fullmatch(head[0])):
            yield Table(first=rows.start, end=rows.stop)


def _pipe_tables(lines: list[str], fixed: set[int]) -> Iterator[Table]:
    """Yield the tables, and rewrite their lines. A rule between rows becomes an empty line."""
    for stretch in _stretches(
        number not in fixed and ("|" in line or bool(_RULE.fullmatch(line)))
        for number, line in enumerate(lines)
    ):
        rows = {at: lines[at].strip() for at in stretch if not _RULE.fullmatch(lines[at])}
        cells = {at: _PIPE.split(row) for at, row in rows.items()}
        is_ruled = len(rows) < len(stretch)
        widths = set(map(len, cells.values()))
        if len(rows) < 2 or not (is_ruled or (len(widths) == 1 and widths != {1})):
            continue
        is_framed = all(row.startswith("|") for row in rows.values())
        for at in stretch:
            row = (" ".join(cell.split()) for cell in cells.get(at, [])[is_framed:])
            line = "\t".join(row).replace("\\|", "|")
            lines[at] = line.removesuffix("\t") if is_framed else line
        yield Table(first=min(rows), end=max(rows) + 1)
