"""Joins the pages of a listing into one: the first, with the rows of the others in their places."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_DEPTH = 60
MAX_TWINS = 4  # More elements of one kind that all differ are rows, and not the layout.
MAX_COUNTER_CHARACTERS = 80
ROWS = frozenset({"tr", "li", "dt", "dd", "article"})
WHOLE = ROWS | {"p", "a", "h1", "h2", "h3", "h4", "h5", "h6", "-text"}
CONTROLS = "button, input, select, a:not([href^='http']), a[href$='#']"
LINKS = "a[href^='http']:not([href*='#'])"
DIGITS = re.compile(r"\d+")


class Listing:
    """Takes pages that replace their rows, and pages that grow, alike."""

    def __init__(self, html: str) -> None:
        self._tree = LexborHTMLParser(html)

    @property
    def html(self) -> str:
        return self._tree.html or ""

    def add(self, html: str) -> int:
        """Take in another page, and return how many characters of markup were new."""
        page = LexborHTMLParser(html)
        return _graft(self._tree.body, page.body, 0) if self._tree.body and page.body else 0


def _graft(base: LexborNode, other: LexborNode, depth: int) -> int:
    had, given = _children(base), _children(other)
    changed = [node for key, node in had.items() if key not in given]
    fresh = [node for key, node in given.items() if key not in had and not _is_control(node)]
    kinds, size, rows = Counter(map(_kind, fresh)), 0, []
    for node in fresh:
        twins = [each for each in changed if _kind(each) == _kind(node)]
        is_pair = len(twins) == kinds[_kind(node)] == 1
        if is_pair and _is_counter(twins[0], node):
            continue
        twin = None
        if depth < MAX_DEPTH and _may_hold_rows(node) and len(twins) <= MAX_TWINS:
            twin = twins[0] if is_pair else next((t for t in twins if _overlaps(t, node)), None)
        if twin:
            size += _graft(twin, node, depth + 1)
        else:
            rows.append(node)
    _append(base, rows)
    return size + sum(len(row.html or "") for row in rows)


def _append(base: LexborNode, rows: list[LexborNode]) -> None:
    """Put rows after the last of their like, which is before the pager."""
    tags = {row.tag for row in rows}
    if alike := [node for node in base.iter(include_text=True) if node.tag in tags]:
        for row in reversed(rows):
            alike[-1].insert_after(row)
            alike[-1].insert_after(" ")
    else:
        for row in rows:
            base.insert_child(row)


def _children(node: LexborNode) -> dict[str, LexborNode]:
    """Return the children that say something, by their words and links."""
    keyed = {
        " ".join([*child.text(separator=" ").split(), *_links(child)]): child
        for child in node.iter(include_text=True)
    }
    keyed.pop("", None)
    return keyed


def _links(node: LexborNode) -> list[str]:
    return [link.attrs.sget("href") for link in node.css(LINKS)] if node.is_element_node else []


def _kind(node: LexborNode) -> tuple[str | None, ...]:
    if not node.is_element_node:
        return (node.tag,)
    return node.tag, node.id, *node.attrs.sget("class").split()[:1]


def _is_control(node: LexborNode) -> bool:
    """A button says "Show less" once it has been pressed, which is no row."""
    first = node.css_first(CONTROLS) if node.is_element_node else None
    return first is not None and first.mem_id == node.mem_id


def _is_counter(before: LexborNode, after: LexborNode) -> bool:
    """Say whether this is "Page 2 of 9" or the like, where only numbers have changed."""
    if (
        after.tag in ROWS
        or _links(after)
        or len(text := after.text(strip=True)) > MAX_COUNTER_CHARACTERS
    ):
        return False
    has_rows = after.is_element_node and after.css_first(", ".join(ROWS)) is not None
    return not has_rows and DIGITS.sub("", text) == DIGITS.sub("", before.text(strip=True))


def _may_hold_rows(node: LexborNode) -> bool:
    """A row of a table that lays out the page holds the listing's own table."""
    if node.tag == "article":
        return node.css_first("table, ul, ol") is not None
    return node.tag not in WHOLE or (node.tag == "tr" and node.css_first("table") is not None)


def _overlaps(before: LexborNode, after: LexborNode) -> bool:
    """Say whether an element has kept most of its pieces of text, and gained more."""
    old, new = (set(each.text(separator="\n", strip=True).split("\n")) for each in (before, after))
    return len(new) > len(old) and len(old & new) * 2 > len(old)
