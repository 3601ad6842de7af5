"""Tells tables of data from those that lay out a page, and finds the place of each cell."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import whole_number
from hushfind.wire.documents import MAX_MERGED_COLUMNS

CELLS = frozenset({"td", "th"})
MAX_CELL_LENGTH = 1000  # Without header cells, a longer one in several blocks is a page's column.
MAX_TERM_LENGTH = 80
MAX_VALUE_LENGTH = 200
MIN_COLUMNS_UNDER_PLAIN_HEADER = 3
BREAKS = "p, div, br, li, tr, pre"


@dataclass(slots=True)
class Cell:
    node: LexborNode
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(slots=True)
class Row:
    last: LexborNode
    """The element that it ends with."""
    cells: list[Cell]
    is_header: bool = False


def data_rows(table: LexborNode) -> list[Row]:
    """Return the rows, or none if the table is for layout."""
    if table.attrs.get("role") in ("presentation", "none") or table.css_first("h1"):
        return []
    rows = [row for group in table.iter() for row in _rows(group)]
    if all(len(row.cells) < 2 for row in rows):
        return []
    cells = [cell.node for row in rows for cell in row.cells]
    if any(row.is_header for row in rows) or any(cell.tag == "th" for cell in cells):
        return rows
    if len(rows) < 2 or any(map(_is_page_column, cells)):
        return []
    rows[0].is_header = _looks_like_header([cell.node for cell in rows[0].cells])
    return rows


def labelled_values(definitions: LexborNode) -> list[Row]:
    """Return a row for each short term of a `dl` that has one short value."""
    groups = (child.iter() if child.tag == "div" else [child] for child in definitions.iter())
    parts = [part for group in groups for part in group if part.tag in ("dt", "dd")]
    tags = [part.tag for part in parts]
    return [
        Row(parts[at + 1], [Cell(term, 0), Cell(parts[at + 1], 1)])
        for at, term in enumerate(parts)
        if tags[at : at + 3] in (["dt", "dd"], ["dt", "dd", "dt"]) and _is_pair(term, parts[at + 1])
    ]


def _is_pair(term: LexborNode, value: LexborNode) -> bool:
    if term.id:  # It is a heading.
        return False
    if term.css_first("dl, table"):
        return False
    label, words = (" ".join(node.text().split()) for node in (term, value))
    if not 0 < len(label) <= MAX_TERM_LENGTH or len(words) > MAX_VALUE_LENGTH:
        return False
    # A definition that repeats its term is a sentence in its own right.
    return label not in words and not value.css_first("dl, table, ul, ol, h1, h2, h3, h4, h5, h6")


def _rows(group: LexborNode) -> list[Row]:
    """Return the rows of a `thead`, `tbody` or `tfoot`, beyond which no cell spans."""
    nodes = [child for child in group.iter() if child.tag == "tr"]
    rows = []
    free: dict[int, int] = {}  # For each column, the first row that no cell from above covers.
    for at, node in enumerate(nodes):
        cells, column = [], 0
        for child in node.iter():
            if child.tag not in CELLS:
                continue
            while free.get(column, 0) > at:
                column += 1
            cells.append(cell := Cell(child, column))
            column += 1
            if column <= MAX_MERGED_COLUMNS and len(child.attrs):
                end = min(cell.column + whole_number(child, "colspan", 1), MAX_MERGED_COLUMNS)
                while column < end and free.get(column, 0) <= at:
                    column += 1
                cell.columns = column - cell.column
                height = whole_number(child, "rowspan", 1) or len(nodes)  # 0 is to the end.
                cell.rows = max(min(height, len(nodes) - at), 1)
                free.update(dict.fromkeys(range(cell.column, column), at + cell.rows))
        rows.append(Row(node, cells, group.tag == "thead" or _are_headers(cells)))
    return rows


def _are_headers(cells: list[Cell]) -> bool:
    """Say whether a row is of header cells, but for an empty corner."""
    if not cells or cells[-1].node.tag != "th":
        return False
    return all(cell.node.tag == "th" or not cell.node.text().strip() for cell in cells)


def _is_page_column(cell: LexborNode) -> bool:
    if cell.css_first("table"):
        return True
    text = cell.text().strip()
    if heading := cell.css_first("h2, h3, h4, h5, h6"):
        return heading.text().strip() != text
    return len(text) > MAX_CELL_LENGTH and len(cell.css(BREAKS)) > 1


def _looks_like_header(cells: list[LexborNode]) -> bool:
    """Say whether plain cells are all bold, or are several and hold words without figures."""
    texts = [cell.text().strip() for cell in cells]
    bold = (cell.css_first("b, strong") for cell in cells)
    if all(
        (node.text().strip() if node else "") == text
        for node, text in zip(bold, texts, strict=True)
    ):
        return True
    are_words = all(text and not any(map(str.isdigit, text)) for text in texts[1:])
    return len(cells) >= MIN_COLUMNS_UNDER_PLAIN_HEADER and are_words
