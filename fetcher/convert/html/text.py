"""An element's text as lines, one for each block, with their structure.

Walking every text node in Python would be slow. Instead marks are put into the tree where elements
start and end, the parser joins all the text, and the result is split at the marks. A mark stands
between two NULs, a character that the parser lets into no page's text. An empty mark ends a line,
and any other is the number of a call to make on `Lines`.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.headings import LEVELS, PERMALINK_SIGNS, read_heading
from hushfind.fetcher.convert.html.lines import Calls, Coverage, Lines
from hushfind.fetcher.convert.html.links import (
    MAX_LINK_TEXT_LENGTH,
    OUTGOING_LINKS,
    LinkTargets,
    link_text,
)
from hushfind.fetcher.convert.html.lists import markers
from hushfind.fetcher.convert.html.styles import SCREEN_READER_LABELS, Styles
from hushfind.fetcher.convert.html.tables import CELLS, Row, data_rows, labelled_values
from hushfind.wire.documents import MAX_LABEL_LENGTH

T = TypeVar("T")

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
MARKED = LEVELS.keys() | BLOCKS | BOXES | {"sup"}
PLAIN_BLOCKS = BLOCKS - PREFORMATTED - LISTS - {"li", "table", "dl", "dt"}
INLINE = "span, a, code, em, strong"  # The commonest of those that are not marked.

# Raised without `sup`, as word processors export them. Word links its notes to `_ftn`, and the
# EU's Official Journal has a `note-tag` in brackets.
RAISED = (
    ":is(span[style*=super], a[href*='#_ftn'], a[role=doc-noteref], a.footnote-reference,"
    " a[href*='#']:has(> span[class*=note-tag]))"
    ":not(sup *, :has(sup))"
)
# Such as `9.6`, `(a)`, `§ 12` or `Article 6`.
NUMBER = re.compile(r"(?:\S{1,12}\s)?\W?\d\S{0,11}|\(\S{1,8}\)|[a-zA-Z]{1,4}[.)]")
ENDS_IN_NUMBER = re.compile(r"(?:\d[A-Z]?|\s[IVXLC]+)\.?\Z")


def read_text(root: LexborNode, styles: Styles, targets: LinkTargets) -> Lines:
    """Return the text within an element, with all its structure. The tree is used up."""
    marker = _Marker(root, styles)
    marker.plan_structure()
    marker.plan_links(targets)
    return marker.read()


def read_lines(root: LexborNode, styles: Styles, targets: LinkTargets | None = None) -> Lines:
    """Like `read_text` but quicker: no tables, lists or headings, and links only with `targets`."""
    marker = _Marker(root, styles)
    marker.plan_lines()
    if targets:
        marker.plan_links(targets)
    return marker.read()


class _Marker:
    """Plans all marks before it inserts any, since they would show in the text that it reads."""

    def __init__(self, root: LexborNode, styles: Styles) -> None:
        self._root, self._lines = root, Lines()
        self._calls: Calls = []
        # What goes before and after each element. A later entry goes nearer to it.
        self._plan: list[tuple[LexborNode, str, str]] = []
        self._blocks: list[LexborNode] = []  # Each has a break on either side, beyond its marks.
        self._continuing: set[int] = set()  # Breaks in headings, and the only block in a cell.
        self._outside = {root.mem_id}  # What stands beside these is not part of the text.
        self._markers: dict[int, str] = {}
        self._in_rows: set[int] = set()  # Cells, and the tables and `dl`s within them.
        self._preformatted: list[LexborNode] = []
        self._plain_item = self._call(self._lines.start_item, "")
        self._plan_coverage(styles.struck, self._lines.struck)
        self._plan_coverage(styles.ignored, self._lines.ignored)

    def plan_lines(self) -> None:
        for node in self._root.css(f":not({INLINE})"):
            if (tag := node.tag) in BOXES:
                self._plan.append((node, " ", " "))
            elif tag == "sup":
                self._plan_superscript(node)
            elif tag in MARKED:
                self._blocks.append(node)

    def plan_structure(self) -> None:
        root = self._root
        for node in root.css(SCREEN_READER_LABELS):
            self._set_apart(node)
        for node in root.css(RAISED):
            self._plan_superscript(node)
        for node in root.css(f":not({INLINE})"):
            if (tag := node.tag) in PLAIN_BLOCKS and node.mem_id not in self._continuing:
                self._blocks.append(node)
            elif tag in MARKED:
                self._plan_element(node, tag)
        for node in root.css(f":is([id], [role=heading], a[name]):not({', '.join(LEVELS)}, dt)"):
            if node.attrs.get("role") == "heading":
                self._plan_heading(node)
            else:
                self._plan_anchor(node)

    def plan_links(self, targets: LinkTargets) -> None:
        for node in self._root.css(OUTGOING_LINKS):
            if target := targets.target(node.attrs.sget("href")):
                self._plan_link(node, target)

    def read(self) -> Lines:
        """Put the marks into the tree, and follow them through its text."""
        self._insert()
        self._lines.read(f"\0{self._root.text()}".split("\0"), self._calls)
        return self._lines

    def _call(self, method: Callable[[T], None], argument: T) -> str:
        self._calls.append((method, argument))
        return f"\0{len(self._calls) - 1}\0"

    def _insert(self) -> None:
        outside = self._outside
        for node in self._blocks:
            if node.mem_id not in outside:
                node.insert_before(BREAK)
                node.insert_after(BREAK)
        for node, before, after in self._plan:
            if node.mem_id in outside:
                continue
            if before:
                node.insert_before(before)
            if after:
                node.insert_after(after)
        # Inner ones first, so that each is flattened with its marks in place.
        for node in reversed(self._preformatted):
            if node.mem_id not in outside:
                node.replace_with(node.text().replace("\n", BREAK))

    def _set_apart(self, label: LexborNode) -> None:
        """Keep a label for screen readers from joining the words beside it."""
        if label.mem_id in self._outside or (parent := label.parent) is None:
            return
        is_in_mark = _is_note_link(parent) or "sup" in (
            parent.tag,
            parent.parent and parent.parent.tag,
        )
        if is_in_mark and not label.css_first("sup"):
            label.decompose(recursive=False)  # "Footnote" would stand before a provision's number.
        else:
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
        elif tag == "sup":
            self._plan_superscript(node)
        elif tag == "li":
            marker = self._markers.get(node.mem_id)
            start = self._call(lines.start_item, marker) if marker else self._plain_item
            self._plan.append((node, start, BREAK))
        elif tag in LISTS:
            self._markers |= markers(node) if tag == "ol" else {}
            start = self._call(lines.start_list, tag == "ol")
            self._plan.append((node, start, self._call(lines.end_list, None)))
        elif tag in BLOCKS and node.mem_id not in self._continuing:
            self._plan_block(node, tag)
        elif node.mem_id not in self._in_rows:
            self._plan.append((node, " ", " "))
            if tag in CELLS:
                self._continuing.update(_only_paragraph(node))

    def _plan_superscript(self, node: LexborNode) -> None:
        is_note = bool(node.css_first("a[href]") or (node.parent and _is_note_link(node.parent)))
        start = self._call(self._lines.start_superscript, None)
        self._plan.append((node, start, self._call(self._lines.end_superscript, is_note)))

    def _plan_block(self, node: LexborNode, tag: str | None) -> None:
        self._blocks.append(node)
        if tag in PREFORMATTED:
            self._preformatted.append(node)
        elif tag == "table" and node.mem_id not in self._in_rows and (rows := data_rows(node)):
            self._in_rows.update(inner.mem_id for inner in node.css("table, dl"))
            self._plan_table(rows)
        elif tag == "dl" and node.mem_id not in self._in_rows:
            for row in labelled_values(node):
                self._plan_table([row])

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
        inner = node.css("a, br")
        links = [each for each in inner if each.tag == "a"]
        start = self._call(self._lines.heading, read_heading(node, links))
        if node.tag != "dt":
            self._continuing.update(each.mem_id for each in inner if each.tag == "br")
        for link in links:
            if link.mem_id != node.mem_id and link.text().strip() in PERMALINK_SIGNS:
                link.decompose(recursive=False)
                self._outside.add(link.mem_id)
        self._plan.append((node, start, self._call(self._lines.heading, None)))
        self._plan += [(span, " ", "") for span in node.css("span") if _follows_number(span)]

    def _plan_link(self, node: LexborNode, target: str) -> None:
        if text := " ".join(node.text().split())[:MAX_LINK_TEXT_LENGTH]:
            mark = self._call(self._lines.link, (text, target))
        else:
            mark = self._call(self._lines.picture_link, (link_text(node), target))
        self._plan.append((node, mark, ""))

    def _plan_anchor(self, node: LexborNode) -> None:
        name = node.id or node.attrs.get("name")
        if name and len(name) <= MAX_LABEL_LENGTH:
            is_number = node.tag not in BLOCKS and NUMBER.fullmatch(node.text().strip())
            method = self._lines.number_anchor if is_number else self._lines.anchor
            self._plan.append((node, self._call(method, name), ""))


def _is_note_link(node: LexborNode) -> bool:
    return node.attrs.sget("href").startswith("#") and node.css_first("sup") is not None


def _follows_number(span: LexborNode) -> bool:
    """Say whether a title touches a number such as `PART 4.1`, as style sheets set them apart."""
    word, before = span.text()[:3], span.prev
    if not (before and word[:1].isupper() and word[2:].strip()):
        return False
    return bool(ENDS_IN_NUMBER.search(before.text()[-20:]))


def _only_paragraph(cell: LexborNode) -> list[int]:
    """Return the `mem_id` of a cell's paragraph, if that is its only block."""
    blocks = [child for child in cell.iter() if child.tag in BLOCKS]
    return [blocks[0].mem_id] if len(blocks) == 1 and blocks[0].tag in ("p", "div") else []
