"""The formats that anydoc parses, from its tree of blocks to lines.

`to_document` is native code with no OCR option, so unlike `to_markdown` it can upload nothing.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

import anydoc

from hushfind.fetcher.convert.office.numbering import numeral
from hushfind.fetcher.convert.office.raised_text import NO_BRACKETS, resolve
from hushfind.fetcher.convert.outline import Merge, Outline, Run, words
from hushfind.wire.documents import ItemList

MAX_CELL_LENGTH = 1000
"""A longer cell of several paragraphs may be a frame around prose, which keeps its own lines."""

_SPACE = Run(" ")


def read_blocks(content: bytes, file_format: anydoc.Format) -> Outline:
    """Return the body, then the footnotes and endnotes."""
    document = anydoc.to_document(content, file_format)
    reader = _Reader(is_workbook=file_format in ("xlsx", "ods"))
    for blocks in (document.blocks, *(note.blocks for note in document.notes)):
        reader.add(blocks)
    reader.outline.set_aside(reader.alt_texts)
    return reader.outline


class _Reader:
    def __init__(self, is_workbook: bool) -> None:
        self.outline = Outline()
        self.alt_texts: list[str] = []
        self._is_workbook = is_workbook

    def add(self, blocks: list[anydoc.Block], marker: str = "") -> None:
        """Add blocks, the first of them after the number of the item that they are."""
        for block in blocks:
            if content := block.content:
                self.outline.add([Run(f"{marker} "), *resolve(self._runs(content))], block.level)
            else:
                self.outline.add(marker)
                self._add_compound(block)
            marker = ""

    def _add_compound(self, block: anydoc.Block) -> None:
        if listing := block.list:
            self._add_list(listing)
        elif table := block.table:
            self._add_table(table)
        elif quoted := block.blocks:
            self.add(quoted)
        else:
            for line in (block.text or "").translate(NO_BRACKETS).splitlines():
                self.outline.add(line)

    def _add_list(self, listing: anydoc.List) -> None:
        """Numbers go into the text, since laws and judgments are cited and searched by them."""
        lines, place, starts = self.outline.lines, len(self.outline.lists), []
        for marker, item in _items(listing):
            start = len(lines)
            self.add(item.blocks, marker)
            if len(lines) > start:
                starts.append(start)
        if starts:
            found = ItemList(items=starts, end=len(lines), ordered=listing.marker != "bullet")
            self.outline.lists.insert(place, found)

    def _add_table(self, table: anydoc.Table) -> None:
        grid = table.grid
        rows = [[cell.blocks if (cell := slot.cell) else [] for slot in row] for row in grid]
        if self._is_workbook:
            self.outline.add_table(map(self._cells, rows), merges=_merges(grid))
            return
        cells = list(map(self._cells, rows))
        width = max((sum(bool(words(cell)) for cell in row) for row in cells), default=0)
        is_layout = table.kind == "layout" or all(len(row) == 1 for row in rows)
        may_frame = width <= 2 and not table.header_rows

        def is_frame(at: int) -> bool:
            return is_layout or (may_frame and any(map(_is_prose, rows[at], cells[at])))

        header_rows = table.header_rows or None
        for framed, run in groupby(range(len(rows)), is_frame):
            numbers = list(run)
            if framed:
                self.add([block for at in numbers for cell in rows[at] for block in cell])
            else:
                merges = _merges(grid[at] for at in numbers)
                self.outline.add_table((cells[at] for at in numbers), header_rows, merges)
            header_rows = 0

    def _cells(self, row: list[list[anydoc.Block]]) -> list[list[Run]]:
        return [list(self._flattened(cell)) for cell in row]

    def _flattened(self, blocks: list[anydoc.Block]) -> Iterator[Run]:
        for block in blocks:
            if content := block.content:
                yield from resolve(self._runs(content))
            elif listing := block.list:
                for marker, item in _items(listing):
                    yield Run(f"{marker} ")
                    yield from self._flattened(item.blocks)
            elif table := block.table:
                for cell in (slot.cell for row in table.grid for slot in row):
                    yield from self._flattened(cell.blocks if cell else [])
            else:
                yield Run((block.text or "").translate(NO_BRACKETS))
                yield from self._flattened(block.blocks or [])
            yield _SPACE

    def _runs(self, inlines: list[anydoc.Inline], target: str | None = None) -> Iterator[Run]:
        for inline in inlines:
            match inline.kind:
                case "link":
                    yield from self._runs(inline.content or [], _target(inline.target))
                case "checkbox":
                    yield Run(" ☒ " if inline.checked else " ☐ ", target=target)
                case "line_break" | "image":
                    self.alt_texts.append(inline.alt or "")
                    yield Run(" ", target=target)
                case _:
                    style = inline.style
                    yield Run(inline.text or "", bool(style and style.strike), target)


def _merges(grid: Iterable[list[anydoc.CellSlot]]) -> Iterator[Merge]:
    for row, slots in enumerate(grid):
        for column, slot in enumerate(slots):
            if (cell := slot.cell) and cell.row_span * cell.col_span > 1:
                yield Merge(row, column, cell.row_span, cell.col_span)


def _is_prose(blocks: list[anydoc.Block], runs: list[Run]) -> bool:
    has_parts = len(blocks) > 1 or any(block.content is None for block in blocks)
    return has_parts and len(words(runs)) > MAX_CELL_LENGTH


def _target(target: anydoc.LinkTarget | None) -> str | None:
    if target and target.kind == "anchor":
        # A bookmark such as `_Toc123` is the program's own, and is renamed at each update.
        return None if target.value.startswith("_") else f"#{target.value}"
    return target.value if target else None


def _items(listing: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    for number, item in enumerate(listing.items, listing.start):
        if listing.marker == "bullet":
            yield "", item
        else:
            yield item.marker_label or f"{numeral(number, listing.marker)}.", item
