"""The formats that anydoc parses, from its tree of blocks to lines.

`to_document` is native code with no OCR option, so unlike `to_markdown` it can upload nothing.
"""

from collections.abc import Iterator

import anydoc

from hushfind.fetcher.convert.office.outline import Outline

MAX_CELL_LENGTH = 1000
"""A row with a longer cell is a frame around prose, whose paragraphs keep their own lines."""

_Line = tuple[str, bool]
"""Its text, and whether it is a heading."""
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def read_blocks(content: bytes, file_format: anydoc.Format) -> Outline:
    """Return the body, then the footnotes and endnotes."""
    document = anydoc.to_document(content, file_format)
    outline = Outline()
    for blocks in (document.blocks, *(note.blocks for note in document.notes)):
        for text, heading in _lines(blocks):
            outline.add(text, heading)
    return outline


def _lines(blocks: list[anydoc.Block]) -> Iterator[_Line]:
    for block in blocks:
        if content := block.content:
            yield _text(content), block.kind == "heading"
        elif listing := block.list:
            yield from _items(listing)
        elif table := block.table:
            for row in table.grid:
                yield from _row(row)
        elif quoted := block.blocks:
            yield from _lines(quoted)
        elif text := block.text:
            yield from ((line, False) for line in text.splitlines())


def _text(inlines: list[anydoc.Inline]) -> str:
    return "".join(map(_inline_text, inlines))


def _inline_text(inline: anydoc.Inline) -> str:
    match inline.kind:
        case "link":
            return _text(inline.content or [])
        case "line_break" | "image" | "checkbox":
            return " "
        case _:
            return inline.text or ""


def _row(slots: list[anydoc.CellSlot]) -> list[_Line]:
    cells = [list(_lines(cell.blocks)) for slot in slots if (cell := slot.cell)]
    lines = [line for cell in cells for line in cell]
    longest = max((sum(len(text) for text, _ in cell) for cell in cells), default=0)
    if len(cells) == 1 or longest > MAX_CELL_LENGTH:
        return lines
    return [(" ".join(text for text, _ in lines), False)]


def _items(listing: anydoc.List) -> Iterator[_Line]:
    """Yield the items with their numbers, by which laws and judgments are cited."""
    for number, item in enumerate(listing.items, listing.start):
        marker = "" if listing.marker == "bullet" else item.marker_label or _marker(listing, number)
        for text, heading in _lines(item.blocks):
            yield f"{marker} {text}", heading
            marker = ""


def _marker(listing: anydoc.List, number: int) -> str:
    marker = str(number)
    if listing.marker.endswith("alpha") and 0 < number <= 26:
        marker = chr(ord("a") + number - 1)
    elif listing.marker.endswith("roman") and 0 < number < 4000:
        marker = ""
        for value, numeral in _NUMERALS:
            count, number = divmod(number, value)
            marker += numeral * count
    return f"{marker.upper() if listing.marker.startswith('upper') else marker}."
