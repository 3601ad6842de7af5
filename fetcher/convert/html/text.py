"""An element's text as lines, one for each block, with their structure.

Walking every text node in Python would be slow. Instead marks are put into the tree where elements
start and end, the parser joins all the text, and the result is split at the marks. A mark stands
between two NULs, a character that the parser lets into no page's text. An empty mark ends a line,
and any other is the number of a call to make on `Lines`.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.headings import LEVELS, read_heading
from hushfind.fetcher.convert.html.lines import Coverage, Lines
from hushfind.fetcher.convert.html.links import LinkTargets, link_text
from hushfind.fetcher.convert.html.lists import markers
from hushfind.fetcher.convert.html.styles import SCREEN_READER_CLASS, Styles
from hushfind.fetcher.convert.html.tables import CELLS, Row, data_rows, labelled_values
from hushfind.wire.documents import MAX_LABEL_LENGTH

T = TypeVar("T")
Calls = list[tuple[Callable[[Any], None], Any]]

BREAK = "\0\0"

PREFORMATTED = frozenset({"pre", "listing", "plaintext", "xmp"})
LISTS = frozenset({"ul", "ol", "menu"})
BLOCKS = (
    {
        *(
            "address",
            "article",
            "aside",
            "blockquote",
            "caption",
            "center",
            "dd",
            "details",
            "dialog",
        ),
        *(
            "div",
            "dl",
            "dt",
            "fieldset",
            "figcaption",
            "figure",
            "footer",
            "form",
            "header",
            "hgroup",
        ),
        *("hr", "legend", "li", "main", "nav", "p", "section", "summary", "table", "tr", "br"),
    }
    | PREFORMATTED
    | LISTS
)
BOXES = CELLS | {"button", "label", "img", "input"}
MARKED = LEVELS.keys() | BLOCKS | BOXES | {"sup", "a"}

ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "e", "er", "re", "ème", "es", "o", "a", "me"})
# Such as `9.6`, `(a)`, `§ 12` or `Article 6`.
NUMBER = re.compile(r"(?:\S{1,12}\s)?\W?\d\S{0,11}|\(\S{1,8}\)|[a-zA-Z]{1,4}[.)]")


def read_text(root: LexborNode, styles: Styles, targets: LinkTargets | None) -> Lines:
    """Return the text within an element, with its links if given `targets`. The tree is used up."""
    lines = Lines()
    calls = _Marker(root, lines).mark(styles, targets)
    pieces = f"{BREAK}{root.text()}".split("\0")
    for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        if mark:
            method, argument = calls[int(mark)]
            method(argument)
        else:
            lines.end_line()
        if piece:
            lines.add(piece)
    lines.finish()
    return lines


class _Marker:
    """Plans all marks before it inserts any, since they would show in the text that it reads."""

    def __init__(self, root: LexborNode, lines: Lines) -> None:
        self._root, self._lines = root, lines
        self._calls: Calls = []
        # What goes before and after each element. A later entry goes nearer to it.
        self._plan: list[tuple[LexborNode, str, str]] = []
        self._markers: dict[int, str] = {}
        self._in_rows: set[int] = set()  # Cells, and the tables and `dl`s within them.
        self._preformatted: list[LexborNode] = []

    def mark(self, styles: Styles, targets: LinkTargets | None) -> Calls:
        """Put the marks into the tree, and return the calls that they stand for."""
        root = self._root
        for node in root.css("span[class]:not(pre *, code *)"):
            if SCREEN_READER_CLASS.search(node.attrs.sget("class")):
                self._set_apart(node)
        self._plan_coverage(styles.struck, self._lines.struck)
        self._plan_coverage(styles.ignored, self._lines.ignored)
        for node in root.traverse():
            if (tag := node.tag) not in MARKED:
                continue
            if tag != "a":
                self._plan_element(node, tag)
            elif targets and (target := targets.target(node.attrs.sget("href"))):
                self._plan_link(node, target)
        for node in root.css("[role=heading]:not(h1, h2, h3, h4, h5, h6)"):
            self._plan_heading(node)
        for node in root.css("[id], a[name]:not([id])"):
            self._plan_anchor(node)
        self._insert()
        return self._calls

    def _call(self, method: Callable[[T], None], argument: T) -> str:
        self._calls.append((method, argument))
        return f"\0{len(self._calls) - 1}\0"

    def _insert(self) -> None:
        root = self._root.mem_id
        for node, before, after in self._plan:
            if node.mem_id == root or node.parent is None:
                continue
            if before:
                node.insert_before(before)
            if after:
                node.insert_after(after)
        # Inner ones first, so that each is flattened with its marks in place.
        for node in reversed(self._preformatted):
            if node.mem_id != root:
                node.replace_with(node.text().replace("\n", BREAK))

    def _set_apart(self, label: LexborNode) -> None:
        """Keep a label for screen readers from joining the words beside it."""
        if label.parent:
            label.insert_before(" ")
            label.insert_after(" ")

    def _plan_coverage(self, covered: set[int], coverage: Coverage) -> None:
        if self._root.mem_id in covered:
            coverage.enter(1)
        elif covered:
            enter, leave = self._call(coverage.enter, 1), self._call(coverage.enter, -1)
            self._plan += [
                (node, enter, leave)
                for node in self._root.traverse()
                if node.mem_id in covered and node.parent and node.parent.mem_id not in covered
            ]

    def _plan_element(self, node: LexborNode, tag: str | None) -> None:
        lines = self._lines
        if tag in LEVELS or (tag == "dt" and node.id):
            self._plan_heading(node)
        elif tag == "li":
            marker = self._markers.get(node.mem_id, "")
            self._plan.append((node, self._call(lines.start_item, marker), BREAK))
        elif tag in LISTS:
            self._markers |= markers(node) if tag == "ol" else {}
            start = self._call(lines.start_list, tag == "ol")
            self._plan.append((node, start, self._call(lines.end_list, None)))
        elif tag in BLOCKS and not _continues_line(node):
            self._plan.append((node, BREAK, BREAK))
            if tag in PREFORMATTED:
                self._preformatted.append(node)
            elif tag == "table" and node.mem_id not in self._in_rows:
                if rows := data_rows(node):
                    self._in_rows.update(inner.mem_id for inner in node.css("table, dl"))
                    self._plan_table(rows)
            elif tag == "dl" and node.mem_id not in self._in_rows:
                for row in labelled_values(node):
                    self._plan_table([row])
        elif node.mem_id not in self._in_rows and not _ends_ordinal(node):
            self._plan.append((node, " ", " "))

    def _plan_table(self, rows: list[Row]) -> None:
        lines, call = self._lines, self._call
        self._plan.append((rows[-1].last, "", call(lines.end_table, None)))
        end_row = call(lines.end_row, None)
        for row in rows:
            start = call(lines.start_row, row)
            self._plan.append((row.last, "" if row.cells else start, end_row))
            for cell in row.cells:
                self._plan.append((cell.node, start + call(lines.start_cell, cell), ""))
                self._in_rows.add(cell.node.mem_id)
                start = ""

    def _plan_heading(self, node: LexborNode) -> None:
        start = self._call(self._lines.heading, read_heading(node))
        self._plan.append((node, start, self._call(self._lines.heading, None)))

    def _plan_link(self, node: LexborNode, target: str) -> None:
        method = self._lines.link if node.text().strip() else self._lines.picture_link
        self._plan.append((node, self._call(method, (link_text(node), target)), ""))

    def _plan_anchor(self, node: LexborNode) -> None:
        name = node.id or node.attrs.get("name")
        if name and len(name) <= MAX_LABEL_LENGTH:
            is_number = node.tag not in BLOCKS and NUMBER.fullmatch(node.text().strip())
            method = self._lines.number_anchor if is_number else self._lines.anchor
            self._plan.append((node, self._call(method, name), ""))


def _ends_ordinal(node: LexborNode) -> bool:
    return node.tag == "sup" and node.text().strip() in ORDINAL_ENDINGS


def _continues_line(block: LexborNode) -> bool:
    """Say whether this is a break within a heading, or the only block in a table cell."""
    if (tag := block.tag) not in ("br", "p", "div") or (parent := block.parent) is None:
        return False
    if tag == "br":
        return parent.tag in LEVELS
    if parent.tag not in CELLS:
        return False
    return not any(child.tag in BLOCKS and child.mem_id != block.mem_id for child in parent.iter())
