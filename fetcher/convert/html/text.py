"""An element's text as lines, one for each block, and which of the lines are headings.

Walking every text node in Python would be slow. Instead marks are put into the tree where lines
end, the parser joins all the text, and the result is split at the marks. A mark is a note between
two NULs, a character that the parser lets into no page's text.
"""

from collections.abc import Iterator

import regex
from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.conversion import MAX_HEADING_LENGTH
from hushfind.wire.documents import MAX_LABEL_LENGTH, Heading

BREAK = "\0\0"
HEADING_START = "#"  # The anchor follows.
HEADING_END = "/"

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PREFORMATTED = frozenset({"pre", "listing", "plaintext", "xmp"})
BLOCKS = PREFORMATTED | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup"),
    *("hr", "legend", "li", "main", "menu", "nav", "ol", "p", "section", "summary", "table"),
    *("tr", "ul", "br"),
}
CELLS = frozenset({"td", "th"})
BOXES = CELLS | {"button", "label", "img", "input"}
MARKED = HEADINGS | BLOCKS | BOXES | {"sup"}

ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "e", "er", "re", "ème", "es", "o", "a", "me"})
PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\uf0c1"})
# Korean is left out: it has spaces between words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fc\uff01-\uff60]"
BREAK_WITHIN_CJK = regex.compile(rf"({UNSPACED})[ \t]*+\n[ \t\n]*+(?={UNSPACED})")


def lines_and_headings(root: LexborNode) -> tuple[list[str], list[Heading]]:
    """Return the lines, with whitespace collapsed and none empty. The tree is used up."""
    _mark(root)
    lines: list[str] = []
    headings: list[Heading] = []
    anchor: str | None = None  # Not None from the start of a heading until its first line.
    pieces = f"{BREAK}{root.text()}".split("\0")
    for note, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        if note:
            anchor = None if note == HEADING_END else note.removeprefix(HEADING_START)
        if not piece or piece.isspace():
            continue
        if not piece.isascii() and "\n" in piece:
            piece = BREAK_WITHIN_CJK.sub(r"\1", piece)
        lines.append(" ".join(piece.split()))
        if anchor is not None and len(lines[-1]) <= MAX_HEADING_LENGTH:
            headings.append(Heading(line=len(lines) - 1, anchor=anchor or None))
        anchor = None
    return lines, headings


def _mark(root: LexborNode) -> None:
    nodes = [node for node in root.traverse() if node.tag in MARKED]
    # Inner elements first, so that a <pre> is flattened with its marks in place.
    for node in reversed(nodes):
        tag = node.tag
        if tag in HEADINGS or (tag == "dt" and node.id):
            _mark_heading(node)
        elif tag in PREFORMATTED:
            node.replace_with(BREAK + node.text().replace("\n", BREAK) + BREAK)
        elif tag in BLOCKS and not _continues_line(node):
            _surround(node, BREAK, BREAK)
        elif tag != "sup" or node.text().strip() not in ORDINAL_ENDINGS:
            _surround(node, " ", " ")


def _surround(node: LexborNode, before: str, after: str) -> None:
    node.insert_before(before)
    node.insert_after(after)


def _continues_line(block: LexborNode) -> bool:
    """Say whether this is a break within a heading, or the only block in a table cell."""
    if (parent := block.parent) is None:
        return False
    if block.tag == "br":
        return parent.tag in HEADINGS
    if parent.tag not in CELLS or block.tag not in ("p", "div"):
        return False
    return not any(child.tag in BLOCKS and child.mem_id != block.mem_id for child in parent.iter())


def _mark_heading(heading: LexborNode) -> None:
    links = heading.css("a")
    anchor = next(filter(None, _anchors(heading, links)), "")
    for link in links:
        if link.text().strip() in PERMALINK_SIGNS:
            link.decompose(recursive=False)
    usable = anchor if len(anchor) <= MAX_LABEL_LENGTH else ""
    _surround(heading, f"\0{HEADING_START}{usable}\0", f"\0{HEADING_END}\0")


def _anchors(heading: LexborNode, links: list[LexborNode]) -> Iterator[str | None]:
    """Yield the names that may lead to a heading, best first."""
    yield heading.id
    yield from (link.id or link.attrs.get("name") for link in links)
    before = next(_elements_before(heading), None)
    if before and before.tag == "a" and not before.text().strip():
        yield before.id or before.attrs.get("name")
    if heading.parent and heading.parent.tag != "body" and _opens_parent(heading):
        yield heading.parent.id
    yield from (span.id for span in heading.css("span[id]"))


def _opens_parent(heading: LexborNode) -> bool:
    """Say whether only empty link targets come before the heading."""
    return all(node.tag in ("a", "span") for node in _elements_before(heading))


def _elements_before(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.prev
    while sibling:
        if sibling.is_element_node:
            yield sibling
        sibling = sibling.prev
