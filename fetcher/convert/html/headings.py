"""The level of a heading, and the anchor that leads to it."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import elements_before, whole_number
from hushfind.wire.documents import MAX_LABEL_LENGTH

LEVELS: dict[str, int] = {f"h{level}": level for level in range(1, 7)}
TERM_LEVEL = 7  # A term that has an id is an entry of a reference, within any heading.
ARIA_LEVEL = 2  # What `role=heading` means without `aria-level`.
MAX_LEVEL = 9
PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\uf0c1"})


def read_heading(heading: LexborNode, links: list[LexborNode]) -> tuple[int, str | None]:
    """Return the level and the anchor of a heading that holds these `a` elements."""
    anchor = next(filter(None, _anchors(heading, links)), "")
    default = TERM_LEVEL if heading.tag == "dt" else LEVELS.get(heading.tag or "", ARIA_LEVEL)
    level = min(max(whole_number(heading, "aria-level", default), 1), MAX_LEVEL)
    return level, anchor if 0 < len(anchor) <= MAX_LABEL_LENGTH else None


def _anchors(heading: LexborNode, links: list[LexborNode]) -> Iterator[str | None]:
    """Yield the names that may lead to a heading, best first."""
    yield heading.id
    yield from (link.id or link.attrs.get("name") for link in links)
    before = next(elements_before(heading), None)
    if before and before.tag == "a" and not before.text().strip():
        yield before.id or before.attrs.get("name")
    if heading.parent and heading.parent.tag != "body" and _opens_parent(heading):
        yield heading.parent.id
    yield from (span.id for span in heading.css("span[id]"))


def _opens_parent(heading: LexborNode) -> bool:
    """Say whether only empty link targets come before the heading."""
    return all(node.tag in ("a", "span") for node in elements_before(heading))
